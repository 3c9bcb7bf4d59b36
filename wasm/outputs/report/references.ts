import type { Method } from "../../model/options.js";

const sources = {
  splitting:
    "Quantifying stability via count splitting to guide model selection in RNA velocity analyses. bioRxiv (2024). doi:10.1101/2024.11.23.625009",
  "La Manno et al. 2018": "RNA velocity of single cells. Nature 560, 494–498. doi:10.1038/s41586-018-0414-6",
  "Bergen et al. 2020":
    "Generalizing RNA velocity to transient cell states through dynamical modeling. Nature Biotechnology 38, 1408–1414. doi:10.1038/s41587-020-0591-3",
  "Gao et al. 2022":
    "UniTVelo: temporally unified RNA velocity reinforces single-cell trajectory inference. Nature Communications 13, 6586. doi:10.1038/s41467-022-34188-7",
  "Gayoso et al. 2024":
    "Deep generative modeling of transcriptional dynamics for RNA velocity analysis in single cells. Nature Methods 21, 50–59. doi:10.1038/s41592-023-01994-w",
  "Li 2023":
    "scTour: a deep learning architecture for robust inference and accurate prediction of cellular dynamics. Genome Biology 24, 149. doi:10.1186/s13059-023-02988-9",
  "Haghverdi et al. 2016":
    "Diffusion pseudotime robustly reconstructs lineage branching. Nature Methods 13, 845–848. doi:10.1038/nmeth.3971",
  "Hastie and Stuetzle 1989":
    "Principal curves. Journal of the American Statistical Association 84, 502–516. doi:10.1080/01621459.1989.10478797",
  "Lange et al. 2022":
    "CellRank for directed single-cell fate mapping. Nature Methods 19, 159–170. doi:10.1038/s41592-021-01346-6",
  "Tirosh et al. 2016":
    "Dissecting the multicellular ecosystem of metastatic melanoma by single-cell RNA-seq. Science 352, 189–196. doi:10.1126/science.aad0501",
  "Subramanian et al. 2005":
    "Gene set enrichment analysis: a knowledge-based approach for interpreting genome-wide expression profiles. PNAS 102, 15545–15550. doi:10.1073/pnas.0506580102",
};

export const methodSources: Record<Method, keyof typeof sources> = {
  "steady-state": "La Manno et al. 2018",
  stochastic: "Bergen et al. 2020",
  dynamical: "Bergen et al. 2020",
  unitvelo: "Gao et al. 2022",
  velovi: "Gayoso et al. 2024",
  "velovi-raw": "Gayoso et al. 2024",
  sctour: "Li 2023",
};

/** The count-splitting paper, and every work that a paragraph cites. */
export function referencesOf(paragraph: string): string[] {
  const { splitting, ...others } = sources;
  const cited = Object.entries(others).filter(([short]) => paragraph.includes(short));
  return [splitting, ...cited.map(([short, rest]) => `${short}. ${rest}`).sort()];
}
