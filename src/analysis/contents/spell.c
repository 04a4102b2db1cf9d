#include "analysis/contents/spell.h"

#include "code/constants.h"
#include "code/prices.h"
#include "wasm/subtyping.h"

uint32_t contents_spelled_size(Contents contents) {
    const bool is_named = contents.kind == CONTENTS_GLOBAL || type_is_reference(contents.type);
    return constant_size(
        is_named
            ? &(Instruction){.opcode = OP_GLOBAL_GET, .index = (uint32_t)contents.value.low}
            : &(Instruction){.opcode = number_opcode(contents.type), .bits = contents.value.low});
}

ValueId contents_spell(Graph *graph, Contents contents, BlockId block) {
    const uint32_t id = (uint32_t)contents.value.low;
    if (contents.kind == CONTENTS_GLOBAL) {
        const ValueType type = type_canonical(graph->module, graph->module->globals.items[id].type);
        return graph_add_node(graph, block, (Instruction){.opcode = OP_GLOBAL_GET, .index = id},
                              type, NULL, 0);
    }
    if (contents_are_function(contents)) {
        return graph_constant(graph, (Instruction){.opcode = OP_REF_FUNC, .index = id});
    }
    if (type_is_reference(contents.type)) {
        return graph_default_value(graph, contents.type);
    }
    if (contents.type != TYPE_V128) {
        return graph_number(graph, contents.type, contents.value.low);
    }
    uint8_t bytes[16];
    number_to_bytes(contents.value, bytes);
    return graph_constant(graph, (Instruction){.opcode = OP_V128_CONST, .bytes = bytes});
}
