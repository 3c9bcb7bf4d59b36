import type { JSX } from "preact";
import { useId, useMemo, useState } from "preact/hooks";
import { cellMeasures, type GeneQuantity } from "../../wasm/api.js";
import { type Scene, useScene } from "../state/context.js";
import { Choice } from "../views/parts.js";
import { geneQuantities, namedResults, partsOf } from "./colours.js";

interface Offer {
  /** What is typed or listed. No two offers have the same. */
  text: string;
  kind: "result" | "column" | "gene";
  choice: string;
}

const mostListed = 40;

function offersOf(scene: Scene, quantity: GeneQuantity): Offer[] {
  const { results, data, method } = scene;
  const { geneNames, geneSymbols, findings } = results;
  const { columns = [], measurements = [] } = data?.engine.contents ?? {};
  const repeated = ["pseudotime", ...["coherence", "local", "latent_time"].map((name) => `${name}_${method}`)];
  const measures = Object.keys(cellMeasures(results, findings)).filter((name) => !repeated.includes(name));
  const offer =
    (kind: Offer["kind"], prefix: string) =>
    (name: string): Offer => ({ text: name, kind, choice: prefix + name });
  const genes = data ? geneNames.map(offer("gene", `${quantity}:`)) : [];
  const taken = new Set<string>();
  return [
    ...["group", ...Object.keys(namedResults(scene))].map(offer("result", "")),
    ...[...columns.map(({ name }) => name), ...measurements].map(offer("column", "column:")),
    ...measures.map(offer("result", "result:")),
    ...(geneSymbols ? genes.map((own, gene) => ({ ...own, text: `${geneSymbols[gene]} (${own.text})` })) : genes),
  ].map((own) => {
    const text = taken.has(own.text) ? `${own.text} (${own.kind})` : own.text;
    taken.add(text);
    return { ...own, text };
  });
}

/** By all of its text, or by its symbol or id alone. */
function isNamed({ text }: Offer, typed: string): boolean {
  return [text, ...text.split(/ \(|\)$/)].some((name) => name.toLowerCase() === typed.trim().toLowerCase());
}

/** The closest first. */
function matching(offers: Offer[], typed: string): Offer[] {
  const wanted = typed.trim().toLowerCase();
  const closeness = (offer: Offer): number =>
    Number(offer.text === typed) +
    2 * Number(isNamed(offer, typed)) +
    Number(offer.text.toLowerCase().startsWith(wanted));
  const found = offers.filter(({ text, kind }) => (wanted ? text.toLowerCase().includes(wanted) : kind !== "gene"));
  return found.sort((a, b) => closeness(b) - closeness(a)).slice(0, wanted ? mostListed : undefined);
}

/** One box for genes, the file's columns and results. An empty choice is the map's own colours. */
export function ColourSearch({ choice, onChange }: { choice: string; onChange(choice: string): void }): JSX.Element {
  const scene = useScene();
  const list = useId();
  const [typed, setTyped] = useState<string>();
  const [missed, setMissed] = useState<string>();
  const { name, quantity } = partsOf(choice);
  const isOpen = typed !== undefined;
  const offers = useMemo(
    () => (isOpen ? offersOf(scene, quantity ?? "spliced") : []),
    [isOpen && scene.results, quantity],
  );
  const choose = (text: string): void => {
    if (text.trim() === "") return;
    const found = matching(isOpen ? offers : offersOf(scene, quantity ?? "spliced"), text);
    // Part of a gene's name is often another gene's whole name, so a gene must be named in full.
    const best = found.slice(0, 1).find((offer) => offer.kind !== "gene" || isNamed(offer, text));
    const near =
      found.length > 0
        ? ` The nearest: ${found
            .slice(0, 3)
            .map((offer) => offer.text)
            .join(", ")}.`
        : "";
    const lack = scene.data
      ? `No gene, column or result is named “${text}”.${near}`
      : `No result is named “${text}”. Genes and columns need the counts.`;
    setMissed(best ? undefined : lack);
    setTyped("");
    if (best) onChange(best.choice);
  };
  return (
    <>
      <label class="choice">
        Colour
        <input
          name="colour"
          list={list}
          autocomplete="off"
          size={20}
          placeholder={scene.data ? "gene, column or result" : "any result"}
          value={typed ?? ""}
          onFocus={() => setTyped("")}
          onBlur={() => setTyped(undefined)}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        />
        <datalist id={list}>
          {matching(offers, typed ?? "").map(({ text, kind }) => (
            <option key={text} value={text}>{`${text} · ${kind}`}</option>
          ))}
        </datalist>
      </label>
      {quantity && (
        <Choice label="Show" value={quantity} choices={geneQuantities} onChange={(own) => onChange(`${own}:${name}`)} />
      )}
      {choice && (
        <button type="button" onClick={() => onChange("")}>
          Usual colours
        </button>
      )}
      {missed && (
        <span role="status" class="muted">
          {missed}
        </span>
      )}
    </>
  );
}
