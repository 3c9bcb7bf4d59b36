interface Entry {
  value: Promise<unknown>;
  /** Of the run that is computing the value; gone once the value is there. */
  signal?: AbortSignal;
  bytes: number;
  /** The latest analysis that asked for it. */
  generation: number;
}

const bytesPerPart = 16;

/**
 * Keeps results by their inputs, which must be plain data. Past its limit it forgets what was used longest ago, and it
 * always forgets what two analyses in a row did not ask for.
 */
export class Cache {
  bytes = 0;
  /** The most recently used come last. */
  private readonly entries = new Map<string, Entry>();
  private readonly arrayKeys = new WeakMap<ArrayBufferView, string>();
  private generation = 0;

  constructor(
    private readonly hashOf: (bytes: Uint8Array) => string,
    public mostBytes: number,
  ) {}

  get<Value>(inputs: unknown, signal: AbortSignal, compute: () => Promise<Value>): Promise<Value> {
    const key = this.keyOf(inputs);
    const known = this.entries.get(key);
    const entry = known && !known.signal?.aborted ? known : this.started(key, signal, compute);
    entry.generation = this.generation;
    this.entries.delete(key);
    this.entries.set(key, entry);
    const owner = entry.signal;
    // If the run that was computing it is cancelled, this one takes over.
    return (entry.value as Promise<Value>).catch((error) => {
      if (!owner?.aborted || signal.aborted) throw error;
      return this.get(inputs, signal, compute);
    });
  }

  has(inputs: unknown): boolean {
    const known = this.entries.get(this.keyOf(inputs));
    return known !== undefined && known.signal === undefined;
  }

  /** Marks the start of an analysis. */
  age(): void {
    this.forgetWhile(({ generation }) => generation < this.generation);
    this.generation++;
  }

  private started(key: string, signal: AbortSignal, compute: () => Promise<unknown>): Entry {
    const entry: Entry = { value: compute(), signal, bytes: 0, generation: this.generation };
    const keep = (value: unknown): void => {
      const bytes = this.adopt(value, key);
      if (this.entries.get(key) !== entry) return;
      Object.assign(entry, { bytes, signal: undefined });
      this.bytes += bytes;
      this.forgetWhile(() => this.bytes > this.mostBytes);
    };
    entry.value.then(keep, () => this.entries.get(key) === entry && this.entries.delete(key));
    return entry;
  }

  private forgetWhile(applies: (entry: Entry) => boolean): void {
    for (const [key, entry] of this.entries) {
      if (!applies(entry)) return;
      if (entry.signal && !entry.signal.aborted) continue;
      this.bytes -= entry.bytes;
      this.entries.delete(key);
    }
  }

  /** Returns the size of a result. Its arrays get keys from their place in it, so that later steps need not hash them. */
  private adopt(part: unknown, place: string): number {
    if (ArrayBuffer.isView(part)) {
      if (!this.arrayKeys.has(part)) this.arrayKeys.set(part, place);
      return part.byteLength;
    }
    if (typeof part !== "object" || part === null) return bytesPerPart;
    return Object.entries(part).reduce((sum, [name, own]) => sum + this.adopt(own, `${place}.${name}`), bytesPerPart);
  }

  private keyOf(inputs: unknown): string {
    const text = JSON.stringify(inputs, (name, part) => {
      if (typeof part === "function" || part instanceof Promise || part instanceof AbortSignal)
        throw new TypeError(`The input "${name}" of a step is not plain data.`);
      if (!ArrayBuffer.isView(part)) return part;
      if (!this.arrayKeys.has(part))
        this.arrayKeys.set(part, this.hashOf(new Uint8Array(part.buffer, part.byteOffset, part.byteLength)));
      return this.arrayKeys.get(part);
    });
    return this.hashOf(new TextEncoder().encode(text));
  }
}
