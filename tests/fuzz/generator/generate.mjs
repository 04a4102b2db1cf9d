// A seed to a valid program that terminates: see program/encode.mjs for what a program is.
import { defineClasses } from "./classes.mjs";
import { defineCoroutines, defineRace } from "./coroutines.mjs";
import { defineCrowd } from "./crowd.mjs";
import { defineDoubtfulInitializer, defineExactFunctions } from "./descriptors.mjs";
import {
  defineArrayElements,
  defineGlobals,
  defineMemories,
  defineRuntimeState,
  defineTables,
  defineTags,
} from "./entities.mjs";
import {
  defineDriver,
  defineHazard,
  defineProbe,
  defineSampler,
  defineTailCalls,
} from "./exercises.mjs";
import {
  declareFunctions,
  defineBodies,
  defineClones,
  defineStartUp,
  defineUnknown,
  importFunctions,
} from "./functions.mjs";
import { defineCheckedCalls, defineNumberedClasses } from "./hot_calls.mjs";
import { Random } from "./random.mjs";
import { defineRecords } from "./records.mjs";
import { defineLongNumbers } from "./repeats.mjs";
import { defineSweep } from "./ranges.mjs";
import { defineStrings } from "./strings.mjs";
import { World } from "./world.mjs";

export function generate(seed, { needsConstructor = false, neededFeatures = [] } = {}) {
  const world = new World(new Random(seed), neededFeatures);
  world.defineTypes();
  importFunctions(world);
  declareFunctions(world);
  defineGlobals(world);
  defineMemories(world);
  defineTables(world);
  defineArrayElements(world);
  defineTags(world);
  defineRuntimeState(world);
  if (world.features.has("STACK_SWITCHING")) defineCoroutines(world);
  if (world.features.has("STRINGS")) defineStrings(world);
  defineUnknown(world);
  defineBodies(world);
  defineStartUp(world, needsConstructor);
  defineDriver(world);
  if (world.features.has("TAIL_CALL") && world.random.chance(0.04)) defineTailCalls(world);
  if (world.random.chance(0.4)) defineProbe(world);
  if (world.random.chance(0.4)) defineSweep(world);
  if (world.random.chance(0.5)) defineSampler(world);
  if (world.program.mayTrap) world.random.list(1, 3, () => defineHazard(world));
  if (world.random.chance(0.1)) defineClones(world);
  if (world.random.chance(0.015)) defineCrowd(world);
  if (world.features.has("STACK_SWITCHING") && world.random.chance(0.4)) defineRace(world);
  if (world.features.has("CUSTOM_DESCRIPTORS") && world.random.chance(0.25))
    defineExactFunctions(world);
  if (world.random.chance(0.2)) defineCheckedCalls(world);
  if (world.features.has("GC") && world.random.chance(0.2)) defineNumberedClasses(world);
  if (world.features.has("GC") && world.random.chance(0.5)) defineClasses(world);
  if (world.features.has("CUSTOM_DESCRIPTORS") && world.random.chance(0.1))
    defineDoubtfulInitializer(world);
  if (world.random.chance(0.04)) defineRecords(world);
  if (world.random.chance(0.03)) defineLongNumbers(world);
  world.program.functions = world.random.shuffled(world.program.functions);
  return world.program;
}
