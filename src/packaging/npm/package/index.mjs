// The package's interface, which types.d.mts describes.

import * as binaryen from "./binaryen.mjs";
import { Features } from "./features.mjs";
import { refusingTheRest } from "./lacking.mjs";
import { optimize, optimizeSync } from "./optimize.mjs";

/** @type {Omit<typeof import("./types.mjs"), "default">} */
const members = { ...binaryen, Features, optimize, optimizeSync };
const everything = refusingTheRest(members, "binaryen");

export * from "./binaryen.mjs";
// The last is what `require` returns.
export { Features, optimize, optimizeSync, everything as default, everything as "module.exports" };
