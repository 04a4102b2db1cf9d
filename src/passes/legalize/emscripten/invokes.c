#include "passes/legalize/emscripten/invokes.h"

#include "analysis/call_graph.h"
#include "analysis/tables.h"
#include "code/constants.h"
#include "code/cursor.h"
#include "code/entities.h"
#include "ir/graph.h"
#include "support/bits.h"
#include "wasm/subtyping.h"

typedef struct Invokes {
    BitSet wrappers; // The `invoke_*` imports.
    BitSet throwing;
    const TableImage *table; // Emscripten never overwrites what the linker put there.
} Invokes;

bool import_is_invoke(const Import *import) {
    return import->space == SPACE_FUNCTION && bytes_is(import->module, "env") &&
           bytes_start_with(import->name, "invoke_");
}

static bool find_wrappers(const Module *module, BitSet wrappers) {
    bool has_any = false;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import_is_invoke(import)) {
            has_any |= bit_set_add(wrappers, import->id);
        }
    }
    return has_any;
}

// Whether it may throw other than through a direct call. An indirect call names a type and `throw`
// a tag, but `rethrow`, `throw_ref` and `resume` may name neither.
static bool throws_by_itself(const Module *module, const Function *function) {
    const Code *const body = &function->body;
    return function->entity.imported || module->uses_exnref || body->has_try ||
           module_uses(module, FEATURE_STACK_SWITCHING) ||
           code_has_use(body, 1 << USE_TAG | USES_INDIRECT_CALL);
}

static void find_throwing(const Module *module, BitSet throwing, Arena *arena) {
    const Callers *const callers = callers_of(module);
    IndexVector pending = {0};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        if (function->entity.removed || throws_by_itself(module, function)) {
            bit_set_add(throwing, id);
            VECTOR_PUSH(arena, pending, id);
        }
    }
    while (pending.count != 0) {
        const Callers reached = callers[VECTOR_POP(pending)];
        for (uint32_t i = 0; i < reached.count; i++) {
            if (bit_set_add(throwing, reached.items[i])) {
                VECTOR_PUSH(arena, pending, reached.items[i]);
            }
        }
    }
}

Preparation invokes_prepare(const Module *module, Arena *arena) {
    const uint32_t count = module->functions.count;
    Invokes *const invokes = ARENA_ARRAY(arena, Invokes, 1);
    *invokes =
        (Invokes){.wrappers = bit_set_make(arena, count), .throwing = bit_set_make(arena, count)};
    uint8_t *const needs = arena_allocate_filled(arena, count, 1, NEED_NOTHING);
    if (module->tables.count != 0 && find_wrappers(module, invokes->wrappers)) {
        invokes->table = table_images_of(module);
        find_throwing(module, invokes->throwing, arena);
        for (FunctionId id = 0; id < count; id++) {
            if (bit_set_has(invokes->wrappers, id)) {
                const Callers callers = callers_of(module)[id];
                for (uint32_t i = 0; i < callers.count; i++) {
                    needs[callers.items[i]] = NEED_RUN;
                }
            }
        }
    }
    return (Preparation){.state = invokes, .needs = needs};
}

// Whether the wrapper takes a slot and then just what the target takes, and returns the same.
static bool wraps(const Module *module, FunctionId wrapper, FunctionId target) {
    const DefinedType *const outer = module_function_type(module, wrapper);
    const DefinedType *const inner = module_function_type(module, target);
    const TypeList passed = {outer->parameters.items + 1, outer->parameters.count - 1};
    return lists_are_subtypes(module, passed, inner->parameters) &&
           lists_are_subtypes(module, inner->results, outer->results);
}

// NO_INDEX unless the node is a call through a wrapper that is not needed.
static FunctionId direct_target(const Invokes *invokes, const Graph *graph, const Node *call) {
    if (call->opcode != OP_CALL || !bit_set_has(invokes->wrappers, call->index) ||
        call->operand_count == 0) {
        return NO_INDEX;
    }
    const Instruction slot = node_instruction(graph_node(graph, call->operands[0]));
    const FunctionId target =
        instruction_is_integer(&slot) ? table_image_slot(invokes->table, slot.bits) : SLOT_UNKNOWN;
    return slot_holds_function(target) && !bit_set_has(invokes->throwing, target) &&
                   wraps(graph->module, call->index, target)
               ? target
               : NO_INDEX;
}

bool invokes_make_direct(const PassRun *run, Graph *graph) {
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const ValueVector nodes = graph_block_at(graph, position)->nodes;
        for (uint32_t i = 0; i < nodes.count; i++) {
            Node *const call = graph_node(graph, nodes.items[i]);
            const FunctionId target = direct_target(run->preparation, graph, call);
            if (target != NO_INDEX && pass_may_rewrite(run)) {
                call->index = target;
                call->operands++;
                call->operand_count--;
                changed = true;
            }
        }
    }
    return changed;
}
