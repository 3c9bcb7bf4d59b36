// What a report stores, and how. docs/formats.md describes it.
import type { Portraits } from "../../analyses/genes/portraits.js";
import type { Studies } from "../../analyses/genes/shared-studies.js";
import { fromBase64, toBase64 } from "../../model/base64.js";
import { InputError } from "../../model/errors.js";
import type { ViewName } from "../../model/options.js";
import type { Results } from "../../pipeline/results.js";
import { fromVersion1 } from "./migrations.js";

/** The author's own part. */
export interface About {
  title: string;
  notes: string;
  views: ViewName[];
}

export interface Report {
  about: About;
  results: Results;
  portraits: Portraits;
  studies?: Studies;
  /** The maps' colours and zoom when it was saved from the page, as the address has them. */
  looks?: Record<string, string>;
}

export interface StoredReport extends Report {
  /** The contents of a .velosplit file. */
  counts?: Uint8Array;
  /** The contents of the GMT file, which is kept only with the counts. */
  geneSets?: Uint8Array;
}

const formatVersion = 2;
/** A browser's longest string holds little more. */
const mostCountBytes = 300e6;
const arrayTypes = { Float32Array, Float64Array, Uint32Array, Uint8Array };

function inflated(text: string): Response {
  return new Response(new Blob([fromBase64(text)]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** A line of JSON, and then the bytes of its arrays. JSON has no NaN or Infinity, so those are tagged too. */
function encoded(value: unknown): Blob {
  const arrays: Uint8Array<ArrayBuffer>[] = [];
  let end = 0;
  const json = JSON.stringify(value, (_, part) => {
    if (typeof part === "number" && !Number.isFinite(part)) return { $number: String(part) };
    if (!ArrayBuffer.isView(part)) return part;
    const bytes = new Uint8Array(part.buffer as ArrayBuffer, part.byteOffset, part.byteLength);
    arrays.push(bytes);
    end += bytes.length;
    return { $array: part.constructor.name, start: end - bytes.length, end };
  });
  return new Blob([json, "\n", ...arrays]);
}

function decoded(bytes: Uint8Array): Report & { format: number } {
  const lineEnd = bytes.indexOf(10);
  const arrays = bytes.subarray(lineEnd + 1);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)), (_, part) => {
    if (part?.$number) return Number(part.$number);
    if (!part?.$array) return part;
    const Type = arrayTypes[part.$array as keyof typeof arrayTypes];
    return new Type(arrays.slice(part.start, part.end).buffer);
  });
}

export async function storedElements({ counts, geneSets, ...report }: StoredReport): Promise<string> {
  if (counts && counts.length > mostCountBytes)
    throw new InputError(
      `Packed, the counts take ${Math.round(counts.length / 1e6)} MB, and a report can hold ${mostCountBytes / 1e6}. Save it without them.`,
    );
  const stored = encoded({ format: formatVersion, ...report });
  const gzipped = await new Response(stored.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const parts = Object.entries({ report: new Uint8Array(gzipped), counts, "gene-sets": geneSets });
  const element = ([id, bytes]: (typeof parts)[number]): string =>
    bytes ? `<script type="application/octet-stream" id="${id}">${toBase64(bytes)}</script>\n` : "";
  return parts.map(element).join("");
}

/** Nothing if the page is not a report. */
export async function storedIn(html: string): Promise<StoredReport | undefined> {
  const [text, counts, geneSets] = ["report", "counts", "gene-sets"].map(
    (id) => html.split(`<script type="application/octet-stream" id="${id}">`, 2)[1]?.split("<", 1)[0],
  );
  if (text === undefined) return undefined;
  const read = async () => ({
    ...decoded(new Uint8Array(await inflated(text).arrayBuffer())),
    counts: counts === undefined ? undefined : fromBase64(counts),
    ...(geneSets !== undefined && { geneSets: fromBase64(geneSets) }),
  });
  const { format, ...report } = await read().catch(() => {
    throw new InputError("The report is damaged or cut short. Copy or download it again.");
  });
  if (format === 1) return { ...report, results: fromVersion1(report.results) };
  if (format !== formatVersion)
    throw new InputError(
      `The report has format version ${format}, and this release reads versions up to ${formatVersion}. Update velosplit.`,
    );
  return report;
}
