// A random command line that is sound for a program.
import { CONSTRUCTOR } from "../generator/functions.mjs";
import { Random } from "../generator/random.mjs";
import { LOWERINGS, loweringOf } from "./lowerings.mjs";
import { stringLowering } from "./strings.mjs";

const LEVELS = ["-O1", "-O2", "-O2", "-O3", "-O3", "-O4", "-Os", "-Oz", "-Oz"];

// A command line with this runs a second time without it, and must give the same bytes.
export const THREADS = "--jobs=3";

// The input of a command line with this is given DWARF, whose variables pin some of its locals.
export const DWARF = "-g";

// After this comes a level, at which the output is optimized again in a run of its own.
export const AGAIN = "--again=";

const LOWERING_CHANCE = 0.15;

// Every other pass that the server lists must keep any program's behaviour, and is fuzzed.
const NOT_FUZZED = /^print|metrics$|^nm$|^llvm-memory|^assume-go$|=$/;

// The generator's names that are not the optimizer's.
const STYLES = ["LEGACY_EXCEPTIONS", "DELEGATE", "EXNREF", "UTF8", "SWITCH"];

// These make valid some code that is refused unless the feature is announced.
const RELAXING = ["STACK_SWITCHING", "CUSTOM_DESCRIPTORS"];

export const passFlags = (passes) =>
  passes.filter((name) => !NOT_FUZZED.test(name)).map((name) => `--${name}`);

function featureFlags(random, features) {
  const enable = (names) =>
    names.map((name) => `--enable-${name.toLowerCase().replaceAll("_", "-")}`);
  if (random.chance(0.2)) {
    return random.pick([enable(RELAXING.filter((name) => features.has(name))), ["--all-features"]]);
  }
  return ["--mvp-features", ...enable([...features].filter((name) => !STYLES.includes(name)))];
}

// The words of a lowering that suits the program, which it may edit. Given `pattern`, one whose name
// matches, or null if none of those suits.
export function chooseLowering(seed, program, pattern) {
  const random = new Random(seed, 2);
  if (!pattern && stringLowering.suits(program) && random.chance(0.5)) return stringLowering.words;
  if (!pattern && !random.chance(LOWERING_CHANCE)) return [];
  const row = random.pick(
    LOWERINGS.filter(({ words, suits }) => words[0].match(pattern ?? "") && suits(program)),
  );
  row?.fit?.(program);
  return row?.words ?? null;
}

// `required` words go among the passes of every command line.
export function chooseArguments(seed, program, passes, required) {
  const random = new Random(seed, 1);
  const flags = passFlags(passes);
  const steps = random.chance(0.45) ? [] : random.list(1, 5, () => random.pick(flags));
  if (steps.length === 0 || random.chance(0.3))
    steps.push(...random.list(1, 2, () => random.pick(LEVELS)));
  if (program.hasRecords) steps.push("--filter-data");
  if (program.hasLongNumbers) steps.push("--pool-constants");
  const hasConstructor = program.exports.some(({ name }) => name === CONSTRUCTOR);
  if (hasConstructor) steps.push(`--eval-ctors=${CONSTRUCTOR}`);
  const options = [
    random.chance(0.4) && "--closed-world",
    !program.mayTrap && random.chance(0.4) && "--traps-never-happen",
    !program.mayTrap && random.chance(0.05) && "--ignore-implicit-traps",
    !program.mayWrapAddresses && random.chance(0.5) && "--low-memory-unused",
    program.allowsFastMath && "--fast-math",
    random.chance(0.2) && "--zero-filled-memory",
    random.chance(0.03) && "--converge",
    seed % 32 === 0 && THREADS,
    seed % 8 === 1 && DWARF,
    seed % 5 === 0 && "--check",
    seed % 2 === 0 && required.length === 0 && AGAIN + random.pick(LEVELS),
    random.chance(0.05) && "--optimize-for=download",
    random.chance(0.1) && `--shrink-level=${random.below(3)}`,
    random.chance(0.1) && `--optimize-level=${random.below(5)}`,
    random.chance(0.2) && `--partial-inlining-ifs=${random.between(1, 4)}`,
    random.chance(0.1) && `--always-inline-max-function-size=${random.between(1, 200)}`,
    random.chance(0.1) && "--inline-functions-with-loops",
    hasConstructor && random.chance(0.3) && `--kept-exports=${CONSTRUCTOR}`,
    hasConstructor && random.chance(0.3) && `--ctor-steps=${random.between(1, 2000)}`,
  ];
  const leading = loweringOf(required)?.runsFirst ? loweringOf(required).words : [];
  return [
    ...leading,
    ...random.shuffled([...steps, ...required.filter((word) => !leading.includes(word))]),
    ...options.filter(Boolean),
    ...featureFlags(random, program.features),
  ];
}
