// How files reach the page: dropped, chosen or linked.
import { InputError, type InputFile, type Source } from "../../wasm/api.js";

const mostCopiedBytes = 2 ** 28;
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
  return withTablesCopied(chosenFiles((await Promise.all(found)).flat()));
}

export function isNamedLikeTable({ path }: InputFile): boolean {
  return (
    /\.(csv|tsv|txt|tab)(\.\w+)?$/i.test(path) && !/(spliced|mature|nascent|barcodes|features|genes)[^/]*$/i.test(path)
  );
}

/** A browser cannot read a file again once it has changed on disk, and tables are often saved again, so they are copied. */
export function withTablesCopied(files: InputFile[]): Promise<InputFile[]> {
  const copied = async (file: InputFile): Promise<InputFile> => {
    const isEditable =
      (isNamedLikeTable(file) || /\.gmt$/i.test(file.path)) && file.depth < 2 && file.size < mostCopiedBytes;
    return isEditable ? { ...file, stored: new Blob([await (file.stored as Blob).arrayBuffer()]) } : file;
  };
  // Reading reports an unreadable file by its name.
  return Promise.all(files.map((file) => copied(file).catch(() => file)));
}

export function sourceName({ files, simulation }: Source): string {
  const tops = simulation ? ["Example"] : [...new Set(files.map(({ path }) => path.split("/")[0]))];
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
