// Hints for new code: a function keeps its own, and an instruction has those of its origin.
#include "binary/custom_sections.h"
#include "binary/decode.h"
#include "binary/encode.h"
#include "binary/format.h"

typedef struct HintList {
    HintKind kind;
    Buffer items;
    uint32_t count;
} HintList;

void hint_write(Buffer *items, HintKind kind, uint32_t offset, uint8_t value) {
    const bool has_value = !hint_is_mark(kind);
    write_unsigned(items, offset);
    write_unsigned(items, has_value);
    buffer_append(items, (Bytes){&value, has_value});
}

static void add_hint(HintList *list, uint32_t offset, uint8_t value) {
    hint_write(&list->items, list->kind, offset, value);
    list->count++;
}

// An origin is shared with the instructions that fetch the operands or were derived from it, so the
// opcode must suit the hint too.
static bool takes_hint(Opcode opcode, HintKind kind) {
    return kind == HINT_BRANCH ? opcode_takes_branch_hint(opcode) : opcode_calls(opcode);
}

static void add_instruction_hints(HintList *list, const Module *module, PatchCursor cursor) {
    const Code *const code = cursor.code;
    const Provenance *const provenance = code->provenance;
    Reader reader = reader_make(code->bytes, module->arena->failure);
    decode_local_count(&reader);
    while (!reader_at_end(&reader)) {
        const size_t offset = reader_offset(&reader);
        Instruction instruction;
        decode_instruction(&reader, &instruction);
        if (!takes_hint(instruction.opcode, list->kind)) {
            continue;
        }
        const Origin origin = provenance_origin_at(provenance, offset);
        const uint8_t value = hint_of_origin(module, list->kind, origin);
        if (value != NO_HINT) {
            add_hint(list, patch_cursor_advance(&cursor, offset),
                     value ^ (list->kind == HINT_BRANCH && (origin & ORIGIN_INVERTED) != 0));
        }
    }
}

static bool is_on_instructions(const Module *module, HintKind kind) {
    for (uint32_t i = 0; i < module->hints.count; i++) {
        if (module->hints.items[i].kind == kind) {
            return true;
        }
    }
    return false;
}

Bytes follow_hints(const CodeLayout *layout, const HintIndex *index, Arena *arena) {
    const Module *const module = layout->module;
    const uint32_t function_count = layout->first_index + layout->count;
    FunctionId *const ids = ARENA_ARRAY(arena, FunctionId, function_count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (layout->indices.spaces[SPACE_FUNCTION][id] != NO_INDEX) {
            ids[layout->indices.spaces[SPACE_FUNCTION][id]] = id;
        }
    }

    const bool looks_inside = is_on_instructions(module, index->kind);
    Buffer entries = {.arena = arena};
    uint32_t entry_count = 0;
    HintList list = {.kind = index->kind, .items.arena = arena};
    for (uint32_t i = 0; i < function_count; i++) {
        list.items.size = list.count = 0;
        HintCursor own = hint_cursor_make(module, index, ids[i]);
        const uint8_t value = hint_cursor_take(&own, 0);
        if (value != NO_HINT && index->kind != HINT_BRANCH) {
            add_hint(&list, 0, value);
        }
        if (looks_inside && i >= layout->first_index) {
            add_instruction_hints(&list, module,
                                  layout_cursor(layout, &layout->bodies[i - layout->first_index]));
        }
        if (list.count != 0) {
            write_unsigned(&entries, i);
            write_unsigned(&entries, list.count);
            buffer_append(&entries, buffer_bytes(&list.items));
            entry_count++;
        }
    }
    Buffer section = {.arena = arena};
    if (entry_count != 0) {
        write_unsigned(&section, entry_count);
        buffer_append(&section, buffer_bytes(&entries));
    }
    return buffer_bytes(&section);
}

// The section is as an input would have it: it lists the functions by their ids.
void module_mark_functions(Module *module, HintKind mark, BitSet functions) {
    Buffer entries = {.arena = module->arena};
    uint32_t entry_count = 0;
    bool adds = false;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        Function *const function = &module->functions.items[id];
        if (bit_set_has(functions, id) && !function_is_marked(function, mark)) {
            function->marks |= (uint8_t)(1 << mark);
            adds = true;
        }
        if (function_is_marked(function, mark)) {
            static const uint8_t one_empty_hint_at_0[] = {1, 0, 0};
            write_unsigned(&entries, id);
            buffer_append(&entries, (Bytes){one_empty_hint_at_0, sizeof one_empty_hint_at_0});
            entry_count++;
        }
    }
    if (!adds) {
        return;
    }
    Buffer contents = {.arena = module->arena};
    write_unsigned(&contents, entry_count);
    buffer_append(&contents, buffer_bytes(&entries));
    const CustomSection section = {bytes_of(hint_name(mark)), buffer_bytes(&contents),
                                   SECTION_DATA_COUNT};
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        if (bytes_equal(module->custom_sections.items[i].name, section.name)) {
            module->custom_sections.items[i] = section;
            return;
        }
    }
    VECTOR_PUSH(module->arena, module->custom_sections, section);
}
