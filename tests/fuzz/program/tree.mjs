// Code as trees. A node is encoded as its operands, its instruction, then its arms.
//
// Immediates name entities, locals and labels by object, so a subtree can move or go without any
// renumbering. Sequences and holes express stack code that is not a tree. The generator shares
// subtrees freely; `copy` separates them.
import { OP, typed } from "./instructions.mjs";
import { EXTERN, F32, F64, I31, I32, I64, V128 } from "./types.mjs";

export const NOTHING = Object.freeze([]);

export class Node {
  constructor(op, results, operands = NOTHING, first = null, second = null) {
    this.op = op; // A row of the instruction table, or null to encode only the operands.
    this.results = results;
    this.operands = operands;
    this.first = first; // The immediates, in the order of the binary format.
    this.second = second;
    this.arms = NOTHING;
    this.hidesNaN = false; // Without this node, an engine's choice of NaN could show.
  }
}

// An instruction whose types the table gives.
export const apply = (op, ...operands) => new Node(op, op.results, operands);
export const unary = (operator, a) => apply(typed(a.results[0], operator), a);
export const binary = (operator, a, b) => apply(typed(a.results[0], operator), a, b);

export const effect = (op, operands = NOTHING, first = null, second = null) =>
  new Node(op, NOTHING, operands, first, second);

export const sequence = (results, nodes) => new Node(null, results, nodes);

// A value that is on the stack already.
export const hole = (type) => new Node(null, [type]);

export const drop = (value) => effect(OP.DROP, [value]);

export const get = (variable) =>
  new Node(variable.isGlobal ? OP.GLOBAL_GET : OP.LOCAL_GET, [variable.type], NOTHING, variable);
export const set = (variable, value) =>
  effect(variable.isGlobal ? OP.GLOBAL_SET : OP.LOCAL_SET, [value], variable);
export const tee = (local, value) => new Node(OP.LOCAL_TEE, [local.type], [value], local);

export const call = (callee, operands) => new Node(OP.CALL, callee.results, operands, callee);

export const select = (type, a, b, condition) =>
  new Node(type.heap ? OP.SELECT_TYPED : OP.SELECT, [type], [a, b, condition], type);

export const cast = (type, value) =>
  new Node(type.nullable ? OP.REF_CAST_NULL : OP.REF_CAST, [type], [value], type.heap);
export const test = (type, value) =>
  new Node(type.nullable ? OP.REF_TEST_NULL : OP.REF_TEST, [I32], [value], type.heap);
export const isNull = (value) => new Node(OP.REF_IS_NULL, [I32], [value]);
export const nullOf = (heap) => new Node(OP.REF_NULL, [heap.nullRef], NOTHING, heap);
export const functionReference = (target) =>
  new Node(OP.REF_FUNC, [target.signature.ref], NOTHING, target);
export const i31 = (value) => new Node(OP.REF_I31, [I31.ref], [value]);
export const externalize = (value) =>
  new Node(
    OP.EXTERN_CONVERT_ANY,
    [value.results[0].nullable ? EXTERN.nullRef : EXTERN.ref],
    [value],
  );

// Floats and vectors are given as bits.
export const constant = (type, bits) =>
  new Node(typed(type, "CONST"), [type], NOTHING, BigInt(bits));
export const i32 = (bits) => constant(I32, bits);
export const i64 = (bits) => constant(I64, bits);

export const isNumber = (type) => [I32, I64, F32, F64, V128].includes(type);
export const zero = (type) => (type.heap ? nullOf(type.heap) : constant(type, 0));

export class Label {
  constructor(params, results, isLoop = false) {
    this.params = params;
    this.results = results;
    this.carries = isLoop ? params : results;
    this.isLoop = isLoop;
    this.permit = null; // If set, makes a condition that every branch here must include.
    this.isCatching = false; // Inside a legacy catch body, which `rethrow` may name.
  }
}

// An arm starts with `op`: else, catch, catch_all, delegate, or nothing for the first.
export const arm = (op, nodes, immediate = null) => effect(op, nodes, immediate);

export function construct(op, label, operands, arms) {
  const node = new Node(op, label.results, operands, label);
  node.arms = arms;
  return node;
}

export const block = (label, nodes, operands = NOTHING) =>
  construct(label.isLoop ? OP.LOOP : OP.BLOCK, label, operands, [arm(null, nodes)]);

export function conditional(label, operands, consequent, alternative = null) {
  const arms = [arm(null, consequent)];
  if (alternative) arms.push(arm(OP.ELSE, alternative));
  return construct(OP.IF, label, operands, arms);
}

export const branch = (label, values = NOTHING) => effect(OP.BR, values, label);
export const branchIf = (label, values, condition) =>
  new Node(OP.BR_IF, label.carries, [...values, condition], label);

export function copy(node) {
  const result = Object.assign(new Node(node.op, node.results), node);
  result.operands = node.operands.map(copy);
  result.arms = node.arms.map(copy);
  return result;
}

// The nodes of the trees, parents first.
export function* walk(nodes, enters = () => true) {
  for (const node of nodes) {
    yield node;
    if (enters(node)) yield* walk([...node.operands, ...node.arms], enters);
  }
}
