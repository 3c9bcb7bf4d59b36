import { using } from "../support/counts.js";

const isCalled = (p) => p <= 0.05;

/** What velosplit claims of one data set, under each method. */
export function claimsOf(input, methods, options = {}, opening = {}) {
  const analyse = async (data) => {
    const claims = {};
    for (const method of methods) {
      const { findings } = await data.analyze({ only: ["direction"], map: "pca", ...options, methods: [method] });
      const { signal, flows = [], geneExcess } = findings;
      // The genes are tested under a method that fits them one by one.
      const genes = ["stochastic", "steady-state", "dynamical"].includes(method) ? [...geneExcess.adjustedP] : [];
      claims[method] = {
        ratio: signal[method].ratio,
        dataSets: 1,
        signals: Number(isCalled(signal[method].p)),
        boundaries: flows.length,
        called: flows.filter(({ adjustedP }) => isCalled(adjustedP)).length,
        genes: genes.filter((p) => !Number.isNaN(p)).length,
        flagged: genes.filter(isCalled).length,
      };
    }
    return claims;
  };
  return using(input, analyse, opening);
}

export function totalOf(claims) {
  const sum = (name) => claims.reduce((total, claim) => total + claim[name], 0);
  return Object.fromEntries(Object.keys(claims[0]).map((name) => [name, sum(name)]));
}
