#include "binary/hints.h"

#include "binary/custom_sections.h"
#include "support/sort.h"

const char *hint_name(HintKind kind) {
    static const char *const names[HINT_KIND_COUNT] = {
        "metadata.code.branch_hint",    "metadata.code.inline", "binaryen.inline",
        "binaryen.removable.if.unused", "binaryen.js.called",   "binaryen.idempotent"};
    return names[kind];
}

HintKind hint_kind_named(Bytes name) {
    HintKind kind = 0;
    while (kind < HINT_KIND_COUNT && !bytes_is(name, hint_name(kind))) {
        kind++;
    }
    return kind;
}

typedef struct Indexing {
    Reader reader;
    Bytes *by_function;
    uint32_t function_count;
} Indexing;

static void index_functions(void *state) {
    Indexing *const indexing = state;
    Reader *const reader = &indexing->reader;
    for (uint32_t functions = read_count(reader); functions > 0; functions--) {
        const FunctionId function = read_u32(reader);
        uint32_t left = read_count(reader);
        const uint8_t *const start = reader->next;
        for (; left > 0; left--) {
            read_u32(reader);
            read_sized_bytes(reader);
        }
        if (function < indexing->function_count) {
            indexing->by_function[function] = (Bytes){start, (size_t)(reader->next - start)};
        }
    }
}

HintIndex hint_index_make(const Module *module, HintKind kind, Arena *arena) {
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        const CustomSection *const section = &module->custom_sections.items[i];
        if (bytes_is(section->name, hint_name(kind))) {
            Indexing indexing = {reader_make(section->contents, arena->failure),
                                 ARENA_ZEROS(arena, Bytes, module->functions.count),
                                 module->functions.count};
            const bool is_well_formed = read_leniently(arena->failure, index_functions, &indexing);
            return (HintIndex){kind, is_well_formed ? section : NULL, indexing.by_function};
        }
    }
    return (HintIndex){.kind = kind};
}

// Indexing has read all these bytes, so the cursor cannot fail, whichever thread has it.
HintCursor hint_cursor_make(const Module *module, const HintIndex *index, FunctionId function) {
    if (index->section == NULL || index->by_function[function].size == 0) {
        return (HintCursor){.kind = index->kind};
    }
    return (HintCursor){reader_make(index->by_function[function], module->arena->failure),
                        index->kind};
}

uint8_t hint_cursor_take(HintCursor *cursor, size_t offset) {
    while (!reader_at_end(&cursor->items)) {
        Reader ahead = cursor->items;
        const size_t hinted = read_u32(&ahead);
        if (hinted > offset) {
            break;
        }
        const Bytes value = read_sized_bytes(&ahead);
        cursor->items = ahead;
        if (hinted == offset && hint_is_valid(cursor->kind, value)) {
            return value.size != 0 ? value.data[0] : 0;
        }
    }
    return NO_HINT;
}

uint8_t hint_of_origin(const Module *module, HintKind kind, Origin origin) {
    const InstructionHint *const hints = module->hints.items;
    origin &= ~ORIGIN_INVERTED;
    for (uint32_t i = SORTED_COUNT_UP_TO(hints, module->hints.count, origin);
         i-- > 0 && hints[i].origin == origin;) {
        if (hints[i].kind == kind) {
            return hints[i].value;
        }
    }
    return NO_HINT;
}

bool function_may_merge(const Module *module, const Function *function) {
    const Code *const body = &function->body;
    for (uint32_t i = 0; module->hints.count != 0 && i < body->reference_count; i++) {
        const Origin origin = provenance_origin_at(body->provenance, body->references[i].offset);
        for (HintKind kind = HINT_BRANCH + 1; kind < HINT_KIND_COUNT; kind++) {
            if (hint_of_origin(module, kind, origin) != NO_HINT) {
                return false;
            }
        }
    }
    return !function->never_inline;
}

static void forbid_inlining(Function *function) {
    function->never_inline = true;
    function->never_split = true;
}

static void apply_function_hints(Module *module, Function *function, HintCursor cursor) {
    const uint8_t own = hint_cursor_take(&cursor, 0);
    if (hint_is_mark(cursor.kind)) {
        function->marks |= (uint8_t)((own != NO_HINT) << cursor.kind);
        return;
    }
    function->always_inline |= own == INLINE_ALWAYS;
    if (own == INLINE_NEVER) {
        forbid_inlining(function);
    }
    const Code *const body = &function->body;
    for (uint32_t i = 0; i < body->reference_count && !reader_at_end(&cursor.items); i++) {
        const Reference reference = body->references[i];
        if (reference_is(reference, USES_DIRECT_CALL) &&
            hint_cursor_take(&cursor, anchor_start(reference)) == INLINE_NEVER) {
            forbid_inlining(&module->functions.items[reference.id]);
        }
    }
}

// A key ranks a hint by its origin, then its kind, and holds its value last.
typedef VECTOR(SortKey) HintKeys;

static void list_hints(const Function *function, HintCursor cursor, HintKeys *keys, Arena *arena) {
    while (!reader_at_end(&cursor.items)) {
        Reader ahead = cursor.items;
        const uint32_t offset = read_u32(&ahead);
        const uint8_t value = hint_cursor_take(&cursor, offset);
        if (value != NO_HINT && offset != 0 && offset < function->body.bytes.size) {
            VECTOR_PUSH(arena, *keys,
                        sort_key(function->origin + offset, cursor.kind << 8 | value));
        }
    }
}

bool call_is_removable(const Module *module, FunctionId callee, Origin origin) {
    return (callee != NO_INDEX &&
            function_is_marked(&module->functions.items[callee], HINT_REMOVABLE)) ||
           hint_of_origin(module, HINT_REMOVABLE, origin) != NO_HINT;
}

void read_hints(Module *module, Arena *scratch) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        if (import_is_call_intrinsic(&module->imports.items[i])) {
            module->functions.items[module->imports.items[i].id].marks = 1 << HINT_REMOVABLE;
            module->has_removable_calls = true;
        }
    }
    HintKeys keys = {0};
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        const HintIndex index = hint_index_make(module, kind, scratch);
        module->has_removable_calls |= kind == HINT_REMOVABLE && index.section != NULL;
        for (FunctionId id = 0; index.section != NULL && id < module->functions.count; id++) {
            const HintCursor cursor = hint_cursor_make(module, &index, id);
            list_hints(&module->functions.items[id], cursor, &keys, scratch);
            if (kind != HINT_BRANCH) {
                apply_function_hints(module, &module->functions.items[id], cursor);
            }
        }
    }
    sort_keys(keys.items, keys.count);
    for (uint32_t i = 0; i < keys.count; i++) {
        const SortKey key = keys.items[i];
        VECTOR_PUSH(module->arena, module->hints,
                    (InstructionHint){sort_key_rank(key), (uint8_t)(key >> 8), (uint8_t)key});
    }
}
