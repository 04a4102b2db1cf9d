// Where input comes from and output goes.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { assertError, assertSuccess, optimize, sample } from "./harness.mjs";
import { AS_USER, cannotMount, expected, input, workspace } from "./workspace.mjs";

test("standard streams and pipes", () => {
  for (const script of [
    '"$0" -O2 -o - <in.wasm',
    'cat in.wasm | "$0" - -O2 -o - | cat',
    'cat in.wasm | "$0" /dev/stdin -O2 -o /dev/stdout | cat',
    '"$0" <(cat in.wasm) -O2 -o >(cat)',
    'mkfifo a b; cat in.wasm >a & cat b & "$0" a -O2 -o b && wait && test -p b',
    'exec 3>out 4<out; "$0" in.wasm -O2 -o /dev/stdout >&3 && cat <&4',
  ]) {
    assert.ok(assertSuccess(workspace().shell(script)).stdout.equals(expected), script);
  }
});

test("/dev/null", () => {
  const { shell, list } = workspace();
  assertSuccess(shell('"$0" in.wasm -O2 -o /dev/null && test -c /dev/null'));
  assertError(shell('"$0" /dev/null -O2'), /empty/);
  assert.deepEqual(list(), ["in.wasm"]);
});

test("a file that nobody else has open is replaced in one step, and keeps its mode", () => {
  for (const output of ["in.wasm", "out"]) {
    const { shell, read, mode, list, path } = workspace();
    assertSuccess(shell(`printf old >out; chmod 751 ${output}`));
    const before = fs.statSync(path(output)).ino;
    assertSuccess(shell(`"$0" in.wasm -O2 -o ${output}`));
    assert.ok(read(output).equals(expected));
    assert.deepEqual([mode(output), list()], [0o751, ["in.wasm", "out"]]);
    if (process.platform === "linux") assert.notEqual(fs.statSync(path(output)).ino, before);
  }
});

test("whoever holds the output open reads the new module", () => {
  for (const old of [Buffer.alloc(0), Buffer.from("old"), Buffer.alloc(1_000_000, "y"), input]) {
    for (const flags of ["r", "r+"]) {
      const { shell, path, list } = workspace();
      fs.writeFileSync(path("out"), old);
      const held = fs.openSync(path("out"), flags); // The program does not inherit it.
      assertSuccess(shell(`"$0" ${old === input ? "out" : "in.wasm"} -O2 -o out`));
      assert.ok(fs.readFileSync(held).equals(expected));
      assert.deepEqual(list(), ["in.wasm", "out"]);
      fs.closeSync(held);
    }
  }
});

test("text may be written over its own input while that is open", () => {
  const { stdout } = assertSuccess(workspace().shell('exec 3<in.wasm; "$0" in.wasm -q -S -o in.wasm && cat <&3'));
  assert.ok(stdout.equals(optimize(input, "-S")));
});

test("a descriptor's file may have no name", () => {
  const { shell, list } = workspace();
  const { stdout } = assertSuccess(shell('echo old >out; exec 3<>out; rm out; "$0" in.wasm -O2 -o /dev/fd/3 && cat <&3'));
  assert.ok(stdout.equals(expected));
  assert.deepEqual(list(), ["in.wasm"]);
});

test("hard links stay one file", () => {
  const { shell, read } = workspace();
  assertSuccess(shell('ln in.wasm twin; "$0" in.wasm -O2 -o in.wasm && test in.wasm -ef twin'));
  assert.ok(read("twin").equals(expected));
});

test("a file keeps its owner", { skip: process.getuid() !== 0 }, () => {
  for (const user of ["", AS_USER]) {
    const { shell, read, path } = workspace();
    assertSuccess(shell(`chown 1234:5678 in.wasm; chmod 666 in.wasm; ${user} "$0" in.wasm -O2 -o in.wasm`));
    const { uid, gid } = fs.statSync(path("in.wasm"));
    assert.deepEqual([uid, gid, read("in.wasm")], [1234, 5678, expected]);
  }
});

test("a file keeps its extended attributes", (context) => {
  const { shell, path } = workspace();
  const python = (call) => spawnSync("python3", ["-c", `import os, sys; os.${call}`, path("in.wasm")]).status;
  if (python("setxattr(sys.argv[1], 'user.a', b'b')") !== 0) return context.skip();
  assertSuccess(shell('"$0" in.wasm -O2 -o in.wasm'));
  assert.equal(python("getxattr(sys.argv[1], 'user.a')"), 0);
});

test("a writable file may be in a read-only folder, with or without a temporary folder", () => {
  for (const temporary of ["spare", "absent"]) {
    const { shell, read, path } = workspace();
    const optimizeTo = (output) => shell(`TMPDIR=${temporary} ${AS_USER} "$0" locked/in.wasm -O2 -o locked/${output}`);
    assertSuccess(shell("mkdir locked spare; mv in.wasm locked; chmod 555 locked"));
    const [refused, accepted] = [optimizeTo("new"), optimizeTo("in.wasm")];
    fs.chmodSync(path("locked"), 0o755);
    assertError(refused, /^locked\/new: error: cannot write: Permission denied/);
    assertSuccess(accepted);
    assert.ok(read("locked/in.wasm").equals(expected));
    assert.deepEqual(fs.readdirSync(path("spare")), []);
  }
});

test("the output may be a bind mount", { skip: cannotMount }, () => {
  const { shellWithMounts, read, list } = workspace();
  assertSuccess(shellWithMounts('echo old >host; : >out; mount --bind host out && "$0" in.wasm -O2 -o out'));
  assert.ok(read("host").equals(expected));
  assert.deepEqual(list(), ["host", "in.wasm", "out"]);
});

test("a new file follows the umask, and may have the longest of names", () => {
  const { shell, mode } = workspace();
  const name = "n".repeat(255);
  assertSuccess(shell(`umask 027; "$0" in.wasm -O2 -o ${name}`));
  assert.equal(mode(name), 0o640);
});

test("symbolic links are followed, even to a file that is not there yet", () => {
  const { shell, read, path } = workspace();
  assertSuccess(shell("mkdir sub; ln -s ../in.wasm sub/near; ln -s sub/near far; ln -s new.wasm sub/dangling"));
  assertSuccess(shell('"$0" far -O2 -o sub/dangling && "$0" far -O2 -o far'));
  assert.ok(read("in.wasm").equals(expected) && read("sub/new.wasm").equals(expected));
  for (const link of ["far", "sub/near", "sub/dangling"]) assert.ok(fs.lstatSync(path(link)).isSymbolicLink());
  assertError(shell('ln -s loop loop; "$0" in.wasm -O2 -o loop'), /^loop: error: cannot write/);
});

test("runs that share a folder do not disturb each other", () => {
  const { shell, read, list } = workspace();
  assertSuccess(shell('for i in 1 2 3 4 5 6; do "$0" in.wasm -O2 -o $i & done; wait'));
  for (const name of "123456") assert.ok(read(name).equals(expected));
  assert.equal(list().length, 7);
});

test("a path that cannot be read or written is named", () => {
  const { shell } = workspace();
  assertError(shell('"$0" missing.wasm -O2'), /^missing\.wasm: error: cannot read: No such file/);
  assertError(shell('"$0" . -O2'), /^\.: error: cannot read: Is a directory/);
  assertError(shell('"$0" in.wasm -O2 -o missing/out'), /^missing\/out: error: cannot write: No such file/);
  assertError(shell('"$0" in.wasm -O2 -o .'), /^\.: error: cannot write: Is a directory/);
  assertError(shell('truncate -s 2G huge; "$0" huge -O2'), /^huge: error: cannot read: File too large/);
});

test("a read-only file is not replaced", () => {
  const { shell, read } = workspace();
  assertError(shell(`chmod 444 in.wasm; ${AS_USER} "$0" in.wasm -O2 -o in.wasm`), /Permission denied/);
  assert.ok(read("in.wasm").equals(input));
});

test("a reader that goes away is an error, not a signal", () => {
  assertError(workspace().shell('set -o pipefail; "$0" in.wasm -O2 -o - | true'), /cannot write: Broken pipe/);
});

const withMaps = () => {
  const space = workspace(sample());
  assertSuccess(space.shell(`"$0" in.wasm -q -g -o in.wasm -osm in.map; echo memory >list
    mkdir sub; ln in.wasm hard; ln -s in.wasm soft; ln -s ../new sub/dangling; echo old >old; ln old twin`));
  return space;
};

test("no output destroys another, or an input", () => {
  const { shell, snapshot } = withMaps();
  const before = snapshot();
  const assertRefused = (pattern, lines) => {
    for (const line of lines) {
      assertError(shell(`"$0" -q -O2 ${line}`), pattern);
      assert.deepEqual(snapshot(), before, line);
    }
  };
  assertRefused(/another output goes to the same file/, [
    ...["new", "./new", "sub/../new", '"$PWD/new"', "sub/dangling"].map((path) => `in.wasm -o new -osm ${path}`),
    "in.wasm -o old --symbolmap=twin",
    "in.wasm -o new --symbolmap=map -osm map",
    "in.wasm --symbolmap=map -O2 --symbolmap=map",
    "in.wasm -o new.json --report=new.json",
    "in.wasm -o - -osm -",
    "in.wasm -o - --symbolmap=/dev/stdout >>old",
  ]);
  assertRefused(/would destroy the input '(in.wasm|in.map|list|-)'/, [
    ...["in.wasm", "./in.wasm", "hard", "soft"].map((path) => `in.wasm -o new -osm ${path}`),
    "in.wasm --symbolmap=in.wasm",
    "-o new --symbolmap=hard <in.wasm",
    "in.wasm -ism in.map -o in.map",
    "in.wasm -ism in.map -o new --symbolmap=in.map",
    "in.wasm --remove-exports=@list -o list",
    "in.wasm --remove-exports=@list -o new -osm list",
  ]);
  assertError(shell('"$0" in.wasm --metrics -o new >new'), /printed text has gone to the same file/);
  assertError(shell('cp in.wasm in.json; "$0" in.json -q --report=in.json'), /would destroy the input/);
  assertError(
    shell('cp in.wasm pass-001-dae.wasm; BINARYEN_PASS_DEBUG=3 "$0" pass-001-dae.wasm --dae'), /would destroy the input/);
});

test("a module and a source map may each replace their own input, and a device takes anything", () => {
  const { shell, read } = withMaps();
  assertSuccess(shell('"$0" in.wasm -O2 -ism in.map -osm new.map -o new --converge --symbolmap=symbols'));
  assertSuccess(shell('"$0" in.wasm -O2 -ism in.map -osm ./in.map -o soft --converge --symbolmap=sub/symbols'));
  assert.deepEqual([read("in.wasm"), read("in.map")], [read("new"), read("new.map")]);
  assertSuccess(shell('"$0" in.wasm -O2 -o /dev/null -osm /dev/null --symbolmap=/dev/null'));
});
