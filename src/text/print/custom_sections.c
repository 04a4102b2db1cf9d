// Custom sections, as `(@custom ...)`. Names and hints go where they apply instead.
#include "binary/custom_sections.h"
#include "binary/binary.h"
#include "binary/encode.h"
#include "text/print/printer.h"

void print_hints(Buffer *output, Hints hints) {
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        if (hints_get(hints, kind) != NO_HINT && hint_is_mark(kind)) {
            buffer_printf(output, "(@%s) ", hint_name(kind));
        } else if (hints_get(hints, kind) != NO_HINT) {
            buffer_printf(output, "(@%s \"\\%02x\") ", hint_name(kind), hints_get(hints, kind));
        }
    }
}

// Writes a body as the assembler would. The size is all that counts here, not the order.
static void encode_shortest(CodeWriter *writer, Reader code) {
    uint32_t run_count = 0;
    ValueType previous = TYPE_NONE;
    for (uint32_t left = read_u32(&code); left > 0; left--) {
        const uint32_t count = read_u32(&code);
        const ValueType type = read_value_type(&code);
        if (count != 0 && type != previous) {
            write_unsigned(&writer->buffer, count);
            encode_value_type(writer, type);
            previous = type;
            run_count++;
        }
    }
    write_unsigned(&writer->buffer, run_count);
    while (!reader_at_end(&code)) {
        Instruction instruction;
        decode_instruction(&code, &instruction);
        encode_instruction(writer, &instruction);
        const bool resumes = opcode_resumes(instruction.opcode);
        if (instruction.opcode != OP_BR_TABLE && instruction.opcode != OP_TRY_TABLE && !resumes) {
            continue;
        }
        // These vectors hold only numbers, the kind of a clause among them.
        for (Reader vector = resumes ? resume_clauses(&code, &instruction)
                                     : reader_at(&code, instruction.bytes);
             vector.next != code.next;) {
            write_unsigned(&writer->buffer, read_u32(&vector));
        }
    }
}

// Text cannot say that a number is padded, as those in a linker's output are. Offsets into the code
// therefore hold for the assembled text only if the code has no shorter encoding.
static bool offsets_survive(const Module *module, Arena *arena) {
    CodeWriter writer = code_writer_make(arena);
    size_t size = 0;
    uint32_t count = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        if (!function_has_body(function)) {
            continue;
        }
        writer.buffer.size = 0;
        writer.references.count = 0;
        encode_shortest(&writer, reader_make(function->body.bytes, arena->failure));
        if (writer.buffer.size != function->body.bytes.size) {
            return false;
        }
        size += unsigned_size(writer.buffer.size) + writer.buffer.size;
        count++;
    }
    return count == 0 || unsigned_size(count) + size == module->input_code.size;
}

// `after` is the standard section before it, if any; it is of no account if none follows.
static void print_custom_section(const Printer *printer, Bytes name, SectionId after, bool is_last,
                                 Bytes contents) {
    Buffer *const output = printer->output;
    print_text(output, "\n  (@custom ");
    print_name(output, name);
    // Not every tool knows `first`, `func` and `tag`, so those places are given from the other
    // side.
    static const SectionId successors[SECTION_ID_COUNT] = {[SECTION_CUSTOM] = SECTION_TYPE,
                                                           [SECTION_FUNCTION] = SECTION_TABLE,
                                                           [SECTION_TAG] = SECTION_GLOBAL};
    if (!is_last && successors[after] != SECTION_CUSTOM) {
        buffer_printf(output, " (before %s)", section_keywords[successors[after]]);
    } else if (!is_last) {
        buffer_printf(output, " (after %s)", section_keywords[after]);
    }
    print_long_string(printer, contents);
    print_text(output, ")");
}

// The data count and the strings do not show in text, and are there only if the code needs them.
static bool is_landmark(uint8_t id) {
    return id != SECTION_CUSTOM && id != SECTION_DATA_COUNT && id != SECTION_STRINGS;
}

static SectionId last_landmark(Reader reader) {
    SectionId last = SECTION_CUSTOM;
    for (; !reader_at_end(&reader); read_sized_bytes(&reader)) {
        const uint8_t id = read_byte(&reader);
        last = is_landmark(id) ? id : last;
    }
    return last;
}

void print_custom_sections(const Printer *printer) {
    const Module *const module = printer->catalogue->module;
    bool has_offsets = false;
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        const Bytes name = module->custom_sections.items[i].name;
        has_offsets |= offsets_described(name) != 0 && hint_kind_named(name) == HINT_KIND_COUNT;
    }
    const bool keeps_offsets = has_offsets && offsets_survive(module, printer->arena);

    Reader reader = reader_make(module->input, printer->arena->failure);
    read_bytes(&reader, MODULE_HEADER_SIZE);
    const SectionId last = last_landmark(reader);
    for (SectionId after = SECTION_CUSTOM; !reader_at_end(&reader);) {
        const uint8_t id = read_byte(&reader);
        Reader section = read_nested(&reader);
        if (id != SECTION_CUSTOM) {
            after = is_landmark(id) ? id : after;
            continue;
        }
        const Bytes name = read_name(&section);
        if (!bytes_is(name, NAME_SECTION) && hint_kind_named(name) == HINT_KIND_COUNT &&
            (keeps_offsets || offsets_described(name) == 0)) {
            print_custom_section(printer, name, after, after == last,
                                 read_bytes(&section, reader_remaining(&section)));
        }
    }
}
