// What passes between stacks is not followed: each side takes in all that its types allow. Unlike
// the outside, the other side makes and changes no objects that the analysis does not see.
#include "analysis/contents/collector.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

Cell *collector_add_unknowns(const Collector *collector, TypeList types) {
    const Network *const network = collector->network;
    Cell *const cells = ARENA_ARRAY(collector->arena, Cell, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        const ValueType type = type_canonical(network->module, types.items[i]);
        cells[i] =
            (Cell){contents_of_type(&network->hierarchy, type), .type = type, .is_fixed = true};
    }
    return types.count != 0 ? cells : collector_many(collector);
}

// A function among the contents may come back in a cone.
static void let_go(const Collector *collector, Cell *cell) {
    collector_add_rule(collector, (Rule){.kind = RULE_ESCAPE, .source = cell});
}

static void call_with_unknowns(const Collector *collector, Cell *callee, const DefinedType *type) {
    const uint32_t count = type->parameters.count;
    Cell *const unknowns = collector_add_unknowns(collector, type->parameters);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    Cell **const arguments = ARENA_ARRAY(collector->arena, Cell *, count);
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = &unknowns[i];
    }
    const Call call = {.callee = callee,
                       .arguments = arguments,
                       .results = ARENA_ZEROS(collector->arena, Cell, type->results.count),
                       .argument_count = count,
                       .result_count = type->results.count,
                       .intrinsic = NO_INDEX};
    for (uint32_t i = 0; i < call.result_count; i++) {
        let_go(collector, &call.results[i]);
    }
    collector_add_rule(collector, (Rule){.kind = RULE_CALL,
                                         .source = callee,
                                         .call = ARENA_COPY(collector->arena, Call, &call, 1)});
}

Cell *collect_switching(const Collector *collector, ValueId value) {
    const Network *const network = collector->network;
    const Node *const node = graph_node(collector->graph, value);
    if (node->opcode == OP_CONT_NEW) {
        call_with_unknowns(collector, collector_cell_of(collector, node->operands[0]),
                           module_continuation_signature(network->module, node->index));
    } else if (node->opcode == OP_RESUME_THROW) {
        collector_spread(collector, node, node->operand_count - 1U,
                         &network->tags[node->resume.tag][TAG_THROWN], 1);
    } else {
        for (uint32_t i = 0; i < node->operand_count; i++) {
            let_go(collector, collector_cell_of(collector, node->operands[i]));
        }
    }
    const Instruction instruction = node_instruction(node);
    Signature signature;
    instruction_signature(network->module, &instruction, TYPE_NONE, &signature);
    return collector_add_unknowns(collector, signature.results);
}
