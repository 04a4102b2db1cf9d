// Block counters: each straight run of code first adds what it holds to exported globals.
//
//     x + f()  =>  instructions += 2; calls += 1; x; f(); instructions += 1; +
#include <inttypes.h>
#include <stdio.h>

#include "code/cursor.h"
#include "code/entities.h"
#include "code/splice.h"
#include "passes/registry.h"

typedef enum Tally {
    INSTRUCTIONS,
    DIRECT_CALLS,
    INDIRECT_CALLS,
    CASTS,
    ALLOCATIONS,
    TALLIES
} Tally;

static const char *const TALLY_NAMES[TALLIES] = {
    "count:instructions", "count:calls", "count:indirect", "count:casts", "count:allocations"};

typedef struct Counters {
    Module *module;
    GlobalId totals[TALLIES];
    GlobalId *own; // By function, for its instructions; or NULL.
} Counters;

// The rest only mark out constructs, and an engine does nothing for them.
static bool is_executed(Opcode opcode) {
    return opcode == OP_IF ||
           !(opcode == OP_NOP || opcode_opens_construct(opcode) || opcode_ends_arm(opcode));
}

static bool ends_run(Opcode opcode) {
    return opcode == OP_LOOP || opcode_takes_branch_hint(opcode) || opcode_ends_arm(opcode) ||
           opcode_is(opcode, FAMILY_REFERENCE_BRANCH) ||
           (instruction_table[opcode].traits & (THROWS | ENDS_FLOW)) != 0;
}

static void tally(uint32_t counts[TALLIES], Opcode opcode) {
    const bool tests_type =
        opcode_branches_on_cast(opcode) || (opcode_is(opcode, FAMILY_CAST | FAMILY_TYPE_TEST) &&
                                            instruction_table[opcode].immediate != IMMEDIATE_NONE);
    counts[INSTRUCTIONS] += is_executed(opcode);
    counts[instruction_names(opcode, SPACE_FUNCTION) ? DIRECT_CALLS : INDIRECT_CALLS] +=
        opcode_calls(opcode);
    counts[CASTS] += tests_type;
    counts[ALLOCATIONS] += (instruction_table[opcode].traits & ALLOCATES) != 0;
}

static void emit_addition(CodeWriter *writer, GlobalId counter, uint32_t amount) {
    if (amount != 0) {
        EMIT(writer, OP_WITH(GLOBAL_GET, counter), INTEGER(TYPE_I64, amount), OP(I64_ADD),
             OP_WITH(GLOBAL_SET, counter));
    }
}

static void instrument(void *state, Worker *worker, FunctionId id) {
    const Counters *const counters = state;
    Splice splice = splice_body(counters->module, id, worker);
    Cursor cursor = cursor_at_body(splice.code, &worker->failure);
    while (!cursor_is_at_end(&cursor)) {
        const uint32_t start = cursor.end;
        uint32_t counts[TALLIES] = {0};
        do {
            tally(counts, cursor_read(&cursor).opcode);
        } while (!ends_run(cursor.instruction.opcode));

        CodeWriter *const writer = splice_replace(&splice, start, start);
        for (Tally kind = 0; kind < TALLIES; kind++) {
            emit_addition(writer, counters->totals[kind], counts[kind]);
        }
        if (counters->own != NULL) {
            emit_addition(writer, counters->own[id], counts[INSTRUCTIONS]);
        }
    }
    splice_finish(&splice);
}

static GlobalId add_counter(Module *module) {
    return add_global(module, (Bytes){0}, TYPE_I64, true, INTEGER(TYPE_I64, 0));
}

static GlobalId *add_own_counters(Module *module, Arena *scratch) {
    GlobalId *const own = ARENA_ARRAY(scratch, GlobalId, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        if (function_has_body(function)) {
            char prefix[sizeof "count:4294967295:"];
            snprintf(prefix, sizeof prefix, "count:%" PRIu32 ":", id);
            const Bytes name =
                function->entity.name.data != NULL ? function->entity.name : bytes_of("");
            own[id] = add_counter(module);
            VECTOR_PUSH(module->arena, module->exports,
                        (Export){prefixed_name(module, prefix, name), SPACE_GLOBAL, own[id]});
        }
    }
    return own;
}

static void run(const PassRun *run, Module *module) {
    Counters counters = {.module = module};
    module->used_features |= FEATURE_MUTABLE_GLOBALS;
    for (Tally kind = 0; kind < TALLIES; kind++) {
        counters.totals[kind] = add_counter(module);
        add_export(module, TALLY_NAMES[kind], SPACE_GLOBAL, counters.totals[kind]);
    }
    if (pass_shared_argument(run->options, "count-each-function") != NULL) {
        counters.own = add_own_counters(module, &run->worker->scratch);
    }
    module_for_each_body(module, instrument, &counters);
}

const Pass count_execution_pass = {
    .name = "count-execution",
    .summary = "Count executed instructions, calls, casts and allocations in exported globals",
    .run_module = run,
    .changes_behaviour = true,
};
