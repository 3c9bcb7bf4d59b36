// How files reach the page: dropped, chosen or linked.
import { InputError } from "../../wasm/errors.js";
import type { InputFile } from "../../wasm/input/entries.js";
import type { ReadOptions } from "../../wasm/input/options.js";

/** Files and how to read them: all that is needed to read them again. */
export interface Intake {
  files: InputFile[];
  options: Partial<ReadOptions>;
}

const mostDownloadBytes = 64e9;
const byName = new Intl.Collator("en", { numeric: true });

function inputFile(path: string, stored: Blob): InputFile {
  return { path, stored, size: stored.size, depth: path.split("/").length - 1, changed: (stored as File).lastModified };
}

/** In name order, since a browser gives them in any. */
export function chosenFiles(files: { file: File; path?: string }[]): InputFile[] {
  return files
    .map(({ file, path }) => inputFile(path ?? (file.webkitRelativePath || file.name), file))
    .sort((a, b) => byName.compare(a.path, b.path));
}

async function filesUnder(entry: FileSystemEntry): Promise<{ file: File; path: string }[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const next = (): Promise<FileSystemEntry[]> => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const children: FileSystemEntry[] = [];
  for (let batch = await next(); batch.length > 0; batch = await next()) children.push(...batch);
  return (await Promise.all(children.map(filesUnder))).flat();
}

/** Must be called during the drop, after which the browser forgets its items. */
export async function droppedFiles({ items }: DataTransfer): Promise<InputFile[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [{ file }] : [];
  });
  return chosenFiles((await Promise.all(found)).flat());
}

/** Two samples' files often have the same names, so a second set of them goes in a folder of its own. */
export function joinedIntake(earlier: Intake, added: InputFile[]): Intake {
  const paths = new Set(earlier.files.map(({ path }) => path));
  let folder = "";
  for (let number = 2; added.some(({ path }) => paths.has(folder + path)); number++) folder = `added-${number}/`;
  return { ...earlier, files: [...earlier.files, ...added.map((file) => ({ ...file, path: folder + file.path }))] };
}

export function intakeName({ files }: Intake): string {
  const tops = [...new Set(files.map(({ path }) => path.split("/")[0]))];
  return tops.length > 2 ? `${tops[0]} and ${tops.length - 1} more` : tops.join(" and ");
}

export function linkedAddresses(): string[] {
  return new URLSearchParams(location.search).getAll("data");
}

export async function downloaded(
  address: string,
  signal: AbortSignal,
  onProgress: (stage: string, fraction?: number) => void,
): Promise<InputFile> {
  const url = URL.canParse(address, location.href) ? new URL(address, location.href) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError(`The link's data must be an http or https address, not "${address}".`);
  const name = url.pathname.split("/").findLast(Boolean) ?? url.host;
  const stage = `Downloading ${name} from ${url.host}`;
  onProgress(stage);
  const advice = "You can also download the file and drop it here.";
  const response = await fetch(url, { signal, credentials: "omit", referrerPolicy: "no-referrer" }).catch(() => {
    const mixed =
      location.protocol === "https:" && url.protocol === "http:" ? " A page on https cannot load from http." : "";
    throw new InputError(
      `${url.href} could not be loaded. Either its server cannot be reached, or it does not let other sites read it (CORS): ` +
        `it must send the header Access-Control-Allow-Origin.${mixed} ${advice}`,
    );
  });
  if (!response.ok) {
    const cause =
      response.status === 401 || response.status === 403
        ? "It needs a login, which a link cannot give."
        : "Check the address.";
    throw new InputError(`${url.href} answered with HTTP error ${response.status}. ${cause} ${advice}`);
  }
  const length = Number(response.headers.get("content-length"));
  const tooLarge = new InputError(`${url.href} is larger than the limit of ${mostDownloadBytes / 1e9} GB.`);
  if (length > mostDownloadBytes) throw tooLarge;
  let [received, shown] = [0, 0];
  const counting = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, controller) {
      received += piece.length;
      if (received > mostDownloadBytes) throw tooLarge;
      if (performance.now() - shown > 100) {
        shown = performance.now();
        onProgress(`${stage}: ${(received / 1e6).toFixed(1)} MB`, length > 0 ? received / length : undefined);
      }
      controller.enqueue(piece);
    },
  });
  const blob = await new Response(response.body?.pipeThrough(counting)).blob().catch(() => {
    throw received > mostDownloadBytes
      ? tooLarge
      : new InputError(`The download of ${url.href} broke off after ${received} bytes. Try again. ${advice}`);
  });
  return inputFile(name, blob);
}
