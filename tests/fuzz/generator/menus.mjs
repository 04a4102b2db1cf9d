// Every production, with its weight and what it needs. Each program scales the weights at random
// and leaves some productions out, so that programs differ in kind and not only in detail.
import * as algebra from "./algebra.mjs";
import * as aliasing from "./aliasing.mjs";
import * as calls from "./calls.mjs";
import * as continuations from "./continuations.mjs";
import * as control from "./control.mjs";
import * as descriptors from "./descriptors.mjs";
import * as decisions from "./decisions.mjs";
import * as exceptions from "./exceptions.mjs";
import * as loops from "./loops.mjs";
import * as memory from "./memory.mjs";
import * as numbers from "./numbers.mjs";
import * as objects from "./objects.mjs";
import * as references from "./references.mjs";
import * as strings from "./strings.mjs";
import * as tables from "./tables.mjs";
import * as variables from "./variables.mjs";

// Not a feature: the production writes what outlives the call, or calls an import.
const EFFECTS = "EFFECTS";

// These take the list of types to leave, so they serve as values, tuples and statements.
const CONSTRUCTS = [
  [control.blockConstruct, 5],
  [control.ifConstruct, 10],
  [control.equalArms, 2],
  [control.switchConstruct, 2],
  [control.flagAndTest, 2],
  [loops.doWhileLoop, 4],
  [loops.whileLoop, 3],
  [exceptions.legacyTry, 5, "LEGACY_EXCEPTIONS"],
  [exceptions.tryTable, 5, "EXNREF"],
  [continuations.resumption, 4, "STACK_SWITCHING", EFFECTS],
  [continuations.suspension, 14, "STACK_SWITCHING", EFFECTS],
];

const TUPLES = [...CONSTRUCTS, [calls.callValues, 25], [control.branchValues, 4]];

const VALUES = [
  ...TUPLES.map(([make, weight, ...needs]) => [
    (body, type) => make(body, [type]),
    weight / 2,
    ...needs,
  ]),
  [variables.repeatedValue, 10],
  [variables.teeLocal, 7],
  [variables.selectValue, 4],
  [variables.readThenClobber, 2],
  [variables.valueAcrossStatements, 4],
  [variables.valueAfterStatements, 2],
  [objects.getField, 12, "GC"],
];

const NUMBERS = [
  ...VALUES,
  [numbers.operator, 40],
  [numbers.floatIdentity, 8],
  [numbers.quietBit, 1],
  [numbers.wideArithmetic, 10, "WIDE_ARITHMETIC"],
  [algebra.algebraicValue, 14],
  [variables.conditionValue, 4],
  [calls.callUnknown, 3, EFFECTS],
  [memory.load, 16],
  [memory.guardedLoad, 1],
  [memory.memorySize, 0.5],
  [memory.atomicValue, 4, "THREADS", EFFECTS],
  [tables.tableSize, 0.5, "REFERENCE_TYPES"],
  [references.i31Value, 2, "GC"],
  [objects.arrayLength, 2, "GC"],
  [strings.stringValue, 15, "STRINGS"],
];

const REFERENCES = [
  ...VALUES,
  [references.newReference, 20],
  [references.castReference, 12, "GC"],
  [references.refineOrFallBack, 10, "GC"],
  [references.convertedReference, 8, "GC"],
  [objects.arrayFromSegment, 4, "GC"],
  [tables.tableGet, 8],
  [continuations.newContinuation, 30, "STACK_SWITCHING", EFFECTS],
  [continuations.takeContinuation, 20, "STACK_SWITCHING", EFFECTS],
  [descriptors.getDescriptor, 25, "CUSTOM_DESCRIPTORS"],
  [descriptors.castReference, 12, "CUSTOM_DESCRIPTORS"],
  [descriptors.refineOrFallBack, 12, "CUSTOM_DESCRIPTORS"],
];

const CONDITIONS = [
  [algebra.comparison, 10],
  [algebra.algebraicCondition, 4],
  [algebra.repeatedCondition, 8],
  [algebra.bitTest, 6],
  [algebra.nonZeroTest, 3],
  [algebra.shortCircuit, 2],
  [references.nullTest, 2, "REFERENCE_TYPES"],
  [references.typeTest, 3, "GC"],
  [references.identityTest, 2, "GC"],
];

const STATEMENTS = [
  ...CONSTRUCTS.map(([make, ...rest]) => [(body) => make(body, []), ...rest]),
  [variables.setLocal, 16],
  [variables.updateLocal, 8],
  [variables.declareLocal, 5],
  [variables.permuteLocals, 3],
  [variables.observeLocal, 10],
  [variables.observeValue, 10],
  [variables.dropValue, 2],
  [variables.nop, 0.3],
  [variables.stackedValues, 3],
  [variables.manyLiveLocals, 3],
  [variables.setGlobal, 6, EFFECTS],
  [variables.readThenWriteGlobal, 1.5, EFFECTS],
  [variables.runOnce, 0.5, EFFECTS],
  [algebra.algebraicProbe, 1.5, EFFECTS],
  [decisions.decisionStatement, 1, EFFECTS],
  [control.branchStatement, 6],
  [control.earlyExit, 4],
  [control.assertion, 1.5],
  [control.repeatedExit, 1],
  [loops.dispatchLoop, 1.5],
  [(body) => loops.retryLoop(body), 1.5, "EXCEPTION_HANDLING"],
  [calls.callStatement, 12],
  [calls.recursiveTailCall, 1, "TAIL_CALL", EFFECTS],
  [calls.callExport, 1, EFFECTS],
  [calls.callDisturb, 1, EFFECTS],
  [exceptions.maybeThrow, 5],
  [memory.store, 10, EFFECTS],
  [aliasing.memoryBurst, 3, EFFECTS],
  [aliasing.objectBurst, 3, "GC", EFFECTS],
  [aliasing.globalBurst, 1, EFFECTS],
  [memory.setPointer, 2],
  [memory.growMemory, 0.3, EFFECTS],
  [memory.atomicStatement, 2, "THREADS", EFFECTS],
  [memory.copyOrFill, 3, "BULK_MEMORY_OPT", EFFECTS],
  [memory.initializeMemory, 3, "BULK_MEMORY", EFFECTS],
  [memory.dropData, 0.7, "BULK_MEMORY", EFFECTS],
  [tables.writeTable, 2, "REFERENCE_TYPES", EFFECTS],
  [tables.copyIntoTable, 1, "REFERENCE_TYPES", EFFECTS],
  [tables.dropElements, 0.3, "REFERENCE_TYPES", EFFECTS],
  [references.branchOnReference, 4, "GC"],
  [descriptors.branchOnDescriptor, 8, "CUSTOM_DESCRIPTORS"],
  [descriptors.observeComparison, 5, "CUSTOM_DESCRIPTORS"],
  [objects.setField, 6, "GC", EFFECTS],
  [objects.objectLifetime, 4, "GC"],
  [objects.bulkArrayWrite, 2, "GC", EFFECTS],
  [strings.setString, 4, "STRINGS", EFFECTS],
];

const SCALES = [0, 0.3, 1, 1, 1, 1, 1, 3];

class Menu {
  constructor(entries) {
    this.productions = entries.map((entry) => entry.make);
    let total = 0;
    this.bounds = entries.map((entry) => (total += entry.weight));
  }

  draw(random) {
    const point = (random.word() / 2 ** 32) * this.bounds.at(-1);
    let index = 0;
    while (this.bounds[index] < point) index++;
    return this.productions[index];
  }
}

// The menus for functions with effects, and those for pure functions.
export function makeMenus(random, features) {
  const lists = {
    numbers: NUMBERS,
    references: REFERENCES,
    tuples: TUPLES,
    conditions: CONDITIONS,
    statements: STATEMENTS,
  };
  const [menus, pureMenus] = [{}, {}];
  for (const [name, list] of Object.entries(lists)) {
    const entries = [];
    for (const [make, weight, ...needs] of list) {
      if (needs.every((need) => need === EFFECTS || features.has(need))) {
        entries.push({
          make,
          weight: weight * random.pick(SCALES),
          isPure: !needs.includes(EFFECTS),
        });
      }
    }
    menus[name] = new Menu(entries);
    pureMenus[name] = new Menu(entries.filter((entry) => entry.isPure));
  }
  return { menus, pureMenus };
}
