#include "passes/function/rewrite/memory_dependence.h"

#include "ir/effects.h"
#include "ir/flow.h"
#include "ir/fold.h"
#include "passes/function/rewrite/demand.h"
#include "passes/function/rewrite/match.h"
#include "passes/function/rewrite/refinement.h"

enum { LONGEST_SEARCH = 24 };

static bool is_plain_load(const Node *node) {
    return opcode_is(node->opcode, FAMILY_LOAD);
}

static bool is_plain_store(const Node *node) {
    return opcode_is(node->opcode, FAMILY_STORE);
}

static bool is_field_read(const Node *node) {
    return opcode_is(node->opcode, FAMILY_FIELD_READ);
}

static bool is_element_read(const Node *node) {
    return opcode_is(node->opcode, FAMILY_ELEMENT_READ);
}

static bool is_private(const Graph *graph, const Node *access) {
    return !graph->module->memories.items[access->access.memory].is_shared;
}

bool history_tracks(const Graph *graph, const Node *node) {
    return is_plain_load(node) ? is_private(graph, node)
                               : (is_field_read(node) || is_element_read(node)) &&
                                     (node_effects(graph, node) & READS_HEAP) != 0;
}

// A write that is NO_VALUE may have changed anything, and ends the chain.
static void add_write(Rewriter *rewriter, ValueId write) {
    VECTOR_PUSH(rewriter->graph->temporary, rewriter->writes, (Write){write, rewriter->last_write});
    rewriter->last_write = rewriter->writes.count - 1;
}

void history_enter_block(Rewriter *rewriter) {
    const Graph *const graph = rewriter->graph;
    const Block *const block = graph_block(graph, rewriter->block);
    // A handler is entered from somewhere in the body, and a loop from code not yet seen.
    bool agree = block->kind != BLOCK_ENTRY && !flow_is_loop_header(graph, rewriter->block) &&
                 !flow_is_handler(graph, rewriter->block);
    uint32_t last = NO_INDEX;
    for (uint32_t i = 0; agree && i < block->incoming_count; i++) {
        if (is_live_edge(rewriter, block->incoming[i])) {
            const uint32_t theirs = rewriter->last_writes[block->incoming[i]->from];
            agree = last == NO_INDEX || last == theirs;
            last = theirs;
        }
    }
    rewriter->last_write = last;
    if (!agree) {
        add_write(rewriter, NO_VALUE);
    }
}

void history_record(Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    const Effects writes = node_effects(rewriter->graph, node) & (WRITES_MEMORY | WRITES_HEAP);
    if (writes != 0 || node->opcode == OP_STRUCT_NEW || node->opcode == OP_STRUCT_NEW_DEFAULT) {
        add_write(rewriter, writes == (WRITES_MEMORY | WRITES_HEAP) ? NO_VALUE : value);
    }
}

typedef enum Overlap { OVERLAP_NONE, OVERLAP_SAME_START, OVERLAP_UNKNOWN } Overlap;

// Where an access starts, from its base. Known addresses share the base NO_VALUE.
typedef struct Place {
    ValueId base;
    uint64_t offset;
} Place;

static Place place_of(const Rewriter *rewriter, const Node *access) {
    const Node *const address = node_of(rewriter, access->operands[0]);
    return node_is_constant(address) && address->bits + access->offset >= address->bits
               ? (Place){NO_VALUE, address->bits + access->offset}
               : (Place){access->operands[0], access->offset};
}

// Offsets do not wrap. Two memories may be one, if both are imported.
static Overlap overlap_in_memory(const Rewriter *rewriter, const Node *access, const Node *store) {
    const Place here = place_of(rewriter, access);
    const Place there = place_of(rewriter, store);
    if (here.base != there.base || access->access.memory != store->access.memory) {
        return OVERLAP_UNKNOWN;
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
static Overlap overlap_of_objects(const Rewriter *rewriter, ValueId a, ValueId b) {
    const Graph *const graph = rewriter->graph;
    if (uncast(graph, a) == uncast(graph, b)) {
        return OVERLAP_SAME_START;
    }
    const Node *const first = node_of(rewriter, a);
    const Node *const second = node_of(rewriter, b);
    const bool are_new = (node_traits(first) & node_traits(second) & ALLOCATES) != 0;
    return are_new || test_type(graph, first, type_as_non_null(second->type)) == VERDICT_NO
               ? OVERLAP_NONE
               : OVERLAP_UNKNOWN;
}

static Overlap overlap_in_heap(const Rewriter *rewriter, const Node *read, ValueId value) {
    const Node *const write = node_of(rewriter, value);
    const ValueId object = read->operands[0];
    switch (write->opcode) {
    case OP_STRUCT_NEW:
    case OP_STRUCT_NEW_DEFAULT:
        return object == value ? OVERLAP_SAME_START : OVERLAP_NONE;
    case OP_STRUCT_SET:
        return is_field_read(read) && read->second == write->second
                   ? overlap_of_objects(rewriter, object, write->operands[0])
                   : OVERLAP_NONE;
    case OP_ARRAY_SET: {
        const Overlap arrays = overlap_of_objects(rewriter, object, write->operands[0]);
        if (arrays == OVERLAP_NONE || is_field_read(read)) {
            return OVERLAP_NONE;
        }
        if (read->operands[1] == write->operands[1]) {
            return arrays;
        }
        return node_is_constant(node_of(rewriter, read->operands[1])) &&
                       node_is_constant(node_of(rewriter, write->operands[1]))
                   ? OVERLAP_NONE
                   : OVERLAP_UNKNOWN;
    }
    default: {
        const bool spares_structs = opcode_is(write->opcode, FAMILY_ARRAY_BULK);
        return (node_effects(rewriter->graph, write) & WRITES_HEAP) == 0 ||
                       (spares_structs && is_field_read(read))
                   ? OVERLAP_NONE
                   : OVERLAP_UNKNOWN;
    }
    }
}

static Overlap overlap_of(const Rewriter *rewriter, const Node *access, ValueId value) {
    const Node *const write = node_of(rewriter, value);
    if (is_field_read(access) || is_element_read(access)) {
        return overlap_in_heap(rewriter, access, value);
    }
    if (is_plain_store(write)) {
        return overlap_in_memory(rewriter, access, write);
    }
    return (node_effects(rewriter->graph, write) & WRITES_MEMORY) != 0 ? OVERLAP_UNKNOWN
                                                                       : OVERLAP_NONE;
}

// Returns the last write that may overlap the access. If that starts at the same place, and so is
// certain to have run, `*same` is its node.
static uint32_t find_last_write(const Rewriter *rewriter, const Node *access, const Node **same) {
    uint32_t index = rewriter->last_write;
    *same = NULL;
    for (uint32_t i = 0; i < LONGEST_SEARCH && rewriter->writes.items[index].node != NO_VALUE;
         i++) {
        const ValueId write = rewriter->writes.items[index].node;
        const Overlap overlap = overlap_of(rewriter, access, write);
        if (overlap != OVERLAP_NONE) {
            *same = overlap == OVERLAP_SAME_START ? node_of(rewriter, write) : NULL;
            break;
        }
        index = rewriter->writes.items[index].previous;
    }
    return index;
}

// What the load gives, if that takes at most a truncation of what was stored.
static ValueId load_back(Rewriter *rewriter, ValueId root, const Node *store) {
    const Node *const load = node_of(rewriter, root);
    const ValueId stored = store->operands[1];
    const Node *const value = node_of(rewriter, stored);
    const uint32_t width = 8 * access_size(load);
    if (access_size(load) > access_size(store)) {
        return NO_VALUE;
    }
    const bool is_signed = is_integer_load(load) && is_signed_load(load);
    if (node_is_constant(value)) {
        const uint64_t bits = value->bits & low_bits(width);
        return number(rewriter, load->type, is_signed ? sign_extend(bits, width) : bits);
    }
    if (value->type != load->type) {
        return value->type == TYPE_I64 && load->opcode == OP_I32_LOAD
                   ? become(rewriter, root, OP_I32_WRAP_I64, stored, NO_VALUE)
                   : NO_VALUE;
    }
    return !is_integer_load(load) || possible_ones(rewriter, stored) <= low_bits(width - is_signed)
               ? stored
               : NO_VALUE;
}

ValueId history_forward(Rewriter *rewriter, ValueId read) {
    const Node *const node = node_of(rewriter, read);
    const Node *same;
    rewriter->facts.items[read].last_write = find_last_write(rewriter, node, &same);
    if (same == NULL) {
        return NO_VALUE;
    }
    if (is_plain_load(node)) {
        return load_back(rewriter, read, same);
    }
    ValueId stored = NO_VALUE;
    if (same->opcode != OP_STRUCT_NEW_DEFAULT) {
        stored =
            same->operands[same->opcode == OP_STRUCT_NEW ? node->second : same->operand_count - 1U];
    }
    return read_back(rewriter->graph, stored,
                     rewriter->graph->module->types.items[node->index].fields.items[node->second],
                     node->opcode == OP_STRUCT_GET_S || node->opcode == OP_ARRAY_GET_S);
}

bool history_repeats(Rewriter *rewriter, ValueId store) {
    const Node *const node = node_of(rewriter, store);
    if (!is_plain_store(node) || !is_private(rewriter->graph, node)) {
        return false;
    }
    const Node *same;
    const uint32_t last = find_last_write(rewriter, node, &same);
    if (same != NULL && same->operands[1] == node->operands[1] &&
        access_size(same) >= access_size(node)) {
        return true;
    }
    const Node *const value = node_of(rewriter, node->operands[1]);
    return is_plain_load(value) && access_size(value) == access_size(node) &&
           overlap_in_memory(rewriter, value, node) == OVERLAP_SAME_START &&
           rewriter->facts.items[node->operands[1]].last_write == last;
}
