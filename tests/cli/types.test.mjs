// The passes on types, judged by an engine: casts keep their results and modules still link.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Random } from "../fuzz/generator/random.mjs";
import { NAMES, TYPE, countOf, instantiate, namesOf, optimize, repeat } from "./harness.mjs";

const SEEDS = Number(process.env.TYPE_SEEDS ?? 60);
const PASSES = [
  "--abstract-type-refining", "--unsubtyping", "--type-merging", "--type-ssa", "--type-finalizing",
  "--type-unfinalizing", "--remove-unused-types", "--minimize-rec-groups", "--reorder-types", "-Oz",
];

const lineOf = (type) => (type ? [type, ...lineOf(type.parent)] : []);
const ancestor = (random, type) => random.pick(lineOf(type));

// One group of structs, many of them alike. A field holds any type, and subtypes may narrow it.
function hierarchy(random) {
  const types = random.list(3, 14, () => ({}));
  types.forEach((type, i) => Object.assign(type, { name: `$t${i}`, parent: random.chance(0.75) && random.pick(types.slice(0, i)) }));
  const below = (above) => types.filter((type) => lineOf(type).includes(above));
  for (const type of types) {
    const inherited = (type.parent?.fields ?? []).map((held) => (random.chance(0.3) ? random.pick(below(held)) : held));
    type.fields = random.chance(0.25) ? [...inherited, random.pick(types)] : inherited;
  }
  return types;
}

// Each export sends an object up and down its line of types, and then tests or casts it.
function program(random) {
  const types = hierarchy(random);
  const through = (name, value) => `(block (result (ref null ${name})) ${value})`;
  const make = (type, field = -1, value = "") =>
    `(struct.new ${type.name} ${type.fields.map((_, i) => (i === field ? value : "(ref.null none)")).join(" ")})`;
  const journey = (type) => {
    let value = make(type);
    for (let steps = random.below(4); steps > 0; steps--) {
      const holder = random.pick(types.filter(({ fields }) => lineOf(type).includes(fields[0])));
      const cast = `(ref.cast (ref ${ancestor(random, type).name}) ${value})`;
      const reader = holder && random.pick(lineOf(holder).filter(({ fields }) => fields.length > 0));
      value = random.pick([
        through(ancestor(random, type).name, `(ref.cast (ref ${type.name}) ${value})`),
        through(random.pick(["any", "eq", "struct"]), cast),
        `(any.convert_extern (extern.convert_any ${value}))`,
        `(ref.cast (ref struct) ${value})`,
        holder ? `(struct.get ${reader.name} 0 ${make(holder, 0, `(ref.cast (ref ${holder.fields[0].name}) ${value})`)})` : cast,
      ]);
    }
    return value;
  };
  let mayTrap = false;
  const probe = () => {
    const type = random.pick(types);
    const target = random.chance(0.5) ? ancestor(random, type) : random.pick(types);
    const kind = random.below(5);
    if (kind < 3) return `(ref.test (ref ${target.name}) ${journey(type)})`;
    if (kind === 3) {
      return `(drop (block (result (ref ${target.name})) (br_on_cast 0 anyref (ref ${target.name}) ${journey(type)})
        (return (i32.const 0)))) (i32.const 1)`;
    }
    mayTrap ||= !lineOf(type).includes(target);
    return `(ref.is_null (ref.cast (ref null ${target.name}) ${journey(type)}))`;
  };
  const define = ({ name, parent, fields }) =>
    `(type ${name} (sub ${parent?.name ?? ""} (struct ${fields.map((held) => `(field (ref null ${held.name}))`).join(" ")})))`;
  const probes = repeat(random.between(1, 6), (i) => `(func (export "p${i}") (result i32) ${probe()})`);
  return { text: `(rec ${types.map(define).join("\n")})\n${probes}`, mayTrap };
}

function outcomes(bytes) {
  return Object.values(instantiate(bytes)).map((probe) => {
    try {
      return probe();
    } catch (error) {
      assert.ok(error instanceof WebAssembly.RuntimeError);
      return "trap";
    }
  });
}

test("tests and casts keep their results", () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const random = new Random(seed);
    const { text, mayTrap } = program(random);
    const args = random.list(1, 5, () => random.pick(random.chance(0.5) ? PASSES : PASSES.slice(0, 3)));
    if (!mayTrap && random.chance(0.5)) args.push("--traps-never-happen");
    assert.deepEqual(outcomes(optimize(text, ...args)), outcomes(optimize(text)), `${args.join(" ")}\n${text}`);
  }
});

test("in an open world another module still recognises what it is given", () => {
  const types = "(rec (type $base (sub (struct))) (type $unused (array i8)) (type $leaf (sub $base (struct))))";
  const tester = optimize(`${types} (func (export "test") (param anyref) (result i32) (ref.test (ref $leaf) (local.get 0)))`);
  for (const [result, value] of [
    ["anyref", "(struct.new $leaf)"],
    ["(ref $base)", "(struct.new $leaf)"],
    ["externref", "(extern.convert_any (struct.new $leaf))"],
  ]) {
    const maker = optimize(`${types} (func (export "make") (result ${result}) ${value})`, ...PASSES);
    assert.equal(instantiate(tester).test(instantiate(maker).make()), 1, result);
  }
});

test("in a closed world the host hands an object back as a public supertype, and as no other type", () => {
  const text = `(type $public (sub (struct))) (rec (type $twin (sub (struct))) (type $leaf (sub $public (struct (field i32)))))
    (func (export "leaf") (result anyref) (struct.new_default $leaf))
    (func (export "twin") (result anyref) (struct.new $twin))
    (func (export "take") (param (ref $public)))`;
  const { leaf, twin, take } = instantiate(optimize(text, "--closed-world", ...PASSES));
  take(leaf());
  assert.throws(() => take(twin()), TypeError);
});

// The last type is the most used, and names a chain of all the others.
const CHAIN = `(type $t0 (struct)) ${repeat(200, (i) => `(type $t${i + 1} (sub (struct (field (ref null $t${i})))))`)}
  (type $hot (sub $t150 (struct (field (ref null $t149)) (field (ref null $t200)))))
  (func (export "run") ${repeat(30, () => "(drop (struct.new_default $hot))")})`;

test("in one group the most used type needs only its supertype before it", () => {
  const output = optimize(CHAIN, "--reorder-types", "-g");
  assert.ok(namesOf(output, NAMES.types).slice(0, 128).includes("hot"));
  assert.ok(WebAssembly.validate(output) && output.length < optimize(CHAIN, "-g").length);
});

test("the smallest groups can be had again, at that price", () => {
  const output = optimize(CHAIN, "--reorder-types", "--minimize-rec-groups");
  assert.equal(countOf(output, TYPE), 203);
  assert.ok(WebAssembly.validate(output));
});

test("a public type that moves takes along its group and its supertype", () => {
  const text = `${repeat(200, (i) => `(type $t${i} (sub (struct (field ${"i32 ".repeat(i)})))) (global (export "g${i}") (ref null $t${i}) (ref.null none))`)}
    (rec (type $mate (array i8)) (type $hot (sub $t150 (struct (field ${"i32 ".repeat(151)})))))
    (func (export "run") ${repeat(30, () => "(drop (struct.new_default $hot))")})`;
  const names = namesOf(optimize(text, "--reorder-types", "-g"), NAMES.types);
  assert.ok(names.indexOf("t150") < names.indexOf("hot") && names.indexOf("hot") < 128);
  assert.equal(names[names.indexOf("hot") - 1], "mate");
});
