import type { JSX } from "preact";
import {
  counted,
  hasInformative,
  type MethodSelection,
  parseGeneList,
  scoreCaveat,
  unlessFailed,
  usualMarkers,
} from "../../../wasm/api.js";
import { fixed, span } from "../../format.js";
import { FileButton } from "../../shell/FileButton.js";
import { useScene } from "../../state/context.js";
import { Pending, Section, Settings, Table } from "../parts.js";
import { MatchingFigures, ScoreFigures } from "./ScoreFigures.js";

const mostUnmatched = 60;

function Choosing(): JSX.Element | null {
  const { data, store, results, options, recipe } = useScene();
  if (!data) return null;
  const fromFile = async (file: Blob): Promise<void> => store.change({ informative: parseGeneList(await file.text()) });
  return (
    <>
      <Settings
        names={["informative", "markers", ...(recipe?.attached.geneSets ? (["informativeSet"] as const) : []), "seeds"]}
      />
      <p class="row">
        <FileButton onFiles={([{ stored }]) => fromFile(stored as Blob)}>Choose a gene list</FileButton>
        {results.groups.names.length > 1 && options.markers === undefined && (
          <button type="button" onClick={() => store.change({ markers: usualMarkers })}>
            Use the groups’ markers
          </button>
        )}
      </p>
    </>
  );
}

function Genes({ informative, matching }: MethodSelection): JSX.Element {
  const { options } = useScene().results;
  const { genes, source, unmatched } = informative;
  const origin = {
    list: "from your list",
    set: `of ${options.informativeSet}`,
    markers: `that mark the groups (up to ${options.markers} each)`,
  };
  return (
    <>
      <p>
        The {counted(genes.length, "gene")} {origin[source]} are set against two sets of as many controls, drawn again
        in each of {counted(matching.controls.length, "split")}.
        {source === "markers" &&
          " Markers are chosen on the same data that they then judge, which favours them. A list from elsewhere is a fairer test."}
      </p>
      {unmatched.length > 0 && (
        <p class="muted">
          Not in the data: {unmatched.slice(0, mostUnmatched).join(", ")}
          {unmatched.length > mostUnmatched && ` and ${unmatched.length - mostUnmatched} more`}.
        </p>
      )}
    </>
  );
}

function Scores({ selection }: { selection: MethodSelection }): JSX.Element {
  const {
    results: { methods },
    label,
  } = useScene();
  const scored = methods.flatMap((method) => {
    const found = unlessFailed(selection.scores[method]);
    return found ? [{ method: label(method), ...found }] : [];
  });
  return (
    <>
      {methods.map((method) => {
        const outcome = selection.scores[method];
        if (!outcome) return <Pending key={method} what={`The ${method} score`} />;
        return "failure" in outcome ? (
          <p key={method} class="notice">
            The {method} method has no score. {outcome.failure}
          </p>
        ) : null;
      })}
      {scored.length > 0 && (
        <>
          <ScoreFigures scored={scored} />
          <Table
            label="Scores"
            head={[
              "Method",
              "Score",
              "Difference of means",
              "Beats its controls",
              "Informative genes used",
              "Controls used, per set",
            ]}
            rows={scored.map(({ method, score, difference, beyondNoise, usedGenes }) => [
              method,
              fixed(score, 1),
              fixed(difference, 3),
              Number.isNaN(score) ? "–" : beyondNoise ? "yes" : "no",
              span(usedGenes.informative),
              span(usedGenes.control),
            ])}
          />
        </>
      )}
    </>
  );
}

export function Score(): JSX.Element | null {
  const { results, data } = useScene();
  const { selection } = results.findings;
  if (!selection && !data) return null;
  return (
    <Section title="Informative genes against controls">
      <p>
        A method that finds real dynamics should be more coherent on genes known to take part in them than on other
        genes that are as well measured. The signal-to-random score is that difference over its standard error across
        splits.
      </p>
      <Choosing />
      {selection ? (
        <>
          <Genes {...selection} />
          <Scores selection={selection} />
          <p class="caveat">{scoreCaveat}</p>
          <MatchingFigures selection={selection} />
        </>
      ) : (
        hasInformative(results.options) && <Pending what="The score" />
      )}
    </Section>
  );
}
