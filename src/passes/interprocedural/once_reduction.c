// Removes redundant calls to run-once functions, such as class initializers.
//
//     init() { if (done) return; done = 1; ... }  init(); f(); init();  =>  init(); f();
//
// A *flag* is a private global that code only ever sets to constants other than zero: once raised,
// it stays so. A function *runs once* if it does nothing when its flag is raised, and otherwise
// raises it before all else. So the flag is raised after any call, and a later call can go.
#include "analysis/exposure.h"
#include "code/cursor.h"
#include "code/splice.h"
#include "passes/registry.h"

typedef struct Reduction {
    Module *module;
    const PassRun *run;
    BitSet flags;
    GlobalId *guards; // By FunctionId: its flag if it runs once, or else NO_INDEX.
    BitSet *raised;   // By worker. Empty between bodies.
} Reduction;

// Finding the functions that run once

// Moves past the `end` of the construct `depth` levels out, or past the `else` of the innermost if
// `stops_at_else`.
static void skip_to_end(Cursor *cursor, uint32_t depth, bool stops_at_else) {
    for (uint32_t left = depth + 1; left != 0;) {
        cursor_next(cursor);
        cursor_skip_arm(cursor);
        left -= stops_at_else || opcode_closes_construct(cursor->instruction.opcode);
    }
}

typedef enum Outcome { RETURNS, RAISES_FLAG, DOES_MORE } Outcome;

// What is known of the value that the latest instruction made.
typedef enum Truth { ZERO, NOT_ZERO, UNKNOWN } Truth;

// Moves to where control goes next. Returns false if that is unknown, or the instruction does work.
static bool follow(Cursor *cursor, Truth top) {
    const Instruction *const instruction = &cursor->instruction;
    switch (instruction->opcode) {
    case OP_IF:
        if (top == ZERO) {
            skip_to_end(cursor, 0, true);
        }
        return top != UNKNOWN;
    case OP_BR_IF:
        if (top == NOT_ZERO) {
            skip_to_end(cursor, instruction->index, false);
        }
        return top != UNKNOWN;
    case OP_BR:
    case OP_ELSE:
        skip_to_end(cursor, instruction->index, false);
        return true;
    case OP_BLOCK:
    case OP_END:
    case OP_NOP:
    case OP_I32_CONST:
        return true;
    default:
        return false;
    }
}

// Runs the start of a body, for as long as it only tests the flag and branches forwards.
static Outcome rehearse(const Code *body, GlobalId flag, bool is_raised, Failure *failure) {
    Truth top = UNKNOWN;
    Cursor cursor = cursor_at_body(body, failure);
    while (cursor_next(&cursor) && cursor.instruction.opcode != OP_RETURN) {
        const Instruction instruction = cursor.instruction;
        if (instruction.opcode == OP_GLOBAL_SET && instruction.index == flag) {
            return RAISES_FLAG;
        }
        if (instruction.opcode == OP_GLOBAL_GET && instruction.index == flag) {
            top = is_raised ? NOT_ZERO : ZERO;
        } else if (instruction.opcode == OP_I32_EQZ && top != UNKNOWN) {
            top = top == ZERO ? NOT_ZERO : ZERO;
        } else if (follow(&cursor, top)) {
            top = UNKNOWN;
        } else {
            return DOES_MORE;
        }
    }
    return RETURNS;
}

// The private global that a function without parameters or results names first, or NO_INDEX.
static GlobalId possible_flag(const Module *module, FunctionId id, BitSet exported) {
    const Function *const function = &module->functions.items[id];
    const DefinedType *const type = module_function_type(module, id);
    if (!function_has_body(function) || type->parameters.count != 0 || type->results.count != 0 ||
        function->body.reference_count == 0 ||
        reference_space(function->body.references[0]) != SPACE_GLOBAL) {
        return NO_INDEX;
    }
    const GlobalId flag = function->body.references[0].id;
    const bool is_private =
        !module->globals.items[flag].entity.imported && !bit_set_has(exported, flag);
    return is_private ? flag : NO_INDEX;
}

static void strike_lowered_flags(const Reduction *reduction, const Code *body) {
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference write = body->references[i];
        if (write.use == USE_GLOBAL_SET && bit_set_has(reduction->flags, write.id)) {
            const Instruction value =
                anchor_predecessor(body, i, &reduction->run->worker->failure).instruction;
            if (value.opcode != OP_I32_CONST || value.bits == 0) {
                bit_set_remove(reduction->flags, write.id);
            }
        }
    }
}

// Returns whether there are any.
static bool find_guards(const Reduction *reduction, Arena *arena) {
    const Module *const module = reduction->module;
    const BitSet exported = exported_entities(module, SPACE_GLOBAL, arena);
    bool found = false;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Code *const body = &module->functions.items[id].body;
        const GlobalId flag = possible_flag(module, id, exported);
        if (flag != NO_INDEX && rehearse(body, flag, false, arena->failure) == RAISES_FLAG &&
            rehearse(body, flag, true, arena->failure) == RETURNS) {
            reduction->guards[id] = flag;
            found |= bit_set_add(reduction->flags, flag);
        }
    }
    for (FunctionId id = 0; found && id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            strike_lowered_flags(reduction, &module->functions.items[id].body);
        }
    }
    return found;
}

// Removing the calls

// The flag that is raised after this instruction, or NO_INDEX.
static GlobalId flag_raised_by(const Reduction *reduction, Opcode opcode, uint32_t index) {
    GlobalId flag = NO_INDEX;
    if (opcode == OP_CALL) {
        flag = reduction->guards[index];
    } else if (opcode == OP_GLOBAL_SET) {
        flag = index;
    }
    return flag != NO_INDEX && bit_set_has(reduction->flags, flag) ? flag : NO_INDEX;
}

static bool calls_guarded(const Reduction *reduction, const Code *body) {
    for (uint32_t i = 0; i < body->reference_count; i++) {
        if (reference_space(body->references[i]) == SPACE_FUNCTION &&
            flag_raised_by(reduction, OP_CALL, body->references[i].id) != NO_INDEX) {
            return true;
        }
    }
    return false;
}

// What an arm of a construct has raised counts until the arm ends.
static void remove_calls(void *state, Worker *worker, FunctionId function) {
    const Reduction *const reduction = state;
    const Code *const body = &reduction->module->functions.items[function].body;
    if (!calls_guarded(reduction, body)) {
        return;
    }
    const BitSet raised = reduction->raised[worker->index];
    IndexVector trail = {0}; // The flags in `raised`, with a NO_INDEX where each construct starts.
    VECTOR_PUSH(&worker->scratch, trail, NO_INDEX);
    Splice splice = splice_body(reduction->module, function, worker);
    for (Cursor cursor = cursor_at_body(body, &worker->failure); cursor_next(&cursor);) {
        const Opcode opcode = cursor.instruction.opcode;
        const GlobalId flag = flag_raised_by(reduction, opcode, cursor.instruction.index);
        if (opcode_ends_arm(opcode)) {
            while (VECTOR_LAST(trail) != NO_INDEX) {
                bit_set_remove(raised, VECTOR_POP(trail));
            }
            trail.count -= opcode_closes_construct(opcode);
        } else if (opcode_opens_construct(opcode) ||
                   (flag != NO_INDEX && bit_set_add(raised, flag))) {
            VECTOR_PUSH(&worker->scratch, trail, flag);
        } else if (flag != NO_INDEX && opcode == OP_CALL && pass_may_rewrite(reduction->run)) {
            splice_replace(&splice, cursor.start, cursor.end);
        }
    }
    splice_finish(&splice);
}

static void reduce_once(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    const uint32_t worker_count = context_worker_count(module->context);
    Reduction reduction = {module, run, bit_set_make(arena, module->globals.count),
                           ARENA_ONES(arena, GlobalId, module->functions.count),
                           ARENA_ARRAY(arena, BitSet, worker_count)};
    if (!find_guards(&reduction, arena)) {
        return;
    }
    for (uint32_t i = 0; i < worker_count; i++) {
        reduction.raised[i] = bit_set_make(arena, module->globals.count);
    }
    module_for_each_body(module, remove_calls, &reduction);
}

const Pass once_reduction_pass = {
    .name = "once-reduction",
    .summary = "Remove calls to run-once functions that have already run",
    .run_module = reduce_once,
    .edits_only_bodies = true,
};
