// One program and one command line: does the optimizer keep the program's behaviour?
import { withDwarf } from "../../debuginfo/synthetic.mjs";
import { AGAIN, DWARF, THREADS } from "./arguments.mjs";
import { difference, execute, runsInNode } from "./engine.mjs";
import { loweringOf } from "./lowerings.mjs";
import { TIME_LIMIT_MS } from "./optimizer.mjs";

const ALWAYS = ["--verify-each", "--fuzz-exec", "--jobs=1"];

// What holds of a program holds of our output for it.
const LASTING = /^--(enable-|all-features|closed-world|traps-never-happen|zero-filled)/;

const ASSUMES_NO_TRAPS = /^--(traps-never-happen|ignore-implicit-traps)$/;

// Two findings of the same `kind` are taken for the same fault.
const finding = (source, kind, message) => ({ source, kind: `${source}: ${kind}`, message });

const withoutNumbers = (message) => message.split("\n")[0].replace(/0x[\da-f]+|\d+/g, "N");

function optimizerFinding(error) {
  if (error.includes("--fuzz-exec")) return finding("interpreter", "difference", error);
  if (error.includes("--check")) return finding("check", "difference", error);
  return finding("optimizer", withoutNumbers(error), error);
}

function nodeFinding(program, words, input, { output, sideFile }, timeLimit) {
  const lowering = loweringOf(words);
  const isExported = (name) => program.exports.some((item) => item.name === name);
  if (lowering?.addedExports?.every(isExported) === false) return null;
  const isClosedWorld = words.includes("--closed-world") || lowering?.hidesFunctions;
  const settings = { isClosedWorld, prepare: lowering?.prepare };
  const before = execute(program, lowering?.reference?.(program) ?? input, settings);
  if (before.failure) return finding("generator", withoutNumbers(before.failure), before.failure);
  if (before.trapped && words.some((word) => ASSUMES_NO_TRAPS.test(word))) {
    return finding("generator", "trap", "a program that must not trap did");
  }
  const after = execute(program, output, { ...settings, lowering, sideFile, timeLimit });
  if (after.failure) return finding("node", withoutNumbers(after.failure), after.failure);
  const message = difference(before, after, lowering);
  return message && finding("node", "difference", message);
}

// Node may validate what it cannot run, and by stricter rules than ours.
function validationFinding(input, output) {
  if (WebAssembly.validate(output) || !WebAssembly.validate(input)) return null;
  return finding("node", "invalid", "it accepts the input, and not the output");
}

// Resolves to a finding, or null. `input` is the program's encoding.
export async function trial(
  optimizer,
  program,
  input,
  words,
  { skipsNode = false, timeLimit = TIME_LIMIT_MS } = {},
) {
  if (words.includes(DWARF)) input = withDwarf(input);
  const again = words.find((word) => word.startsWith(AGAIN));
  words = words.filter((word) => word !== again);
  const serial = [...words.filter((word) => word !== THREADS), ...ALWAYS];
  let { error, output, sideFile } = await optimizer.run(serial, input, timeLimit);
  if (error && loweringOf(words)?.refusal?.test(error)) return null;
  if (error) return optimizerFinding(error.replace("<input>: error: ", ""));
  if (words.includes(THREADS)) {
    const parallel = await optimizer.run(words, input, timeLimit);
    if (parallel.error) return optimizerFinding(parallel.error);
    if (!parallel.output.equals(output)) return optimizerFinding("threads change the output");
  }
  if (again) {
    const second = [again.slice(AGAIN.length), ...words.filter((word) => LASTING.test(word))];
    ({ error, output } = await optimizer.run([...second, ...ALWAYS], output, timeLimit));
    if (error) return optimizerFinding(error.replace("<input>: error: ", ""));
  }
  if (skipsNode) return null;
  if (!runsInNode(program, loweringOf(words))) return validationFinding(input, output);
  return nodeFinding(program, words, input, { output, sideFile }, timeLimit);
}
