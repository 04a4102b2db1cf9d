#include "link/split.h"

#include <inttypes.h>

#include "code/cursor.h"
#include "code/entities.h"
#include "code/splice.h"
#include "link/copier.h"
#include "link/labels.h"
#include "link/slots.h"
#include "support/short_names.h"
#include "support/sort.h"
#include "support/utf8.h"

// How the others reach a function that moves.
typedef struct Route {
    uint32_t reference_count; // Exports and `ref.func`, wherever they are.
    bool is_called_across;
    bool is_referenced_across;
    uint32_t slot;        // Or NO_INDEX.
    FunctionId forwarder; // Or NO_INDEX.
} Route;

typedef struct Splitter {
    Module *module;
    Arena *arena;
    Partition partition;
    const SplitOptions *options;
    uint32_t function_count; // Before any was added.
    IndexVector *residents;  // By home.
    Route *routes;           // By function.
    SlotTable slots;
    Split result;

    Copier copier;
    uint32_t *exports[ENTITY_SPACE_COUNT]; // By id: the position of an export of it, or NO_INDEX.
    UniqueNames export_names;
    uint64_t next_short_name;
} Splitter;

// Whether code in `home` needs a route to the function.
static bool is_across(const Splitter *splitter, FunctionId function, Home home) {
    const Home own = splitter->partition.homes[function];
    return own != PRIMARY && own != home;
}

// Finding what crosses

static void note_reference(Splitter *splitter, FunctionId function, Home home) {
    splitter->routes[function].reference_count++;
    splitter->routes[function].is_referenced_across |= is_across(splitter, function, home);
}

static void note_outside_code(void *state, Space space, uint32_t id) {
    if (space == SPACE_FUNCTION) {
        note_reference(state, id, PRIMARY);
    }
}

static void survey_body(Splitter *splitter, const Code *body, Home home) {
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference reference = body->references[i];
        if (reference.use == USE_REF_FUNC) {
            note_reference(splitter, reference.id, home);
        } else if (reference_is(reference, USES_DIRECT_CALL) &&
                   is_across(splitter, reference.id, home)) {
            splitter->routes[reference.id].is_called_across = true;
        }
    }
}

static void survey(Splitter *splitter) {
    Module *const module = splitter->module;
    for (FunctionId id = 0; id < splitter->function_count; id++) {
        splitter->routes[id] = (Route){.slot = NO_INDEX, .forwarder = NO_INDEX};
    }
    for (FunctionId id = 0; id < splitter->function_count; id++) {
        const Home home = splitter->partition.homes[id];
        survey_body(splitter, &module->functions.items[id].body, home);
        if (home != PRIMARY) {
            VECTOR_PUSH(splitter->arena, splitter->residents[home], id);
        }
    }
    // The writer declares what each module needs.
    for (ElementId id = 0; id < module->elements.count; id++) {
        if (module->elements.items[id].mode == SEGMENT_DECLARATIVE) {
            module->elements.items[id].items.count = 0;
        }
    }
    module_visit_outside_code(module, note_outside_code, splitter);
}

// Routes

// Returns the placeholder, or NO_INDEX.
static FunctionId give_slot(Splitter *splitter, FunctionId function, uint32_t slot) {
    Module *const module = splitter->module;
    splitter->routes[function].slot = slot;
    VECTOR_PUSH(splitter->arena, splitter->result.placeholders,
                (Placeholder){slot, module->functions.items[function].entity.name});
    if (splitter->options->placeholder_prefix == NULL) {
        return NO_INDEX;
    }
    Buffer from = {.arena = splitter->arena};
    buffer_printf(&from, "%s", splitter->options->placeholder_prefix);
    if (!splitter->options->has_bare_placeholders) {
        buffer_append_byte(&from, '.');
        buffer_append(&from,
                      splitter->partition.secondaries.items[splitter->partition.homes[function]]);
    }
    Buffer name = {.arena = splitter->arena};
    buffer_printf(&name, "%" PRIu32, slot);
    const FunctionId id = reserve_functions(module, 1);
    define_import(module, id, buffer_bytes(&from), buffer_bytes(&name),
                  module->functions.items[function].type);
    module->functions.items[id].entity.name =
        prefixed_name(module, "placeholder_", buffer_bytes(&name));
    return id;
}

// A function whose only reference is in a fixed slot needs no forwarder, and no other slot.
static void reuse_slots(Splitter *splitter) {
    ElementSegment *const segment = splitter->slots.fixed;
    if (segment == NULL || splitter->options->placeholder_prefix == NULL) {
        return;
    }
    for (uint32_t i = 0; i < segment->items.count; i++) {
        ElementItem *const item = &segment->items.items[i];
        if (item->expression == NULL && is_across(splitter, item->function, PRIMARY) &&
            splitter->routes[item->function].reference_count == 1) {
            splitter->routes[item->function].is_referenced_across = false;
            item->function = give_slot(splitter, item->function, splitter->slots.fixed_start + i);
        }
    }
}

static void add_slot(Splitter *splitter, FunctionId function) {
    const uint32_t slot = slot_table_add(&splitter->slots);
    const FunctionId placeholder = give_slot(splitter, function, slot);
    if (placeholder != NO_INDEX) {
        slot_table_preset(&splitter->slots, placeholder);
    }
}

// A loop of tail calls through it must not start to grow the stack.
static FunctionId add_forwarder(Splitter *splitter, FunctionId function, CodeWriter *writer) {
    Module *const module = splitter->module;
    const TypeId type = module->functions.items[function].type;
    code_writer_clear(writer);
    start_thunk(writer, module, function);
    slot_emit_call(writer, &splitter->slots, splitter->routes[function].slot, type,
                   (module->used_features & FEATURE_TAIL_CALL) != 0);
    return add_derived_function(module, function, "$forwarder", type, body_finish(module, writer));
}

// The new slots of each secondary lie together, so one segment fills them.
static void add_routes(Splitter *splitter) {
    splitter->slots = slot_table_choose(splitter->module, splitter->options->may_add_table);
    reuse_slots(splitter);
    CodeWriter writer = code_writer_make(splitter->arena);
    for (Home home = 0; home < splitter->partition.secondaries.count; home++) {
        for (uint32_t i = 0; i < splitter->residents[home].count; i++) {
            const FunctionId id = splitter->residents[home].items[i];
            Route *const route = &splitter->routes[id];
            if (route->slot == NO_INDEX &&
                (route->is_called_across || route->is_referenced_across)) {
                add_slot(splitter, id);
            }
            if (route->is_referenced_across) {
                route->forwarder = add_forwarder(splitter, id, &writer);
            }
        }
    }
    slot_table_finish(&splitter->slots);
    splitter->result.table = splitter->slots.table;
}

static void reroute_body(void *state, Worker *worker, FunctionId id) {
    const Splitter *const splitter = state;
    if (id >= splitter->function_count) {
        return;
    }
    Module *const module = splitter->module;
    const Code *const body = &module->functions.items[id].body;
    Splice splice = splice_body(module, id, worker);
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference reference = body->references[i];
        const bool is_forwarded =
            reference.use == USE_REF_FUNC && splitter->routes[reference.id].forwarder != NO_INDEX;
        if (!is_forwarded && !(reference_is(reference, USES_DIRECT_CALL) &&
                               is_across(splitter, reference.id, splitter->partition.homes[id]))) {
            continue;
        }
        const Route *const route = &splitter->routes[reference.id];
        CodeWriter *const writer = splice_replace(&splice, anchor_start(reference),
                                                  anchor_end(body, reference, &worker->failure));
        if (is_forwarded) {
            EMIT(writer, OP_WITH(REF_FUNC, route->forwarder));
        } else {
            slot_emit_call(writer, &splitter->slots, route->slot,
                           module->functions.items[reference.id].type,
                           reference.use == USE_RETURN_CALL);
        }
    }
    splice_finish(&splice);
}

// Sharing

static void index_exports(Splitter *splitter) {
    Module *const module = splitter->module;
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        splitter->exports[space] =
            ARENA_ONES(splitter->arena, uint32_t, module_entity_count(module, space));
    }
    for (uint32_t i = module->exports.count; i-- > 0;) {
        Export *const export = &module->exports.items[i];
        if (export->space == SPACE_FUNCTION && is_across(splitter, export->id, PRIMARY)) {
            export->id = splitter->routes[export->id].forwarder;
        }
        splitter->exports[export->space][export->id] = i;
    }
    splitter->export_names =
        unique_names_make(splitter->arena, module_export_names(module, splitter->arena));
}

static Bytes make_export_name(Splitter *splitter, Space space, uint32_t id) {
    Module *const module = splitter->module;
    const char *const prefix = splitter->options->export_prefix;
    if (splitter->options->keeps_names) {
        const Bytes own = module_entity(module, space, id)->name;
        const Bytes name = own.size != 0 && bytes_are_utf8(own) ? own : bytes_of(space_name(space));
        return unique_names_claim(&splitter->export_names, prefixed_name(module, prefix, name));
    }
    Bytes name;
    do {
        name = prefixed_name(module, prefix,
                             short_name_next(&splitter->next_short_name, splitter->arena));
    } while (!name_set_add(&splitter->export_names.taken, name));
    return name;
}

static void import_from_primary(Splitter *splitter, Space space, uint32_t id) {
    Module *const module = splitter->module;
    if (splitter->exports[space][id] == NO_INDEX) {
        const Export export = {make_export_name(splitter, space, id), space, id};
        splitter->exports[space][id] = module->exports.count;
        VECTOR_PUSH(module->arena, module->exports, export);
    }
    if (space == SPACE_GLOBAL && module->globals.items[id].is_mutable) {
        module->used_features |= FEATURE_MUTABLE_GLOBALS;
    }
    copier_import(&splitter->copier, space, id, bytes_of(splitter->options->import_namespace),
                  module->exports.items[splitter->exports[space][id]].name);
}

// Memory 0 stays first.
static void share(void *state, Space space, uint32_t id) {
    Splitter *const splitter = state;
    if (space == SPACE_MEMORY && id != 0 && splitter->copier.ids[space][0] == NO_INDEX) {
        import_from_primary(splitter, space, 0);
    }
    import_from_primary(splitter, space, id);
}

// The secondaries

// A key ranks a function of the secondary by its slot.
static void fill_slots(const Splitter *splitter, const SortKey *keys, uint32_t count) {
    const Copier *const copier = &splitter->copier;
    const GlobalId base = splitter->slots.base;
    const SlotTable slots =
        slot_table_in(copier->to, copier->ids[SPACE_TABLE][splitter->slots.table],
                      base != NO_INDEX ? copier->ids[SPACE_GLOBAL][base] : base);
    slots_overwrite(&slots, keys, count);
}

static Module *make_secondary(Splitter *splitter, IndexVector residents) {
    Module *const primary = splitter->module;
    Module *const secondary = module_create(primary->context);
    Copier *const copier = &splitter->copier;
    copier_start(copier, secondary, 0);
    VECTOR_RESERVE(secondary->arena, secondary->functions, residents.count);
    VECTOR(SortKey) slots = {0};
    for (uint32_t i = 0; i < residents.count; i++) {
        const FunctionId id = residents.items[i];
        copier_copy(copier, SPACE_FUNCTION, id);
        if (splitter->routes[id].slot != NO_INDEX) {
            VECTOR_PUSH(splitter->arena, slots,
                        sort_key(splitter->routes[id].slot, copier->ids[SPACE_FUNCTION][id]));
        }
    }
    if (slots.count != 0) {
        share(splitter, SPACE_TABLE, splitter->slots.table);
        if (splitter->slots.base != NO_INDEX) {
            share(splitter, SPACE_GLOBAL, splitter->slots.base);
        }
    }
    copier_close(copier, share, splitter);
    copiers_finish(copier, 1);
    if (slots.count != 0) {
        sort_keys(slots.items, slots.count);
        fill_slots(splitter, slots.items, slots.count);
    }
    for (uint32_t i = 0; i < primary->custom_sections.count; i++) {
        if (bytes_is(primary->custom_sections.items[i].name, "target_features")) {
            VECTOR_PUSH(secondary->arena, secondary->custom_sections,
                        primary->custom_sections.items[i]);
        }
    }
    secondary->source_map = primary->source_map;
    primary->used_features |= secondary->used_features;
    return secondary;
}

// No body names a moved function any more, but tables, globals and segments may.
static void remove_moved(const Splitter *splitter) {
    Module *const module = splitter->module;
    FunctionId *const map = ARENA_ARRAY(splitter->arena, FunctionId, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const bool has_moved = id < splitter->function_count && is_across(splitter, id, PRIMARY);
        module->functions.items[id].entity.removed = has_moved;
        map[id] = has_moved ? splitter->routes[id].forwarder : id;
    }
    module_redirect(module, SPACE_FUNCTION, map);
}

Split module_split(Module *module, Partition partition, const SplitOptions *options) {
    Arena *const arena = module->arena;
    const uint32_t count = partition.secondaries.count;
    Splitter splitter = {.module = module,
                         .arena = arena,
                         .partition = partition,
                         .options = options,
                         .function_count = module->functions.count,
                         .residents = ARENA_ZEROS(arena, IndexVector, count),
                         .routes = ARENA_ARRAY(arena, Route, module->functions.count)};
    survey(&splitter);
    add_routes(&splitter);
    if (options->initial_table_size != UNCHANGED_SIZE) {
        set_initial_table_size(module, options->initial_table_size);
    }
    module_for_each_body(module, reroute_body, &splitter);

    index_exports(&splitter);
    splitter.copier = copier_make(module);
    Module **const secondaries = ARENA_ARRAY(arena, Module *, count);
    for (Home home = 0; home < count; home++) {
        secondaries[home] = make_secondary(&splitter, splitter.residents[home]);
    }
    remove_moved(&splitter);
    splitter.result.secondaries = secondaries;
    return splitter.result;
}
