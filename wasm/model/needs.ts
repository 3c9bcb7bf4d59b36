// Which shared work a choice of options calls for.
import type { Options } from "./options.js";
import { rootRuleOf } from "./pseudotime-options.js";
import { hasInformative } from "./selection-options.js";

export function needsFates({ only, terminal }: Options): boolean {
  return only.includes("fates") || Boolean(terminal?.length);
}

/** Whether the cells are ordered from a root. */
export function needsOrder({ only }: Options): boolean {
  return only.includes("pseudotime") || only.includes("trends");
}

/** Whatever calls a direction or recommends a method rests on the directed signal. */
export function needsSignal(options: Options): boolean {
  const { only, lineage, time } = options;
  return (
    only.includes("signal") ||
    only.includes("direction") ||
    only.includes("forecast") ||
    needsFates(options) ||
    Boolean(lineage?.length) ||
    time !== undefined ||
    options.conditions !== undefined ||
    hasInformative(options)
  );
}

/** An interval that excludes zero would mislead without the excess beside it. */
export function needsGeneExcess(options: Options): boolean {
  return needsSignal(options) || options.only.includes("intervals");
}

/** Whether the first method that fits gene by gene is tested against its twins, even if the others are not. */
export function needsTwins(options: Options): boolean {
  return needsGeneExcess(options) || (needsOrder(options) && rootRuleOf(options) === "inferred");
}
