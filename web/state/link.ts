import type { OptionSpec } from "../../wasm/api.js";

type Table = Record<string, OptionSpec>;

const lessonNames = ["lesson", "step", "slider1", "slider2"];
const isLook = (name: string): boolean => name === "zoom" || name.endsWith(".colour");

function parsed({ kind }: OptionSpec, texts: string[]): unknown {
  if (kind === "choices") return texts.filter(Boolean);
  if (texts[0] === "") return undefined;
  if (kind === "names") return texts;
  if (kind === "flag") return texts[0] === "true";
  // Text that is no number is passed on as it is, for the error to quote.
  return (kind === "integer" || kind === "number") && !Number.isNaN(Number(texts[0])) ? Number(texts[0]) : texts[0];
}

/** The address's fragment, as "#view?name=value". A browser sends no fragment to a server. */
export class Link {
  view = "";
  private params = new URLSearchParams();

  /** `publish` is given each new fragment. */
  constructor(
    fragment = "",
    private readonly publish?: (fragment: string) => void,
  ) {
    this.read(fragment, false);
  }

  /** A fragment with only a view, or of a lesson, keeps the analysis as it is. Returns whether this one describes another. */
  follow(fragment: string, viewOnly: boolean): boolean {
    const describesAnalysis = this.read(fragment, viewOnly);
    this.publish?.(this.fragment);
    return describesAnalysis;
  }

  private read(fragment: string, viewOnly: boolean): boolean {
    const [, view, query] = /^#?([^?]*)(?:\?(.*))?$/s.exec(fragment) ?? [];
    const given = new URLSearchParams(query);
    const describesAnalysis = !viewOnly && query !== undefined && view !== "lessons";
    this.view = view;
    if (describesAnalysis) this.params = given;
    for (const name of lessonNames) {
      this.params.delete(name);
      if (view === "lessons" && given.has(name)) this.params.set(name, given.get(name) as string);
    }
    return describesAnalysis;
  }

  get fragment(): string {
    const query = String(this.params);
    return `#${this.view}${query && `?${query}`}`;
  }

  get(name: string): string | undefined {
    return this.params.get(name) ?? undefined;
  }

  set(name: string, value: string | undefined): void {
    this.change(() => (value === undefined ? this.params.delete(name) : this.params.set(name, value)));
  }

  /** The maps' colours and zoom. */
  get looks(): Record<string, string> {
    return Object.fromEntries([...this.params].filter(([name]) => isLook(name)));
  }

  set looks(looks: Record<string, string>) {
    this.change(() => {
      for (const name of Object.keys(this.looks)) this.params.delete(name);
      for (const [name, look] of Object.entries(looks)) if (isLook(name)) this.params.set(name, look);
    });
  }

  clear(): void {
    this.change(() => {
      this.params = new URLSearchParams();
    });
  }

  /** Those of the table that the link names. They are checked when they are used. */
  options<Options>(table: Record<keyof Options, OptionSpec>, prefix = ""): Partial<Options> {
    const named = Object.entries(table as Table).filter(([name]) => this.params.has(prefix + name));
    const entries = named.map(([name, spec]) => [name, parsed(spec, this.params.getAll(prefix + name))]);
    return Object.fromEntries(entries);
  }

  /** Names only those that differ from `base`. */
  setOptions<Options>(table: Record<keyof Options, OptionSpec>, values: Options, base: Options, prefix = ""): void {
    const texts = (value: unknown): string[] => [value ?? []].flat().map(String);
    this.change(() => {
      for (const name of Object.keys(table) as (keyof Options & string)[]) {
        const own = texts(values[name]);
        this.params.delete(prefix + name);
        if (JSON.stringify(own) === JSON.stringify(texts(base[name]))) continue;
        for (const text of own.length > 0 ? own : [""]) this.params.append(prefix + name, text);
      }
    });
  }

  private change(edit: () => void): void {
    const before = this.fragment;
    edit();
    this.params.sort();
    if (this.fragment !== before) this.publish?.(this.fragment);
  }
}
