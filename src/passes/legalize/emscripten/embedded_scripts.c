#include "passes/legalize/emscripten/embedded_scripts.h"

#include "code/constants.h"
#include "code/cursor.h"
#include "code/entities.h"
#include "code/expression.h"

#define NO_ADDRESS UINT64_MAX

typedef struct ScriptSection {
    const char *start; // The exports that bound it, as is the next.
    const char *stop;
    const char *item_prefix; // Of the exports for single items, or NULL.
    bool is_loaded;          // The loader reads a side module's items.
} ScriptSection;

static const ScriptSection SECTIONS[] = {
    {"__start_em_asm", "__stop_em_asm", NULL, true},
    {"__start_em_js", "__stop_em_js", "__em_js__", true},
    {"__start_em_lib_deps", "__stop_em_lib_deps", "__em_lib_deps_", false},
};

// Addresses

// The linker writes an address as a constant, the base of a relocatable module, or their sum. That
// base counts as zero, as it does in the exported globals.
static uint64_t address_in(const Module *module, const Instruction *instructions, uint32_t count) {
    uint64_t sum = 0;
    int32_t depth = 0;
    while (count-- > 0) {
        const Instruction *const last = &instructions[count];
        if (last->opcode == OP_I32_ADD || last->opcode == OP_I64_ADD) {
            depth--;
            continue;
        }
        if (instruction_is_integer(last)) {
            sum += last->bits;
        } else if (last->opcode != OP_GLOBAL_GET || !instruction_is_fixed(module, last) ||
                   !module->globals.items[last->index].entity.imported) {
            break;
        }
        if (++depth == 1) {
            return sum;
        }
    }
    return NO_ADDRESS;
}

enum { LONGEST_ADDRESS = 3 };

static uint64_t address_of(const Module *module, const Code *code) {
    const Expression expression =
        expression_decode(module, code, &context_main_worker(module->context)->temporary);
    Instruction instructions[LONGEST_ADDRESS];
    for (uint32_t i = 0; i < expression.count && i < LONGEST_ADDRESS; i++) {
        instructions[i] = expression.items[i].instruction;
    }
    return expression.count <= LONGEST_ADDRESS ? address_in(module, instructions, expression.count)
                                               : NO_ADDRESS;
}

// With threads the segments are passive, and the start function copies each to its address.
static void find_passive_addresses(const Module *module, uint64_t *addresses) {
    enum { SOURCE = LONGEST_ADDRESS, SIZE, WINDOW };
    Instruction before[WINDOW] = {0};
    const Code *const body = &module->functions.items[module->start].body;
    for (Cursor cursor = cursor_at_body(body, module->arena->failure); cursor_next(&cursor);) {
        const Instruction instruction = cursor.instruction;
        if (instruction.opcode == OP_MEMORY_INIT && instruction.second == 0 &&
            instruction_is_integer(&before[SIZE]) && instruction_is_integer(&before[SOURCE]) &&
            before[SOURCE].bits == 0) {
            addresses[instruction.index] = address_in(module, before, LONGEST_ADDRESS);
        }
        memmove(before, before + 1, sizeof before - sizeof *before);
        before[WINDOW - 1] = instruction;
    }
}

// Where each segment goes in the first memory.
static const uint64_t *find_segment_addresses(const Module *module, Arena *arena) {
    uint64_t *const addresses = ARENA_ONES(arena, uint64_t, module->data.count);
    if (module->start != NO_INDEX && function_has_body(&module->functions.items[module->start])) {
        find_passive_addresses(module, addresses);
    }
    for (DataId id = 0; id < module->data.count; id++) {
        const DataSegment *const segment = &module->data.items[id];
        if (!segment->entity.removed && segment->mode == SEGMENT_ACTIVE && segment->memory == 0) {
            addresses[id] = address_of(module, &segment->offset);
        }
    }
    return addresses;
}

static uint64_t exported_address(const Module *module, const char *name) {
    const GlobalId id = find_exported(module, SPACE_GLOBAL, name);
    return id != NO_INDEX && !module->globals.items[id].entity.imported
               ? address_of(module, &module->globals.items[id].initializer)
               : NO_ADDRESS;
}

// Removal

static void blank_section(Module *module, const ScriptSection *section, Arena *temporary) {
    const uint64_t start = exported_address(module, section->start);
    const uint64_t stop = exported_address(module, section->stop);
    if (start >= stop || stop == NO_ADDRESS) {
        return;
    }
    const uint64_t *const addresses = find_segment_addresses(module, temporary);
    for (DataId id = 0; id < module->data.count; id++) {
        Bytes *const bytes = &module->data.items[id].bytes;
        if (addresses[id] >= stop) {
            continue;
        }
        const uint64_t first = start > addresses[id] ? start - addresses[id] : 0;
        const uint64_t end =
            stop - addresses[id] < bytes->size ? stop - addresses[id] : bytes->size;
        if (first < end) {
            uint8_t *const copy = arena_copy(module->arena, bytes->data, bytes->size);
            memset(copy + first, 0, (size_t)(end - first));
            bytes->data = copy;
        }
    }
}

// The loader finds the items of a section by their own exports if they have any, and otherwise by
// its bounds.
static void remove_exports(Module *module, const ScriptSection *section, bool is_loaded) {
    const bool has_items = section->item_prefix != NULL;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Bytes name = module->exports.items[i].name;
        const bool is_bound = bytes_is(name, section->start) || bytes_is(name, section->stop);
        const bool is_item = has_items && bytes_start_with(name, section->item_prefix);
        if (is_loaded ? is_bound && has_items : is_bound || is_item) {
            module->exports.items[i].id = NO_INDEX;
        }
    }
    module_sweep_exports(module);
}

void embedded_scripts_remove(Module *module, bool is_side_module, Arena *temporary) {
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        const bool is_loaded = is_side_module && SECTIONS[i].is_loaded;
        if (!is_loaded) {
            blank_section(module, &SECTIONS[i], temporary);
        }
        remove_exports(module, &SECTIONS[i], is_loaded);
    }
}
