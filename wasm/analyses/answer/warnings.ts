// The warnings that a data set has earned, each with its next step.
import { inNameOrder } from "../../model/arrays.js";
import { drawnName } from "../../model/drawn-groups.js";
import { ungroupedName } from "../../model/groups.js";
import { isTrained, methodLabel } from "../../model/method-traits.js";
import type { Method, Options, ViewName } from "../../model/options.js";
import { hasInformative, usualMarkers } from "../../model/selection-options.js";
import { firstInWords, geneList, inWords, percent } from "../../model/words.js";
import { isCalled, isClear, joinedTo } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import { hasFigures } from "../../pipeline/results.js";
import { fewUnsplicedSentence, setAsideSentence } from "../../pipeline/words.js";
import { readsSentence, unseenSentence } from "../coherence/words.js";
import { pointed } from "../direction/words.js";
import { groupsWithSignal } from "../signal/words.js";
import { againstClock, overallVerdict, transitionVerdicts } from "./verdicts.js";

export interface Warning {
  kind: string;
  sentence: string;
  /** What its button says. It makes the change if the counts are at hand, and otherwise opens the view. */
  step: string;
  change?: Partial<Options>;
  view: ViewName;
}

type Earned = Omit<Warning, "kind"> | undefined | false;

function shownIn(sentence: string | undefined, step: string, view: ViewName): Earned {
  return sentence !== undefined && { sentence, step, view };
}

function fewGenes(results: Results): Earned {
  const { findings, methods, groups } = results;
  const signal = findings.signal[methods[0]];
  if (!signal || !isCalled(signal.p)) return undefined;
  const kept = groupsWithSignal(results, signal.withoutTopGenes);
  const lostFlows = (findings.flows ?? []).filter(
    (flow, at) => isClear(flow) && !isClear(findings.flowsWithoutTopGenes?.[at] ?? flow),
  );
  const lost = isCalled(signal.withoutTopGenes.p)
    ? [
        ...groupsWithSignal(results, signal).filter((name) => !kept.includes(name)),
        ...lostFlows.map((flow) => pointed(flow, groups.names).name).sort(),
      ]
    : ["the whole signal"];
  const sentence = `A few genes carry ${firstInWords(lost, 4)}: the support is lost without ${geneList(results, signal.topGenes)}.`;
  return shownIn(lost.length > 0 ? sentence : undefined, "See the genes", "genes");
}

/** Earned if the neighbours are nearer to all being from a cell's own sample than to being mixed. */
function batch({ findings: { samples, balancing } }: Results): Earned {
  if (!samples || balancing || 2 * samples.sameSampleMean < 1 + samples.sameSampleExpected) return undefined;
  return {
    sentence: `The samples in “${samples.column}” keep apart: ${percent(samples.sameSampleMean)} of a cell’s neighbours are from its own. A batch effect can pass for velocity.`,
    step: "Balance the samples",
    change: { batch: samples.column },
    view: "coherence",
  };
}

function gap(results: Results): Earned {
  const { findings, groups } = results;
  const { flows, cells } = findings;
  if (!flows || overallVerdict(results) === "no evidence") return undefined;
  const named = groups.names.flatMap((name, group) =>
    hasFigures(cells, group) && name !== ungroupedName ? [{ name, group }] : [],
  );
  const largest = inNameOrder(named, ({ name }) => name).sort(
    (a, b) => cells.perGroup[b.group] - cells.perGroup[a.group],
  );
  const joined = joinedTo(flows, largest[0]?.group);
  const apart = named
    .filter(({ group }) => !joined.has(group))
    .map(({ name }) => name)
    .sort();
  const sentence = `A gap cuts off ${firstInWords(apart, 4)} from ${largest[0]?.name}. A state between them may be missing, and no transition across it can be tested.`;
  return shownIn(apart.length > 0 ? sentence : undefined, "See the flows", "direction");
}

function lostCells({ leftOut: { shallowFrom = [] } }: Results): Earned {
  const lost = shallowFrom
    .filter(({ lost: cells, of }) => 4 * cells >= of)
    .map(({ name, lost: cells, of }) => `${name} (${cells} of ${of})`);
  const sentence = `Many cells were left out of ${firstInWords(lost, 4)} for having too few molecules.`;
  return shownIn(lost.length > 0 ? sentence : undefined, "See what was left out", "data");
}

function clock(results: Results): Earned {
  const points = results.findings.clock?.points ?? [];
  const flows = againstClock(results).map((flow) => pointed(flow, points).name);
  const sentence = `The velocities run against the clock in ${firstInWords(flows, 3)}, so the model may read the dynamics backwards.`;
  return shownIn(flows.length > 0 ? sentence : undefined, "See the clock", "direction");
}

function methodsDisagree(results: Results): Earned {
  const { findings, methods, options } = results;
  const [found, missed] = [true, false].map((called) =>
    methods
      .filter((name) => findings.signal[name] && isCalled(findings.signal[name].p) === called)
      .map((name) => methodLabel(options, name)),
  );
  const reversed = transitionVerdicts(results)
    .filter(({ reason }) => reason.startsWith("reversed under"))
    .map(({ name }) => name);
  const sentence =
    reversed.length > 0
      ? `The methods disagree on the direction of ${firstInWords(reversed, 3)}.`
      : `The methods disagree: there is a directed signal under ${inWords(found)}, and none under ${inWords(missed)}.`;
  return shownIn(
    reversed.length > 0 || (found.length > 0 && missed.length > 0) ? sentence : undefined,
    "See the methods",
    "methods",
  );
}

function oneMethod(results: Results): Earned {
  const { methods, options, groups } = results;
  if (methods.length > 1 || (overallVerdict(results) ?? "no evidence") === "no evidence") return undefined;
  const compared = new Set<Method>([...options.methods, "stochastic", "steady-state", "dynamical"]);
  // Each marker needs two controls that are like it, which few genes cannot supply.
  const markers = Math.min(usualMarkers, Math.floor((results.findings.genes?.filtered ?? 0) / 5 / groups.names.length));
  const needsGenes =
    !hasInformative(options) &&
    groups.names.length > 1 &&
    markers >= 5 &&
    options.seeds > 1 &&
    !options.methods.some(isTrained);
  return {
    sentence: "These directions rest on one model, and a model can read real dynamics backwards.",
    step: "Compare methods",
    change: { methods: [...compared], ...(needsGenes && { markers }) },
    view: "methods",
  };
}

function drawn({ options }: Results): Earned {
  const names = options.drawn?.map(drawnName) ?? [];
  const [was, its] = names.length === 1 ? ["was", "it"] : ["were", "them"];
  const sentence = `${firstInWords(names, 4)} ${was} drawn after seeing the data, which no p-value allows for. What rests on ${its} needs other data to confirm it.`;
  return shownIn(names.length > 0 ? sentence : undefined, "See the groups", "data");
}

const checks: Record<string, (results: Results) => Earned> = {
  unspliced: ({ input }) => shownIn(fewUnsplicedSentence(input), "See the data", "data"),
  reads: ({ findings }) => shownIn(readsSentence(findings), "See the data", "data"),
  clock,
  methods: methodsDisagree,
  drawn_groups: drawn,
  batch,
  gap,
  lost_cells: lostCells,
  small_groups: (results) => shownIn(setAsideSentence(results), "Choose other groups", "data"),
  no_groups: ({ groups }) =>
    shownIn(
      groups.column === undefined && !groups.drawn
        ? "The cells have no groups, so nothing can be said of transitions."
        : undefined,
      "Choose or add groups",
      "data",
    ),
  few_genes: fewGenes,
  unseen_genes: (results) =>
    shownIn(unseenSentence(results, results.findings, results.methods[0]), "See the genes", "genes"),
  one_method: oneMethod,
};

/** The gravest first. */
export function warningsOf(results: Results): Warning[] {
  return Object.entries(checks).flatMap(([kind, check]) => {
    const earned = check(results);
    return earned ? [{ kind, ...earned }] : [];
  });
}
