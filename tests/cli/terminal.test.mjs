// What a person at a terminal sees, and a pipeline does not.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { PROGRAM, assertSuccess, emptyFolder, run, sample } from "./harness.mjs";

const input = sample();
const cwd = emptyFolder();
writeFileSync(join(cwd, "in.wasm"), input);

// util-linux's `script` runs the command on a pseudo-terminal. In it, `tool` is the program.
function onTerminal(command) {
  const env = { ...process.env, SHELL: "/bin/sh", PROGRAM };
  const script = `tool() { "$PROGRAM" "$@"; }; ${command}`;
  return spawnSync("script", ["-qec", script, "/dev/null"], { cwd, env, encoding: "utf8" }).stdout;
}

// What stays on the screen, where a carriage return lets a line be overwritten.
function screenAfter(output) {
  const overwrite = (line, text) => text + line.slice(text.length);
  return output.split("\n").map((line) => line.split("\r").reduce(overwrite).trimEnd()).join("\n");
}

// The input comes late, which makes for slow work on any machine.
const slowly = (source, rest) => `rm -f slow; mkfifo slow; (sleep 1.6; ${source}) >slow & tool slow ${rest}`;

describe("on a terminal", { skip: onTerminal("test -t 1 && echo yes")?.trim() !== "yes" }, () => {
  test("a run ends with its sizes and its time", () => {
    for (const output of ["out.wasm", "out.wat"]) {
      const screen = screenAfter(onTerminal(`tool -O2 in.wasm -o ${output}`));
      const [, path, before, after, change] = screen.match(/^(\S+): ([\d,]+) -> ([\d,]+) bytes \((.*)%\) in [\d.]+ m?s\n$/);
      const size = statSync(join(cwd, output)).size;
      assert.deepEqual([path, before, after], [output, input.length.toLocaleString("en"), size.toLocaleString("en")]);
      assert.ok(Math.abs(change - 100 * (size / input.length - 1)) <= 0.05);
    }
  });

  test("the closing line escapes the path", () => {
    assert.match(onTerminal(`tool -O2 in.wasm -o "$(printf 'a\\033b')"`), /^a\\1bb: /);
  });

  test("slow work shows a line that moves, and leaves nothing of it", () => {
    const output = onTerminal(slowly("cat in.wasm", "-O2 -o out.wasm"));
    assert.match(output, /^\r\d+\.\d s {2}reading\r\d+\.\d s {2}/);
    assert.doesNotMatch(output, /\r0\.\d s/);
    assert.match(screenAfter(output), /^out\.wasm: [^\n]* in \d+\.\d s\n$/);
  });

  test("an error has the line to itself", () => {
    const output = onTerminal(slowly("head -c 20 in.wasm", "-O2 -o out.wasm"));
    assert.match(output, /reading/);
    assert.match(screenAfter(output), /^slow:0x\w+: error: [^\n]+\n$/);
  });

  test("-q, a pipeline and a redirection are silent", () => {
    const commands = [
      "tool -O2 in.wasm -o out.wasm -q",
      "tool -O2 in.wasm -o out.wasm | cat",
      "tool -O2 in.wasm -o - | tool -O2 -o out.wasm",
      "tool -O2 in.wasm -o out.wasm 2>log; cat log",
    ];
    assert.equal(onTerminal(commands.join("; ")), "");
  });
});

test("without a terminal, a run is silent", () => {
  const { stdout, stderr } = assertSuccess(run(["-O2", "in.wasm", "-o", "out.wasm"], { cwd }));
  assert.equal(stdout + stderr, "");
});

test("no path, argument or name reaches the terminal as it is", () => {
  const evil = "é\x1b[2J\n\u009b\u202e";
  const shown = String.raw`é\1b[2J\0a\c2\9b\e2\80\ae`;
  writeFileSync(join(cwd, evil), "(bad)");
  for (const args of [
    [evil],
    [`${evil}-absent`],
    ["in.wasm", "-ism", evil],
    ["in.wasm", "-o", `${evil}/out`],
    ["in.wasm", "-o", evil, "-osm", evil],
  ]) {
    assert.ok(run(["-O1", ...args], { cwd }).stderr.includes(shown), args.join(" "));
  }
  const name = `"${shown}"`;
  const input = `(import "env" ${name} (func $f (@name ${name}))) (memory 1)
    (func (@name ${name}) (export "run") (export ${name}) (call $f))`;
  assertSuccess(run(["--asyncify"], { input }));
  for (const argument of [
    `--${evil}`, `-j${evil}`, `--skip-pass=${evil}`, `--pass=${evil}`, `--report=${evil}`, `--eval-ctors=${evil}`,
    "--eval-ctors=run", "--minify-imports-and-exports", "--print", "--nm", "--symbolmap", "--func-metrics",
    "--print-call-graph", "--print-possible-contents", "--dump-after=all", `--pass-arg=asyncify-addlist@${evil}`,
  ]) {
    const { stdout, stderr } = run([argument, "--asyncify", "--pass-arg=asyncify-verbose"], { input });
    assert.doesNotMatch(stdout + stderr, /[^\P{Cc}\n]|\u202e|\n\\c2/u, argument);
  }
});
