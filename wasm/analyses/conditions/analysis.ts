import type { CellMap } from "../../pipeline/results.js";
import type { Run } from "../../pipeline/run.js";
import { priority } from "../../pipeline/step.js";
import { twinCount } from "../../pipeline/twins.js";
import { type Analysis, indented, single } from "../analysis.js";
import { flowsOf } from "../direction/lineage.js";
import { analysedAlone } from "./alone.js";
import { comparedFlows, halvesInRepeat, refittedHalves, repeatsOf } from "./contrast.js";
import { type ConditionDesign, conditionDesign } from "./design.js";
import type { Conditions } from "./results.js";
import { conditionColumns, conditionsCsv, conditionsSummary } from "./tables.js";
import { conditionLine, conditionsCaveat, conditionsMethod, conditionsSentence, conditionVerdicts } from "./words.js";

async function conditionsOf(
  run: Run,
  design: ConditionDesign,
  map: Promise<CellMap>,
  advance: (share: number) => void,
): Promise<Conditions> {
  const { column, samplesColumn, names, ofCell } = design;
  const others = names.slice(1);
  const onEach = () => advance(1 / (halvesInRepeat * repeatsOf(run) * others.length));
  const [pooled, each, refits] = await Promise.all([
    flowsOf(run),
    Promise.all(names.map((_, at) => analysedAlone(run, design, at, map))),
    Promise.all(others.map((_, at) => refittedHalves(run, design, at + 1, onEach))),
  ]);
  const comparisons = refits.map(({ comparison }) => comparison);
  return { column, samplesColumn, each, ofCell, comparisons, flows: comparedFlows(run, each, pooled, refits) };
}

const short = (value: number): string => value.toFixed(2).replace("-0.00", "0.00");

export const conditionsAnalysis: Analysis = {
  order: priority.lineage,
  onlyInFull: true,
  check: conditionDesign,
  stages({ run, map }) {
    const design = conditionDesign(run);
    if (!design) return [];
    const { length } = design.names;
    const fits = 1 + twinCount + (halvesInRepeat * repeatsOf(run) * (length - 1)) / length;
    const cost = fits * (2 + run.cost(run.options.methods[0]));
    return [
      single("Comparing the conditions", cost, "conditions", (advance) => conditionsOf(run, design, map, advance)),
    ];
  },
  summary: (results, { conditions }) => ({ conditions: conditions && conditionsSummary(results, conditions) }),
  cellColumns: ({ conditions }, results) => conditions && conditionColumns(results, conditions),
  files: [
    {
      name: "conditions.csv",
      label: "Differences between conditions",
      head: /^baseline,condition,from,to,/,
      isPlanned: ({ conditions }) => conditions !== undefined,
      writer(results) {
        const { conditions } = results.findings;
        return conditions && (() => conditionsCsv(results, conditions));
      },
    },
  ],
  answers(results, { conditions }) {
    if (!conditions) return [];
    const rows = conditionVerdicts(results, conditions).map(
      ({ name, condition, difference, low, high, verdict, reason }) => {
        const interval = Number.isNaN(difference) ? "" : `${short(difference)} (${short(low)} to ${short(high)}), `;
        return `${name} in ${conditions.each[condition].name}: ${verdict}; ${interval}${reason}`;
      },
    );
    const details = [
      conditionsCaveat(conditions),
      ...rows,
      ...conditions.each.map((own) => conditionLine(results, own)),
    ];
    return [conditionsSentence(results, conditions), ...details.map(indented)];
  },
  lines: () => [],
  methods: ({ findings: { conditions } }) => [
    conditions && conditionsMethod(conditions),
    conditions && conditionsCaveat(conditions),
  ],
  contents: ({ findings: { conditions } }) => [
    conditions &&
      `Each cell’s condition in “${conditions.column}”, and the results of each: ${conditions.each.map(({ name }) => name).join(", ")}`,
  ],
  shownIn: { conditions: ["summary", "conditions"] },
};
