// Rows of lowerings.mjs for Asyncify: a host that unwinds and rewinds at every call of an import, and
// only then lets the import act.
import { CONSTRUCTOR } from "../generator/functions.mjs";

const STACK_EXPORT = "saved_stack";
const STACK_SIZE = 32768;
const [NORMAL, UNWINDING, REWINDING] = [0, 1, 2];

// The saved stack borrows the start of the program's memory, so rewinding finds other data there.
class Suspender {
  exports = null;
  depth = 0; // Of exports that are running. The start function is under none, and cannot suspend.

  constructor(host, mayBeInHandler) {
    Object.assign(this, { host, mayBeInHandler });
    this.isWide = host.program.memories[0].address.name === "I64";
    this.address = this.isWide ? 0n : 0;
  }

  get stack() {
    return new Uint8Array(this.exports[STACK_EXPORT].buffer, 0, STACK_SIZE);
  }

  get fields() {
    return new (this.isWide ? BigInt64Array : Int32Array)(this.stack.buffer, 0, 2);
  }

  wrapImport(action) {
    return (...values) => {
      if (this.depth === 0) return action(...values);
      if (this.exports.asyncify_get_state() === NORMAL) {
        this.borrowed = this.stack.slice();
        this.fields.set([16, STACK_SIZE].map(this.isWide ? BigInt : Number));
        return this.exports.asyncify_start_unwind(this.address);
      }
      if (this.exports.asyncify_get_state() !== REWINDING) throw new Error("called while unwinding");
      if (Number(this.fields[0]) !== 16) throw new Error("frames were left on the stack");
      this.exports.asyncify_stop_rewind();
      this.stack.set(this.borrowed);
      return action(...values);
    };
  }

  run(entry, values) {
    let result = entry(...values);
    while (this.exports.asyncify_get_state() === UNWINDING) {
      this.exports.asyncify_stop_unwind();
      this.exports.asyncify_start_rewind(this.address);
      result = entry(...values.map((value) => value && "0"));
    }
    return result;
  }

  wrapExport(entry) {
    return (...values) => {
      this.depth++;
      try {
        return this.run(entry, values);
      } catch (error) {
        // Unwinding from a handler is not supported, and traps.
        if (this.mayBeInHandler && this.exports.asyncify_get_state() === UNWINDING) {
          this.host.stopComparing();
          this.depth = -Infinity;
          this.exports.asyncify_stop_unwind();
        }
        throw error;
      } finally {
        this.depth--;
      }
    };
  }
}

const mapFunctions = (object, wrap) =>
  Object.fromEntries(
    Object.entries(object).map(([name, item]) => [
      name,
      typeof item === "function" ? wrap(item) : item,
    ]),
  );

const hasHandlers = ({ features }) => features.has("EXCEPTION_HANDLING");

// Only a trap tells that a program has tried to unwind from a handler, so its traps must stay.
export const asyncify = (...words) => ({
  words: [...words, `--pass-arg=asyncify-memory@${STACK_EXPORT}`],
  suits: (program) =>
    program.memories[0]?.bytes >= STACK_SIZE &&
    !program.features.has("TAIL_CALL") &&
    !program.features.has("STACK_SWITCHING") &&
    // What is left of a constructor that was partly evaluated has lost its entry, and cannot rewind.
    !program.exports.some(({ name }) => name === CONSTRUCTOR),
  fit(program) {
    program.exports.push({ name: STACK_EXPORT, kind: "memories", entity: program.memories[0] });
    program.mayTrap ||= hasHandlers(program);
  },
  addedExports: [STACK_EXPORT],
  refusal: /Asyncify cannot (save|make up) a reference/,
  hidesFunctions: true,
  imports({ fuzz, ...others }, host) {
    const suspender = (host.suspender = new Suspender(host, hasHandlers(host.program)));
    return { ...others, fuzz: mapFunctions(fuzz, (action) => suspender.wrapImport(action)) };
  },
  exports(exports, { suspender }) {
    suspender.exports = exports;
    return mapFunctions(exports, (entry) => suspender.wrapExport(entry));
  },
});
