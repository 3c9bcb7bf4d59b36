// Genes that an analysis treats as if they had never been counted.
import { positionsWhere } from "./arrays.js";
import { InputError, listed } from "./errors.js";
import { type GeneNames, geneFinder, genesAmong, type MatchedGenes, parseGeneList } from "./gene-list.js";

/** The markers of S and G2/M in Tirosh et al. 2016, under their symbols of then and of now. */
const cellCycleGenes = `
  ANLN ANP32E ATAD2 AURKA AURKB BIRC5 BLM BRIP1 BUB1 CASP8AP2 CBX5 CCNB2 CCNE2 CDC20 CDC25C CDC45 CDC6 CDCA2 CDCA3
  CDCA7 CDCA8 CDK1 CENPA CENPE CENPF CENPU CHAF1B CKAP2 CKAP2L CKAP5 CKS1B CKS2 CLSPN CTCF DLGAP5 DSCC1 DTL E2F8 ECT2
  EXO1 FAM64A FEN1 G2E3 GAS2L3 GINS2 GMNN GTSE1 HELLS HJURP HMGB2 HMMR HN1 JPT1 KIF11 KIF20B KIF23 KIF2C LBR MCM2 MCM4
  MCM5 MCM6 MKI67 MLF1IP MSH2 NASP NCAPD2 NDC80 NEK2 NUF2 NUSAP1 PCNA PIMREG POLA1 POLD3 PRIM1 PSRC1 RAD51 RAD51AP1
  RANGAP1 RFC2 RPA2 RRM1 RRM2 SLBP SMC4 TACC3 TIPIN TMPO TOP2A TPX2 TTK TUBB4B TYMS UBE2C UBR7 UHRF1 UNG USP1 WDR76`;

/** Mouse and human symbols differ only in letter case. The ribosome's kinases, such as RPS6KA1, are not its proteins. */
const presets = {
  mitochondrial: /^mt-/i,
  ribosomal: /^rp[ls](\d+[alxy]{0,2}\d?|p[0-2]|a)(-ps\d*)?$/i,
  "cell-cycle": new RegExp(`^(${cellCycleGenes.trim().replace(/\s+/g, "|")})$`, "i"),
  "malat1-neat1": /^(malat1|neat1)$/i,
};

type Preset = keyof typeof presets;
export const presetNames = Object.keys(presets) as Preset[];

export function presetGenes(preset: Preset, symbols: string[]): Uint32Array {
  return positionsWhere(new Uint8Array(symbols.length), (_, gene) => presets[preset].test(symbols[gene]));
}

export function presetsIn(entries: string[] = []): Preset[] {
  return entries.flatMap(parseGeneList).flatMap((entry) => presetOf(entry) ?? []);
}

function presetOf(entry: string): Preset | undefined {
  return presetNames.find((name) => name === entry.toLowerCase().replace(/[ _]/, "-"));
}

/** An entry is a gene, a preset, or several with commas. A preset that the file has no gene of is unmatched. */
function matched(given: string[], known: GeneNames): MatchedGenes {
  const entries = given.flatMap((entry) => (known.genes.includes(entry) ? [entry] : parseGeneList(entry)));
  const chosen = presetsIn(given);
  const ofPresets = chosen.map((preset) => presetGenes(preset, known.geneSymbols ?? known.genes));
  const named = genesAmong(
    entries.filter((entry) => !presetOf(entry)),
    known,
  );
  const genes = Uint32Array.from(new Set([named.genes, ...ofPresets].flatMap((own) => [...own]))).sort();
  return { genes, unmatched: [...chosen.filter((_, at) => ofPresets[at].length === 0), ...named.unmatched] };
}

export function excludes(given: string[] | undefined, gene: string | undefined, known: GeneNames): boolean {
  if (given === undefined || gene === undefined) return false;
  return geneFinder(known)(gene).some((own) => matched(given, known).genes.includes(own));
}

/** Refuses a list that names no gene of the file. */
export function excludedGenes(given: string[], known: GeneNames): MatchedGenes {
  const found = matched(given, known);
  if (found.genes.length > 0) return found;
  throw new InputError(
    `No gene of the file is among those to exclude (--exclude-genes): ${listed(found.unmatched, 4)}. Its genes are named like ` +
      `${listed((known.geneSymbols ?? known.genes).slice(0, 4))}, and the presets, which need symbols, are ${presetNames.join(", ")}.`,
  );
}
