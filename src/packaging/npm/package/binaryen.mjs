// The part of Binaryen's interface that bundler plugins use. A module is its bytes, with their names,
// and each method that changes it is a run of the program.

import { flagsOfMask, maskOfFlags } from "./features.mjs";
import { lack, refusingTheRest } from "./lacking.mjs";
import { captureSync, optimizeSync } from "./optimize.mjs";

/** @import { Input } from "./types.mjs" */

// Settings, which are global there too

/** @template T @param {T} value @returns {[get: () => T, set: (value: T) => void]} */
const setting = (value) => [() => value, (next) => void (value = next)];

export const [getOptimizeLevel, setOptimizeLevel] = setting(2);
export const [getShrinkLevel, setShrinkLevel] = setting(1);
export const [getDebugInfo, setDebugInfo] = setting(false);
export const [getLowMemoryUnused, setLowMemoryUnused] = setting(false);
export const [getZeroFilledMemory, setZeroFilledMemory] = setting(false);
export const [getTrapsNeverHappen, setTrapsNeverHappen] = setting(false);
export const [getClosedWorld, setClosedWorld] = setting(false);
export const [getFastMath, setFastMath] = setting(false);

/** @type {Map<string, string>} */
const passArguments = new Map();

/** @param {string} key */
export const getPassArgument = (key) => passArguments.get(key) ?? null;
/** @param {string} key @param {string | null} [value] */
export const setPassArgument = (key, value) => void (value ? passArguments.set(key, value) : passArguments.delete(key));
export const clearPassArguments = () => passArguments.clear();

const SWITCHES = {
  "--low-memory-unused": getLowMemoryUnused,
  "--zero-filled-memory": getZeroFilledMemory,
  "--traps-never-happen": getTrapsNeverHappen,
  "--closed-world": getClosedWorld,
  "--fast-math": getFastMath,
};

// They follow the passes, so that an argument finds the pass of its name.
const settingFlags = () => [
  ...Object.entries(SWITCHES).flatMap(([flag, isOn]) => (isOn() ? [flag] : [])),
  ...Array.from(passArguments, ([key, value]) => `--pass-arg=${key}@${value}`),
];

const levelFlag = () => (getShrinkLevel() >= 2 ? "-Oz" : getShrinkLevel() >= 1 ? "-Os" : `-O${getOptimizeLevel()}`);

// Modules

class LoadedModule {
  /** @type {Uint8Array | undefined} */
  #bytes;
  #featuresRead;
  /** @type {number | undefined} */
  #featuresSet;

  /** @param {Input} input */
  constructor(input) {
    const { output, printed } = captureSync(input, ["-g", "--print-features"]);
    this.#bytes = output;
    this.#featuresRead = maskOfFlags(printed.split("\n"));
  }

  get #contents() {
    if (this.#bytes === undefined) throw new Error("this module has been disposed of");
    return this.#bytes;
  }

  #featureFlags() {
    return flagsOfMask(this.#featuresSet ?? 0);
  }

  // Names stay until the module is written. DWARF that nobody wants would hold back the passes.
  /** @param {string[]} passes */
  #transform(passes) {
    const debugFlags = getDebugInfo() ? ["-g"] : ["-g", "--strip-dwarf"];
    this.#bytes = optimizeSync(this.#contents, [...debugFlags, ...passes, ...settingFlags(), ...this.#featureFlags()]);
  }

  // The methods are fields, so that they reach the private ones when called through a proxy.

  getFeatures = () => this.#featuresSet ?? this.#featuresRead;

  /** @param {number} mask */
  setFeatures = (mask) => void (this.#featuresSet = mask);

  optimize = () => this.#transform([levelFlag()]);

  /** @param {readonly string[]} names */
  runPasses = (names) =>
    this.#transform([`--optimize-level=${getOptimizeLevel()}`, `--shrink-level=${getShrinkLevel()}`, ...names.map((name) => `--pass=${name}`)]);

  /** @param {string} name */
  removeExport = (name) => {
    // The pass takes a list of patterns.
    if (/[*,\n\r]|^\s|\s$/.test(name)) throw lack(`way to remove an export named ${JSON.stringify(name)}`);
    this.#bytes = captureSync(this.#contents, ["-g", `--remove-exports=,${name}`]).output;
  };

  // Every run validates the module, so only its features can be at fault.
  validate = () => {
    const bytes = this.#contents;
    try {
      if (this.#featuresSet !== undefined) captureSync(bytes, ["--mvp-features", ...this.#featureFlags()]);
      return 1;
    } catch (error) {
      console.error(/** @type {Error} */ (error).message);
      return 0;
    }
  };

  /** @param {string | null} [sourceMapUrl] */
  emitBinary = (sourceMapUrl) => {
    if (typeof sourceMapUrl === "string") throw lack("source maps from emitBinary");
    return getDebugInfo() ? this.#contents.slice() : captureSync(this.#contents, ["--strip-dwarf"]).output;
  };

  emitText = () => new TextDecoder().decode(captureSync(this.#contents, ["--emit-text"]).output);

  dispose = () => void (this.#bytes = undefined);
}

/** @param {Input} input */
export const readBinary = (input) => refusingTheRest(new LoadedModule(input), "module");

export const parseText = readBinary;

export function Module() {
  throw lack("way to build a module");
}
