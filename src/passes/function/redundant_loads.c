// Redundant load elimination (RLE): a read of memory, of an object or of a global goes if, on every
// way to it, the place has been read or written and not changed since.
//
//     if (c) *p = 1; else *p = 2; f(*p);  =>  if (c) *p = t = 1; else *p = t = 2; f(t);
//
// Value numbering does that along one path. This sees across merges and around loops, as a problem
// of available expressions, for 64 places at a time. Each place gets a variable, and promoting
// those builds the block parameters. That trades locals for time.
//
// An address that changes needs no care: the first way to its definition has touched no place
// there, so what is available on every way was touched after the last definition.
#include "ir/alias.h"
#include "ir/cfg.h"
#include "ir/effects.h"
#include "ir/promote.h"
#include "ir/tidy.h"
#include "ir/variables.h"
#include "passes/function/numbers/integers.h"
#include "passes/function/rewrite/demand.h"
#include "passes/registry.h"
#include "support/budget.h"
#include "support/sort.h"
#include "wasm/subtyping.h"

enum { BATCH_SIZE = 64, WORK_PER_NODE = BUDGET(64, 1), FREE_WORK = BUDGET(1 << 14, 0) };

typedef uint32_t PlaceId;
typedef uint64_t PlaceSet;

// What equal reads read.
typedef struct Place {
    Node read;
    uint32_t read_count;
    uint32_t loop_read_count;
    uint32_t rank; // Among those that are worth a try; else NO_INDEX.
    VariableId variable;
} Place;

typedef struct Transfer {
    PlaceSet lost;
    PlaceSet gained;
} Transfer;

// A write that may store what is there already.
typedef struct Repeat {
    ValueId write;
    ValueId former;
} Repeat;

typedef struct Eliminator {
    const PassRun *run;
    Graph *graph;
    VECTOR(Place) places;
    PlaceId *place_of;    // By value: what it reads, or NO_INDEX.
    Transfer *transfers;  // By value, for this batch.
    uint32_t value_count; // Later values are the pass's own.
    PlaceSet *available;  // By position: on entry.
    Place *batch[BATCH_SIZE];
    uint32_t first_rank;
    uint32_t batch_size;
    VECTOR(Repeat) repeats;
    int64_t work_left;
} Eliminator;

// Places

static PlaceId find_place(Eliminator *eliminator, HashTable *table, const Node *read) {
    uint64_t hash = hash_mix((uint64_t)read->opcode << 32 | read->index, read->bits);
    for (uint32_t i = 0; i < read->operand_count; i++) {
        hash = hash_mix(hash, read->operands[i]);
    }
    HashProbe probe = hash_table_probe(table, hash);
    for (PlaceId id; hash_probe_next(&probe, &id);) {
        if (nodes_are_equal(&eliminator->places.items[id].read, read)) {
            return id;
        }
    }
    hash_probe_insert(&probe, eliminator->places.count);
    VECTOR_PUSH(eliminator->graph->temporary, eliminator->places,
                (Place){.read = *read, .rank = NO_INDEX});
    return eliminator->places.count - 1;
}

// Returns those that are read twice or may be written, the most read first.
static SortKey *rank_places(Eliminator *eliminator, uint32_t *count) {
    const Graph *const graph = eliminator->graph;
    HashTable table = hash_table_make(graph->temporary, graph->nodes.count / 16);
    VECTOR_RESERVE(graph->temporary, eliminator->places, BATCH_SIZE);
    const BitSet written_bases = bit_set_make(graph->temporary, graph->nodes.count);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const Block *const block = graph_block_at(graph, position);
        for (uint32_t i = 0; i < block->nodes.count; i++) {
            const Node *const node = graph_node(graph, block->nodes.items[i]);
            if (alias_knows_read(graph, node)) {
                const PlaceId id = find_place(eliminator, &table, node);
                eliminator->place_of[block->nodes.items[i]] = id;
                eliminator->places.items[id].read_count++;
                eliminator->places.items[id].loop_read_count += block->loop != NO_LOOP;
            } else if (opcode_is(node->opcode,
                                 FAMILY_STORE | FAMILY_FIELD_WRITE | FAMILY_ELEMENT_WRITE)) {
                bit_set_add(written_bases, uncast(graph, node->operands[0]));
            }
        }
    }
    SortKey *const keys = ARENA_ARRAY(graph->temporary, SortKey, eliminator->places.count);
    for (PlaceId id = 0; id < eliminator->places.count; id++) {
        const Place *const place = &eliminator->places.items[id];
        if (place->read_count > 1 || place->read.operand_count == 0 ||
            bit_set_has(written_bases, uncast(graph, place->read.operands[0]))) {
            keys[(*count)++] = sort_key(~(place->read_count + 8 * place->loop_read_count), id);
        }
    }
    sort_keys(keys, *count);
    return keys;
}

// The place of this batch that the value reads, as a set.
static PlaceSet place_read_by(const Eliminator *eliminator, ValueId value) {
    const PlaceId id = value < eliminator->value_count ? eliminator->place_of[value] : NO_INDEX;
    const uint32_t bit =
        id != NO_INDEX ? eliminator->places.items[id].rank - eliminator->first_rank : NO_INDEX;
    return bit < eliminator->batch_size ? (PlaceSet)1 << bit : 0;
}

// Writes

static ValueId stored_value(const Node *write) {
    return write->operands[write->operand_count - 1];
}

static bool reads_back_unchanged(const Graph *graph, const Node *read, const Node *write) {
    const ValueType stored = graph_node(graph, stored_value(write))->type;
    if (opcode_is(read->opcode, FAMILY_LOAD)) {
        return stored == read->type && access_size(read) == access_size(write) &&
               (!is_integer(stored) || 8 * access_size(read) == width_of(stored));
    }
    return (read->opcode == OP_GLOBAL_GET || read->opcode == OP_STRUCT_GET ||
            read->opcode == OP_ARRAY_GET) &&
           type_is_subtype(graph->module, stored, read->type);
}

static bool reads_back_masked(const Graph *graph, const Node *read, const Node *write) {
    return is_integer_load(read) && !is_signed_load(read) &&
           access_size(read) <= access_size(write) &&
           graph_node(graph, stored_value(write))->type == read->type;
}

static Transfer transfer_of_write(Eliminator *eliminator, ValueId value) {
    const Graph *const graph = eliminator->graph;
    const Node *const write = graph_node(graph, value);
    Transfer transfer = {0, 0};
    for (uint32_t bit = 0; bit < eliminator->batch_size; bit++) {
        const Node *const read = &eliminator->batch[bit]->read;
        const Overlap overlap = alias_of_write(graph, read, value);
        const bool is_known =
            overlap == OVERLAP_SAME_START &&
            (reads_back_unchanged(graph, read, write) || reads_back_masked(graph, read, write));
        transfer.lost |= (PlaceSet)(overlap != OVERLAP_NONE) << bit;
        transfer.gained |= (PlaceSet)is_known << bit;
    }
    eliminator->work_left -= eliminator->batch_size;
    return transfer;
}

// Data flow

static PlaceSet after(Transfer transfer, PlaceSet before) {
    return (before & ~transfer.lost) | transfer.gained;
}

static Transfer transfer_of_node(const Eliminator *eliminator, ValueId value) {
    return value < eliminator->value_count ? eliminator->transfers[value] : (Transfer){0, 0};
}

static Transfer transfer_of_block(Eliminator *eliminator, const Block *block) {
    const Graph *const graph = eliminator->graph;
    Transfer whole = {0, 0};
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        const ValueId value = block->nodes.items[i];
        if (value < eliminator->value_count) {
            const Transfer one = (node_effects(graph, graph_node(graph, value)) & WRITES_STORE) != 0
                                     ? transfer_of_write(eliminator, value)
                                     : (Transfer){0, place_read_by(eliminator, value)};
            eliminator->transfers[value] = one;
            whole = (Transfer){whole.lost | one.lost, after(one, whole.gained)};
        }
    }
    eliminator->work_left -= block->nodes.count;
    return whole;
}

// Nothing is available in a handler. Returns false if the budget runs out.
static bool find_available(Eliminator *eliminator, const Transfer *transfers) {
    const Graph *const graph = eliminator->graph;
    PlaceSet *const available = eliminator->available;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const bool is_start = position == 0 || cfg_is_handler(graph, graph->order.items[position]);
        available[position] = is_start ? 0 : UINT64_MAX;
    }
    for (bool again = true; again;) {
        if (eliminator->work_left < 0) {
            return false;
        }
        again = false;
        for (uint32_t position = 0; position < graph->order.count; position++) {
            const Block *const block = graph_block_at(graph, position);
            const PlaceSet leaving = after(transfers[position], available[position]);
            for (uint32_t e = 0; e < block->edge_count; e++) {
                const uint32_t target = graph_block(graph, block->edges[e].to)->position;
                again |= target <= position && (available[target] & ~leaving) != 0;
                available[target] &= leaving;
            }
            eliminator->work_left -= block->edge_count;
        }
    }
    return true;
}

static PlaceSet find_redundant(const Eliminator *eliminator) {
    const Graph *const graph = eliminator->graph;
    PlaceSet redundant = 0;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const ValueVector nodes = graph_block_at(graph, position)->nodes;
        PlaceSet available = eliminator->available[position];
        for (uint32_t i = 0; i < nodes.count; i++) {
            redundant |= available & place_read_by(eliminator, nodes.items[i]);
            available = after(transfer_of_node(eliminator, nodes.items[i]), available);
        }
    }
    return redundant;
}

// Rewriting

static void remember_write(Eliminator *eliminator, BlockId block, ValueId write, const Place *place,
                           bool was_available) {
    Graph *const graph = eliminator->graph;
    const Node *const read = &place->read;
    ValueId value = stored_value(graph_node(graph, write));
    if (!reads_back_unchanged(graph, read, graph_node(graph, write))) {
        const ValueId operands[] = {
            value, graph_number(graph, read->type, low_bits(8 * access_size(read)))};
        value =
            graph_append(graph, block, (Instruction){.opcode = form_for(read->type, OP_I32_AND)},
                         read->type, operands, 2);
    } else if (was_available) {
        const Repeat repeat = {write, variable_read(graph, block, place->variable)};
        VECTOR_PUSH(graph->temporary, eliminator->repeats, repeat);
    }
    variable_write(graph, block, place->variable, value);
}

static void rewrite_block(Eliminator *eliminator, uint32_t position, PlaceSet wanted) {
    Graph *const graph = eliminator->graph;
    const BlockId block = graph->order.items[position];
    const ValueVector nodes = take_nodes(graph, block);
    PlaceSet available = eliminator->available[position];
    for (uint32_t i = 0; i < nodes.count; i++) {
        const ValueId value = nodes.items[i];
        const Transfer transfer = transfer_of_node(eliminator, value);
        relist_node(graph, block, value);
        for (PlaceSet left = transfer.gained & wanted; left != 0; left &= left - 1) {
            const uint32_t bit = count_trailing_zeros(left);
            const Place *const place = eliminator->batch[bit];
            const bool was_available = (available >> bit & 1) != 0;
            if (transfer.lost != 0) {
                remember_write(eliminator, block, value, place, was_available);
            } else if (was_available && pass_may_rewrite(eliminator->run)) {
                *graph_node(graph, value) = (Node){.opcode = OP_LOCAL_GET,
                                                   .index = place->variable,
                                                   .type = place->read.type,
                                                   .block = block};
            } else {
                variable_write(graph, block, place->variable, value);
            }
        }
        available = after(transfer, available);
    }
}

// Returns whether any read is redundant.
static bool eliminate_batch(Eliminator *eliminator, Transfer *transfers) {
    Graph *const graph = eliminator->graph;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        transfers[position] = transfer_of_block(eliminator, graph_block_at(graph, position));
    }
    const PlaceSet wanted = find_available(eliminator, transfers) ? find_redundant(eliminator) : 0;
    for (PlaceSet left = wanted; left != 0; left &= left - 1) {
        Place *const place = eliminator->batch[count_trailing_zeros(left)];
        place->variable = variable_add(graph, place->read.type);
    }
    for (uint32_t position = 0; wanted != 0 && position < graph->order.count; position++) {
        rewrite_block(eliminator, position, wanted);
    }
    return wanted != 0;
}

// Such a write cannot trap either, since the place has been touched before.
static void remove_repeated_writes(const Eliminator *eliminator) {
    Graph *const graph = eliminator->graph;
    for (uint32_t i = 0; i < eliminator->repeats.count; i++) {
        const Repeat repeat = eliminator->repeats.items[i];
        Node *const write = graph_node(graph, repeat.write);
        if (write->opcode != OP_NOP && graph_resolve(graph, repeat.former) == stored_value(write) &&
            pass_may_rewrite(eliminator->run)) {
            *write = (Node){.opcode = OP_NOP, .block = write->block};
        }
    }
}

static bool remove_redundant_loads(const PassRun *run, Graph *graph) {
    if (graph->is_thrifty || graph->trace.is_watched != NULL) {
        return false;
    }
    Arena *const arena = graph->temporary;
    Eliminator eliminator = {.run = run,
                             .graph = graph,
                             .place_of = ARENA_ONES(arena, PlaceId, graph->nodes.count),
                             .transfers = ARENA_ARRAY(arena, Transfer, graph->nodes.count),
                             .value_count = graph->nodes.count,
                             .available = ARENA_ARRAY(arena, PlaceSet, graph->order.count),
                             .work_left = FREE_WORK + WORK_PER_NODE * (int64_t)graph->nodes.count};
    Transfer *const transfers = ARENA_ARRAY(arena, Transfer, graph->order.count);
    uint32_t count = 0;
    const SortKey *const ranked = rank_places(&eliminator, &count);
    bool changed = false;
    for (uint32_t first = 0; first < count && eliminator.work_left > 0; first += BATCH_SIZE) {
        eliminator.first_rank = first;
        eliminator.batch_size = min_u32(BATCH_SIZE, count - first);
        for (uint32_t bit = 0; bit < eliminator.batch_size; bit++) {
            eliminator.batch[bit] = &eliminator.places.items[sort_key_id(ranked[first + bit])];
            eliminator.batch[bit]->rank = first + bit;
        }
        changed |= eliminate_batch(&eliminator, transfers);
    }
    if (changed) {
        graph_promote_variables(graph);
        graph_tidy(graph);
        remove_repeated_writes(&eliminator);
    }
    return changed;
}

const Pass redundant_loads_pass = {
    .name = "remove-redundant-loads",
    .summary = "Keep in locals what has been read or written on every path, and is read again",
    .run_function = remove_redundant_loads,
    .spares_unchanged = true,
    .breaks_dwarf = true,
};
