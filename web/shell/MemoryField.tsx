import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Connection } from "../state/connection.js";
import { Fields } from "./Fields.js";

const usual = "as the browser says";
const memory = {
  kind: "choice",
  default: usual,
  choices: [usual, ...[2, 4, 8, 16, 32, 64].map((gigabytes) => `${gigabytes} GB`)],
  label: "This computer’s memory",
  help: "a browser may not tell; more allows more cells and more workers",
} as const;

export function MemoryField({ onChange }: { onChange?(): void }): JSX.Element {
  const [value, setValue] = useState(Connection.memory ? `${Connection.memory} GB` : usual);
  const change = ({ memory: chosen = usual }: { memory?: string }): void => {
    Connection.memory = Number.parseFloat(chosen) || undefined;
    setValue(chosen);
    onChange?.();
  };
  return <Fields table={{ memory }} values={{ memory: value }} onChange={change} />;
}
