import { existsSync, readFileSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { parseGeneList } from "../../model/gene-list.js";
import { flagOf, type OptionSpec } from "../../model/option-table.js";

export function parseNumber(text: string): number {
  const value = /^inf$/i.test(text) ? Number.POSITIVE_INFINITY : Number(text);
  if (text.trim() === "" || Number.isNaN(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

export function parseExternal(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, folder] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("It must be NAME=DIR.");
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError("Two outside methods have this name.");
  return { ...earlier, [name]: folder };
}

function readGeneList(path: string): string[] {
  try {
    return parseGeneList(readFileSync(path, "utf8"));
  } catch (error) {
    throw new InvalidArgumentError(`The file cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** A mistyped path must not pass for a gene's name, which a report would show. */
function isPath(text: string): boolean {
  return /^[.~/]|\.(txt|csv|tsv)$/i.test(text) || existsSync(text);
}

/** Only parses. The library fills in defaults and checks values. */
function flag(name: string, spec: OptionSpec): Option {
  const help =
    spec.default === undefined || spec.kind === "flag"
      ? spec.help
      : `${spec.help} (default: ${String(spec.default) || "none"})`;
  const taking = (value: string, text = help): Option => new Option(`${flagOf(name)} <${value}>`, text);
  switch (spec.kind) {
    case "integer":
    case "number":
      return taking("n").argParser(parseNumber);
    case "choice":
      return taking("name", `${spec.choices.join(", ")}: ${help}`);
    case "choices":
      return taking("list", `any of ${spec.choices.join(",")}: ${help}`).argParser((text, earlier: string[] = []) => [
        ...earlier,
        ...text.split(",").map((item) => item.trim()),
      ]);
    case "name":
      return taking(spec.placeholder);
    case "names":
      return taking(spec.placeholder).argParser((text, earlier: string[] = []) => [
        ...earlier,
        ...(spec.placeholder === "file" || (spec.placeholder === "genes" && isPath(text))
          ? readGeneList(text)
          : [text]),
      ]);
    case "flag":
      return new Option(flagOf(name), help);
  }
}

export function addFlags(command: Command, table: Record<string, OptionSpec>): Command {
  for (const [name, spec] of Object.entries(table)) command.addOption(flag(name, spec));
  return command;
}
