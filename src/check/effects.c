#include "check/effects.h"

#include "binary/decode.h"

typedef struct Scan {
    const Module *module;
    Traits *effects;
} Scan;

// With no regard to what a direct callee does.
static Traits own_effects(const Module *module, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const Traits listed = instruction_table[opcode].traits & ANY_EFFECT;
    if (listed == 0 || instruction_names(opcode, SPACE_FUNCTION)) {
        return 0;
    }
    if (opcode == OP_GLOBAL_GET) {
        return module->globals.items[instruction->index].is_mutable ? listed : 0;
    }
    if (listed == READS_HEAP && instruction_names(opcode, SPACE_TYPE)) {
        return module->types.items[instruction->index].is_mutable[instruction->second] ? listed : 0;
    }
    return listed;
}

static void scan_body(void *state, Worker *worker, FunctionId id) {
    const Scan *const scan = state;
    Reader reader = reader_make(scan->module->functions.items[id].body.bytes, &worker->failure);
    decode_local_count(&reader);
    Traits effects = 0;
    while (!reader_at_end(&reader) && effects != ANY_EFFECT) {
        Instruction instruction;
        decode_instruction(&reader, &instruction);
        effects |= own_effects(scan->module, &instruction);
    }
    scan->effects[id] = effects;
}

typedef struct Caller {
    FunctionId function;
    uint32_t next; // With the same callee, or NO_INDEX.
} Caller;

const Traits *effects_of_calls(const Module *module, Arena *arena) {
    const uint32_t count = module->functions.count;
    Traits *const effects = ARENA_ARRAY(arena, Traits, count);
    const ArenaMark mark = arena_mark(arena);
    IndexVector pending = {0};
    for (FunctionId id = 0; id < count; id++) {
        effects[id] = ANY_EFFECT;
        VECTOR_PUSH(arena, pending, id);
    }
    module_for_each_body(module, scan_body, &(Scan){module, effects});

    uint32_t *const first_callers = ARENA_ONES(arena, uint32_t, count);
    VECTOR(Caller) callers = {0};
    VECTOR_RESERVE(arena, callers, 1);
    for (FunctionId id = 0; id < count; id++) {
        const Code *const body = &module->functions.items[id].body;
        for (uint32_t i = 0; effects[id] != ANY_EFFECT && i < body->reference_count; i++) {
            const Reference reference = body->references[i];
            if (reference_is(reference, USES_DIRECT_CALL)) {
                VECTOR_PUSH(arena, callers, (Caller){id, first_callers[reference.id]});
                first_callers[reference.id] = callers.count - 1;
            }
        }
    }
    while (pending.count != 0) {
        const FunctionId callee = VECTOR_POP(pending);
        for (uint32_t i = first_callers[callee]; i != NO_INDEX; i = callers.items[i].next) {
            const FunctionId caller = callers.items[i].function;
            if ((effects[callee] & ~effects[caller]) != 0) {
                effects[caller] |= effects[callee];
                VECTOR_PUSH(arena, pending, caller);
            }
        }
    }
    arena_release(arena, mark);
    return effects;
}
