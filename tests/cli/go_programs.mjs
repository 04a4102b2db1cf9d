// Random programs in Go's calling convention, as text, with a small runtime that suspends them, moves
// their stack and recovers from their panics. Each call of `run` takes another path, and calls `host.log`.

import { Random } from "../fuzz/generator/random.mjs";

const FIRST_SLOT = 4096;
const STACK_SIZE = 4096;
const FRAME = 16;
const ROLLS = 9000; // After these the die never shows 0, which every jump back needs.

const RELOAD = "global.get $sp local.set 1";
const moveStack = (operator, bytes) => `local.get 1 i32.const ${bytes} i32.${operator} local.tee 1 global.set $sp`;
const POP = moveStack("add", 8);
const roll = (sides) => `i64.const ${sides} call $roll ${RELOAD}`;

// Go's assembler. Each method adds to the body, and `cut` ends a segment.
class Body {
  code = [];
  segmentOfPlace = [0];

  constructor(slot) {
    this.slot = slot;
  }

  get place() {
    return this.segmentOfPlace.length - 1;
  }

  add = (...code) => this.code.push(...code);
  step = () => this.segmentOfPlace.push(this.segmentOfPlace.at(-1));
  pc = (place) => this.slot * 65536 + place;

  cut() {
    this.add("end");
    this.segmentOfPlace.push(this.segmentOfPlace.at(-1) + 1);
  }

  // The place of the target is known only later.
  jump(target) {
    this.jumps = true;
    this.add(() => `i32.const ${target.place} local.set 0 br $jump`);
  }

  call(place, instructions) {
    this.unwinds = true;
    this.add(moveStack("sub", 8), `local.get 1 i64.const ${this.pc(place)} i64.store`, instructions, RELOAD, "br_if $unwind");
  }

  callAndCut(instructions) {
    this.call(this.place + 1, instructions);
    this.cut();
  }

  toString() {
    const [loop, unwind] = [this.jumps, this.unwinds];
    return [
      RELOAD, unwind && "block $unwind", loop && "loop $jump", "block ".repeat(this.segmentOfPlace.at(-1) + 1),
      `local.get 0 br_table ${this.segmentOfPlace.join(" ")} end`,
      ...this.code.map((part) => (typeof part === "string" ? part : part())),
      loop && "end", "unreachable", unwind && "end i32.const 1",
    ].filter(Boolean).join("\n");
  }
}

const direct = (name) => `i32.const 0 call $${name}`;

// The stack has two homes, and a handler is known by its distance from the start of either.
const STUBS = {
  yield: `${roll(3)} i64.eqz if i32.const -1 global.set $guard end ${POP} i32.const 1 return`,
  morestack: `i32.const 0 global.set $guard ${POP} i32.const 1 return`,
  move: `global.get $home i32.const ${3 * STACK_SIZE} i32.xor global.get $home i32.const ${STACK_SIZE} memory.copy
    global.get $home i32.const ${3 * STACK_SIZE} i32.xor global.set $home
    local.get 1 i32.const ${3 * STACK_SIZE} i32.xor local.tee 1 global.set $sp ${POP} i32.const 0 return`,
  leaf: `local.get 1 local.get 1 i64.load i64.store offset=8 ${POP} i32.const 0 return`,
  tail: `${direct("yield")} ${RELOAD} return`,
  sigpanic: `${direct("panic")} ${RELOAD} return`,
  panic: `global.get $handler i64.eqz if ${direct("exit")} ${RELOAD} return end
    global.get $home global.get $handler_frame i32.add local.tee 1 global.set $sp
    local.get 1 i32.const 8 i32.sub global.get $handler i64.store i32.const 1 return`,
  deferreturn: `i64.const 0 global.set $handler ${direct("yield")} ${RELOAD} return`,
  exit: "i32.const 1 global.set $pause i32.const 1 return",
};

const slotOf = (names, name) => FIRST_SLOT + names.indexOf(name);

function addCall(random, body, callees, names) {
  const callee = random.pick(callees);
  const toSlot = random.pick(["i64.const 16 i64.shr_u i32.wrap_i64", "i32.wrap_i64 i32.const 16 i32.shr_u"]);
  const isIndirect = random.chance(0.2);
  if (isIndirect) body.add(`i64.const ${slotOf(names, callee) * 65536}`);
  body.callAndCut(
    isIndirect ? `${toSlot} local.set 0 i32.const 0 local.get 0 call_indirect (type $go)` : direct(callee),
  );
  // No register outlives a call.
  body.add("local.get 1 i64.load offset=8 local.set 2");
}

function addNilCheck(body) {
  body.add(roll(60), "i64.eqz if");
  body.call(body.step() - 1, direct("sigpanic"));
  body.add("end");
  body.step();
}

// A handler must not outlive its frame.
function addReturn(body) {
  body.add("i64.const 0 global.set $handler", moveStack("add", FRAME), POP, "i32.const 0 return");
}

function addBranch(random, body, blocks, index) {
  const forward = blocks.slice(index + 1);
  const kind = random.below(forward.length === 0 ? 2 : 30);
  if (kind === 0) return addReturn(body);
  if (kind === 1) return body.callAndCut(direct("panic"));
  if (kind < 22) {
    body.add(roll(2), "i64.eqz if");
    body.jump(random.pick(kind < 14 ? blocks.slice(0, index + 1) : forward));
    body.add("end");
  }
  if (random.chance(0.3)) body.jump(random.pick(forward));
}

function makeFunction(random, name, callees, names) {
  const body = new Body(slotOf(names, name));
  const blocks = random.list(1, random.pick([3, 12, 60]), () => ({}));
  const landing = random.chance(0.5) && {};
  body.add("local.get 1 global.get $guard i32.le_u if");
  body.call(0, direct("morestack"));
  body.add("end", moveStack("sub", FRAME));
  body.step();
  // The real runtime finds this PC in a table, so here it is no constant either.
  if (landing) {
    body.add(() => `i64.const ${body.pc(landing.place) * 2} i64.const 1 i64.shr_u global.set $handler`);
    body.add("local.get 1 global.get $home i32.sub global.set $handler_frame");
  }
  body.cut();
  blocks.forEach((block, index) => {
    block.place = body.place;
    body.add(`local.get 2 i64.const ${random.below(1000)} i64.add local.tee 2 call $log ${RELOAD}`);
    body.add("local.get 1 local.get 2 i64.store offset=8");
    for (let count = random.below(3); count > 0; count--) {
      if (random.chance(0.4)) addCall(random, body, callees, names);
      else if (random.chance(0.3)) addNilCheck(body);
      else if (random.chance(0.25)) for (let steps = random.below(30); steps > 0; steps--) body.step();
    }
    addBranch(random, body, blocks, index);
    body.cut();
  });
  body.add("nop");
  if (landing) {
    landing.place = body.place;
    body.callAndCut(direct("deferreturn"));
    addReturn(body);
  }
  return body;
}

export function goProgram(seed) {
  const random = new Random(seed);
  const functions = random.list(1, 6, (i) => `f${i}`);
  const names = ["roll", "run", "goexit", ...Object.keys(STUBS), ...functions];
  const goFunction = (name, code) => `(func $${name} (type $go) (local i32 i64)\n${code})`;
  const goexit = new Body(slotOf(names, "goexit"));
  goexit.step();
  goexit.callAndCut(direct("exit"));
  const bodies = functions.map((name, i) =>
    makeFunction(random, name, ["yield", "move", "leaf", "tail", ...functions.slice(i + 1), ...functions.slice(i + 1)], names));
  return `(module
    (type $go (func (param i32) (result i32)))
    (import "host" "log" (func $log (param i64)))
    (table ${FIRST_SLOT + names.length} funcref)
    (elem (i32.const ${FIRST_SLOT}) ${names.map((name) => `$${name}`).join(" ")})
    (memory (export "memory") 1)
    (global $sp (mut i32) (i32.const 0))
    (global $home (mut i32) (i32.const ${STACK_SIZE}))
    (global $guard (mut i32) (i32.const 0))
    (global $pause (mut i32) (i32.const 0))
    (global $handler (mut i64) (i64.const 0))
    (global $handler_frame (mut i32) (i32.const 0))
    (global $rolls (mut i64) (i64.const 0))
    (func $roll (param $sides i64) (result i64)
      (global.set $rolls (i64.add (global.get $rolls) (i64.const 1)))
      (if (i64.gt_u (global.get $rolls) (i64.const ${ROLLS})) (then (return (i64.const 1))))
      (i64.mul (i64.mul (global.get $rolls) (global.get $rolls)) (i64.const ${random.bits64() | 1n}))
      (i64.rem_u (i64.shr_u (i64.const 40)) (local.get $sides)))
    (func $run (export "run")
      (global.set $sp (i32.add (global.get $home) (i32.const ${STACK_SIZE - 16})))
      (global.set $pause (i32.const 0))
      (i64.store (global.get $sp) (i64.const ${goexit.pc(1)}))
      (drop (call $f0 (i32.const 0)))
      (loop
        (br_if 1 (global.get $pause))
        (drop (call_indirect (type $go)
          (i32.load16_u (i32.sub (global.get $sp) (i32.const 8)))
          (i32.load offset=2 (i32.sub (global.get $sp) (i32.const 8)))))
        (br 0)))
    ${goFunction("goexit", goexit)}
    ${Object.entries(STUBS).map(([name, code]) => goFunction(name, `${RELOAD} ${code} unreachable`)).join("\n")}
    ${functions.map((name, i) => goFunction(name, bodies[i])).join("\n")})`;
}
