// Reads the lists of names, and records what they say of each function as its realm.
#include "passes/asyncify/asyncify.h"
#include "support/pattern.h"

enum { LARGEST_TINY_BODY = 48 };

typedef VECTOR(Bytes) Names;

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

// Splitting

static Bytes trimmed(Bytes text) {
    while (text.size != 0 && text.data[text.size - 1] <= ' ') {
        text.size--;
    }
    while (text.size != 0 && text.data[0] <= ' ') {
        text = (Bytes){text.data + 1, text.size - 1};
    }
    return text;
}

static Bytes list_text(const char *value) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (value == NULL) {
        return (Bytes){0};
    }
    const bool is_marked = bytes_start_with(bytes_of(value), byte_order_mark);
    return trimmed(bytes_of(value + (is_marked ? strlen(byte_order_mark) : 0)));
}

// The commas of a C++ signature are inside brackets.
static Names split_list(const char *value, bool minds_brackets, Arena *arena) {
    const Bytes text = list_text(value);
    Names names = {0};
    if (text.size == 0) {
        return names;
    }
    const bool has_lines = memchr(text.data, '\n', text.size) != NULL;
    int64_t depth = 0;
    for (size_t i = 0, start = 0; i <= text.size; i++) {
        const int character = i < text.size ? text.data[i] : '\n';
        if (character == '\n' || (character == ',' && !has_lines && depth == 0)) {
            const Bytes name = trimmed((Bytes){text.data + start, i - start});
            if (name.size != 0) {
                VECTOR_PUSH(arena, names, name);
            }
            start = i + 1;
        } else if (minds_brackets && !has_lines) {
            depth += (strchr("(<[{", character) != NULL) - (strchr(")>]}", character) != NULL);
        }
    }
    if (depth != 0) {
        fail(arena->failure, "an Asyncify list has unbalanced brackets; "
                             "put each name on a line of its own if they are meant");
    }
    return names;
}

BitSet asyncify_suspending_imports(const PassRun *run, const Module *module) {
    Arena *const arena = &run->worker->temporary;
    const BitSet suspending = bit_set_make(arena, module->functions.count);
    if (asyncify_flag(run->options, "ignore-imports")) {
        return suspending;
    }
    const Names patterns =
        split_list(asyncify_argument(run->options, "imports", NULL), false, arena);
    Buffer name = {.arena = arena};
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space != SPACE_FUNCTION || bytes_is(import->module, "asyncify")) {
            continue;
        }
        name.size = 0;
        buffer_append(&name, import->module);
        buffer_append_byte(&name, '.');
        buffer_append(&name, import->name);
        bool suspends = patterns.count == 0;
        for (uint32_t p = 0; !suspends && p < patterns.count; p++) {
            suspends = pattern_matches(patterns.items[p], buffer_bytes(&name));
        }
        if (suspends) {
            bit_set_add(suspending, import->id);
        }
    }
    return suspending;
}

// Matching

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
    return list_text(value).size != 0 ? value : NULL;
}

bool asyncify_has_only_list(const PassOptions *options) {
    return list_value(options, ONLY_LIST) != NULL;
}

typedef struct Matcher {
    Module *module;
    Arena *arena;
    HashTable by_name;     // The last function with each, be it removed or not.
    FunctionId *namesakes; // By function: the one before it with the same name, or NO_INDEX.
    BitSet removed;        // Those on the remove list.
    const List *list;
} Matcher;

// A message that ends in a name from the module or a list.
static const char *about(const Matcher *matcher, const char *complaint, Bytes name) {
    Buffer message = {.arena = matcher->arena};
    buffer_printf(&message, "asyncify-%s %s: ", matcher->list->name, complaint);
    buffer_append_escaped(&message, name);
    buffer_append_byte(&message, '\0');
    return (const char *)message.data;
}

static void enlist(const Matcher *matcher, FunctionId id) {
    Function *const function = &matcher->module->functions.items[id];
    const char *complaint = function->entity.imported ? "names an import" : NULL;
    if (matcher->list->realm == REALM_REMOVED) {
        bit_set_add(matcher->removed, id);
    } else if (bit_set_has(matcher->removed, id)) {
        complaint = "names a function that is also on the remove list";
    }
    if (complaint != NULL) {
        fail(matcher->arena->failure, "%s", about(matcher, complaint, function->entity.name));
    }
    if (function->realm <= REALM_LISTED ||
        (function->realm == REALM_UNWINDER && matcher->list->realm == REALM_REMOVED)) {
        function->realm = (uint8_t)matcher->list->realm;
    }
}

// The last function with the name; or NO_INDEX, with the probe at the place for it.
static FunctionId find_name(Matcher *matcher, Bytes name, HashProbe *probe) {
    *probe = hash_table_probe(&matcher->by_name, hash_bytes(0, name));
    for (FunctionId id; hash_probe_next(probe, &id);) {
        if (bytes_equal(name, matcher->module->functions.items[id].entity.name)) {
            return id;
        }
    }
    return NO_INDEX;
}

// Returns whether it matches any function.
static bool enlist_matches(Matcher *matcher, Bytes pattern) {
    const Function *const functions = matcher->module->functions.items;
    bool has_match = false;
    if (memchr(pattern.data, '*', pattern.size) != NULL) {
        for (FunctionId id = 0; id < matcher->module->functions.count; id++) {
            if (!functions[id].entity.imported &&
                pattern_matches(pattern, functions[id].entity.name)) {
                enlist(matcher, id);
                has_match = true;
            }
        }
        return has_match;
    }
    HashProbe probe;
    for (FunctionId id = find_name(matcher, pattern, &probe); id != NO_INDEX;
         id = matcher->namesakes[id]) {
        enlist(matcher, id);
        has_match = true;
    }
    return has_match;
}

static void index_names(Matcher *matcher) {
    for (FunctionId id = 0; id < matcher->module->functions.count; id++) {
        HashProbe probe;
        matcher->namesakes[id] =
            find_name(matcher, matcher->module->functions.items[id].entity.name, &probe);
        (matcher->namesakes[id] == NO_INDEX ? hash_probe_insert : hash_probe_replace)(&probe, id);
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
    Matcher matcher = {module,
                       arena,
                       hash_table_make(arena, module->functions.count),
                       ARENA_ARRAY(arena, FunctionId, module->functions.count),
                       bit_set_make(arena, module->functions.count),
                       NULL};
    index_names(&matcher);
    for (uint32_t list = 0; list < COUNT_OF(LISTS); list++) {
        matcher.list = &LISTS[list];
        const Names patterns = split_list(list_value(run->options, list), true, arena);
        for (uint32_t i = 0; i < patterns.count; i++) {
            if (!enlist_matches(&matcher, patterns.items[i]) && log != NULL) {
                buffer_printf(log, "warning: %s\n",
                              about(&matcher, "names no function", patterns.items[i]));
            }
        }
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

static bool is_call(const Code *body, uint32_t index) {
    const Reference reference = body->references[index];
    return reference.space == SPACE_FUNCTION && !reference_is_function_value(body, reference);
}

// Returns whether the module has a runtime of its own.
static bool mark_runtime(Module *module, Arena *arena) {
    const uint8_t *const realms = find_runtime_imports(module, arena);
    for (FunctionId id = 0; realms != NULL && id < module->functions.count; id++) {
        Function *const function = &module->functions.items[id];
        const Code *const body = &function->body;
        for (uint32_t i = 0; function_has_body(function) && i < body->reference_count; i++) {
            if (is_call(body, i) && realms[body->references[i].id] > function->realm) {
                function->realm = realms[body->references[i].id];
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
            if (is_call(body, i)) {
                call_counts[body->references[i].id]++;
            }
        }
        if (functions[id].realm == REALM_LISTED) {
            VECTOR_PUSH(arena, pending, id);
        }
    }
    while (pending.count != 0) {
        const Code *const body = &functions[VECTOR_POP(pending)].body;
        for (uint32_t i = 0; i < body->reference_count; i++) {
            const FunctionId id = body->references[i].id;
            if (is_call(body, i) && functions[id].realm == REALM_UNLISTED &&
                (call_counts[id] == 1 || functions[id].body.bytes.size <= LARGEST_TINY_BODY)) {
                functions[id].realm = REALM_LISTED;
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
        if (function->realm == REALM_ANY && reach_instruments(&reach, id)) {
            function->realm = REALM_UNLISTED;
        }
    }
    if (is_inlined_first) {
        enlist_inlined_callees(module, arena);
    }
}

void asyncify_complete_realms(const PassRun *run, Module *module) {
    apply_lists(run, module, run->options->quiet ? NULL : run->log);
}
