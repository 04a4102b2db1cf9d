// Spreads "can suspend" from callees to callers. An indirect call through a table that only its
// segments fill goes by way of a node for its type, which the table's functions of that type reach.
#include "analysis/call_graph.h"
#include "analysis/tables.h"
#include "passes/instrument/asyncify/asyncify.h"

typedef struct Spreader {
    const Module *module;
    Arena *arena;
    Reach reach;
    bool presumes;
    bool follows_callers;      // False under an only list.
    Buffer *printed;           // NULL unless verbose.
    BitSet is_in_table;        // In a closed one.
    IndexVector *type_callers; // By canonical type: those that call it through a closed table.
    // A work list of functions, and after them types, that can suspend and whose callers are next.
    IndexVector pending;
} Spreader;

// Tables

// Emscripten promises that what the segments put in its table stays. If they fill it and it cannot
// grow, the host can add nothing either: slot 0 is the null pointer.
static bool is_sealed(const Table *table, const TableImage *image, const PassOptions *options) {
    bool is_full = !table->entity.imported && table->limits.has_maximum &&
                   table->limits.maximum <= image->count && pass_trusts_table_segments(options);
    for (uint32_t i = 1; is_full && i < image->count; i++) {
        is_full = slot_holds_function(image->slots[i]);
    }
    return is_full;
}

// The host may supply a function of any subtype of an import's type.
static bool is_known_function(const Module *module, FunctionId id) {
    return !module->functions.items[id].entity.imported ||
           module_function_type(module, id)->is_final;
}

static void survey_table(const Spreader *spreader, const PassOptions *options, TableId id) {
    const Module *const module = spreader->module;
    const TableUsage usage = table_usage_of(module)[id];
    const TableImage *const image = &table_images_of(module)[id];
    bool is_open =
        usage.is_written || !image->is_exact || image->rest != SLOT_NULL ||
        (usage.is_shared && !(id == 0 && is_sealed(module->tables.items, image, options)));
    for (uint32_t i = 0; i < image->count; i++) {
        if (slot_holds_function(image->slots[i])) {
            is_open |= !is_known_function(module, image->slots[i]);
            bit_set_add(spreader->is_in_table, image->slots[i]);
        }
    }
    if (is_open) {
        bit_set_add(spreader->reach.open_tables, id);
    }
}

// Spreading

static void print_name(const Spreader *spreader, FunctionId id) {
    const Bytes name = spreader->module->functions.items[id].entity.name;
    if (name.size == 0) {
        buffer_printf(spreader->printed, "%u", (unsigned)id);
    }
    buffer_append_escaped(spreader->printed, name);
}

// `cause` is a function that ends the line, or NO_INDEX.
static void explain(const Spreader *spreader, FunctionId id, const char *reason, FunctionId cause) {
    if (spreader->printed != NULL) {
        buffer_append(spreader->printed, bytes_of("[asyncify] "));
        print_name(spreader, id);
        buffer_printf(spreader->printed, " %s", reason);
        if (cause != NO_INDEX) {
            print_name(spreader, cause);
        }
        buffer_append_byte(spreader->printed, '\n');
    }
}

static void reach_types(Spreader *spreader, FunctionId id, CallKind kind) {
    const Module *const module = spreader->module;
    TypeId type =
        bit_set_has(spreader->is_in_table, id) ? module->functions.items[id].type : NO_INDEX;
    for (; type != NO_INDEX; type = module->types.items[type].supertype) {
        const TypeId canonical = module->types.items[type].canonical;
        uint8_t *const known = &spreader->reach.type_kinds[canonical];
        if (*known == CALL_NEVER_SUSPENDS) {
            VECTOR_PUSH(spreader->arena, spreader->pending, module->functions.count + canonical);
        }
        *known = (uint8_t)max_u32(*known, kind);
    }
}

static void mark(Spreader *spreader, FunctionId id, CallKind kind, bool tells_callers) {
    spreader->reach.function_kinds[id] = (uint8_t)kind;
    reach_types(spreader, id, kind);
    if (tells_callers) {
        VECTOR_PUSH(spreader->arena, spreader->pending, id);
    }
}

// `callee` is NO_INDEX for an indirect call.
static void reach_caller(Spreader *spreader, FunctionId id, FunctionId callee) {
    const Realm realm = spreader->module->functions.items[id].zone;
    const bool is_open = realm <= REALM_LISTED || (spreader->presumes && realm == REALM_REMOVED);
    if (spreader->follows_callers && is_open &&
        spreader->reach.function_kinds[id] == CALL_NEVER_SUSPENDS) {
        explain(spreader, id,
                callee != NO_INDEX ? "can change the state due to "
                                   : "can change the state due to an indirect call",
                callee);
        mark(spreader, id, CALL_RESUMES, true);
    }
}

static void spread(Spreader *spreader) {
    const uint32_t count = spreader->module->functions.count;
    const Callers *const direct = callers_of(spreader->module);
    while (spreader->pending.count != 0) {
        const uint32_t callee = VECTOR_POP(spreader->pending);
        const IndexVector *const indirect =
            callee < count ? NULL : &spreader->type_callers[callee - count];
        const Callers callers =
            callee < count ? direct[callee] : (Callers){indirect->items, indirect->count};
        for (uint32_t i = callers.count; i-- > 0;) {
            reach_caller(spreader, callers.items[i], callee < count ? callee : NO_INDEX);
        }
    }
}

static void survey_indirect_calls(Spreader *spreader, FunctionId id) {
    const Module *const module = spreader->module;
    const Code *const body = &module->functions.items[id].body;
    for (uint32_t i = 0; !spreader->reach.ignores_indirect && i < body->reference_count; i++) {
        const Reference type = body->references[i];
        if (reference_is(type, USES_TABLE_CALL_TYPE) &&
            !bit_set_has(spreader->reach.open_tables, body->references[i + 1].id)) {
            VECTOR_PUSH(spreader->arena,
                        spreader->type_callers[module->types.items[type.id].canonical], id);
        } else if (reference_is(type, USES_INDIRECT_CALL)) {
            reach_caller(spreader, id, NO_INDEX);
        }
    }
}

// With wasm-opt every indirect call can suspend, so a list need not name what is called only in
// that way: an import, or a thunk that can simply run again.
static void survey_function(Spreader *spreader, FunctionId id, BitSet suspending_imports) {
    const Function *const function = &spreader->module->functions.items[id];
    if (function->entity.imported && bit_set_has(suspending_imports, id)) {
        explain(spreader, id, "is an import that can change the state", NO_INDEX);
        mark(spreader, id, CALL_REPEATS, true);
    } else if (function->zone == REALM_UNWINDER) {
        explain(spreader, id, "can change the state due to a call to the runtime", NO_INDEX);
        mark(spreader, id, CALL_REPEATS, true);
    } else if (function->zone == REALM_REMOVED) {
        explain(spreader, id, "is in the remove-list, ignore", NO_INDEX);
    }
    if (function->entity.imported || function->zone == REALM_REMOVED ||
        (!spreader->follows_callers && function->zone != REALM_LISTED)) {
        reach_types(spreader, id, CALL_REPEATS);
    }
    survey_indirect_calls(spreader, id);
}

Reach reach_analyze(const PassRun *run, const Module *module, bool presumes) {
    const PassOptions *const options = run->options;
    Arena *const scratch = &run->worker->scratch;
    Arena *const arena = &run->worker->temporary;
    const uint32_t count = module->functions.count;
    Spreader spreader = {module,
                         arena,
                         {ARENA_ZEROS(scratch, uint8_t, count),
                          ARENA_ZEROS(scratch, uint8_t, module->types.count),
                          bit_set_make(scratch, module->tables.count),
                          !presumes && asyncify_flag(options, "ignore-indirect")},
                         presumes,
                         presumes || !asyncify_has_only_list(options),
                         !presumes && asyncify_flag(options, "verbose") ? run->printed : NULL,
                         bit_set_make(arena, count),
                         .type_callers = ARENA_ZEROS(arena, IndexVector, module->types.count)};
    for (TableId id = 0; id < module->tables.count; id++) {
        survey_table(&spreader, options, id);
    }
    const BitSet suspending_imports = asyncify_suspending_imports(run, module);
    for (FunctionId id = 0; id < count; id++) {
        if (!module->functions.items[id].entity.removed) {
            survey_function(&spreader, id, suspending_imports);
        }
    }
    spread(&spreader);

    const bool tells_callers = presumes || asyncify_flag(options, "propagate-addlist");
    for (FunctionId id = 0; id < count; id++) {
        const Function *const function = &module->functions.items[id];
        if (function_has_body(function) && function->zone == REALM_LISTED &&
            !reach_instruments(&spreader.reach, id)) {
            explain(&spreader, id,
                    spreader.follows_callers ? "is in the add-list, add"
                                             : "is in the only-list, add",
                    NO_INDEX);
            mark(&spreader, id, CALL_RESUMES, tells_callers);
        }
    }
    spread(&spreader);
    return spreader.reach;
}

CallKind reach_call_kind(const Reach *reach, const Graph *graph, const Node *call) {
    if (call->opcode == OP_CALL || call->opcode == OP_RETURN_CALL) {
        return reach->function_kinds[call->index];
    }
    const Module *const module = graph->module;
    if (reach->ignores_indirect && module->functions.items[graph->function].zone != REALM_LISTED) {
        return CALL_NEVER_SUSPENDS;
    }
    const bool is_open = call->opcode == OP_CALL_REF || call->opcode == OP_RETURN_CALL_REF ||
                         bit_set_has(reach->open_tables, (TableId)call->second);
    return is_open ? CALL_REPEATS : reach->type_kinds[module->types.items[call->index].canonical];
}
