// One timed call of the library, in a process of its own so that the engine starts cold.
import { open } from "velosplit";
import { mean, range } from "../support/numbers.js";

/** The share of 300 cells' exact neighbours that the search found. */
function recallOf({ scores: { coordinates, dimensions }, neighbours: { start, index, width } }) {
  const recall = (cell) => {
    const squared = new Float64Array(width).map((_, other) => {
      let total = 0;
      for (let axis = 0; axis < dimensions; axis++)
        total += (coordinates[cell * dimensions + axis] - coordinates[other * dimensions + axis]) ** 2;
      return total;
    });
    const found = [...index.subarray(start[cell], start[cell + 1])];
    const reach = squared.toSorted()[found.length];
    return mean(found.map((other) => Number(squared[other] <= reach)));
  };
  return mean(range(300).map((at) => recall(Math.floor((at * width) / 300))));
}

const { workers = 2, recall, ...options } = JSON.parse(process.argv[3]);
const started = performance.now();
const data = await open(process.argv[2], { workers });
const opened = performance.now();
await data.analyze(options);
const timed = { seconds: (performance.now() - opened) / 1000, reading: (opened - started) / 1000, tasks: data.timings };
const { geneSets: _, ...own } = options;
const planned = data.request(own).plannedBytes / 1e9;
console.log(JSON.stringify({ ...timed, planned, recall: recall && recallOf((await data.fit(options)).preprocessed) }));
data.close();
