// The names under which the program is something other than wasm-opt.

import { readFileSync } from "node:fs";
import { join } from "node:path";

const table = readFileSync(join(import.meta.dirname, "../../src/driver/tools.def"), "utf8");

export const OTHER_TOOLS = [...table.matchAll(/^TOOL\((?!opt\))(\w+)\)/gm)].map((match) => `wasm-${match[1].replaceAll("_", "-")}`);
