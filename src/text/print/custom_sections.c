// Custom sections, as `(@custom ...)`. Names and branch hints go where they apply instead.
#include "binary/custom_sections.h"
#include "binary/binary.h"
#include "text/print/printer.h"
#include "text/text.h"

typedef struct HintIndex {
    Reader reader;
    Bytes *by_function;
    uint32_t function_count;
} HintIndex;

static void read_hints(void *state) {
    HintIndex *const index = state;
    Reader *const reader = &index->reader;
    for (uint32_t functions = read_count(reader); functions > 0; functions--) {
        const FunctionId function = read_u32(reader);
        uint32_t left = read_count(reader);
        const uint8_t *const start = reader->next;
        for (; left > 0; left--) {
            read_u32(reader);
            read_sized_bytes(reader);
        }
        if (function < index->function_count) {
            index->by_function[function] = (Bytes){start, (size_t)(reader->next - start)};
        }
    }
}

const Bytes *index_branch_hints(Arena *arena, const Module *module) {
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        const CustomSection *const section = &module->custom_sections.items[i];
        if (bytes_is(section->name, BRANCH_HINT_SECTION)) {
            HintIndex index = {reader_make(section->contents, arena->failure),
                               ARENA_ZEROS(arena, Bytes, module->functions.count),
                               module->functions.count};
            return read_leniently(arena->failure, read_hints, &index) ? index.by_function : NULL;
        }
    }
    return NULL;
}

static Reader first_section(Bytes binary, Failure *failure) {
    Reader reader = reader_make(binary, failure);
    read_bytes(&reader, MODULE_HEADER_SIZE);
    return reader;
}

static Bytes code_section(Bytes binary, Failure *failure) {
    for (Reader reader = first_section(binary, failure); !reader_at_end(&reader);) {
        const uint8_t id = read_byte(&reader);
        const Bytes contents = read_sized_bytes(&reader);
        if (id == SECTION_CODE) {
            return contents;
        }
    }
    return (Bytes){NULL, 0};
}

// Text cannot say that a number is padded, as those in a linker's output are. So whether offsets
// into the code will still be right is known only by assembling it.
static bool offsets_survive(const Printer *printer, size_t fields_offset) {
    const Module *const module = printer->catalogue->module;
    Failure *const failure = printer->arena->failure;
    const Bytes assembled =
        text_assemble_fields(module->context, buffer_bytes(printer->output), fields_offset);
    return bytes_equal(code_section(assembled, failure), code_section(module->input, failure));
}

// `after` is the standard section before it, if any; it is of no account if none follows.
static void print_custom_section(Buffer *output, Bytes name, SectionId after, bool is_last, Bytes contents) {
    print_text(output, "\n  (@custom ");
    print_name(output, name);
    // Not every tool knows `first` and `tag`, so those places are given from the other side.
    if (!is_last && (after == SECTION_CUSTOM || after == SECTION_TAG)) {
        print_text(output, after == SECTION_TAG ? " (before global)" : " (before type)");
    } else if (!is_last) {
        buffer_printf(output, " (after %s)", section_keywords[after]);
    }
    print_long_string(output, contents);
    print_text(output, ")");
}

// The data count does not show in text, and is there only if the code needs it.
static bool is_landmark(uint8_t id) {
    return id != SECTION_CUSTOM && id != SECTION_DATA_COUNT;
}

static SectionId last_landmark(Reader reader) {
    SectionId last = SECTION_CUSTOM;
    for (; !reader_at_end(&reader); read_sized_bytes(&reader)) {
        const uint8_t id = read_byte(&reader);
        last = is_landmark(id) ? id : last;
    }
    return last;
}

void print_custom_sections(const Printer *printer, size_t fields_offset) {
    const Module *const module = printer->catalogue->module;
    bool has_offsets = false;
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        const Bytes name = module->custom_sections.items[i].name;
        has_offsets |= offsets_described(name) != 0 && !bytes_is(name, BRANCH_HINT_SECTION);
    }
    const bool keeps_offsets = has_offsets && offsets_survive(printer, fields_offset);

    Reader reader = first_section(module->input, printer->arena->failure);
    const SectionId last = last_landmark(reader);
    for (SectionId after = SECTION_CUSTOM; !reader_at_end(&reader);) {
        const uint8_t id = read_byte(&reader);
        Reader section = read_nested(&reader);
        if (id != SECTION_CUSTOM) {
            after = is_landmark(id) ? id : after;
            continue;
        }
        const Bytes name = read_name(&section);
        if (!bytes_is(name, NAME_SECTION) && !bytes_is(name, BRANCH_HINT_SECTION) &&
            (keeps_offsets || offsets_described(name) == 0)) {
            print_custom_section(printer->output, name, after, after == last,
                                 read_bytes(&section, reader_remaining(&section)));
        }
    }
}
