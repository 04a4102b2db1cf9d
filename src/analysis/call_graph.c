#include "analysis/call_graph.h"

#include "binary/decode.h"
#include "ir/effects.h"
#include "support/bits.h"

typedef struct Visit {
    FunctionId function;
    uint32_t next_reference;
} Visit;

IndexVector functions_bottom_up(const Module *module, Arena *arena) {
    const Function *const functions = module->functions.items;
    const BitSet entered = bit_set_make(arena, module->functions.count);
    IndexVector order = {0};
    VECTOR_RESERVE(arena, order, module->functions.count);
    VECTOR(Visit) path = {0};
    for (FunctionId root = 0; root < module->functions.count; root++) {
        if (function_has_body(&functions[root]) && bit_set_add(entered, root)) {
            VECTOR_PUSH(arena, path, (Visit){root, 0});
        }
        while (path.count != 0) {
            Visit *const visit = &VECTOR_LAST(path);
            const Code *const code = &functions[visit->function].body;
            if (visit->next_reference == code->reference_count) {
                order.items[order.count++] = VECTOR_POP(path).function;
                continue;
            }
            const Reference reference = code->references[visit->next_reference++];
            if (reference_is_call(code, reference) && function_has_body(&functions[reference.id]) &&
                bit_set_add(entered, reference.id)) {
                VECTOR_PUSH(arena, path, (Visit){reference.id, 0});
            }
        }
    }
    return order;
}

enum { ANYTHING = CALLS | ALLOCATES };

typedef struct Scan {
    const Module *module;
    Effects *own; // By function: with no regard to direct calls.
} Scan;

static void find_own_effects(void *state, Worker *worker, FunctionId function) {
    const Scan *const scan = state;
    Reader reader =
        reader_make(scan->module->functions.items[function].body.bytes, &worker->failure);
    decode_local_count(&reader);
    Effects effects = 0;
    while (!reader_at_end(&reader) && effects != ANYTHING) {
        Instruction instruction;
        decode_instruction(&reader, &instruction);
        const Effects listed = instruction_table[instruction.opcode].traits & ANYTHING;
        if (instruction.opcode == OP_LOOP) {
            effects |= THROWS;
        } else if (listed != 0 && !instruction_names(instruction.opcode, SPACE_FUNCTION)) {
            effects |= (listed & CALLS) == CALLS
                           ? ANYTHING
                           : instruction_effects(scan->module, &instruction, listed);
        }
    }
    scan->own[function] = effects;
}

const Traits *callee_effects(const Module *module, Arena *arena) {
    const uint32_t count = module->functions.count;
    Scan scan = {module, ARENA_ARRAY(arena, Effects, count)};
    module_for_each_body(module, find_own_effects, &scan);
    Effects *const effects = ARENA_ARRAY(arena, Effects, count);
    for (FunctionId id = 0; id < count; id++) {
        effects[id] = ANYTHING;
    }
    const IndexVector order = functions_bottom_up(module, arena);
    for (uint32_t i = 0; i < order.count; i++) {
        const Code *const code = &module->functions.items[order.items[i]].body;
        Effects all = scan.own[order.items[i]];
        for (uint32_t r = 0; r < code->reference_count && all != ANYTHING; r++) {
            all |=
                reference_is_call(code, code->references[r]) ? effects[code->references[r].id] : 0;
        }
        effects[order.items[i]] = all;
    }
    return effects;
}
