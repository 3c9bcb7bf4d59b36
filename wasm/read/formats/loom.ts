import type { Column } from "../../model/annotations.js";
import { bestCellNames } from "../metadata/barcodes.js";
import { type Context, chooseLayers, conventionOf, numberedNames, requireNames, type SampleCounts } from "../sample.js";
import { embeddingOf, embeddingsIn, plainColumn, textColumns } from "./anndata-frames.js";
import { child, isArray, isGroup, type StoredGroup, type StoredNode } from "./store.js";
import { stageLayers } from "./stored-layers.js";

const cellNames = ["cellid", "obs_names", "barcode", "cell_names", "cell_id", "index"];
const geneNames = ["gene", "var_names", "gene_name", "gene_names", "target_name", "gene_id", "accession", "index"];
/** velocyto copies these from Cell Ranger without putting them in the order of its own cells. */
const misordered = ["_X", "_Y", "Clusters"];

function keysOf(node: StoredNode | undefined): string[] {
  return isGroup(node) ? node.keys() : [];
}

/** Before version 3, other letters than ASCII's are XML references. */
function unescaped(text: string): string {
  return text.replace(/&#(\d{1,5});/g, (_, code) => String.fromCodePoint(Number(code)));
}

function keyAmong(attributes: StoredNode | undefined, wanted: string[]): string | undefined {
  return wanted.flatMap((name) => keysOf(attributes).filter((key) => key.toLowerCase() === name))[0];
}

async function namesAmong(attributes: StoredNode | undefined, wanted: string[]): Promise<string[] | undefined> {
  const node = await child(attributes, keyAmong(attributes, wanted) ?? "");
  return isArray(node) ? (await node.labels()).map(unescaped) : undefined;
}

async function columnsOf(attributes: StoredNode | undefined, keys: string[], cells: number): Promise<Column[]> {
  const columns: Column[] = [];
  for (const key of keys) {
    const node = await child(attributes, key);
    const column = isArray(node) ? await plainColumn(key, node) : undefined;
    if (column?.codes.length === cells) columns.push({ ...column, levels: column.levels.map(unescaped) });
  }
  return columns;
}

/** Goes by what the file has, since real files mix the versions. /matrix may be a sum of the layers. */
export async function readLoom(context: Context, file: StoredGroup): Promise<SampleCounts> {
  const [parent, ofCells, ofGenes] = await Promise.all(
    ["layers", "col_attrs", "row_attrs"].map((name) => child(file, name)),
  );
  const available = [...keysOf(parent), "matrix"];
  const layers = chooseLayers(available, context.options);
  const shape = await stageLayers(context, layers, (name) => child(name === "matrix" ? file : parent, name), false);
  const names = {
    ...bestCellNames(
      (await namesAmong(ofCells, cellNames)) ?? numberedNames("cell", shape[0]),
      await textColumns(
        ofCells,
        keysOf(ofCells).filter((key) => key !== keyAmong(ofCells, cellNames)),
      ),
    ),
    genes: (await namesAmong(ofGenes, geneNames)) ?? numberedNames("gene", shape[1]),
  };
  requireNames(names, shape);

  const version = "velocyto.__version__";
  // Joining looms drops their global attributes, so the look of the names counts too.
  const isVelocyto =
    file.attribute(version) !== undefined ||
    keysOf(await child(file, "attrs")).includes(version) ||
    /:[ACGT]+x$/.test(names.cells[0]);
  const distrusted = isVelocyto ? keysOf(ofCells).filter((key) => misordered.includes(key)) : [];
  const keys = keysOf(ofCells).filter((key) => !distrusted.includes(key) && key !== keyAmong(ofCells, cellNames));
  const [x, y] = await Promise.all(["_X", "_Y"].map((key) => (keys.includes(key) ? child(ofCells, key) : undefined)));
  const axes = isArray(x) && isArray(y) ? [await x.numbers(), await y.numbers()] : undefined;
  const plane = axes ? Array.from(axes[0], (value, cell) => [value, axes[1][cell]]).flat() : [];
  return {
    format: isVelocyto ? "velocyto loom" : "loom",
    layers,
    available,
    convention: conventionOf(layers),
    ...names,
    geneIds: await namesAmong(ofGenes, ["accession", "gene_id"]),
    geneSymbols: await namesAmong(ofGenes, ["gene_name", "gene_symbol", "symbol"]),
    columns: await columnsOf(
      ofCells,
      keys.filter((key) => key !== "_X" && key !== "_Y"),
      shape[0],
    ),
    embeddings: [...(await embeddingsIn(ofCells, shape[0])), ...embeddingOf("XY", plane, shape[0])],
    notes:
      distrusted.length > 0
        ? [
            `${distrusted.join(", ")} are not used: velocyto copies them from Cell Ranger in another order than its cells. Add them as a table instead.`,
          ]
        : [],
  };
}
