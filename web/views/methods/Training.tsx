import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { isTrained, type Method, type Options } from "../../../wasm/api.js";
import { plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { accent } from "../../figures/palette.js";
import { fixed, significant } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Pending, Section } from "../parts.js";

/** Those that the chosen methods have a use for. */
export function trainingSettings({ methods }: Options): (keyof Options)[] {
  return [
    ...(methods.some(isTrained) ? (["schedule", "seeds"] as const) : []),
    ...(methods.includes("unitvelo") ? (["unitveloTime"] as const) : []),
  ];
}

function Orientation({ method }: { method: Method }): JSX.Element | null {
  const { findings, options } = useScene().results;
  const found = findings.fits[method]?.orientation;
  if (!found) return null;
  const byRoot = (options.root ?? options.rootCell ?? options.rootGene) !== undefined;
  return (
    <>
      The learnt time has a correlation of {fixed(found.depthCorrelation)} with the number of detected genes. It was{" "}
      {found.reversed ? "turned round" : "kept"}, so that{" "}
      {byRoot
        ? "the root is early."
        : "cells with more genes are early. Sequencing depth can mislead that rule: name a root in the Pseudotime view."}
    </>
  );
}

function Loss({ method }: { method: Method }): JSX.Element {
  const { results, label } = useScene();
  const loss = results.findings.losses[method];
  if (!loss) return <Pending what={`The ${label(method)} training loss`} />;
  const points = Array.from(loss, (value, at) => ({ done: at + 1, value }));
  return (
    <Figure
      id={`loss-${method}`}
      title={`Training ${label(method)}`}
      caption={<Orientation method={method} />}
      inputs={[loss]}
      draw={(width) => ({
        plot: {
          height: plotHeight(width, 0.45),
          x: { label: "Share of the schedule (%)", domain: [0, 100], ticks: 5 },
          y: { label: "Loss", grid: true, ticks: 5, tickFormat: significant },
          marks: [
            Plot.line(points, { x: "done", y: "value", stroke: accent, strokeWidth: 2 }),
            Plot.tip(points, Plot.pointerX({ x: "done", y: "value", title: ({ value }) => significant(value) })),
          ],
        },
      })}
      table={() => ({ percent: points.map(({ done }) => done), loss })}
    />
  );
}

export function TrainingSection(): JSX.Element | null {
  const trained = useScene().results.options.methods.filter(isTrained);
  if (trained.length === 0) return null;
  return (
    <Section title="Training">
      <p>
        The loss of the fit on all counts; each half is trained anew. These are independent implementations of the
        published models. Losses of different models cannot be compared.
      </p>
      <div class={trained.length % 3 === 0 ? "figures three" : "figures"}>
        {trained.map((method) => (
          <Loss key={method} method={method} />
        ))}
      </div>
    </Section>
  );
}
