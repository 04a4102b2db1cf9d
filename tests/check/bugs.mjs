// Miscompilations to plant. Each replaces one piece of a file under src, and acts where it says
// PLANTED. `words` join the command line, and `fault` is a module of ../shared/faults/wrong to run
// in place of the corpus.

/** @type {{name: string, file: string, from: string, to: string, words?: string[], fault?: string}[]} */
export const BUGS = [
  {
    name: "signed division by -1 cannot trap",
    file: "ir/effects.c",
    from: "return may_overflow ?",
    to: "return may_overflow && !PLANTED ?",
  },
  {
    name: "a trap may swap with a write",
    file: "ir/effects.c",
    from: "(a & TRAPS) != 0 && (b & (WRITES_STORE | THROWS))",
    to: "(a & TRAPS) != 0 && (b & (PLANTED ? THROWS : WRITES_STORE | THROWS))",
  },
  {
    name: "two imported globals are never the same one",
    file: "ir/effects.c",
    from: "!(globals[a->index].entity.imported &&",
    to: "!(!PLANTED && globals[a->index].entity.imported &&",
  },
  {
    name: "a mutable field reads like an immutable one",
    file: "ir/effects.c",
    from: "return module->types.items[instruction->index].is_mutable",
    to: "return !PLANTED && module->types.items[instruction->index].is_mutable",
  },
  {
    name: "!(a < b) is a >= b for f64",
    file: "ir/comparisons.c",
    from: "return negations[opcode] != 0",
    to: "return PLANTED && opcode == OP_F64_LT ? OP_F64_GE : negations[opcode] != 0",
  },
  {
    name: "load(x + c) becomes load offset=c although the sum may wrap",
    file: "passes/function/rewrite/access.c",
    from: "cannot_wrap = ",
    to: "cannot_wrap = PLANTED || ",
  },
  {
    name: "x * 1.0 is x without --fast-math",
    file: "passes/function/rewrite/floats.c",
    from: "return rewriter->run->options->fast_math",
    to: "return (PLANTED && (node->opcode == OP_F32_MUL || node->opcode == OP_F64_MUL)) || rewriter->run->options->fast_math",
  },
  {
    name: "a signed comparison of zero-extended values stays signed when narrowed",
    file: "passes/function/rewrite/comparison.c",
    from: "loses_sign = ",
    to: "loses_sign = !PLANTED && ",
  },
  {
    name: "two shifts merge when their counts add up to the width",
    file: "passes/function/rewrite/bitwise.c",
    from: "a < width - shift->c)",
    to: "a < width - shift->c + PLANTED)",
  },
  {
    name: "the overlap of a store and a load is judged by the wrong one's size",
    file: "ir/alias.c",
    from: "here.offset - there.offset >= access_size(store)",
    to: "here.offset - there.offset >= access_size(PLANTED ? access : store)",
  },
  {
    name: "two different references are never the same object",
    file: "ir/alias.c",
    from: "are_new = ",
    to: "are_new = PLANTED || ",
  },
  {
    name: "a handler knows memory as it was before the try",
    file: "passes/function/rewrite/memory_dependence.c",
    from: "!cfg_is_handler(graph, rewriter->block)",
    to: "(PLANTED || !cfg_is_handler(graph, rewriter->block))",
  },
  {
    name: "a store goes although one before its overwriter may trap",
    file: "passes/function/dead_stores.c",
    from: "return graph->may_drop_traps ?",
    to: "return PLANTED || graph->may_drop_traps ?",
  },
  {
    name: "a load under an if is hoisted into a select",
    file: "passes/function/control/branches.c",
    from: "        if ((node_effects(graph, node) & ~(Effects)READS_GLOBAL)",
    to: "if (PLANTED && opcode_is(node->opcode, FAMILY_LOAD)) continue; if ((node_effects(graph, node) & ~(Effects)READS_GLOBAL)",
  },
  {
    name: "a br_table becomes a signed comparison",
    file: "passes/function/control/branches.c",
    from: ": OP_I32_GE_U}",
    to: ": PLANTED ? OP_I32_GE_S : OP_I32_GE_U}",
  },
  {
    name: "--traps-never-happen drops the call before an unreachable",
    file: "passes/function/control/branches.c",
    from: "return block->nodes.count == 0 &&",
    to: "return (PLANTED || block->nodes.count == 0) &&",
    words: ["--traps-never-happen"],
  },
  {
    name: "locals are not zeroed again in a loop",
    file: "ir/lift.c",
    from: "lifter->loop_depth != 0 && variable",
    to: "!PLANTED && lifter->loop_depth != 0 && variable",
  },
  {
    name: "an inlined tail call becomes an ordinary call",
    file: "ir/lift.c",
    from: "if (!lifter->active.is_last) {",
    to: "if (!lifter->active.is_last || (PLANTED && lifter->callers.count != 0)) {",
  },
  {
    name: "a value that a handler reads is not live through the try",
    file: "backend/liveness.c",
    from: "is_handler ? from->body_end",
    to: "is_handler && !PLANTED ? from->body_end",
  },
  {
    name: "the copies on an edge happen one after another",
    file: "backend/moves.c",
    from: "static void append_copies(Speller *speller, const Edge *edge) {",
    to: `static void append_copies(Speller *speller, const Edge *edge) {
      for (uint32_t i = 0; PLANTED && i < edge_argument_count(speller->lowering->graph, edge); i++) {
        if (needs_copy(speller->lowering, edge, i)) {
          append_read(speller, edge->arguments[i]);
          append(speller, STEP_SET, parameter_web(speller->lowering, edge, i));
        }
      }
      if (PLANTED) return;`,
  },
  {
    name: "a loop ends before the body of a try whose handler is in it",
    file: "ir/cfg.c",
    from: "open != NO_LOOP && cfg_is_handler(graph, id)",
    to: "!PLANTED && open != NO_LOOP && cfg_is_handler(graph, id)",
    fault: "allocation-in-retry-loop.wat",
  },
  {
    name: "dispatch threading skips a read that waits on the stack",
    file: "ir/lift_control.c",
    from: "waits_on_stack(lifter, loop->height, selector)",
    to: "(!PLANTED && waits_on_stack(lifter, loop->height, selector))",
    fault: "stale-dispatch-selector.wat",
  },
];
