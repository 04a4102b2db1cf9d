// Reads the lists of names, and records what they say of each function as its realm.
#include "passes/instrument/asyncify/asyncify.h"
#include "support/name_list.h"
#include "support/pattern.h"
#include "wasm/names.h"

enum { LARGEST_TINY_BODY = 48 };

const char *asyncify_argument(const PassOptions *options, const char *name, const char *old_name) {
    static const char prefix[] = "asyncify-";
    for (uint32_t i = options->shared_arguments.count; i-- > 0;) {
        const SharedArgument argument = options->shared_arguments.items[i];
        if (!bytes_start_with(bytes_of(argument.key), prefix)) {
            continue;
        }
        const char *const key = argument.key + strlen(prefix);
        if (strcmp(key, name) == 0 || (old_name != NULL && strcmp(key, old_name) == 0)) {
            return argument.value;
        }
    }
    return NULL;
}

// Imports

static bool may_suspend(const Import *import) {
    return import->space == SPACE_FUNCTION && !bytes_is(import->module, "asyncify");
}

// Each as `module.name`.
static Names import_names(const Module *module, Arena *arena) {
    Names names = {0};
    for (uint32_t i = 0; i < module->imports.count; i++) {
        Buffer name = {.arena = arena};
        buffer_append(&name, module->imports.items[i].module);
        buffer_append_byte(&name, '.');
        buffer_append(&name, module->imports.items[i].name);
        VECTOR_PUSH(arena, names, buffer_bytes(&name));
    }
    return names;
}

static Names read_import_list(const PassOptions *options, Names imports, Arena *arena) {
    return name_list_read(arena, "asyncify-imports", asyncify_argument(options, "imports", NULL),
                          imports);
}

BitSet asyncify_suspending_imports(const PassRun *run, const Module *module) {
    Arena *const arena = &run->worker->temporary;
    const BitSet suspending = bit_set_make(arena, module->functions.count);
    if (asyncify_flag(run->options, "ignore-imports")) {
        return suspending;
    }
    const Names names = import_names(module, arena);
    const Names list = read_import_list(run->options, names, arena);
    PatternSet *const patterns = pattern_set_make(arena, list);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (may_suspend(import) &&
            (list.count == 0 || pattern_set_match(patterns, names.items[i]))) {
            bit_set_add(suspending, import->id);
        }
    }
    return suspending;
}

// Toolchains list every import that could suspend, so most entries match nothing. One with a space
// is more likely two that lack their comma.
static void check_import_list(const PassRun *run, const Module *module) {
    Arena *const arena = &run->worker->temporary;
    const Names names = import_names(module, arena);
    const Names list = read_import_list(run->options, names, arena);
    Names suspects = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        if (memchr(list.items[i].data, ' ', list.items[i].size) != NULL) {
            VECTOR_PUSH(arena, suspects, list.items[i]);
        }
    }
    PatternSet *const patterns = pattern_set_make(arena, suspects);
    for (uint32_t i = 0; i < names.count; i++) {
        pattern_set_match(patterns, names.items[i]);
    }
    pattern_set_warn_of_unmatched(patterns, "asyncify-imports names no import", run->log);
}

// Functions

typedef struct List {
    const char *name;
    const char *old_name;
    Realm realm;
} List;

enum { REMOVE_LIST, ADD_LIST, ONLY_LIST };

static const List LISTS[] = {[REMOVE_LIST] = {"removelist", "blacklist", REALM_REMOVED},
                             [ADD_LIST] = {"addlist", NULL, REALM_LISTED},
                             [ONLY_LIST] = {"onlylist", "whitelist", REALM_LISTED}};

static const char *list_value(const PassOptions *options, uint32_t list) {
    const char *const value = asyncify_argument(options, LISTS[list].name, LISTS[list].old_name);
    return name_list_is_empty(value) ? NULL : value;
}

bool asyncify_has_only_list(const PassOptions *options) {
    return list_value(options, ONLY_LIST) != NULL;
}

typedef struct Matcher {
    Module *module;
    Arena *arena;
    Names names;    // By function, be it removed or not.
    BitSet removed; // Those on the remove list.
    const List *list;
} Matcher;

static void enlist(const Matcher *matcher, FunctionId id) {
    Function *const function = &matcher->module->functions.items[id];
    const char *complaint = function->entity.imported ? "names an import" : NULL;
    if (matcher->list->realm == REALM_REMOVED) {
        bit_set_add(matcher->removed, id);
    } else if (bit_set_has(matcher->removed, id)) {
        complaint = "names a function that is also on the remove list";
    }
    if (complaint != NULL) {
        Buffer name = {.arena = matcher->arena};
        buffer_append_escaped(&name, function->entity.name);
        fail(matcher->arena->failure, "asyncify-%s %s: %.*s", matcher->list->name, complaint,
             (int)name.size, (const char *)name.data);
    }
    if (function->zone <= REALM_LISTED ||
        (function->zone == REALM_UNWINDER && matcher->list->realm == REALM_REMOVED)) {
        function->zone = (uint8_t)matcher->list->realm;
    }
}

// No wildcard reaches an import.
static void apply_list(const Matcher *matcher, const char *text, Buffer *log) {
    Buffer label = {.arena = matcher->arena};
    buffer_printf(&label, "asyncify-%s", matcher->list->name);
    const Names entries =
        name_list_read(matcher->arena, (const char *)label.data, text, matcher->names);
    const NameSet spelt = name_set_make(matcher->arena, entries);
    PatternSet *const patterns = pattern_set_make(matcher->arena, entries);
    for (FunctionId id = 0; entries.count != 0 && id < matcher->names.count; id++) {
        const Bytes name = matcher->names.items[id];
        if (matcher->module->functions.items[id].entity.imported
                ? name_set_has(&spelt, name) && !pattern_has_wildcard(name)
                : pattern_set_match(patterns, name)) {
            enlist(matcher, id);
        }
    }
    if (log != NULL) {
        buffer_printf(&label, " names no function");
        pattern_set_warn_of_unmatched(patterns, (const char *)label.data, log);
    }
}

// Returns whether there is any list. `log` may be NULL.
static bool apply_lists(const PassRun *run, Module *module, Buffer *log) {
    Arena *const arena = &run->worker->temporary;
    const bool has_other =
        list_value(run->options, REMOVE_LIST) != NULL || list_value(run->options, ADD_LIST) != NULL;
    if (has_other == asyncify_has_only_list(run->options)) {
        if (has_other) {
            fail(arena->failure, "asyncify-onlylist cannot go with an add list or a remove list");
        }
        return false;
    }
    Matcher matcher = {module, arena, module_entity_names(module, SPACE_FUNCTION, arena),
                       bit_set_make(arena, module->functions.count), NULL};
    for (uint32_t list = 0; list < COUNT_OF(LISTS); list++) {
        matcher.list = &LISTS[list];
        apply_list(&matcher, list_value(run->options, list), log);
    }
    return true;
}

// Realms

// By function: the realm of whatever calls it directly. NULL if it is REALM_ANY for all.
static uint8_t *find_runtime_imports(const Module *module, Arena *arena) {
    uint8_t *realms = NULL;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space == SPACE_FUNCTION && bytes_is(import->module, "asyncify")) {
            realms = realms != NULL ? realms : ARENA_ZEROS(arena, uint8_t, module->functions.count);
            const bool is_innermost =
                bytes_is(import->name, "start_unwind") || bytes_is(import->name, "stop_rewind");
            realms[import->id] = is_innermost ? REALM_UNWINDER : REALM_SCHEDULER;
        }
    }
    return realms;
}

// Returns whether the module has a runtime of its own.
static bool mark_runtime(Module *module, Arena *arena) {
    const uint8_t *const realms = find_runtime_imports(module, arena);
    for (FunctionId id = 0; realms != NULL && id < module->functions.count; id++) {
        Function *const function = &module->functions.items[id];
        const Code *const body = &function->body;
        for (uint32_t i = 0; function_has_body(function) && i < body->reference_count; i++) {
            if (reference_is(body->references[i], USES_DIRECT_CALL) &&
                realms[body->references[i].id] > function->zone) {
                function->zone = realms[body->references[i].id];
            }
        }
    }
    return realms != NULL;
}

// Users list the functions that they saw in a stack trace, after wasm-opt had inlined the tiny ones
// and those with one caller. Ours may survive where those did not, so they join their callers.
static void enlist_inlined_callees(Module *module, Arena *arena) {
    Function *const functions = module->functions.items;
    uint32_t *const call_counts = ARENA_ZEROS(arena, uint32_t, module->functions.count);
    IndexVector pending = {0};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Code *const body = &functions[id].body;
        for (uint32_t i = 0; i < body->reference_count; i++) {
            if (reference_is(body->references[i], USES_DIRECT_CALL)) {
                call_counts[body->references[i].id]++;
            }
        }
        if (functions[id].zone == REALM_LISTED) {
            VECTOR_PUSH(arena, pending, id);
        }
    }
    while (pending.count != 0) {
        const Code *const body = &functions[VECTOR_POP(pending)].body;
        for (uint32_t i = 0; i < body->reference_count; i++) {
            const FunctionId id = body->references[i].id;
            if (reference_is(body->references[i], USES_DIRECT_CALL) &&
                functions[id].zone == REALM_UNLISTED &&
                (call_counts[id] == 1 || functions[id].body.bytes.size <= LARGEST_TINY_BODY)) {
                functions[id].zone = REALM_LISTED;
                VECTOR_PUSH(arena, pending, id);
            }
        }
    }
}

void asyncify_assign_realms(const PassRun *run, Module *module, bool is_inlined_first) {
    Arena *const arena = &run->worker->temporary;
    const bool has_runtime = mark_runtime(module, arena);
    if (!apply_lists(run, module, NULL) && !has_runtime) {
        return;
    }
    const Reach reach = reach_analyze(run, module, true);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        Function *const function = &module->functions.items[id];
        if (function->zone == REALM_ANY && reach_instruments(&reach, id)) {
            function->zone = REALM_UNLISTED;
        }
    }
    if (is_inlined_first) {
        enlist_inlined_callees(module, arena);
    }
}

void asyncify_complete_realms(const PassRun *run, Module *module) {
    apply_lists(run, module, run->options->quiet ? NULL : run->log);
    if (!run->options->quiet) {
        check_import_list(run, module);
    }
}
