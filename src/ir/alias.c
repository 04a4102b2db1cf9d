#include "ir/alias.h"

#include "ir/effects.h"
#include "ir/fold.h"
#include "wasm/subtyping.h"

enum { LONGEST_CHAIN = 4 }; // Of casts.

ValueId branched_on(const Graph *graph, const Node *node) {
    if (node->opcode != OP_PARAMETER || graph_block(graph, node->block)->kind != BLOCK_LANDING) {
        return NO_VALUE;
    }
    const Node *const branch =
        graph_terminator(graph, graph_block(graph, node->block)->incoming[0]->from);
    return node_branches_on_reference(branch) ? branch->operands[0] : NO_VALUE;
}

ValueId uncast(const Graph *graph, ValueId reference) {
    for (uint32_t i = 0; i < LONGEST_CHAIN; i++) {
        const Node *const node = graph_node(graph, reference);
        const ValueId before = node_is_cast(node) ? node->operands[0] : branched_on(graph, node);
        if (before == NO_VALUE) {
            break;
        }
        reference = before;
    }
    return reference;
}

// Where an access starts, from its base. Known addresses share the base NO_VALUE.
typedef struct Place {
    ValueId base;
    uint64_t offset;
} Place;

static Place place_of(const Graph *graph, const Node *access) {
    const Node *const address = graph_node(graph, access->operands[0]);
    return node_is_constant(address) && address->bits + access->offset >= address->bits
               ? (Place){NO_VALUE, address->bits + access->offset}
               : (Place){access->operands[0], access->offset};
}

// The same place, modulo the size of the address space, from before a constant was added.
static Place without_addend(const Graph *graph, Place place) {
    const Node *const sum = graph_node(graph, place.base);
    const bool adds = sum->opcode == OP_I32_ADD || sum->opcode == OP_I64_ADD;
    const bool subtracts = sum->opcode == OP_I32_SUB || sum->opcode == OP_I64_SUB;
    if ((!adds && !subtracts) || !node_is_constant(graph_node(graph, sum->operands[1]))) {
        return place;
    }
    const uint64_t addend = graph_node(graph, sum->operands[1])->bits;
    return (Place){sum->operands[0], adds ? place.offset + addend : place.offset - addend};
}

// A sum may wrap where an offset would trap, so it can show only that two places differ. They do
// if they differ in the low 32 bits, in a memory of either width.
static bool are_apart_by_addends(const Graph *graph, const Node *a, const Node *b) {
    const Place here = without_addend(graph, (Place){a->operands[0], a->offset});
    const Place there = without_addend(graph, (Place){b->operands[0], b->offset});
    return here.base == there.base && (uint32_t)(there.offset - here.offset) >= access_size(a) &&
           (uint32_t)(here.offset - there.offset) >= access_size(b);
}

// Offsets do not wrap. Two memories may be one, if both are imported.
Overlap alias_in_memory(const Graph *graph, const Node *access, const Node *store) {
    const Place here = place_of(graph, access);
    const Place there = place_of(graph, store);
    if (access->access.memory != store->access.memory) {
        return OVERLAP_UNKNOWN;
    }
    if (here.base != there.base) {
        return are_apart_by_addends(graph, access, store) ? OVERLAP_NONE : OVERLAP_UNKNOWN;
    }
    if (here.offset == there.offset) {
        return OVERLAP_SAME_START;
    }
    const bool is_apart = here.offset < there.offset
                              ? there.offset - here.offset >= access_size(access)
                              : here.offset - there.offset >= access_size(store);
    return is_apart ? OVERLAP_NONE : OVERLAP_UNKNOWN;
}

// No object has two unrelated types, and no two allocations make the same one.
static Overlap overlap_of_objects(const Graph *graph, const Node *read, const Node *write) {
    if (!heap_is_subtype(graph->module, read->index, write->index) &&
        !heap_is_subtype(graph->module, write->index, read->index)) {
        return OVERLAP_NONE;
    }
    const ValueId a = read->operands[0];
    const ValueId b = write->operands[0];
    if (uncast(graph, a) == uncast(graph, b)) {
        return OVERLAP_SAME_START;
    }
    const Node *const first = graph_node(graph, a);
    const Node *const second = graph_node(graph, b);
    const bool are_new = (node_traits(first) & node_traits(second) & ALLOCATES) != 0;
    return are_new || test_type(graph, first, type_as_non_null(second->type)) == VERDICT_NO
               ? OVERLAP_NONE
               : OVERLAP_UNKNOWN;
}

static Overlap overlap_in_heap(const Graph *graph, const Node *read, ValueId value) {
    const Node *const write = graph_node(graph, value);
    const ValueId object = read->operands[0];
    switch (write->opcode) {
    case OP_STRUCT_NEW:
    case OP_STRUCT_NEW_DEFAULT:
    case OP_STRUCT_NEW_DESC:
    case OP_STRUCT_NEW_DEFAULT_DESC:
        return object == value ? OVERLAP_SAME_START : OVERLAP_NONE;
    case OP_STRUCT_SET:
        return opcode_is(read->opcode, FAMILY_FIELD_READ) && read->second == write->second
                   ? overlap_of_objects(graph, read, write)
                   : OVERLAP_NONE;
    case OP_ARRAY_SET: {
        const Overlap arrays = overlap_of_objects(graph, read, write);
        if (arrays == OVERLAP_NONE || opcode_is(read->opcode, FAMILY_FIELD_READ)) {
            return OVERLAP_NONE;
        }
        if (read->operands[1] == write->operands[1]) {
            return arrays;
        }
        return node_is_constant(graph_node(graph, read->operands[1])) &&
                       node_is_constant(graph_node(graph, write->operands[1]))
                   ? OVERLAP_NONE
                   : OVERLAP_UNKNOWN;
    }
    default: {
        const bool spares_structs = opcode_is(write->opcode, FAMILY_ARRAY_BULK);
        return (node_effects(graph, write) & WRITES_HEAP) == 0 ||
                       (spares_structs && opcode_is(read->opcode, FAMILY_FIELD_READ))
                   ? OVERLAP_NONE
                   : OVERLAP_UNKNOWN;
    }
    }
}

static Overlap overlap_of_globals(const Graph *graph, const Node *read, const Node *write) {
    if (write->opcode != OP_GLOBAL_SET) {
        return (node_effects(graph, write) & WRITES_GLOBAL) != 0 ? OVERLAP_UNKNOWN : OVERLAP_NONE;
    }
    if (read->index == write->index) {
        return OVERLAP_SAME_START;
    }
    return nodes_may_swap(graph, read, write) ? OVERLAP_NONE : OVERLAP_UNKNOWN;
}

bool alias_knows_read(const Graph *graph, const Node *node) {
    if (opcode_is(node->opcode, FAMILY_LOAD)) {
        return !graph->module->memories.items[node->access.memory].is_shared;
    }
    return (opcode_is(node->opcode, FAMILIES_MEMBER_READ) || node->opcode == OP_GLOBAL_GET) &&
           (node_effects(graph, node) & READS_STORE) != 0;
}

Overlap alias_of_write(const Graph *graph, const Node *access, ValueId value) {
    const Node *const write = graph_node(graph, value);
    if (access->opcode == OP_GLOBAL_GET) {
        return overlap_of_globals(graph, access, write);
    }
    if (opcode_is(access->opcode, FAMILIES_MEMBER_READ)) {
        return overlap_in_heap(graph, access, value);
    }
    if (opcode_is(write->opcode, FAMILY_STORE)) {
        return alias_in_memory(graph, access, write);
    }
    return (node_effects(graph, write) & WRITES_MEMORY) != 0 ? OVERLAP_UNKNOWN : OVERLAP_NONE;
}
