#include "binary/hints.h"

#include "binary/custom_sections.h"
#include "binary/format.h"

const char *hint_name(HintKind kind) {
    static const char *const names[HINT_KIND_COUNT] = {"metadata.code.branch_hint",
                                                       "metadata.code.inline", "binaryen.inline"};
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
            return value.data[0];
        }
    }
    return NO_HINT;
}

static void forbid_inlining(Function *function) {
    function->never_inline = true;
    function->never_split = true;
}

static void apply_function_hints(Module *module, Function *function, HintCursor cursor) {
    const uint8_t own = hint_cursor_take(&cursor, 0);
    function->always_inline |= own == INLINE_ALWAYS;
    if (own == INLINE_NEVER) {
        forbid_inlining(function);
    }
    const Code *const body = &function->body;
    for (uint32_t i = 0; i < body->reference_count && !reader_at_end(&cursor.items); i++) {
        const Reference reference = body->references[i];
        // The id of a callee follows a one-byte opcode.
        if (reference.space == SPACE_FUNCTION && !reference_is_function_value(body, reference) &&
            hint_cursor_take(&cursor, reference.offset - 1) == INLINE_NEVER) {
            forbid_inlining(&module->functions.items[reference.id]);
        }
    }
}

void apply_inlining_hints(Module *module, Arena *scratch) {
    for (HintKind kind = HINT_ENGINE_INLINE; kind < HINT_KIND_COUNT; kind++) {
        const HintIndex index = hint_index_make(module, kind, scratch);
        for (FunctionId id = 0; index.section != NULL && id < module->functions.count; id++) {
            apply_function_hints(module, &module->functions.items[id],
                                 hint_cursor_make(module, &index, id));
        }
    }
}

static uint8_t own_hint(const Output *output, const HintIndex *index, uint32_t final_index) {
    const FunctionId id = output->numbering.ids[SPACE_FUNCTION].items[final_index];
    HintCursor cursor = hint_cursor_make(output->module, index, id);
    return hint_cursor_take(&cursor, 0);
}

void write_function_hints(Output *output, const HintIndex *index) {
    const uint32_t function_count = output->numbering.ids[SPACE_FUNCTION].count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < function_count; i++) {
        count += own_hint(output, index, i) != NO_HINT;
    }
    if (count == 0) {
        return;
    }
    const OutputPart section = output_open(output, SECTION_CUSTOM);
    output_sized_bytes(output, index->section->name);
    output_unsigned(output, count);
    for (uint32_t i = 0; i < function_count; i++) {
        const uint8_t hint = own_hint(output, index, i);
        if (hint != NO_HINT) {
            const uint8_t vector[] = {1, 0, 1, hint}; // One item, at offset 0, of one byte.
            output_unsigned(output, i);
            output_bytes(output, (Bytes){vector, sizeof vector});
        }
    }
    output_close(output, section);
}
