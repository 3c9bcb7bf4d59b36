import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";

/** The real data, which is not in the repository. */
export function shared(path = "") {
  return join(root, "../shared", path);
}

const present = existsSync(shared("data"));
if (!present && process.env.VELOSPLIT_REQUIRE_SHARED)
  throw new Error("../shared is absent, and VELOSPLIT_REQUIRE_SHARED is set.");

/** Options for a test that needs it. */
export const needsShared = { skip: !present && "../shared is absent" };
