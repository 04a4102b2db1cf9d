// Runs a WASI command; or starts a reactor, and prints what its `work` gives.
//
//   node tests/toolchains/wasi.mjs MODULE
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const wasi = new WASI({ version: "preview1" });
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), wasi.getImportObject());
if (instance.exports._start) {
  process.exitCode = wasi.start(instance);
} else {
  wasi.initialize(instance);
  console.log(instance.exports.work(3), instance.exports.work(900));
}
