import type { Dataset, Group } from "h5wasm";
import { type Annotations, type Column, uniqueNames } from "../model/annotations.js";
import { typeClass } from "../read/formats/hdf5-file.js";
import type { Stripe } from "../runtime/core.js";

type Numbers = Float32Array | Int32Array;
type Measures = Record<string, Numbers | string[]>;
export type Settings = { [name: string]: string | number | Settings };

const gzip = { compression: "gzip", compression_opts: 1 } as const;

/** Gzip takes longer than the fit, so it is kept for layers whose size matters. */
const mostPlainValues = 2 ** 25;

function transposed(values: Float32Array, rows: number): Float32Array {
  const [turned, columns] = [new Float32Array(values.length), values.length / rows];
  for (let column = 0, to = 0; column < columns; column++) {
    for (let from = column; from < values.length; from += columns) turned[to++] = values[from];
  }
  return turned;
}

function encoded<Written extends Group | Dataset>(node: Written, type: string, version: string): Written {
  node.create_attribute("encoding-type", type);
  node.create_attribute("encoding-version", version);
  return node;
}

/** To HDF5 a slash starts a group, and a dot is the group itself. */
function keyOf(name: string): string {
  return name.replace(/\/|^\.?$/g, "_");
}

function subgroup(parent: Group, name: string): Group | undefined {
  return parent.keys().includes(name) ? (parent.get(name) as Group) : undefined;
}

function writeArray(parent: Group, name: string, data: Numbers | string[], shape?: number[]): void {
  const isText = Array.isArray(data);
  encoded(
    parent.create_dataset({ name, data, shape, dtype: isText ? "S" : undefined }),
    isText ? "string-array" : "array",
    "0.2.0",
  );
}

function writeCategorical(parent: Group, { name, levels, codes }: Column): void {
  const group = encoded(parent.create_group(name), "categorical", "0.2.0");
  group.create_attribute("ordered", 0, [], "<b");
  writeArray(group, "codes", Int32Array.from(codes));
  writeArray(group, "categories", levels);
}

function append(dataset: Dataset, values: ArrayLike<number>): void {
  const length = dataset.shape?.[0] ?? 0;
  if (values.length === 0) return;
  dataset.resize([length + values.length]);
  dataset.write_slice([[length, length + values.length]], values);
}

/** Writes an .h5ad a block of genes at a time. */
export class H5adWriter {
  private readonly cells: number;
  private readonly genes: number;

  constructor(
    private readonly file: Group,
    private readonly annotations: Annotations,
  ) {
    this.cells = annotations.cells.length;
    this.genes = annotations.genes.length;
    encoded(file, "anndata", "0.1.0");
  }

  /** Writes the file's own embeddings too, except where these replace them. */
  embeddings(computed: Record<string, Float32Array>): void {
    const own = this.annotations.embeddings.map(
      ({ name, coordinates }) => [name, Float32Array.from(coordinates)] as const,
    );
    for (const [name, values] of new Map([...own, ...Object.entries(computed)])) {
      writeArray(this.dictionary("obsm"), keyOf(name), values, [this.cells, values.length / this.cells]);
    }
  }

  obs(measures: Measures): void {
    const columns = this.annotations.columns.filter(({ name }) => !Object.hasOwn(measures, name));
    this.frame("obs", this.annotations.cells, [
      ...columns.map((column) => [column.name, column] as const),
      ...Object.entries(measures),
    ]);
  }

  /** The flags need a file that started as blank.h5. */
  var(measures: Measures, velocityGenes?: Uint8Array): void {
    const table = this.frame(
      "var",
      this.annotations.genes,
      Object.entries(measures),
      velocityGenes ? ["velocity_genes"] : [],
    );
    if (!velocityGenes) return;
    const flags = encoded(table.get("velocity_genes") as Dataset, "array", "0.2.0");
    flags.resize([this.genes]);
    flags.metadata.type = typeClass.integer;
    flags.write_slice([[0, this.genes]], velocityGenes);
  }

  uns(settings: Settings, parent = this.dictionary("uns")): void {
    for (const [name, data] of Object.entries(settings)) {
      if (typeof data === "object") {
        this.uns(data, this.dictionary(name, parent));
      } else if (typeof data === "string") {
        encoded(parent.create_dataset({ name, data }), "string", "0.2.0");
      } else {
        encoded(
          parent.create_dataset({ name, data, dtype: Number.isInteger(data) ? "<q" : "<d" }),
          "numeric-scalar",
          "0.2.0",
        );
      }
    }
  }

  /** Returns the function that adds the next genes' values, which run gene after gene. */
  denseLayer(name: string): (values: Float32Array) => void {
    const { cells, genes } = this;
    const chunks = [Math.min(cells, 4096), Math.min(genes, 16)];
    const dataset = this.layerParent(name).create_dataset({
      name,
      data: new Float32Array(),
      shape: [cells, 0],
      maxshape: [cells, genes],
      chunks,
      ...(cells * genes > mostPlainValues && gzip),
    });
    encoded(dataset, "array", "0.2.0");
    let written = 0;
    return (values) => {
      const count = values.length / cells;
      dataset.resize([cells, written + count]);
      dataset.write_slice([[], [written, written + count]], transposed(values, count));
      written += count;
    };
  }

  /** Returns the function that adds the next genes' lists of cells. */
  sparseLayer(name: string): (block: Stripe) => void {
    return this.sparse(this.layerParent(name), name, "csc_matrix", this.genes);
  }

  graph(name: string, edges: Stripe): void {
    this.sparse(this.dictionary("obsp"), name, "csr_matrix", this.cells)(edges);
  }

  private sparse(parent: Group, name: string, format: string, columns: number): (lists: Stripe) => void {
    const group = encoded(parent.create_group(name), format, "0.1.0");
    group.create_attribute("shape", [this.cells, columns], [2], "<q");
    const growing = (part: string, dtype: string, data: number[]): Dataset =>
      group.create_dataset({
        name: part,
        data,
        dtype,
        shape: [data.length],
        maxshape: [null],
        chunks: [2 ** 16],
        ...gzip,
      });
    const [values, indices, pointers] = [
      growing("data", "<f", []),
      growing("indices", "<i", []),
      growing("indptr", "<i", [0]),
    ];
    let entries = 0;
    return ({ start, index, value }) => {
      append(values, value);
      append(indices, index);
      append(pointers, Array.from(start, (offset) => entries + offset).slice(1));
      entries += index.length;
    };
  }

  /** `others` names the columns that the file has already. */
  private frame(
    name: string,
    index: string[],
    columns: (readonly [string, Measures[string] | Column])[],
    others: string[] = [],
  ): Group {
    const table = encoded(subgroup(this.file, name) ?? this.file.create_group(name), "dataframe", "0.2.0");
    const keys = uniqueNames(["_index", ...columns.map(([column]) => keyOf(column))]).slice(1);
    const order = [...others, ...keys];
    table.create_attribute("_index", "_index");
    table.create_attribute("column-order", order, [order.length], order.length > 0 ? "S" : "<d");
    writeArray(table, "_index", index);
    for (const [at, [, values]] of columns.entries()) {
      if ("levels" in values) writeCategorical(table, { ...values, name: keys[at] });
      else writeArray(table, keys[at], values);
    }
    return table;
  }

  private layerParent(name: string): Group {
    return name === "X" ? this.file : this.dictionary("layers");
  }

  private dictionary(name: string, parent = this.file): Group {
    return subgroup(parent, name) ?? encoded(parent.create_group(name), "dict", "0.1.0");
  }
}
