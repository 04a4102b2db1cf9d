#include "passes/function/rewrite/memory_dependence.h"

#include "ir/cfg.h"
#include "ir/effects.h"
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

static bool is_private(const Graph *graph, const Node *access) {
    return !graph->module->memories.items[access->access.memory].is_shared;
}

// A write that is NO_VALUE may have changed anything, and ends the chain.
static void add_write(Rewriter *rewriter, ValueId write) {
    VECTOR_PUSH(rewriter->graph->temporary, rewriter->writes, (Write){write, rewriter->last_write});
    rewriter->last_write = rewriter->writes.count - 1;
}

void dependence_enter_block(Rewriter *rewriter) {
    const Graph *const graph = rewriter->graph;
    const Block *const block = graph_block(graph, rewriter->block);
    // A handler is entered from somewhere in the body, and a loop from code not yet seen.
    bool agree = block->kind != BLOCK_ENTRY && !cfg_is_loop_header(graph, rewriter->block) &&
                 !cfg_is_handler(graph, rewriter->block);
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

void dependence_record(Rewriter *rewriter, ValueId value) {
    const Node *const node = node_of(rewriter, value);
    const Effects writes = node_effects(rewriter->graph, node) & (WRITES_MEMORY | WRITES_HEAP);
    if (writes != 0 || opcode_makes_struct(node->opcode)) {
        add_write(rewriter, writes == (WRITES_MEMORY | WRITES_HEAP) ? NO_VALUE : value);
    }
}

// Returns the last write that may overlap the access. If that starts at the same place, and so is
// certain to have run, `*same` is its node.
static uint32_t find_last_write(const Rewriter *rewriter, const Node *access, const Node **same) {
    uint32_t index = rewriter->last_write;
    *same = NULL;
    for (uint32_t i = 0; i < LONGEST_SEARCH && rewriter->writes.items[index].node != NO_VALUE;
         i++) {
        const ValueId write = rewriter->writes.items[index].node;
        const Overlap overlap = alias_of_write(rewriter->graph, access, write);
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

ValueId dependence_forward(Rewriter *rewriter, ValueId read) {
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
    if (!opcode_clears_fields(same->opcode)) {
        stored = same->operands[opcode_lists_fields(same->opcode) ? node->second
                                                                  : same->operand_count - 1U];
    }
    return read_back(rewriter->graph, stored,
                     rewriter->graph->module->types.items[node->index].fields.items[node->second],
                     node->opcode == OP_STRUCT_GET_S || node->opcode == OP_ARRAY_GET_S);
}

bool dependence_repeats(Rewriter *rewriter, ValueId store) {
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
           alias_in_memory(rewriter->graph, value, node) == OVERLAP_SAME_START &&
           rewriter->facts.items[node->operands[1]].last_write == last;
}
