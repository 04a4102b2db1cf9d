// Spreads "can suspend" from callees to callers. An indirect call through a table that only its
// segments fill goes by way of a node for its type, which the table's functions of that type reach.
#include "analysis/exposure.h"
#include "code/cursor.h"
#include "passes/instrument/asyncify/asyncify.h"
#include "wasm/mentions.h"

typedef struct Caller {
    FunctionId function;
    uint32_t next; // Of the same callee.
} Caller;

typedef struct Spreader {
    const Module *module;
    Arena *arena;
    Reach reach;
    bool presumes;
    bool follows_callers; // False under an only list.
    Buffer *printed;      // NULL unless verbose.
    BitSet is_in_table;   // In a closed one.
    VECTOR(Caller) callers;
    uint32_t *last_callers; // By function, and then by type.
    IndexVector pending;    // Likewise numbered: they can suspend, and their callers are not told.
} Spreader;

// Tables

// Emscripten promises that what the segments put in its table stays. If they fill it and it cannot
// grow, the host can add nothing either: slot 0 is the null pointer.
static bool is_sealed(const Module *module, const PassOptions *options, TableId id) {
    const Table *const table = &module->tables.items[id];
    if (table->entity.imported || !table->limits.has_maximum ||
        pass_shared_argument(options, "directize-initial-contents-immutable") == NULL) {
        return false;
    }
    uint64_t filled = 1;
    for (ElementId i = 0; i < module->elements.count; i++) {
        const ElementSegment *const segment = &module->elements.items[i];
        if (segment->entity.removed || segment->mode != SEGMENT_ACTIVE || segment->table != id) {
            continue;
        }
        const Instruction offset = sole_instruction(&segment->offset, module->arena->failure);
        if (!instruction_is_integer(&offset) || offset.bits != filled) {
            return false;
        }
        for (uint32_t item = 0; item < segment->items.count; item++) {
            filled += segment->items.items[item].expression == NULL;
        }
    }
    return filled == table->limits.maximum;
}

// The host may supply a function of any subtype of an import's type.
static bool is_known_function(const Module *module, ElementItem item) {
    if (item.expression != NULL) {
        return sole_instruction(item.expression, module->arena->failure).opcode == OP_REF_NULL;
    }
    return !module->functions.items[item.function].entity.imported ||
           module_function_type(module, item.function)->is_final;
}

static void open_tables_of_body(BitSet open, const Code *body) {
    for (uint32_t i = 0; i < body->reference_count; i++) {
        if (body->references[i].use == USE_TABLE_WRITE) {
            bit_set_add(open, body->references[i].id);
        }
    }
}

static BitSet find_open_tables(const Module *module, const PassOptions *options, Arena *arena) {
    const BitSet open = host_tables(module, arena);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (module->tables.items[id].initializer.bytes.size != 0) {
            bit_set_add(open, id);
        } else if (id == 0 && is_sealed(module, options, id)) {
            bit_set_remove(open, id);
        }
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            open_tables_of_body(open, &module->functions.items[id].body);
        }
    }
    return open;
}

static void survey_segment(const Spreader *spreader, const ElementSegment *segment) {
    for (uint32_t i = 0; i < segment->items.count; i++) {
        const ElementItem item = segment->items.items[i];
        if (!is_known_function(spreader->module, item)) {
            bit_set_add(spreader->reach.open_tables, segment->table);
        } else if (item.expression == NULL) {
            bit_set_add(spreader->is_in_table, item.function);
        }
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
    const Realm realm = spreader->module->functions.items[id].realm;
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
    while (spreader->pending.count != 0) {
        const uint32_t callee = VECTOR_POP(spreader->pending);
        for (uint32_t i = spreader->last_callers[callee]; i != NO_INDEX;
             i = spreader->callers.items[i].next) {
            reach_caller(spreader, spreader->callers.items[i].function,
                         callee < spreader->module->functions.count ? callee : NO_INDEX);
        }
    }
}

static void add_caller(Spreader *spreader, uint32_t callee, FunctionId caller) {
    uint32_t *const last = &spreader->last_callers[callee];
    if (*last == NO_INDEX || spreader->callers.items[*last].function != caller) {
        VECTOR_PUSH(spreader->arena, spreader->callers, (Caller){caller, *last});
        *last = spreader->callers.count - 1;
    }
}

static void survey_body(Spreader *spreader, FunctionId id) {
    const Module *const module = spreader->module;
    const Code *const body = &module->functions.items[id].body;
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference reference = body->references[i];
        if (reference_is(reference, USES_DIRECT_CALL)) {
            add_caller(spreader, reference.id, id);
        } else if (spreader->reach.ignores_indirect ||
                   !reference_is(reference, USES_INDIRECT_CALL)) {
            continue;
        } else if (reference_is(reference, USES_TABLE_CALL_TYPE) &&
                   !bit_set_has(spreader->reach.open_tables, body->references[i + 1].id)) {
            add_caller(spreader,
                       module->functions.count + module->types.items[reference.id].canonical, id);
        } else {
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
    } else if (function->realm == REALM_UNWINDER) {
        explain(spreader, id, "can change the state due to a call to the runtime", NO_INDEX);
        mark(spreader, id, CALL_REPEATS, true);
    } else if (function->realm == REALM_REMOVED) {
        explain(spreader, id, "is in the remove-list, ignore", NO_INDEX);
    }
    if (function->entity.imported || function->realm == REALM_REMOVED ||
        (!spreader->follows_callers && function->realm != REALM_LISTED)) {
        reach_types(spreader, id, CALL_REPEATS);
    }
    survey_body(spreader, id);
}

Reach reach_analyze(const PassRun *run, const Module *module, bool presumes) {
    const PassOptions *const options = run->options;
    Arena *const scratch = &run->worker->scratch;
    Arena *const arena = &run->worker->temporary;
    const uint32_t count = module->functions.count;
    Spreader spreader = {
        module,
        arena,
        {ARENA_ZEROS(scratch, uint8_t, count), ARENA_ZEROS(scratch, uint8_t, module->types.count),
         find_open_tables(module, options, scratch),
         !presumes && asyncify_flag(options, "ignore-indirect")},
        presumes,
        presumes || !asyncify_has_only_list(options),
        !presumes && asyncify_flag(options, "verbose") ? run->printed : NULL,
        bit_set_make(arena, count),
        .last_callers = ARENA_ONES(arena, uint32_t, (size_t)count + module->types.count)};
    VECTOR_RESERVE(arena, spreader.callers, count + 1);
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (!segment->entity.removed && segment->mode == SEGMENT_ACTIVE) {
            survey_segment(&spreader, segment);
        }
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
        if (function_has_body(function) && function->realm == REALM_LISTED &&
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
    if (reach->ignores_indirect && module->functions.items[graph->function].realm != REALM_LISTED) {
        return CALL_NEVER_SUSPENDS;
    }
    const bool is_open = call->opcode == OP_CALL_REF || call->opcode == OP_RETURN_CALL_REF ||
                         bit_set_has(reach->open_tables, (TableId)call->second);
    return is_open ? CALL_REPEATS : reach->type_kinds[module->types.items[call->index].canonical];
}
