// A folder in which the drivers of real toolchains build a program, and find the program under
// test, and nothing else, where they look for Binaryen.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { OTHER_TOOLS } from "../cli/tool_names.mjs";
import { execute } from "./tools.mjs";

export const source = (name) => join(import.meta.dirname, "programs", name);

const PINNED = { WASM_OPT_C_VERSION: "123" }; // The release that this Emscripten expects.

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

export class Workshop {
  // Without a `program`, Binaryen does the work.
  constructor(tools, folder, program) {
    Object.assign(this, { tools, folder, program });
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(this.path("bin"), { recursive: true });
    this.#standIn("wasm-opt", program ?? tools.wasmOpt);
    for (const name of OTHER_TOOLS) this.#standIn(name, program ?? join(tools.binaryen, "bin", name));
  }

  // It notes each call, since some drivers go on quietly without the optimizer.
  #standIn(name, program) {
    const note = `[ "$1" = --version ] || echo "$@" >>${quoted(this.path(`${name}.calls`))}`;
    const script = `#!/bin/bash\n${note}\nexec -a ${name} ${quoted(program)} "$@"\n`;
    writeFileSync(this.path(`bin/${name}`), script, { mode: 0o755 });
  }

  path = (name) => join(this.folder, name);
  sizeOf = (name) => statSync(this.path(name)).size;
  execute = (command, args, env) => execute(command, args, { cwd: this.folder, env });
  node = (...args) => this.execute(process.execPath, ["--no-warnings", ...args]);
  tool = (name, ...args) => this.execute(this.path(`bin/${name}`), args, PINNED);
  optimize = (...args) => this.tool("wasm-opt", ...args);
  withBinaryen = () => new Workshop(this.tools, this.path("binaryen"));

  assertCalled(name = "wasm-opt") {
    assert(!this.program || existsSync(this.path(`${name}.calls`)), `${name} was never called`);
  }

  emscripten(tool, ...args) {
    const { emscripten } = this.tools;
    return this.execute(join(emscripten, "bin", tool), args, {
      PATH: join(emscripten, "bin") + delimiter + process.env.PATH,
      EM_BINARYEN_ROOT: this.folder,
      ...PINNED,
    });
  }

  // The settings spare it building system libraries that no program here uses.
  emcc(...args) {
    this.emscripten("emcc", "-sDEFAULT_TO_CXX=0", "-sAUTO_NATIVE_LIBRARIES=0", ...args);
    this.assertCalled();
  }

  clang(...args) {
    const PATH = this.path("bin") + delimiter + process.env.PATH;
    this.execute(this.tools.clang, ["--target=wasm32-wasi", "--sysroot=/usr", ...args], { PATH });
    this.assertCalled();
  }

  go(release, system, ...args) {
    const [GOROOT, GOCACHE] = [this.tools.go(release), join(this.tools.folder, "go-cache")];
    const env = { GOROOT, GOCACHE, GOOS: system, GOARCH: "wasm", GOTOOLCHAIN: "local", GOFLAGS: "-buildvcs=false" };
    this.execute(join(GOROOT, "../bin/go"), args, env);
  }

  // The copy of the SDK is made of hard links, so its wasm-opt is unlinked and not overwritten.
  dart(...args) {
    execute("cp", ["-al", `${this.tools.dart}/.`, this.path("sdk")]);
    rmSync(this.path("sdk/bin/utils/wasm-opt"));
    symlinkSync(this.path("bin/wasm-opt"), this.path("sdk/bin/utils/wasm-opt"));
    this.execute(this.path("sdk/bin/dart"), ["--suppress-analytics", "compile", "wasm", ...args]);
    this.assertCalled();
  }
}
