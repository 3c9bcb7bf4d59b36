// What a map can be coloured by. A choice is "group", one of the named results, or KIND:NAME.

import { useMemo } from "preact/hooks";
import {
  beyondRest,
  type CellValues,
  cellMeasures,
  type Findings,
  type GeneQuantity,
  geneMethod,
  type Method,
  picked,
  positionsIn,
  timeLabel,
  wholeFitOf,
} from "../../wasm/api.js";
import { useAsked } from "../state/asking.js";
import { type Scene, useScene } from "../state/context.js";
import { cosineDomain, extent } from "./domains.js";
import { byGroup, byValue, type Colouring } from "./palette.js";

export const geneQuantities: GeneQuantity[] = ["spliced", "unspliced", "velocity", "excess"];

interface Scaled extends CellValues {
  label: string;
  domain?: [number, number];
  ramp?: Parameters<typeof byValue>[3];
}

/** Only those whose values have arrived. */
export function namedResults({ results, method }: Scene): Record<string, () => Scaled> {
  const { coherence, fits, pseudotime, orientedTimes } = results.findings;
  const cosine = (label: string, values: Float32Array) => (): Scaled => ({
    label,
    values,
    domain: cosineDomain(values),
  });
  const time = (name: string, values: Float32Array, isOriented?: boolean) => (): Scaled => ({
    label: timeLabel(name, isOriented),
    values,
    domain: [0, 1],
  });
  const replicate = coherence[method]?.replicate.cell;
  const local = wholeFitOf(results.findings, method)?.local?.cell;
  const latent = fits[method as Method]?.latentTime;
  const spread = pseudotime?.spearman.length ? pseudotime.spread.cell : undefined;
  return {
    ...(replicate && { coherence: cosine("Replicate coherence", replicate) }),
    ...(local && { "local coherence": cosine("Local coherence", local) }),
    ...(latent && { "latent time": time("Latent time", latent, orientedTimes[method]) }),
    ...(pseudotime && { pseudotime: time("Pseudotime", pseudotime.time, pseudotime.oriented) }),
    ...(spread && {
      "rank spread": () => ({
        label: "Width of the 5–95% rank interval",
        values: spread,
        domain: [0, extent(spread)[1]],
        ramp: "doubt",
      }),
    }),
  };
}

export function partsOf(choice: string): { kind?: string; name: string; quantity?: GeneQuantity } {
  const [, kind, name = choice] = /^(\w+):(.*)$/s.exec(choice) ?? [];
  return { kind, name, quantity: geneQuantities.find((own) => own === kind) };
}

/** A few extreme cells would otherwise take the whole scale. */
function usualRange(values: Float32Array): [number, number] {
  const sorted = values.filter(Number.isFinite).sort();
  const [low, high] = [0.01, 0.99].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
  return low < high ? [low, high] : extent(sorted);
}

function ofGene(values: Float32Array, symbol: string, quantity: GeneQuantity): Scaled {
  const [, high] = usualRange(values.map(Math.abs));
  return quantity === "spliced" || quantity === "unspliced"
    ? { label: `${symbol}, ${quantity} (normalised counts)`, values, domain: [0, high], ramp: "amount" }
    : {
        label: `${symbol}, ${quantity === "excess" ? "velocity less that at rest" : "velocity"}`,
        values,
        domain: [-high, high],
        ramp: "signed",
      };
}

interface ChosenColours {
  /** Absent for the groups. */
  colouring?: Colouring;
  /** As a title has it. Absent until the values have come, or if there are none. */
  subject?: string;
  note?: string;
}

function geneNote({ results, label }: Scene, gene: number, symbol: string, values: Float32Array): string | undefined {
  const model = label(geneMethod(results.options));
  if (!values.some(Number.isFinite)) return `${symbol} has too few molecules for the ${model} model.`;
  if (results.findings.exclusion?.genes.includes(gene))
    return `${symbol} is excluded, so this is from the fit with all genes.`;
  const isBeyond = beyondRest(results).get(gene);
  if (isBeyond) return undefined;
  return `${symbol}’s velocity ${isBeyond === false ? "cannot be told from rest" : "was not tested against rest"}, so these colours may be the ${model} model’s bias.`;
}

/** `cells` are the analysed ones, or some of them. */
export function useColours(choice: string | undefined, cells: Findings["cells"]): ChosenColours {
  const scene = useScene();
  const { results, data } = scene;
  const { options, findings, geneNames, geneSymbols = geneNames } = results;
  const { kind, name, quantity } = partsOf(choice ?? "");
  const gene = quantity ? geneNames.indexOf(name) : -1;
  const { columns = [], measurements = [] } = data?.engine.contents ?? {};
  const isColumn = kind === "column" && (measurements.includes(name) || columns.some((column) => column.name === name));
  const asked = useAsked((gene >= 0 || isColumn) && choice + JSON.stringify(options), ({ engine }, signal) =>
    quantity
      ? engine.call("geneValues", [options, gene, quantity], { signal })
      : engine.call("columnValues", [options, name], { signal }),
  );
  const named = new Map(Object.entries(namedResults(scene))).get(choice ?? "")?.();
  const measures = useMemo(
    () => (kind === "result" ? cellMeasures(results, findings) : {}),
    [kind, kind === "result" && findings],
  );
  const measure = Object.hasOwn(measures, name) ? measures[name] : undefined;

  const colouring = useMemo((): Colouring | undefined => {
    const other = asked ?? (measure && { values: Float32Array.from(measure) });
    const found: Scaled | undefined =
      named ?? (other && (quantity ? ofGene(other.values, geneSymbols[gene], quantity) : { ...other, label: name }));
    if (!found) return undefined;
    const { label, levels, domain = usualRange(found.values), ramp } = found;
    const isAll = cells.index.length === findings.cells.index.length;
    const values = isAll ? found.values : picked(found.values, positionsIn(findings.cells.index, cells.index));
    if (!levels) return byValue(label, values, domain, ramp);
    const labels = Array.from(values, (level) => levels[level]);
    return {
      ...byGroup(levels, values, false),
      describe: (cell) => `${label}: ${labels[cell]}`,
      columns: { label: labels },
    };
  }, [choice, asked, measure, named?.values, named?.label, cells]);

  if (choice === "group") return { subject: "group" };
  if (!colouring) {
    const lacksCounts = !data && (quantity || kind === "column");
    return {
      note: lacksCounts ? `Colouring by ${name} needs the counts, which this report does not hold.` : undefined,
    };
  }
  if (!quantity || !asked) return { colouring, subject: name };
  const ofAll =
    cells.index.length < findings.cells.index.length && "The colours come from the fit of all cells together.";
  const isRate = quantity === "velocity" || quantity === "excess";
  return {
    colouring,
    subject: isRate ? `the ${quantity} of ${geneSymbols[gene]}` : `${quantity} ${geneSymbols[gene]}`,
    note: isRate
      ? [geneNote(scene, gene, geneSymbols[gene], asked.values), ofAll].filter(Boolean).join(" ")
      : undefined,
  };
}
