// Prints the manual's tables for terminal states, trends and drivers.
import { using } from "../support/counts.js";
import { auc, mean, range } from "../support/numbers.js";
import { shared } from "../support/shared.js";
import { withTruth } from "../support/truth.js";
import { smallShares, unstructured } from "./unstructured.js";

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const quick = { map: "pca", seeds: 1, refits: 1, only: ["fates"] };

const tables = {
  async unstructured() {
    row("Size", "Spread of log depth", "Trends", "Usual", "Drivers", "Usual", "Genes called", "Usual");
    for (const [size, spread] of [3, 10].flatMap((own) => [0.3, 0.8].map((other) => [own, other]))) {
      const found = [];
      for (const seed of range(3))
        found.push(await smallShares(unstructured({ cells: 1500, genes: 600, size, spread, seed })));
      const shares = ["trends", "drivers"].flatMap((kind) =>
        ["share", "usualShare"].map((field) => percent(mean(found.map((own) => own[kind][field])))),
      );
      const calls = (field) => found.reduce((sum, { trends, drivers }) => sum + trends[field] + drivers[field], 0);
      row(size, spread, ...shares, calls("called"), calls("usualCalled"));
    }
  },
  async proposals() {
    row(
      "Scenario",
      "Data sets",
      "Exactly the true ends",
      "Any other",
      "Least AUC in young cells",
      "On the graph alone",
    );
    for (const scenario of ["branching", "lineage", "resting-types", "resting-states", "no-dynamics"]) {
      const [right, wrong, scores] = [[], [], { chance: [], graph: [] }];
      for (const seed of range(6)) {
        const { findings, groups } = await using({ simulation: { scenario, seed } }, (data) => data.analyze(quick));
        const { terminals, fates, ofCell } = findings.fates;
        const truth = scenario.startsWith("resting") ? [] : groups.names.filter((name) => name.startsWith("Mature"));
        const proposed = terminals.map((node) => groups.names[node]);
        right.push(String(proposed) === String(truth));
        wrong.push(proposed.some((name) => !truth.includes(name)));
        const young = range(ofCell.length).filter((cell) => /^Young /.test(groups.names[ofCell[cell]]));
        for (const fate of young.length > 0 ? fates : []) {
          const isOwn = (cell) => groups.names[ofCell[cell]].at(-1) === groups.names[fate.node].at(-1);
          for (const [field, all] of Object.entries(scores))
            all.push(
              auc(
                ...[true, false].map((own) =>
                  young.filter((cell) => isOwn(cell) === own).map((cell) => fate[field][cell]),
                ),
              ),
            );
        }
      }
      const least = Object.values(scores).map((all) => (all.length > 0 ? Math.min(...all).toFixed(3) : ""));
      row(scenario, right.length, right.filter(Boolean).length, wrong.filter(Boolean).length, ...least);
    }
  },
  async power() {
    const { data, moves } = await withTruth({ scenario: "lineage", cells: 2000, genes: 800 });
    const { trends } = (await data.analyze({ map: "pca", only: ["trends"], root: "Progenitor" })).findings;
    const { start, value } = await data.counts("spliced");
    const isExpressed = (gene) => value.subarray(start[gene], start[gene + 1]).reduce((a, b) => a + b, 0) >= 1000;
    for (const isDynamic of [true, false]) {
      const found = trends.adjustedP.filter(
        (_, at) => isExpressed(trends.genes[at]) && moves(trends.genes[at]) === isDynamic,
      );
      row(isDynamic ? "Dynamic genes" : "Constant genes", found.length, percent(mean(found.map((p) => p <= 0.05))));
    }
    data.close();
  },
  async pancreas() {
    const options = { only: ["fates"], terminal: ["Alpha,Beta,Delta,Epsilon"] };
    const { findings, groups, geneNames } = await using(shared("data/pancreas.h5ad"), (data) => data.analyze(options));
    const known = {
      Alpha: ["Arx", "Irx1", "Irx2"],
      Beta: ["Pdx1", "Nkx6-1", "Mafa"],
      Delta: ["Hhex"],
      Epsilon: ["Ghrl"],
    };
    for (const [at, { genes, effect, topShare, adjustedP }] of findings.drivers.entries()) {
      const fate = groups.names[findings.fates.terminals[at]];
      const order = range(genes.length).sort((a, b) => effect[b] - effect[a]);
      const shown = (place) =>
        `${geneNames[genes[place]]} ${effect[place].toFixed(2)} (${Math.round(10 * topShare[place])})`;
      const ofKnown = known[fate].map((name) => {
        const place = genes.indexOf(geneNames.indexOf(name));
        return place < 0
          ? `${name} absent`
          : `${shown(place)}, rank ${order.indexOf(place) + 1}, p ${adjustedP[place].toPrecision(1)}`;
      });
      row(fate, order.slice(0, 5).map(shown).join(", "), ofKnown.join("; "));
    }
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(tables)) await tables[name]();
