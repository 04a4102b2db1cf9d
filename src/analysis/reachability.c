#include "analysis/reachability.h"

#include "analysis/exposure.h"
#include "analysis/host_calls.h"
#include "code/expression.h"

enum { LEAST_TO_SIFT = 1024, BATCH_SIZE = 4096 };

typedef struct Mention {
    Space space;
    uint32_t id;
} Mention;

// A link in a list of what must stay once something else does.
typedef struct Dependent {
    Mention mention;
    uint32_t next; // Or NO_INDEX.
} Dependent;

struct Reachability {
    const Module *module;
    Arena *arena;
    ReachOptions options;
    BitSet reached[ENTITY_SPACE_COUNT];
    VECTOR(Mention) pending; // All that was reached, in the order in which to look into it.
    bool holds_references;   // Only the module's own code can call one.
    BitSet call_only_tables;
    BitSet held_functions;
    BitSet called_types;
    bool *is_spent; // For each mention of a batch.

    VECTOR(Dependent) dependents;
    uint32_t *table_segments; // The first dependent of each table; the next two likewise.
    uint32_t *memory_segments;
    uint32_t *type_callees;
};

static void reach(void *state, Space space, uint32_t id) {
    Reachability *const search = state;
    if (bit_set_add(search->reached[space], id)) {
        VECTOR_PUSH(search->arena, search->pending, (Mention){space, id});
        if (search->options.notice != NULL) {
            search->options.notice(search->options.state, space, id);
        }
    }
}

static void add_dependent(Reachability *search, uint32_t *list, Mention mention) {
    VECTOR_PUSH(search->arena, search->dependents, (Dependent){mention, *list});
    *list = search->dependents.count - 1;
}

static void reach_dependents(Reachability *search, uint32_t list) {
    while (list != NO_INDEX) {
        const Dependent dependent = search->dependents.items[list];
        reach(search, dependent.mention.space, dependent.mention.id);
        list = dependent.next;
    }
}

// Marks a defined function as only held, and any other entity as reached.
static void hold(void *state, Space space, uint32_t id) {
    Reachability *const search = state;
    const Module *const module = search->module;
    if (space != SPACE_FUNCTION || module->functions.items[id].entity.imported) {
        reach(search, space, id);
        return;
    }
    if (!bit_set_add(search->held_functions, id)) {
        return;
    }
    TypeId type = module->functions.items[id].type;
    reach(search, SPACE_TYPE, type);
    for (; type != NO_INDEX; type = module->types.items[type].supertype) {
        if (bit_set_has(search->called_types, type)) {
            reach(search, SPACE_FUNCTION, id);
            return;
        }
        add_dependent(search, &search->type_callees[type], (Mention){SPACE_FUNCTION, id});
    }
}

static void call_type(Reachability *search, TypeId type) {
    if (bit_set_add(search->called_types, type)) {
        reach_dependents(search, search->type_callees[type]);
    }
}

static void look_into_function(Reachability *search, const Function *function) {
    const Code *const body = &function->body;
    reach(search, SPACE_TYPE, function->type);
    if (body->accesses_first_memory) {
        reach(search, SPACE_MEMORY, 0);
    }
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference reference = body->references[i];
        const bool is_held = search->holds_references && reference.use == USE_REF_FUNC;
        (is_held ? hold : reach)(search, reference_space(reference), reference.id);
        if (reference_is(reference, USES_INDIRECT_CALL)) {
            call_type(search, reference.id);
        }
    }
}

static void look_into(Reachability *search, Mention mention) {
    const Module *const module = search->module;
    ReferenceVisitor *visit = search->holds_references ? hold : reach;
    if (mention.space == SPACE_FUNCTION) {
        look_into_function(search, &module->functions.items[mention.id]);
        return;
    }
    if (mention.space == SPACE_TYPE && module->types.items[mention.id].kind == KIND_CONTINUATION) {
        call_type(search, continuation_signature_id(&module->types.items[mention.id]));
    } else if (mention.space == SPACE_TABLE) {
        reach_dependents(search, search->table_segments[mention.id]);
    } else if (mention.space == SPACE_MEMORY) {
        reach_dependents(search, search->memory_segments[mention.id]);
    } else if (mention.space == SPACE_ELEMENT) {
        const ElementSegment *const segment = &module->elements.items[mention.id];
        if (segment->mode == SEGMENT_ACTIVE &&
            bit_set_has(search->call_only_tables, segment->table)) {
            visit = hold;
        }
    }
    entity_visit_references(module, mention.space, mention.id, visit, search);
}

// In a large module most bodies name only what has been reached already. The workers find those.
typedef struct Sieve {
    const Reachability *search;
    const Mention *mentions;
    bool *is_spent;
} Sieve;

static void sift(void *state, Worker *worker, uint32_t item) {
    (void)worker;
    const Sieve *const sieve = state;
    const Reachability *const search = sieve->search;
    if (sieve->mentions[item].space != SPACE_FUNCTION) {
        return;
    }
    const Function *const function = &search->module->functions.items[sieve->mentions[item].id];
    const Code *const body = &function->body;
    bool is_spent = bit_set_has(search->reached[SPACE_TYPE], function->type) &&
                    (!body->accesses_first_memory || bit_set_has(search->reached[SPACE_MEMORY], 0));
    for (uint32_t i = 0; is_spent && i < body->reference_count; i++) {
        const Reference reference = body->references[i];
        is_spent = bit_set_has(search->reached[reference_space(reference)], reference.id) &&
                   (!reference_is(reference, USES_INDIRECT_CALL) ||
                    bit_set_has(search->called_types, reference.id));
    }
    sieve->is_spent[item] = is_spent;
}

// Breadth first, a batch at a time.
void reachability_follow(Reachability *search) {
    bool *const is_spent = search->is_spent;
    for (uint32_t first = 0; first < search->pending.count;) {
        const uint32_t count = min_u32(search->pending.count - first, BATCH_SIZE);
        memset(is_spent, 0, count);
        if (count >= LEAST_TO_SIFT) {
            context_run(search->module->context, count, NULL, sift,
                        &(Sieve){search, search->pending.items + first, is_spent});
        }
        for (uint32_t i = 0; i < count; i++) {
            if (!is_spent[i]) {
                look_into(search, search->pending.items[first + i]);
            }
        }
        first += count;
    }
    search->pending.count = 0;
}

// What an active segment writes, in its table's or memory's own units.
typedef struct Write {
    Mention segment;
    const Code *offset;
    uint64_t size;
    uint64_t room; // How large the target is sure to be.
    bool target_is_imported;
    bool target_is_reached;
    uint32_t *target_segments;
} Write;

static bool write_may_trap(const Reachability *search, const Write *write) {
    uint64_t start;
    return !expression_places_within(search->module, write->offset, write->size, write->room,
                                     &start);
}

static void consider_write(Reachability *search, Write write) {
    if (write.size != 0 && write.target_is_reached && write.segment.space == SPACE_DATA &&
        write.offset->reference_count == 0) {
        bit_set_add(search->reached[SPACE_DATA], write.segment.id); // It leads to nothing new.
    } else if ((write.size != 0 && (write.target_is_imported || write.target_is_reached)) ||
               (!search->options.traps_never_happen && write_may_trap(search, &write))) {
        reach(search, write.segment.space, write.segment.id);
    } else if (write.size != 0) {
        add_dependent(search, write.target_segments, write.segment);
    }
}

void reachability_add_noticed_segments(Reachability *search) {
    const Module *const module = search->module;
    if (!search->options.traps_never_happen) {
        module_visit_trapping_initializers(module, reach, search);
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (segment->mode == SEGMENT_ACTIVE && !segment->entity.removed) {
            const Table *const table = &module->tables.items[segment->table];
            consider_write(search,
                           (Write){.segment = {SPACE_ELEMENT, id},
                                   .offset = &segment->offset,
                                   .size = segment->items.count,
                                   .room = table->limits.minimum,
                                   .target_is_imported = table->entity.imported,
                                   .target_is_reached =
                                       bit_set_has(search->reached[SPACE_TABLE], segment->table),
                                   .target_segments = &search->table_segments[segment->table]});
        }
    }
    for (DataId id = 0; id < module->data.count; id++) {
        const DataSegment *const segment = &module->data.items[id];
        if (segment->mode == SEGMENT_ACTIVE && !segment->entity.removed) {
            const Memory *const memory = &module->memories.items[segment->memory];
            consider_write(search,
                           (Write){.segment = {SPACE_DATA, id},
                                   .offset = &segment->offset,
                                   .size = segment->bytes.size,
                                   .room = memory_least_size(memory),
                                   .target_is_imported = memory->entity.imported,
                                   .target_is_reached =
                                       bit_set_has(search->reached[SPACE_MEMORY], segment->memory),
                                   .target_segments = &search->memory_segments[segment->memory]});
        }
    }
}

Reachability *reachability_start(const Module *module, ReachOptions options, Arena *arena) {
    const HostCalls host = host_calls_find(module, options.host_table_calls, arena);
    Reachability search = {
        .module = module,
        .arena = arena,
        .options = options,
        .holds_references = options.closed_world && !outside_calls_references(module, arena),
        .call_only_tables = call_only_tables(module, host, arena),
        .held_functions = bit_set_make(arena, module->functions.count),
        .called_types =
            host.types.words != NULL ? host.types : bit_set_make(arena, module->types.count),
        .is_spent = ARENA_ARRAY(arena, bool, BATCH_SIZE),
        .table_segments = ARENA_ONES(arena, uint32_t, module->tables.count),
        .memory_segments = ARENA_ONES(arena, uint32_t, module->memories.count),
        .type_callees = ARENA_ONES(arena, uint32_t, module->types.count),
    };
    size_t entity_count = 0;
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        search.reached[space] = bit_set_make(arena, module_entity_count(module, space));
        entity_count += module_entity_count(module, space);
    }
    VECTOR_RESERVE(arena, search.pending, entity_count);
    return ARENA_COPY(arena, Reachability, &search, 1);
}

void reachability_add_root(void *search, Space space, uint32_t id) {
    reach(search, space, id);
}

BitSet reached_entities(const Reachability *search, Space space) {
    return search->reached[space];
}

BitSet held_functions(const Reachability *search) {
    return search->held_functions;
}
