import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { GeneFit } from "../../../wasm/analysis/gene.js";
import { percent, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { NotRun, Pending, Section, Settings } from "../parts.js";
import { CellVelocities } from "./CellVelocities.js";
import { GeneTable } from "./GeneTable.js";
import { BinnedPortraitFigure, Portrait } from "./Portrait.js";
import { type GeneRow, geneRows, intervalName } from "./rows.js";

interface Detail {
  name: string;
  fit: GeneFit;
  margin?: Float32Array;
}

/** Asks the engine for one gene's cells, and then for their intervals. */
function useDetail(name: string | undefined): Detail | undefined {
  const { data, results, store } = useScene();
  const [detail, setDetail] = useState<Detail>();
  const { options } = results;
  useEffect(() => {
    if (!data || name === undefined) return;
    const controller = new AbortController();
    const { signal } = controller;
    const load = async (): Promise<void> => {
      const fit = await data.engine.call("gene", [name, options], { signal });
      setDetail({ name, fit });
      const { margin } = await data.engine.call("geneIntervals", [name, options], { signal });
      setDetail({ name, fit, margin });
    };
    load().catch((error) => error.name !== "AbortError" && store.fail(error.message));
    return () => controller.abort();
  }, [data, name, options, store]);
  return detail?.name === name ? detail : undefined;
}

function Lead(): JSX.Element {
  const { findings, options } = useScene().results;
  const { intervals, fits } = findings;
  const fit = fits[options.methods[0]];
  if (!intervals || !fit || Number.isNaN(intervals.medianSigned))
    return <p class="lead">Which genes have a velocity whose sign survives resampling, and in which cells?</p>;
  return (
    <p class="lead">
      For the typical one of the {whole(fit.usedGenes)} velocity genes, the slope’s {intervalName(options.resamples)} is{" "}
      <strong>{percent(intervals.medianRelativeWidth)}</strong> as wide as the slope, and the velocity has a clear sign
      in <strong>{percent(intervals.medianSigned)}</strong> of the cells.
    </p>
  );
}

function PortraitPanel({ row, detail }: { row: GeneRow; detail?: Detail }): JSX.Element {
  const { data, portraits } = useScene();
  if (detail) return <Portrait row={row} fit={detail.fit} />;
  if (portraits?.[row.gene]) return <BinnedPortraitFigure row={row} portrait={portraits[row.gene]} />;
  const absent = `This report holds no counts, and has portraits only of the ${Object.keys(portraits ?? {}).length} velocity genes with the highest speed.`;
  return <p class="pending tall">{data ? `Fitting ${row.name}…` : absent}</p>;
}

export function GenesView(): JSX.Element {
  const { results, gene, data } = useScene();
  const { findings, options } = results;
  const rows = useMemo(() => (findings.fits[options.methods[0]] ? geneRows(results) : []), [results]);
  const row = rows.find((candidate) => candidate.gene === gene) ?? rows.at(0);
  const detail = useDetail(row?.name);
  return (
    <>
      <Lead />
      <Settings names={["resamples"]} />
      {!options.only.includes("intervals") && <NotRun analysis="intervals" />}
      {row ? (
        <>
          <div class="figures">
            <GeneTable rows={rows} current={row.gene} />
            <PortraitPanel row={row} detail={detail} />
          </div>
          {!row.used && (
            <p class="notice">
              {row.name} is not a velocity gene: its steady-state fit is poor, so it takes no part in the arrows.
            </p>
          )}
          {data &&
            (detail?.margin ? (
              <CellVelocities name={row.name} fit={detail.fit} margin={detail.margin} />
            ) : (
              <p class="pending tall">Bootstrapping {row.name}…</p>
            ))}
        </>
      ) : (
        <Pending what="The gene table" />
      )}
      <Section title="How this is computed">
        <p>
          Each of {whole(options.resamples)} resamples draws cells with replacement, smooths their counts again and
          refits the {options.methods[0]} model. The slope’s interval runs from the 2.5th to the 97.5th percentile. A
          cell’s interval is its velocity plus or minus 1.96 bootstrap standard errors, with a small floor for
          neighbourhoods that hold no molecule. In the table, Speed is the root mean square velocity, Up and Down are
          the shares of cells whose interval excludes zero, and Halves is the correlation of the two halves’ velocities.
        </p>
        <p>
          The intervals are conditional on the neighbour graph, the choice of genes and the model, and treat cells as
          independent draws, so they leave out variation between donors. They cover what this estimator would give on
          average, which is the biological rate only if the model is right.
        </p>
      </Section>
    </>
  );
}
