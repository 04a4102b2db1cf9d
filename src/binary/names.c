// The `name` section, with the subsections of the extended name section proposal.
#include "binary/custom_sections.h"
#include "binary/format.h"
#include "binary/reader.h"
#include "support/sort.h"

enum { NAMES_OF_MODULE = 0, NAMES_OF_LOCALS = 2, NAMES_OF_LABELS = 3, NAMES_OF_FIELDS = 10 };

// By subsection, the entities that it names, or names the insides of.
static const Space subsection_spaces[] = {
    SPACE_TYPE,   SPACE_FUNCTION, SPACE_FUNCTION, SPACE_FUNCTION, SPACE_TYPE, SPACE_TABLE,
    SPACE_MEMORY, SPACE_GLOBAL,   SPACE_ELEMENT,  SPACE_DATA,     SPACE_TYPE, SPACE_TAG};

static bool names_insides(uint32_t subsection) {
    return subsection == NAMES_OF_LOCALS || subsection == NAMES_OF_LABELS ||
           subsection == NAMES_OF_FIELDS;
}

static InnerNames *inner_names(const Module *module, uint32_t subsection, uint32_t id) {
    if (subsection == NAMES_OF_FIELDS) {
        return &module->types.items[id].field_names;
    }
    Function *const function = &module->functions.items[id];
    return subsection == NAMES_OF_LOCALS ? &function->local_names : &function->label_names;
}

// Of several names for one index, the first stays.
static InnerNames sort_names(Arena *arena, const InnerName *names, uint32_t count) {
    SortKey *const keys = ARENA_ARRAY(arena, SortKey, count);
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = sort_key(names[i].index, i);
    }
    sort_keys(keys, count);
    InnerName *const sorted = ARENA_ARRAY(arena, InnerName, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || sort_key_rank(keys[i]) != sort_key_rank(keys[i - 1])) {
            sorted[kept++] = names[sort_key_id(keys[i])];
        }
    }
    return (InnerNames){sorted, kept};
}

static InnerNames read_inner_names(Reader *reader, Arena *arena) {
    const uint32_t count = read_count(reader);
    InnerName *const names = ARENA_ARRAY(arena, InnerName, count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        names[i].index = read_u32(reader);
        names[i].name = read_name(reader);
        is_sorted &= i == 0 || names[i - 1].index < names[i].index;
    }
    return is_sorted ? (InnerNames){names, count} : sort_names(arena, names, count);
}

typedef struct NameReader {
    Module *module;
    Reader reader;
    bool keeps_inner_names;
} NameReader;

static void read_subsection(const NameReader *state, uint32_t subsection, Reader *reader) {
    Module *const module = state->module;
    const Space space = subsection_spaces[subsection];
    const uint32_t entity_count = module_entity_count(module, space);
    for (uint32_t left = read_count(reader); left > 0; left--) {
        const uint32_t id = read_u32(reader);
        if (names_insides(subsection)) {
            const ArenaMark mark = arena_mark(module->arena);
            const InnerNames names = read_inner_names(reader, module->arena);
            if (state->keeps_inner_names && id < entity_count) {
                *inner_names(module, subsection, id) = names;
            } else {
                arena_release(module->arena, mark);
            }
        } else {
            const Bytes name = read_name(reader);
            if (id < entity_count) {
                module_entity(module, space, id)->name = name;
            }
        }
    }
}

static void read_subsections(void *state) {
    NameReader *const names = state;
    while (!reader_at_end(&names->reader)) {
        const uint8_t subsection = read_byte(&names->reader);
        Reader contents = read_nested(&names->reader);
        if (subsection == NAMES_OF_MODULE) {
            names->module->name = read_name(&contents);
        } else if (subsection < COUNT_OF(subsection_spaces)) {
            read_subsection(names, subsection, &contents);
        }
    }
}

static void forget_names(Module *module) {
    module->name = (Bytes){NULL, 0};
    for (uint32_t subsection = 1; subsection < COUNT_OF(subsection_spaces); subsection++) {
        const Space space = subsection_spaces[subsection];
        for (uint32_t id = 0; id < module_entity_count(module, space); id++) {
            if (names_insides(subsection)) {
                *inner_names(module, subsection, id) = (InnerNames){NULL, 0};
            } else {
                module_entity(module, space, id)->name = (Bytes){NULL, 0};
            }
        }
    }
}

void read_names(Module *module, Bytes contents, bool keeps_inner_names) {
    Failure *const failure = module->arena->failure;
    NameReader names = {module, reader_make(contents, failure), keeps_inner_names};
    if (!read_leniently(failure, read_subsections, &names)) {
        forget_names(module);
    }
}

static bool has_entry(const Module *module, uint32_t subsection, uint32_t id) {
    return names_insides(subsection)
               ? inner_names(module, subsection, id)->count != 0
               : module_entity(module, subsection_spaces[subsection], id)->name.data != NULL;
}

static uint32_t count_entries(const Output *output, uint32_t subsection) {
    if (subsection == NAMES_OF_MODULE) {
        return output->module->name.data != NULL;
    }
    const IndexVector ids = output->numbering.ids[subsection_spaces[subsection]];
    uint32_t count = 0;
    for (uint32_t index = 0; index < ids.count; index++) {
        count += has_entry(output->module, subsection, ids.items[index]);
    }
    return count;
}

static void write_inner_names(Output *output, InnerNames names) {
    output_unsigned(output, names.count);
    for (uint32_t i = 0; i < names.count; i++) {
        output_unsigned(output, names.items[i].index);
        output_sized_bytes(output, names.items[i].name);
    }
}

static void write_entries(Output *output, uint32_t subsection, uint32_t count) {
    const Module *const module = output->module;
    const Space space = subsection_spaces[subsection];
    const IndexVector ids = output->numbering.ids[space];
    output_unsigned(output, count);
    for (uint32_t index = 0; index < ids.count; index++) {
        const uint32_t id = ids.items[index];
        if (!has_entry(module, subsection, id)) {
            continue;
        }
        output_unsigned(output, index);
        if (names_insides(subsection)) {
            write_inner_names(output, *inner_names(module, subsection, id));
        } else {
            output_sized_bytes(output, module_entity(module, space, id)->name);
        }
    }
}

void write_names(Output *output, bool names_entities) {
    uint32_t counts[COUNT_OF(subsection_spaces)];
    bool has_names = false;
    for (uint32_t subsection = 0; subsection < COUNT_OF(counts); subsection++) {
        counts[subsection] =
            names_entities || subsection == NAMES_OF_MODULE ? count_entries(output, subsection) : 0;
        has_names |= counts[subsection] != 0;
    }
    if (!has_names) {
        return;
    }
    const OutputPart section = output_open(output, SECTION_CUSTOM);
    output_sized_bytes(output, bytes_of(NAME_SECTION));
    for (uint32_t subsection = 0; subsection < COUNT_OF(counts); subsection++) {
        if (counts[subsection] == 0) {
            continue;
        }
        const OutputPart part = output_open(output, subsection);
        if (subsection == NAMES_OF_MODULE) {
            output_sized_bytes(output, output->module->name);
        } else {
            write_entries(output, subsection, counts[subsection]);
        }
        output_close(output, part);
    }
    output_close(output, section);
}
