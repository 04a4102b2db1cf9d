// References as such: nulls, tests, casts and the branches on them.
import { OP } from "../program/instructions.mjs";
import {
  Label,
  Node,
  block,
  branch,
  cast,
  drop,
  externalize,
  functionReference,
  get,
  hole,
  i31,
  i32,
  isNull,
  nullOf,
  sequence,
  tee,
  test,
} from "../program/tree.mjs";
import {
  ANY,
  EQ,
  EXTERN,
  FUNC,
  I31,
  I32,
  isBottom,
  isOpaque,
  isSubheap,
} from "../program/types.mjs";
import { allocate, readField } from "./objects.mjs";
import { consume, consumeStack, digest } from "./variables.mjs";

// Only the class hierarchy makes objects of its types.
const isForeign = (world, heap) => !heap.code && !world.heaps.includes(heap.exactOf ?? heap);

// Whether what is made with the type `concrete` has the heap type.
const isInstance = (concrete, heap) => concrete === heap.exactOf || isSubheap(concrete, heap);

// A null or a new reference, valid in a constant expression if the values from `make` are. Nullable
// types are null often enough for this to end.
export function plainReference(world, type, make) {
  const { random } = world;
  const { heap } = type;
  const hasGC = world.features.has("GC");
  const isEmpty =
    isForeign(world, heap) || isBottom(heap) || isOpaque(heap) || (heap === EXTERN && !hasGC);
  if (type.nullable && (isEmpty || world.nesting > 1 || random.chance(0.3))) {
    return nullOf(hasGC && random.chance(0.5) ? heap.top.bottom : heap);
  }
  if (heap === EXTERN) return externalize(make(ANY.ref));
  if (heap.top === FUNC) {
    return functionReference(
      random.pick(world.referenced.filter((item) => isInstance(item.signature, heap))),
    );
  }
  world.nesting++;
  const options = world.concreteHeaps.filter((item) => isInstance(item, heap));
  // A field that cannot be null has an earlier type than its owner, so the first choice ends.
  const chosen = world.nesting > 1 ? options[0] : random.pick(options);
  const node = chosen === I31 ? i31(make(I32)) : allocate(world, chosen, make);
  world.nesting--;
  return node;
}

export const newReference = (body, type) =>
  plainReference(body.world, type, (field) => body.value(field));

// An i32 that tells something about the reference, which may be a hole.
export function referenceDigest(body, value) {
  const { heap } = value.results[0];
  if (!body.has("GC") || isOpaque(heap) || isBottom(heap)) return isNull(value);
  if (heap === EXTERN)
    return referenceDigest(body, new Node(OP.ANY_CONVERT_EXTERN, [ANY.nullRef], [value]));
  const guess = body.random.pick(body.world.concreteHeaps.filter((item) => isInstance(item, heap)));
  if (!guess) return test(body.world.subtype(heap.nullRef), value);
  const saved = body.temporary(heap.nullRef);
  return body.choose(
    [I32],
    test(guess.ref, tee(saved, value)),
    () => {
      const object = cast(guess.ref, get(saved));
      if (guess === I31) return [new Node(OP.I31_GET_S, [I32], [object])];
      const numbers = guess.fields.filter((field) => !field.type.heap);
      if (numbers.length === 0) return [i32(2)];
      return [digest(body, readField(body, guess, body.random.pick(numbers), object))];
    },
    () => [isNull(get(saved))],
  );
}

export const nullTest = (body) =>
  body.remember("condition", () => {
    return isNull(body.value(body.world.referenceType().heap.nullRef));
  });

export const typeTest = (body) =>
  body.remember("condition", () => {
    const { world, random } = body;
    const source = world.castableType();
    return test(
      world.subtype(random.chance(0.7) ? source : source.heap.top.nullRef),
      body.value(source),
    );
  });

export const identityTest = (body) =>
  body.remember("condition", () => {
    const type = () => body.world.subtype(EQ.nullRef);
    const first = type();
    const operands = [body.value(first), body.value(body.random.chance(0.7) ? first : type())];
    return new Node(
      OP.REF_EQ,
      [I32],
      body.random.chance(0.15) ? [operands[0], operands[0]] : operands,
    );
  });

export function i31Value(body, type) {
  if (type !== I32) return null;
  const op = body.random.pick([OP.I31_GET_S, OP.I31_GET_U]);
  return new Node(op, [I32], [body.value(body.risky() ? I31.nullRef : I31.ref)]);
}

export function convertedReference(body, type) {
  if (type.heap !== ANY && type.heap !== EXTERN) return null;
  const source = type.heap === ANY ? EXTERN : ANY;
  const op = type.heap === ANY ? OP.ANY_CONVERT_EXTERN : OP.EXTERN_CONVERT_ANY;
  return new Node(op, [type], [body.value(type.nullable ? source.nullRef : source.ref)]);
}

// The same value, with a static type that says less.
export const widened = (type, value) => block(new Label([], [type]), [value]);

// A cast that succeeds, for a reason that takes more or less work to see.
export function castReference(body, type) {
  const { random, world } = body;
  if (isOpaque(type.heap)) return null;
  const source = world.supertype(type);
  if (body.risky()) return cast(type, body.value(source));
  switch (random.below(4)) {
    case 0:
      return cast(type, widened(source, body.value(type)));
    case 1:
      return cast(type, cast(source, body.value(type)));
    case 2:
      if (isBottom(type.heap) || isForeign(world, type.heap)) return null;
      return new Node(
        OP.REF_AS_NON_NULL,
        [type.heap.ref],
        [widened(type.heap.nullRef, body.value(type.heap.ref))],
      );
    default: {
      const saved = body.temporary(source.heap.nullRef);
      return body.choose(
        [type],
        test(type, tee(saved, body.value(source))),
        () => [cast(type, get(saved))],
        () => [body.value(type)],
      );
    }
  }
}

export const branchOnCast = (op, label, operands, source, target) =>
  new Node(op, [], operands, label, { source, target });

// What a failed cast leaves.
export const remainder = (source, target) => (target.nullable ? source.heap.ref : source);

// A value of a wider type if it fits, and otherwise a fallback.
export function refineOrFallBack(body, type) {
  const { random, world } = body;
  if (isOpaque(type.heap) || isBottom(type.heap)) return null;
  const source = world.supertype(type);
  const done = new Label([], [type]);
  const attempt = random.pick([
    () => [new Node(OP.BR_ON_NON_NULL, [], [body.value(type.heap.nullRef)], done)],
    () => [
      branchOnCast(OP.BR_ON_CAST, done, [body.value(source)], source, type),
      consume(body, hole(remainder(source, type))),
    ],
    () => {
      const failed = new Label([], []);
      const check = new Node(
        OP.BR_ON_NULL,
        [type.heap.ref],
        [body.value(type.heap.nullRef)],
        failed,
      );
      return [block(failed, [branch(done, [check])])];
    },
    () => {
      const failed = new Label([], [source]);
      const check = branchOnCast(OP.BR_ON_CAST_FAIL, failed, [body.value(source)], source, type);
      return [drop(block(failed, [check, branch(done)]))];
    },
  ]);
  return block(
    done,
    body.within(done, () => [...attempt(), body.value(type)]),
  );
}

// A `br_on_*` to an enclosing label, with whatever else that label takes.
export function branchOnReference(body) {
  const { random, world } = body;
  const label = body.target((label) => label !== body.owner.label);
  if (!label) return null;
  const last = label.carries.at(-1);
  const finish = (node, kept) => sequence([], [node, ...consumeStack(body, kept)]);
  if (!last?.heap || isOpaque(last.heap) || isBottom(last.heap) || random.chance(0.2)) {
    const { heap } = world.castableType();
    if (isBottom(heap)) return null;
    const operands = [...body.values(label.carries), body.value(heap.nullRef)];
    return finish(new Node(OP.BR_ON_NULL, [], operands, label), [...label.carries, heap.ref]);
  }
  const others = label.carries.slice(0, -1);
  const operands = (type) => [...body.values(others), body.value(type)];
  switch (random.below(3)) {
    case 0:
      return finish(new Node(OP.BR_ON_NON_NULL, [], operands(last.heap.nullRef), label), others);
    case 1: {
      const [source, target] = [world.supertype(last), world.subtype(last)];
      return finish(branchOnCast(OP.BR_ON_CAST, label, operands(source), source, target), [
        ...others,
        remainder(source, target),
      ]);
    }
    default: {
      const target = world.subtype(last);
      return finish(branchOnCast(OP.BR_ON_CAST_FAIL, label, operands(last), last, target), [
        ...others,
        target,
      ]);
    }
  }
}
