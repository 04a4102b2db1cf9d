// The path of the native program, if the package for this platform is installed.

import { createRequire } from "node:module";

function findNativeProgram() {
  const file = process.platform === "win32" ? "wasm-opt-c.exe" : "wasm-opt-c";
  try {
    return createRequire(import.meta.url).resolve(`wasm-opt-c-${process.platform}-${process.arch}/${file}`);
  } catch {
    return undefined;
  }
}

export const nativeProgram = findNativeProgram();
