// A program to the binary format. It shares no code with the optimizer's writer.
//
// A program has the lists `groups` (of defined heap types), `functions`, `tables`, `memories`,
// `globals`, `tags`, `elements`, `data`, `strings` and `exports`, and perhaps a `start`. An entity with
// an `import` name comes from its `module`, or "fuzz". A function or tag without a `signature` gets one.
// Its `substitute`, if any, says what to write for each instruction and abstract heap type.
import { OP } from "./instructions.mjs";
import { FUNC, Heap, I64 } from "./types.mjs";

// An edit left a use of something that is no longer there.
export class DanglingReference extends Error {}

const EXTERNAL_KINDS = ["functions", "tables", "memories", "globals", "tags"];

class Writer {
  bytes = Buffer.allocUnsafe(1 << 14);
  size = 0;

  byte(value) {
    if (this.size === this.bytes.length) this.bytes = Buffer.concat([this.bytes], this.size * 2);
    this.bytes[this.size++] = value;
  }

  raw(bytes) {
    for (let i = 0; i < bytes.length; i++) this.byte(bytes[i]);
  }

  unsigned(value) {
    for (; value >= 0x80; value = Math.floor(value / 0x80)) this.byte(0x80 | (value % 0x80));
    this.byte(value);
  }

  signed(value) {
    for (; value < -64n || value > 63n; value >>= 7n) this.byte(0x80 | Number(value & 0x7fn));
    this.byte(Number(value & 0x7fn));
  }

  littleEndian(bits, size) {
    for (let i = 0; i < size; i++, bits >>= 8n) this.byte(Number(bits & 0xffn));
  }

  vector(items, write) {
    this.unsigned(items.length);
    for (const item of items) write(item);
  }

  string(contents) {
    const bytes = Buffer.from(contents);
    this.unsigned(bytes.length);
    this.raw(bytes);
  }

  // What `write` writes, after its size.
  sized(write) {
    const start = this.size;
    write();
    const end = this.size;
    this.unsigned(end - start);
    const prefix = Uint8Array.from(this.bytes.subarray(end, this.size));
    this.bytes.copyWithin(start + prefix.length, start, end);
    this.bytes.set(prefix, start);
  }

  section(id, items, write) {
    if (items.length === 0) return;
    this.byte(id);
    this.sized(() => this.vector(items, write));
  }

  take() {
    const taken = Buffer.from(this.bytes.subarray(0, this.size));
    this.size = 0;
    return taken;
  }
}

const out = new Writer();

class Encoder {
  indices = new Map();
  signatures = new Map(); // The function types that the program did not declare.
  labels = [];
  locals = [];
  declared = new Set(); // The operands of `ref.func` in bodies.
  namesData = false;

  constructor(program, preamble) {
    this.program = program;
    this.preamble = preamble;
    this.substitute = program.substitute ?? ((item) => item);
    const types = program.groups.flat();
    this.typeCount = types.length;
    const spaces = EXTERNAL_KINDS.map((kind) => [...this.imported(kind), ...this.defined(kind)]);
    for (const space of [types, ...spaces, program.elements, program.data, program.strings]) {
      space.forEach((entity, index) => this.indices.set(entity, index));
    }
  }

  imported(kind) {
    return this.program[kind].filter((entity) => entity.import);
  }

  defined(kind) {
    return this.program[kind].filter((entity) => !entity.import);
  }

  indexOf(entity) {
    const index = this.indices.get(entity);
    if (index === undefined) throw new DanglingReference();
    return index;
  }

  position(list, item) {
    const position = list.lastIndexOf(item);
    if (position < 0) throw new DanglingReference();
    return position;
  }

  signatureIndex({ signature, params, results }) {
    if (signature) return this.indexOf(signature);
    const name = (heap) =>
      heap.code || (heap.exactOf ? `=${name(heap.exactOf)}` : -this.indexOf(heap));
    const spell = ({ code, heap }) => (heap ? `${code}:${name(heap)}` : code);
    const key = `${params.map(spell)}>${results.map(spell)}`;
    if (!this.signatures.has(key)) {
      const heap = new Heap({ kind: "func", parent: FUNC, params, results });
      this.signatures.set(key, heap);
      this.indices.set(heap, this.typeCount++);
    }
    return this.indexOf(this.signatures.get(key));
  }

  heap(heap) {
    if (heap.code) out.byte(this.substitute(heap).code);
    else if (heap.exactOf) this.mention(0x62, heap.exactOf);
    else out.signed(BigInt(this.indexOf(heap)));
  }

  // Nothing, without an entity.
  mention(code, entity) {
    if (!entity) return;
    out.byte(code);
    out.unsigned(this.indexOf(entity));
  }

  type(type) {
    if (!(type.nullable && type.heap.code)) out.byte(type.code);
    if (type.heap) this.heap(type.heap);
  }

  blockType(label) {
    if (label.params.length > 0 || label.results.length > 1) {
      out.signed(BigInt(this.signatureIndex(label)));
    } else if (label.results.length === 1) this.type(label.results[0]);
    else out.byte(0x40);
  }

  label(label) {
    out.unsigned(this.labels.length - 1 - this.position(this.labels, label));
  }

  index(space, item) {
    if (space === "LABEL") this.label(item);
    else if (space === "LOCAL") out.unsigned(this.position(this.locals, item));
    else out.unsigned(typeof item === "number" ? item : this.indexOf(item));
    if (space === "DATA") this.namesData = true;
  }

  access({ memory, alignment, offset }) {
    const index = this.indexOf(memory);
    out.byte(alignment | (index === 0 ? 0 : 0x40));
    if (index !== 0) out.unsigned(index);
    out.unsigned(offset);
  }

  catchClause({ tag, withReference, label }) {
    out.byte((tag ? 0 : 2) + (withReference ? 1 : 0));
    if (tag) out.unsigned(this.indexOf(tag));
    this.label(label);
  }

  resumeClause({ tag, label }) {
    this.mention(label ? 0 : 1, tag);
    if (label) this.label(label);
  }

  immediates({ op, first, second }) {
    switch (op.shape) {
      case "BARE":
        return;
      case "INDEX":
        return this.index(op.spaces[0], first);
      case "INDICES":
        this.index(op.spaces[0], first);
        return this.index(op.spaces[1], second);
      case "ACCESS":
        return this.access(first);
      case "ACCESS_LANE":
        this.access(first);
        return out.byte(second);
      case "LANE":
        return out.byte(first);
      case "I32":
        return out.signed(BigInt.asIntN(32, first));
      case "I64":
        return out.signed(BigInt.asIntN(64, first));
      case "F32":
        return out.littleEndian(first, 4);
      case "F64":
        return out.littleEndian(first, 8);
      case "V128":
      case "SHUFFLE":
        return out.littleEndian(first, 16);
      case "BLOCK_TYPE":
        return this.blockType(first);
      case "TRY_TABLE":
        this.blockType(first);
        return out.vector(second, (clause) => this.catchClause(clause));
      case "RESUME":
        for (const entity of first) out.unsigned(this.indexOf(entity));
        return out.vector(second, (clause) => this.resumeClause(clause));
      case "LABEL_TABLE":
        out.unsigned(first.length - 1);
        return first.forEach((label) => this.label(label));
      case "RESULT_TYPE":
        return out.vector([first], (type) => this.type(type));
      case "NULLABLE_TYPE":
      case "NON_NULL_TYPE":
        return this.heap(first);
      case "BRANCH_CAST":
        out.byte((second.source.nullable ? 1 : 0) | (second.target.nullable ? 2 : 0));
        this.label(first);
        this.heap(second.source.heap);
        return this.heap(second.target.heap);
      case "ZERO_BYTE":
        return out.byte(0);
      default:
        throw new Error(`the fuzzer cannot encode the immediates of ${op.name}`);
    }
  }

  instruction(node) {
    const { encoding } = node.op;
    if (encoding > 0xff) {
      out.byte(encoding >> 12);
      out.unsigned(encoding & 0xfff);
    } else out.byte(encoding);
    this.immediates(node);
    if (node.op === OP.REF_FUNC && this.labels.length > 0) this.declared.add(node.first);
  }

  nodes(nodes) {
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      this.nodes(node.operands);
      if (node.op) this.instruction(this.substitute(node));
      if (node.arms.length > 0) this.arms(node);
    }
  }

  arms(node) {
    this.labels.push(node.first);
    if (node.op === OP.LOOP) this.nodes(this.preamble);
    for (const arm of node.arms) {
      if (arm.op === OP.DELEGATE) {
        this.labels.pop();
        return this.instruction(arm);
      }
      if (arm.op) this.instruction(arm);
      this.nodes(arm.operands);
    }
    this.labels.pop();
    out.byte(OP.END.encoding);
  }

  expression(node) {
    this.nodes([node]);
    out.byte(OP.END.encoding);
  }

  body({ params, locals, label, body }) {
    this.locals = locals;
    const runs = [];
    for (const { type } of locals.slice(params.length)) {
      if (runs.at(-1)?.type === type) runs.at(-1).count++;
      else runs.push({ type, count: 1 });
    }
    out.vector(runs, ({ type, count }) => {
      out.unsigned(count);
      this.type(type);
    });
    this.labels = [label];
    this.nodes(this.preamble);
    this.expression(body);
    this.labels = [];
  }

  field({ type, mutable }) {
    this.type(type);
    out.byte(mutable ? 1 : 0);
  }

  definedType(heap) {
    const supertypes = heap.parent.kind ? [heap.parent] : [];
    if (supertypes.length > 0 || !heap.final) {
      out.byte(heap.final ? 0x4f : 0x50);
      out.vector(supertypes, (supertype) => out.unsigned(this.indexOf(supertype)));
    }
    this.mention(0x4c, heap.described);
    this.mention(0x4d, heap.descriptor);
    out.byte({ func: 0x60, struct: 0x5f, array: 0x5e, cont: 0x5d }[heap.kind]);
    if (heap.kind === "cont") this.heap(heap.signature);
    else if (heap.kind === "array") this.field(heap.fields[0]);
    else if (heap.kind === "struct") out.vector(heap.fields, (field) => this.field(field));
    else
      for (const list of [heap.params, heap.results]) out.vector(list, (type) => this.type(type));
  }

  group(members) {
    if (members.length !== 1) out.raw([0x4e, members.length]);
    for (const heap of members) this.definedType(heap);
  }

  limits({ minimum, declared = minimum, maximum, shared, address, tinyPages }) {
    out.byte(
      (maximum ? 1 : 0) | (shared ? 2 : 0) | (address === I64 ? 4 : 0) | (tinyPages ? 8 : 0),
    );
    out.unsigned(declared);
    if (maximum) out.unsigned(maximum);
    if (tinyPages) out.byte(0);
  }

  externalType(kind, entity) {
    if (kind === "globals") return this.field(entity);
    if (kind === "tables") this.type(entity.type);
    if (kind === "tables" || kind === "memories") return this.limits(entity);
    if (kind === "tags") out.byte(0);
    out.unsigned(this.signatureIndex(entity));
  }

  definitions(id, kind) {
    out.section(id, this.defined(kind), (entity) => {
      if (kind === "tables" && entity.initializer) out.raw([0x40, 0]);
      this.externalType(kind, entity);
      if (entity.initializer) this.expression(entity.initializer);
    });
  }

  // Without a `type`, the items are all `ref.func` and are written as plain indices.
  element({ table, offset, type, items }) {
    const isShort = table && this.indexOf(table) === 0 && (!type || type === FUNC.nullRef);
    out.byte((type ? 4 : 0) | (isShort ? 0 : table ? 2 : 1));
    if (table && !isShort) out.unsigned(this.indexOf(table));
    if (table) this.expression(offset);
    if (!isShort && type) this.type(type);
    else if (!isShort) out.byte(0);
    out.vector(items, (item) =>
      type ? this.expression(item) : this.index("FUNCTION", item.first),
    );
  }

  declarations() {
    out.raw([3, 0]);
    out.vector([...this.declared], (target) => this.index("FUNCTION", target));
  }

  data({ memory, offset, bytes }) {
    const index = memory && this.indexOf(memory);
    out.raw(!memory ? [1] : index === 0 ? [0] : [2, index]);
    if (memory) this.expression(offset);
    out.string(bytes);
  }

  literals() {
    out.byte(14);
    out.sized(() => {
      out.byte(0);
      out.vector(this.program.strings, ({ text }) => out.string(text));
    });
  }

  // Later sections come first here, since they decide what the earlier ones must declare.
  module() {
    const { program } = this;
    out.size = 0;
    out.section(10, this.defined("functions"), (entity) => out.sized(() => this.body(entity)));
    out.section(11, program.data, (segment) => this.data(segment));
    const code = out.take();

    const imports = EXTERNAL_KINDS.flatMap((kind) =>
      this.imported(kind).map((item) => [kind, item]),
    );
    out.section(2, imports, ([kind, entity]) => {
      out.string(entity.module ?? "fuzz");
      out.string(entity.import);
      out.byte(entity.isExact ? 0x20 : EXTERNAL_KINDS.indexOf(kind));
      this.externalType(kind, entity);
    });
    this.definitions(3, "functions");
    this.definitions(4, "tables");
    this.definitions(5, "memories");
    this.definitions(13, "tags");
    if (program.strings.length > 0) this.literals();
    this.definitions(6, "globals");
    out.section(7, program.exports, ({ name, kind, entity }) => {
      out.string(name);
      out.byte(EXTERNAL_KINDS.indexOf(kind));
      out.unsigned(this.indexOf(entity));
    });
    if (program.start) {
      out.byte(8);
      out.sized(() => out.unsigned(this.indexOf(program.start)));
    }
    const elements = this.declared.size > 0 ? [...program.elements, null] : program.elements;
    out.section(9, elements, (segment) => (segment ? this.element(segment) : this.declarations()));
    if (this.namesData) out.raw([12, 1, program.data.length]);
    const entities = out.take();

    out.raw([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
    const groups = [...program.groups, ...[...this.signatures.values()].map((heap) => [heap])];
    out.section(1, groups, (members) => this.group(members));
    return Buffer.concat([out.take(), entities, code]);
  }
}

// The statements of `preamble` start every function and every loop.
export const encode = (program, preamble = []) => new Encoder(program, preamble).module();
