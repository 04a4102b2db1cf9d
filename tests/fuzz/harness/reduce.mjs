// Shrinks a failing program and its command line, for as long as the same kind of finding remains.
//
// The edits are blind: each is tried, and undone unless the program still encodes, validates, ends,
// is smaller and fails. A list is cut in ever smaller pieces, and a tree is simplified from the root.
import { DanglingReference, encode } from "../program/encode.mjs";
import { OP } from "../program/instructions.mjs";
import { copy, drop, effect, sequence, walk, zero } from "../program/tree.mjs";
import { areSubtypes, isDefaultable } from "../program/types.mjs";
import { passFlags } from "./arguments.mjs";
import { endsSoon, runsInNode } from "./engine.mjs";
import { trial } from "./trial.mjs";

const TIME_LIMIT_MS = 5000;
const MAX_DESCENDANTS = 12;
const ENTITY_LISTS = [
  "exports",
  "data",
  "elements",
  "functions",
  "globals",
  "tables",
  "memories",
  "tags",
  "groups",
];

const filler = (types) =>
  types.every(isDefaultable)
    ? sequence(types, types.map(zero))
    : sequence(types, [effect(OP.UNREACHABLE)]);

const isList = (node) =>
  node.op === null || node.op.name.startsWith("CATCH") || node.op === OP.ELSE;

// Simpler nodes that might stand in for this one.
function* replacements(node, keepsNaNsHidden) {
  const { results, operands, arms } = node;
  yield filler(results);
  if (keepsNaNsHidden && node.hidesNaN) return;
  const inner = [...operands, ...arms.flatMap((arm) => arm.operands)];
  for (const arm of arms) {
    yield sequence(results, arm.operands);
    yield sequence(results, [...operands, ...arm.operands]);
  }
  const descendants = walk(inner, (item) => !(keepsNaNsHidden && item.hidesNaN));
  yield* descendants.filter((item) => areSubtypes(item.results, results)).take(MAX_DESCENDANTS);
  if (isList(node)) return;
  for (const operand of operands) {
    yield sequence(results, [
      operand,
      ...operand.results.map(() => effect(OP.DROP)),
      filler(results),
    ]);
  }
  if (node.op === OP.DROP && operands[0]?.op === OP.LOCAL_TEE) {
    yield effect(OP.LOCAL_SET, operands[0].operands, operands[0].first);
  }
  if (node.op.name.endsWith("_CONST")) yield Object.assign(copy(node), { first: 1n });
}

export class Reducer {
  constructor(optimizer, program, words, finding) {
    Object.assign(this, { optimizer, program, words, finding });
    this.bytes = encode(program);
    this.settings = { skipsNode: finding.source !== "node", timeLimit: TIME_LIMIT_MS };
  }

  async #stillFails(bytes, words) {
    const finding = await trial(this.optimizer, this.program, bytes, words, this.settings);
    if (finding?.kind !== this.finding.kind) return false;
    Object.assign(this, { finding, bytes, words });
    return true;
  }

  #encodeIfValid() {
    try {
      const bytes = encode(this.program);
      const isWorthTrying =
        bytes.length < this.bytes.length &&
        (!runsInNode(this.program) || (WebAssembly.validate(bytes) && endsSoon(this.program)));
      return isWorthTrying ? bytes : null;
    } catch (error) {
      if (error instanceof DanglingReference) return null;
      throw error;
    }
  }

  // Sets properties of `owner`, and keeps them if that is progress.
  async #attempt(owner, changes) {
    const old = Object.fromEntries(Object.keys(changes).map((key) => [key, owner[key]]));
    Object.assign(owner, changes);
    const bytes = this.#encodeIfValid();
    if (bytes && (await this.#stillFails(bytes, this.words))) return true;
    Object.assign(owner, old);
    return false;
  }

  // Removes what it can from `owner[key]`, after its first `kept` items.
  async #cut(owner, key, kept = 0) {
    for (let size = owner[key].length - kept; size > 0; size = size > 3 ? size >> 1 : size - 1) {
      for (let end = owner[key].length; end - size >= kept;) {
        const isCut = await this.#attempt(owner, { [key]: owner[key].toSpliced(end - size, size) });
        end -= isCut || size > 3 ? size : 1;
      }
    }
  }

  async #replace(parent, index) {
    for (const node of replacements(parent.operands[index], this.finding.source === "node")) {
      if (await this.#attempt(parent, { operands: parent.operands.with(index, node) })) return true;
    }
    return false;
  }

  async #simplify(node) {
    if (node.hidesNaN && this.finding.source === "node") return this.#simplifyUnder(node);
    if (isList(node)) await this.#cut(node, "operands");
    if (node.arms.length > 1) await this.#cut(node, "arms", 1);
    if (node.op === OP.TRY_TABLE || node.op?.shape === "RESUME") await this.#cut(node, "second");
    if (node.op === OP.BR_TABLE) await this.#cut(node, "first", 1);
    for (let i = 0; i < node.operands.length; i++) {
      while (await this.#replace(node, i));
      await this.#simplify(node.operands[i]);
    }
    for (const arm of node.arms) await this.#simplify(arm);
  }

  // Leaves the guard and the computation that it guards as they are, but not their operands.
  async #simplifyUnder(guard) {
    for (const guarded of guard.operands[0].operands) await this.#simplify(guarded);
  }

  async #simplifySignature(owner) {
    const { params, results, body, label } = owner;
    await this.#attempt(owner, { signature: null });
    await this.#attempt(owner, { signature: null, params: params.slice(0, -1) });
    const carries = label.carries;
    const withoutResults = sequence([], [body, ...results.map(() => drop(sequence([], [])))]);
    if (carries.length > 0)
      await this.#attempt(owner, { signature: null, results: [], body: withoutResults });
  }

  async #shrinkProgram() {
    const { program } = this;
    const defined = () => program.functions.filter((owner) => owner.body);
    await this.#attempt(program, { start: null });
    await this.#cut(program, "exports");
    // Exporting a callee in place of its caller frees everything in between.
    for (const item of program.exports.filter(({ kind }) => kind === "functions")) {
      for (const entity of defined()) {
        const functions = program.functions.filter((other) => other !== item.entity);
        const exports = program.exports.map((other) =>
          other === item ? { ...item, entity } : other,
        );
        if (await this.#attempt(program, { functions, exports })) break;
      }
    }
    for (const owner of defined()) await this.#attempt(owner, { body: filler(owner.results) });
    for (const key of ENTITY_LISTS) await this.#cut(program, key);
    for (const owner of defined()) {
      await this.#simplify(owner.body);
      await this.#cut(owner, "locals", owner.params.length);
      await this.#simplifySignature(owner);
    }
    for (const global of program.globals.filter((item) => item.initializer)) {
      await this.#attempt(global, { initializer: filler([global.type]) });
    }
    for (const segment of program.elements) await this.#cut(segment, "items");
    for (const segment of program.data) await this.#cut(segment, "bytes");
  }

  // Drops words, and puts a single pass in place of a level.
  async shrinkArguments() {
    for (const level of this.words.filter((word) => word.startsWith("-O"))) {
      for (const flag of passFlags(this.optimizer.passes)) {
        if (await this.#stillFails(this.bytes, this.words.with(this.words.indexOf(level), flag)))
          break;
      }
    }
    const isFeature = (word) => /^--(enable-|mvp-)/.test(word);
    await this.#stillFails(
      this.bytes,
      this.words.filter((word) => !isFeature(word)),
    );
    for (let i = this.words.length - 1; i >= 0; i--) {
      await this.#stillFails(this.bytes, this.words.toSpliced(i, 1));
    }
  }

  async shrink() {
    for (const owner of this.program.functions) owner.body &&= copy(owner.body);
    for (const segment of this.program.data) segment.bytes = [...segment.bytes];
    for (let size = Infinity; this.bytes.length < size;) {
      size = this.bytes.length;
      await this.#shrinkProgram();
      await this.shrinkArguments();
    }
  }
}
