// Tail merging: blocks that end with the same nodes, and then go the same way, share one copy.
//
//     if (c) { a(); f(x); } else { b(); f(y); }  =>  f(if (c) { a(); x } else { b(); y })
//
// A *tail* is the last few nodes of a block that ends in a jump or never goes on. Its inputs must
// be the same values in every copy, but for one that may differ: that becomes the parameter of the
// shared block. Tails are hashed at every length, and the sets that save most are merged first.
#include "backend/constants.h"
#include "code/prices.h"
#include "ir/cfg.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "support/sort.h"
#include "wasm/leb128.h"

enum {
    LONGEST_TAIL = 48,
    // In bytes.
    BRANCH = 2,
    LABEL = 3,
    PARAMETER = 3,
    LEAST_SAVING = 3,
};

typedef struct Tail {
    BlockId block;
    uint32_t length;
    uint32_t size;  // Estimated, in bytes.
    uint32_t next;  // With the same hash, in a later block.
    uint32_t count; // In the first of a set: how many there are.
    uint32_t last;
    uint64_t hash;
} Tail;

typedef struct Folder {
    Graph *graph;
    VECTOR(Tail) tails;
    HashTable sets;
    uint32_t *places;      // By value: its index in its block.
    BlockId *shared_after; // By block: the shared block to put after it in the order, or NO_BLOCK.
    bool *is_merged;       // By block.
} Folder;

// Inputs

// The operands of a node, or of a terminator and its edge.
static ValueVector inputs_of(const Graph *graph, const Block *block, const Node *node) {
    if (node->opcode == OP_BR) {
        return (ValueVector){block->edges->arguments,
                             graph_block(graph, block->edges->to)->parameters.count, 0};
    }
    return (ValueVector){node->operands, node->operand_count, 0};
}

// Counting from the terminator, which is 0.
static Node *node_from_end(const Graph *graph, const Block *block, uint32_t distance) {
    return graph_node(graph, distance == 0 ? block->terminator
                                           : block->nodes.items[block->nodes.count - distance]);
}

// NO_INDEX unless it is one of the block's nodes.
static uint32_t distance_from_end(const Folder *folder, BlockId id, ValueId value) {
    const Node *const node = graph_node(folder->graph, value);
    return node->block == id && node->opcode != OP_PARAMETER
               ? graph_block(folder->graph, id)->nodes.count - folder->places[value]
               : NO_INDEX;
}

// Finding tails

static bool has_tail(const Graph *graph, const Block *block) {
    const Node *const terminator = graph_node(graph, block->terminator);
    if (terminator->opcode == OP_BR) {
        return graph_block(graph, block->edges->to)->incoming_count > 1;
    }
    return block->edge_count == 0 && block->kind != BLOCK_EXIT;
}

static uint32_t node_size(const Node *node) {
    const InstructionInfo *const info = &instruction_table[node->opcode];
    switch (info->immediate) {
    case IMMEDIATE_NONE:
        return 1;
    case IMMEDIATE_ACCESS:
        return 2 + unsigned_size(node->offset);
    default:
        return 1 + unsigned_size(node->index) + (info->encoding > 0xFF);
    }
}

static void add_tail(Folder *folder, Tail tail) {
    const uint32_t index = folder->tails.count;
    VECTOR_PUSH(folder->graph->temporary, folder->tails, tail);
    HashProbe probe = hash_table_probe(&folder->sets, tail.hash);
    for (uint32_t first; hash_probe_next(&probe, &first);) {
        Tail *const set = &folder->tails.items[first];
        if (set->hash == tail.hash) {
            folder->tails.items[set->last].next = index;
            set->last = index;
            set->count++;
            return;
        }
    }
    hash_probe_insert(&probe, index);
    VECTOR_LAST(folder->tails).count = 1;
    VECTOR_LAST(folder->tails).last = index;
}

// Only constants are hashed among the inputs: comparing sorts out the rest.
static void hash_tails(Folder *folder, BlockId id) {
    const Graph *const graph = folder->graph;
    const Block *const block = graph_block(graph, id);
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        folder->places[block->nodes.items[i]] = i;
    }
    uint64_t hash = hash_mix(block->scope, block->edge_count != 0 ? block->edges->to : NO_BLOCK);
    uint32_t size = 0;
    uint64_t wanted = 0; // By distance: the block's earlier nodes that the tail uses.
    for (uint32_t length = 0; length <= min_u32(block->nodes.count, LONGEST_TAIL); length++) {
        const Node *const node = node_from_end(graph, block, length);
        if (node->type == TYPE_TUPLE || node->opcode == OP_PROJECTION) {
            return;
        }
        hash = hash_mix(
            hash_mix(hash, (uint64_t)node->opcode << 32 | node->index),
            instruction_table[node->opcode].immediate == IMMEDIATE_SHUFFLE ? 0 : node->bits);
        size += length != 0 ? node_size(node) : 0;
        const ValueVector inputs = inputs_of(graph, block, node);
        for (uint32_t i = 0; i < inputs.count; i++) {
            const Node *const input = graph_node(graph, inputs.items[i]);
            const uint32_t distance = distance_from_end(folder, id, inputs.items[i]);
            if (node_is_constant(input)) {
                hash = hash_mix(hash, (uint64_t)i << 32 | inputs.items[i]);
                size += constant_spelling(input).size;
            } else if (distance != NO_INDEX) {
                wanted |= (uint64_t)1 << min_u32(distance, 63);
            } else if (node->opcode != OP_BR || block->edges->to == EXIT_BLOCK) {
                size += PRICE_LOCAL_ACCESS;
            }
        }
        if (size > BRANCH && count_ones(wanted >> (length + 1)) <= 1) {
            add_tail(folder, (Tail){id, length, size, NO_INDEX, 0, 0, hash});
        }
    }
}

// Merging

// The one input that may differ: its value in the model tail, and in one of the copies.
typedef struct Difference {
    ValueId in_model;
    ValueId in_copy;
} Difference;

static bool inputs_match(const Folder *folder, const Tail *model, const Tail *copy, ValueId ours,
                         ValueId theirs, Difference *difference) {
    const uint32_t distance = distance_from_end(folder, model->block, ours);
    const uint32_t their_distance = distance_from_end(folder, copy->block, theirs);
    if (distance <= model->length || their_distance <= model->length) {
        return distance == their_distance;
    }
    if (ours != difference->in_model) {
        if (ours == theirs || difference->in_model != NO_VALUE) {
            return ours == theirs;
        }
        difference->in_model = ours;
    }
    if (difference->in_copy == NO_VALUE) {
        difference->in_copy = theirs;
    }
    return difference->in_copy == theirs &&
           graph_node(folder->graph, ours)->type == graph_node(folder->graph, theirs)->type;
}

static bool compare_tails(const Folder *folder, const Tail *model, const Tail *copy,
                          Difference *difference) {
    const Graph *const graph = folder->graph;
    const Block *const ours = graph_block(graph, model->block);
    const Block *const theirs = graph_block(graph, copy->block);
    bool equal = model->length == copy->length && ours->scope == theirs->scope &&
                 ours->edge_count == theirs->edge_count &&
                 (ours->edge_count == 0 || ours->edges->to == theirs->edges->to);
    for (uint32_t distance = 0; equal && distance <= model->length; distance++) {
        const Node *const a = node_from_end(graph, ours, distance);
        const Node *const b = node_from_end(graph, theirs, distance);
        equal = a->opcode == b->opcode && a->index == b->index && a->bits == b->bits &&
                a->type == b->type;
        const ValueVector inputs = inputs_of(graph, ours, a);
        const ValueVector their_inputs = inputs_of(graph, theirs, b);
        equal = equal && inputs.count == their_inputs.count;
        for (uint32_t i = 0; equal && i < inputs.count; i++) {
            equal = inputs_match(folder, model, copy, inputs.items[i], their_inputs.items[i],
                                 difference);
        }
    }
    return equal;
}

// Compares twice if need be, since the first comparison may pass uses of the differing input before
// it learns which input that is.
static bool tails_match(const Folder *folder, const Tail *model, const Tail *copy,
                        Difference *difference) {
    const bool was_known = difference->in_model != NO_VALUE;
    return compare_tails(folder, model, copy, difference) &&
           (was_known || compare_tails(folder, model, copy, difference));
}

static int64_t saving_of(const Graph *graph, const Tail *model, uint32_t count,
                         bool has_parameter) {
    const Block *const block = graph_block(graph, model->block);
    const bool takes_all_edges =
        block->edge_count != 0 && graph_block(graph, block->edges->to)->incoming_count == count;
    // A `return` or `unreachable` is shorter than the `br` that replaces it.
    const bool had_branch = block->edge_count != 0 && block->edges->to != EXIT_BLOCK;
    const int64_t each =
        (int64_t)model->size - !had_branch - (has_parameter ? PRICE_LOCAL_ACCESS : 0);
    return (count - 1) * each - (takes_all_edges && had_branch ? 0 : LABEL + BRANCH) -
           (has_parameter ? PARAMETER : 0);
}

static void leave_for(Folder *folder, const Tail *tail, BlockId shared, ValueId argument) {
    Graph *const graph = folder->graph;
    graph_block(graph, tail->block)->nodes.count -= tail->length;
    graph_terminate_with_jump(
        graph, tail->block,
        (Edge){.to = shared, .arguments = ARENA_COPY(graph->arena, ValueId, &argument, 1)});
    folder->is_merged[tail->block] = true;
}

// Moves the model's tail into a new block, where `differing`, unless NO_VALUE, is a parameter.
static BlockId share_tail(Folder *folder, const Tail *model, ValueId differing) {
    Graph *const graph = folder->graph;
    const BlockId id = graph_add_block(graph, BLOCK_PLAIN, graph_block(graph, model->block)->scope);
    const ValueId parameter =
        differing != NO_VALUE ? graph_add_parameter(graph, id, graph_node(graph, differing)->type)
                              : NO_VALUE;
    const Block *const source = graph_block(graph, model->block);
    Block *const shared = graph_block(graph, id);
    const ValueId *const nodes = source->nodes.items + source->nodes.count - model->length;
    shared->nodes = (ValueVector){ARENA_COPY(graph->arena, ValueId, nodes, model->length),
                                  model->length, model->length};
    shared->terminator = source->terminator;
    shared->edges = source->edges;
    shared->edge_count = source->edge_count;
    if (shared->edge_count != 0) {
        shared->edges->from = id;
    }
    for (uint32_t distance = 0; distance <= model->length; distance++) {
        Node *const node = node_from_end(graph, shared, distance);
        const ValueVector inputs = inputs_of(graph, shared, node);
        node->block = id;
        for (uint32_t i = 0; i < inputs.count; i++) {
            inputs.items[i] = inputs.items[i] == differing ? parameter : inputs.items[i];
        }
    }
    return id;
}

typedef struct Member {
    const Tail *tail;
    ValueId argument;
} Member;

// A jump to a loop header from before the loop cannot share with one from inside it.
static bool goes_back(const Graph *graph, BlockId id) {
    const Block *const block = graph_block(graph, id);
    return block->edge_count != 0 && cfg_is_back_edge(graph, block->edges);
}

// Merges the tails from `first` on that match the first that is free. Returns where to try again.
static uint32_t merge_set(Folder *folder, const PassRun *run, uint32_t first) {
    Graph *const graph = folder->graph;
    const Tail *model = NULL;
    VECTOR(Member) members = {0};
    ValueId differing = NO_VALUE;
    uint32_t retry = NO_INDEX;
    for (uint32_t i = first; i != NO_INDEX; i = folder->tails.items[i].next) {
        const Tail *const tail = &folder->tails.items[i];
        Difference difference = {differing, NO_VALUE};
        if (folder->is_merged[tail->block]) {
            continue;
        }
        if (model == NULL) {
            model = tail;
        } else if (goes_back(graph, tail->block) == goes_back(graph, model->block) &&
                   tails_match(folder, model, tail, &difference)) {
            differing = difference.in_model;
            VECTOR_PUSH(graph->temporary, members, (Member){tail, difference.in_copy});
        } else {
            retry = min_u32(retry, i);
        }
    }
    if (members.count == 0 ||
        saving_of(graph, model, members.count + 1, differing != NO_VALUE) < LEAST_SAVING ||
        !pass_may_rewrite(run)) {
        return retry;
    }
    const BlockId shared = share_tail(folder, model, differing);
    leave_for(folder, model, shared, differing);
    for (uint32_t i = 0; i < members.count; i++) {
        const Member member = members.items[i];
        leave_for(folder, member.tail, shared,
                  member.argument != NO_VALUE ? member.argument : differing);
    }
    folder->shared_after[VECTOR_LAST(members).tail->block] = shared;
    return retry;
}

static void insert_shared_blocks(const Folder *folder) {
    Graph *const graph = folder->graph;
    BlockVector order = {0};
    VECTOR_RESERVE(graph->arena, order, graph->blocks.count);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const BlockId id = graph->order.items[i];
        order.items[order.count++] = id;
        if (folder->shared_after[id] != NO_BLOCK) {
            order.items[order.count++] = folder->shared_after[id];
        }
    }
    graph->order = order;
}

static bool fold_tails(const PassRun *run, Graph *graph) {
    enum { MOST_MODELS = 4 };
    Arena *const arena = graph->temporary;
    if (graph->order.count <= 2) {
        return false;
    }
    Folder folder = {.graph = graph,
                     .sets = hash_table_make(arena, graph->order.count),
                     .places = ARENA_ARRAY(arena, uint32_t, graph->nodes.count),
                     .shared_after = ARENA_ONES(arena, BlockId, graph->blocks.count),
                     .is_merged = ARENA_ZEROS(arena, bool, graph->blocks.count)};
    for (uint32_t i = 0; i < graph->order.count; i++) {
        if (has_tail(graph, graph_block_at(graph, i))) {
            hash_tails(&folder, graph->order.items[i]);
        }
    }
    VECTOR(SortKey) sets = {0};
    for (uint32_t i = 0; i < folder.tails.count; i++) {
        const Tail *const tail = &folder.tails.items[i];
        const int64_t saving = tail->count > 1 ? saving_of(graph, tail, tail->count, false) : 0;
        if (saving >= LEAST_SAVING) {
            VECTOR_PUSH(arena, sets, sort_key(~(uint32_t)saving, i));
        }
    }
    sort_keys(sets.items, sets.count);
    for (uint32_t i = 0; i < sets.count; i++) {
        uint32_t first = sort_key_id(sets.items[i]);
        for (uint32_t tries = 0; tries < MOST_MODELS && first != NO_INDEX; tries++) {
            const ArenaMark mark = arena_mark(arena);
            first = merge_set(&folder, run, first);
            arena_release(arena, mark);
        }
    }
    if (graph->cfg_is_stale) {
        insert_shared_blocks(&folder);
    }
    return graph->cfg_is_stale;
}

const Pass code_folding_pass = {
    .name = "code-folding",
    .summary = "Let blocks that end alike share one copy of their ending",
    .run_function = fold_tails,
    .breaks_dwarf = true,
};
