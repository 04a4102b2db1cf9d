/** A module or component in the binary format, or a module in the text format. */
export type Input = Uint8Array | ArrayBuffer | string;

/**
 * Optimizes a module, without blocking the caller's thread.
 * @param args The program's arguments, without the input and `-o`. The default is `["-O"]`.
 * @throws An `Error` with the program's message.
 */
export function optimize(input: Input, args?: readonly string[]): Promise<Uint8Array<ArrayBuffer>>;

/** As {@link optimize}, but waits for the result. */
export function optimizeSync(input: Input, args?: readonly string[]): Uint8Array<ArrayBuffer>;

// The rest is the part of the `binaryen` package that bundler plugins use.

export interface Module {
  /** The mask that was set, or else what the module used or declared when it was read. */
  getFeatures(): number;
  /** Lets the output use these {@link Features}. */
  setFeatures(mask: number): void;
  /** Runs `-Oz` at shrink level 2, `-Os` at 1, and otherwise the optimize level's passes. */
  optimize(): void;
  runPasses(names: readonly string[]): void;
  removeExport(name: string): void;
  /** 1, or 0 after a message if the module needs a feature that `setFeatures` left out. */
  validate(): number;
  /** Has names and DWARF only after `setDebugInfo(true)`. */
  emitBinary(): Uint8Array<ArrayBuffer>;
  emitText(): string;
  dispose(): void;
}

/** Always throws: modules can be read, but not built. */
export const Module: () => void;

/** @throws An `Error` with the program's message, if the module is not valid. */
export function readBinary(bytes: Uint8Array | ArrayBuffer): Module;
/** @throws An `Error` with the program's message, if the module is not valid. */
export function parseText(text: string): Module;

export function getOptimizeLevel(): number;
export function setOptimizeLevel(level: number): void;
export function getShrinkLevel(): number;
export function setShrinkLevel(level: number): void;
export function getDebugInfo(): boolean;
export function setDebugInfo(on: boolean): void;
export function getLowMemoryUnused(): boolean;
export function setLowMemoryUnused(on: boolean): void;
export function getZeroFilledMemory(): boolean;
export function setZeroFilledMemory(on: boolean): void;
export function getTrapsNeverHappen(): boolean;
export function setTrapsNeverHappen(on: boolean): void;
export function getClosedWorld(): boolean;
export function setClosedWorld(on: boolean): void;
export function getFastMath(): boolean;
export function setFastMath(on: boolean): void;
export function getPassArgument(key: string): string | null;
/** Without a value, removes the argument. */
export function setPassArgument(key: string, value?: string | null): void;
export function clearPassArguments(): void;

export const Features: Readonly<
  Record<
    | "MVP" | "All" | "Atomics" | "MutableGlobals" | "NontrappingFPToInt" | "SIMD128" | "BulkMemory" | "SignExt"
    | "ExceptionHandling" | "TailCall" | "ReferenceTypes" | "Multivalue" | "GC" | "Memory64" | "RelaxedSIMD"
    | "ExtendedConst" | "Strings" | "MultiMemory" | "StackSwitching" | "SharedEverything" | "FP16" | "BulkMemoryOpt"
    | "CallIndirectOverlong" | "CustomDescriptors" | "AcquireReleaseAtomics" | "CustomPageSizes" | "Multibyte"
    | "WideArithmetic" | "CompactImports" | "RelaxedAtomics",
    number
  >
>;

declare const everything: Omit<typeof import("./types.mjs"), "default">;
export default everything;
