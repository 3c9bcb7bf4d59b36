interface Entry {
  value: Promise<unknown>;
  /** Of the run that is computing the value; gone once the value is there. */
  signal?: AbortSignal;
}

/** Keeps results by their inputs. What two analyses in a row did not ask for is forgotten. */
export class Cache {
  private recent = new Map<string, Entry>();
  private older = new Map<string, Entry>();

  get<Value>(inputs: unknown[], signal: AbortSignal, compute: () => Promise<Value>): Promise<Value> {
    const key = JSON.stringify(inputs);
    const known = this.recent.get(key) ?? this.older.get(key);
    const entry: Entry = known && !known.signal?.aborted ? known : { value: compute(), signal };
    this.recent.set(key, entry);
    const owner = entry.signal;
    entry.value.then(
      () => {
        entry.signal = undefined;
      },
      () => {
        entry.signal = AbortSignal.abort();
      },
    );
    // If the run that was computing it is cancelled, this one takes over.
    return (entry.value as Promise<Value>).catch((error) => {
      if (!owner?.aborted || signal.aborted) throw error;
      return this.get(inputs, signal, compute);
    });
  }

  has(inputs: unknown[]): boolean {
    const key = JSON.stringify(inputs);
    const known = this.recent.get(key) ?? this.older.get(key);
    return known !== undefined && known.signal === undefined;
  }

  age(): void {
    this.older = this.recent;
    this.recent = new Map();
  }
}
