// Installs each toolchain into the caller's folder when a case first asks for it.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";

// Returns the result whatever the exit status.
export function attempt(command, args, { env, cwd } = {}) {
  const options = { cwd, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 28 };
  const result = spawnSync(command, args, options);
  if (result.error) throw result.error;
  return result;
}

// Returns the standard output.
export function execute(command, args, options) {
  const { status, signal, stdout, stderr } = attempt(command, args, options);
  if (status === 0) return stdout;
  const cause = (stdout + stderr).split("\n").map((line) => line.slice(0, 500)).slice(0, 12).join("\n");
  throw new Error(`${command} ${args.join(" ")} ended with ${status ?? signal}\n${cause}`);
}

export class Tools {
  constructor(folder) {
    mkdirSync(folder, { recursive: true });
    this.folder = folder;
  }

  #conda(name, version, program) {
    const prefix = join(this.folder, name);
    if (!existsSync(join(prefix, "bin", program))) {
      execute("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", version]);
    }
    return prefix;
  }

  #npm(name, version, program) {
    const prefix = join(this.folder, "npm");
    const path = join(prefix, "node_modules/.bin", program);
    if (!existsSync(path)) execute("npm", ["install", "--prefix", prefix, `${name}@${version}`]);
    return path;
  }

  // These three are prefixes.
  get emscripten() {
    return this.#conda("emscripten", "emscripten=4.0.9", "emcc");
  }

  // To compare with: the Binaryen that comes with Emscripten is too old for it.
  get binaryen() {
    return this.#conda("binaryen", "binaryen=121", "wasm-metadce");
  }

  get dart() {
    return this.#conda("dart", "dart-sdk=3.12.1", "dart");
  }

  // Its GOROOT.
  go(release) {
    return join(this.#conda(`go${release}`, `go-nocgo=${release}`, "go"), "go");
  }

  // The rest are programs. The Dart SDK carries the newest wasm-opt that conda-forge has.
  get wasmOpt() {
    return join(this.dart, "bin/utils/wasm-opt");
  }

  get bun() {
    return this.#npm("bun", "1.5.0", "bun");
  }

  get jco() {
    return this.#npm("@bytecodealliance/jco", "1.42.0", "jco");
  }

  // Debian's packages are the only ones that go outside the folder.
  get clang() {
    const packages = ["clang", "lld", "wasi-libc", "libclang-rt-dev-wasm32"];
    if (attempt("dpkg", ["--status", ...packages]).status !== 0) {
      const install = ["apt-get", "install", "-y", "-qq", ...packages];
      const [command, ...args] = process.getuid() === 0 ? install : ["sudo", ...install];
      execute(command, args);
    }
    return "/usr/bin/clang";
  }
}
