// The manual page and the completions, each tried in its own program if that is installed.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, assertSuccess, emptyFolder, run, shell } from "./harness.mjs";

const cwd = emptyFolder();
const lacks = (program) => shell(`command -v ${program}`).status !== 0;
const generate = (kind) => assertSuccess(run(["--generate", kind])).stdout.toString();
const flagsIn = (text) => new Set(text.match(/(?<=\s)--?[a-zA-Z][\w-]*/g));
const helpFlags = [...flagsIn(run(["--help"]).stdout.toString())];

function outputOf(script) {
  const { stdout, stderr } = assertSuccess(shell(script, { cwd }));
  assert.equal(stderr, "");
  return stdout.toString();
}

for (const kind of ["man", "bash", "zsh", "fish"]) writeFileSync(join(cwd, `wasm-opt-c.${kind}`), generate(kind));

test("the manual page has all that --help has", () => {
  const flags = flagsIn(generate("man").replaceAll("\\-", "-").replaceAll("\\&", ""));
  assert.deepEqual(helpFlags.filter((flag) => !flags.has(flag)), []);
});

test("groff has no complaint", { skip: lacks("groff") }, () => {
  assert.equal(outputOf("groff -man -ww -z wasm-opt-c.man"), "");
});

test("bash completes flags and choices, and leaves files to itself", () => {
  const complete = (...words) => outputOf(`
    compopt() { :; }
    source wasm-opt-c.bash
    COMP_WORDS=(wasm-opt-c ${words.map((word) => `'${word}'`).join(" ")}) COMP_CWORD=${words.length}
    _wasm_opt_c wasm-opt-c "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"
    printf '%s ' "\${COMPREPLY[@]}"`).trim();
  const all = new Set(complete("-").split(" "));
  assert.deepEqual(helpFlags.filter((flag) => !all.has(flag)).sort(), ["--NAME", "--disable-X", "--enable-X"]);
  assert.equal(complete("--enable-tail"), "--enable-tail-call");
  assert.equal(complete("--optimize-for", ""), "size download");
  assert.equal(complete("--optimize-for", "=", "d"), "download");
  assert.equal(complete("-o", ""), "");
});

test("fish completes flags and choices", { skip: lacks("fish") }, () => {
  const complete = (line) =>
    outputOf(`HOME=$PWD fish --no-config -c 'source wasm-opt-c.fish; complete -C "wasm-opt-c ${line}"'`);
  assert.equal(complete("--versi"), "--version\tPrint the version\n");
  assert.match(complete("--optimize-for d"), /^download\t/);
  assert.match(complete("-o wasm-opt-c.m"), /^wasm-opt-c\.man\t/);
});

test("zsh completes flags and choices", { skip: lacks("zsh") }, () => {
  // Completion needs the line editor, and that a terminal. `echo` then shows the completed line.
  writeFileSync(join(cwd, "_wasm-opt-c"), generate("zsh"));
  writeFileSync(join(cwd, "drive.zsh"), `
    zmodload zsh/zpty
    zpty shell zsh -f
    zpty -w shell 'fpath=($PWD); fpath+=(${"$"}{(f)"$(zsh -fc "print -l \\$fpath")"}); autoload compinit; compinit -uD'
    zpty -w shell 'wasm-opt-c() { echo "<$*>" }'
    zpty -w shell $'wasm-opt-c --debugi\\t --optimize-for d\\t -o wasm-opt-c.m\\t'
    zpty -r shell line '*<-*>*'
    print -r -- $line`);
  assert.match(outputOf("timeout 60 zsh -f drive.zsh"), /<--debuginfo --optimize-for download -o wasm-opt-c\.man>/);
});

test("any other kind is an error", () => {
  assertError(run(["--generate=csh"]), /--generate takes man, bash, zsh or fish, not 'csh'/);
});
