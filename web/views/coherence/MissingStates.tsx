import type { JSX } from "preact";
import { type Findings, inWords, type Method, type Without } from "../../../wasm/api.js";
import { cosineDomain } from "../../figures/domains.js";
import { supportOf } from "../../figures/field-marks.js";
import { GroupBoxes } from "../../figures/GroupBoxes.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { grey } from "../../figures/palette.js";
import { fixed, percent, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { coherenceNulls } from "../methods/words.js";
import { Pending, Section, Settings, Table } from "../parts.js";

function Comparison({ without }: { without: Without }): JSX.Element {
  const { results, method: name } = useScene();
  const method = name as Method;
  const [full, reduced] = [results.findings, without.findings];
  const label = `Without ${inWords(results.options.leaveOut ?? [])}`;
  const [before, after] = [full.coherence[method], reduced.coherence[method]];
  const cosine = without.velocityCosine[method];
  if (!before || !after) return <Pending what="The comparison" />;

  const row = (
    name: string,
    value: (findings: Findings) => number | undefined,
    format = (number: number) => fixed(number, 3),
  ): string[] => [name, ...[full, reduced].map((findings) => format(value(findings) ?? Number.NaN))];
  const nulls = (findings: Findings): string => coherenceNulls(findings, method);
  const field = (id: string, title: string, findings: Findings) =>
    findings.map && (
      <MapFigure
        id={id}
        title={title}
        cells={findings.cells}
        map={findings.map}
        grid={findings.fits[method]?.grid}
        support={supportOf(results, method, findings)}
        field="streams"
        caption="The streams are a projection."
      />
    );
  return (
    <>
      <p>
        {label}, median coherence is <strong>{fixed(after.replicate.median)}</strong> ({nulls(reduced)}), against{" "}
        {fixed(before.replicate.median)} ({nulls(full)}) with all cells.
        {cosine &&
          ` The remaining cells’ velocities have a median cosine of ${fixed(cosine.median)} with those of the full fit.`}
        {without.pseudotimeSpearman !== undefined &&
          ` Their pseudotime has a Spearman correlation of ${fixed(without.pseudotimeSpearman)} with it, over ` +
            `the cells that both fits reach${without.pseudotimeSpearman < 0 ? ": the order is reversed" : ""}.`}
      </p>
      <div class="figures">
        {field("field-all-cells", "All cells", full)}
        {field("field-without", label, reduced)}
        <GroupBoxes
          id="coherence-without"
          title="Coherence with and without"
          axis="Replicate coherence (cosine)"
          series={[
            { label, values: after.replicate },
            { label: "All cells", values: before.replicate, colour: grey },
          ]}
          domain={cosineDomain}
        />
        <Table
          label="With and without"
          head={["", "All cells", label]}
          rows={[
            row("Cells", ({ cells }) => cells.index.length, whole),
            row("Velocity genes", ({ fits }) => fits[method]?.usedGenes, whole),
            row(
              "Directed signal",
              ({ signal }) => signal[method]?.ratio,
              (ratio) => fixed(ratio, 1),
            ),
            row("Replicate coherence", ({ coherence }) => coherence[method]?.replicate.median),
            row("In a twin at rest", ({ restingCoherence }) => restingCoherence[method]?.median),
            row("Shuffled within groups", ({ coherence }) => coherence[method]?.shuffledWithinGroups.median),
            row("Shuffled", ({ coherence }) => coherence[method]?.shuffled.median),
            row("Local coherence", ({ fits }) => fits[method]?.local.median),
            row("Width of slope intervals", ({ intervals }) => intervals?.medianRelativeWidth, percent),
            row(
              "Root group",
              ({ pseudotime }) => pseudotime?.root.group,
              (group) => results.groups.names[group] ?? "–",
            ),
            row(
              "Pseudotime is",
              ({ pseudotime }) => pseudotime && Number(pseudotime.oriented),
              (oriented) => ["unoriented", "oriented"][oriented] ?? "–",
            ),
            row("Pseudotime refits, Spearman", ({ pseudotime }) => pseudotime?.spearmanMedian),
            row("Cells not joined to the root", ({ pseudotime }) => pseudotime?.unreachable, whole),
          ]}
        />
      </div>
    </>
  );
}

export function MissingStates(): JSX.Element | null {
  const { results, data } = useScene();
  const { without, groups } = results;
  if (!without && (!data || groups.names.length < 2)) return null;
  return (
    <Section title="Missing cell states" open={without !== undefined}>
      <p>
        Short-lived states are often missed. Leave out one or more groups, and everything is run again without them,
        from the dispersions on.
      </p>
      <Settings names={["leaveOut"]} />
      {without && <Comparison without={without} />}
    </Section>
  );
}
