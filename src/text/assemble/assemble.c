// Runs the steps of the assembler, and lays out the sections.
#include "binary/binary.h"
#include "text/assemble/parser.h"
#include "text/characters.h"
#include "text/text.h"

enum { LONGEST_SIZE = 5 }; // In bytes of LEB128.

static Assembly *assembly_make(Context *context, Bytes source, bool is_traced) {
    Arena *const arena = &context_main_worker(context)->scratch;
    Assembly *const assembly = ARENA_ARRAY(arena, Assembly, 1);
    *assembly = (Assembly){
        .context = context,
        .arena = arena,
        .source = source,
        .is_traced = is_traced,
        .entities = symbols_make(arena, 0),
        .opcodes = opcode_table_make(arena),
        .signatures = symbols_make(arena, 0),
        .field_names = output_make(arena),
    };
    for (size_t i = 0; i < COUNT_OF(assembly->sections); i++) {
        assembly->sections[i] = output_make(arena);
    }
    for (size_t i = 0; i < COUNT_OF(assembly->customs); i++) {
        assembly->customs[i] = output_make(arena);
    }
    for (size_t i = 0; i < COUNT_OF(assembly->names); i++) {
        assembly->names[i] = output_make(arena);
    }
    return assembly;
}

// What the functions add to other sections than their own.
typedef struct Gathered {
    Output local_names;
    Output label_names;
    Output hints[HINT_KIND_COUNT];
    bool uses_data;
} Gathered;

static Gathered gather_functions(Assembly *assembly) {
    Arena *const arena = assembly->arena;
    Gathered gathered = {.local_names = output_make(arena), .label_names = output_make(arena)};
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        gathered.hints[kind] = output_make(arena);
    }
    Output *const code = &assembly->sections[SECTION_CODE];
    size_t size = 0;
    for (FunctionId i = 0; i < assembly->counts[SPACE_FUNCTION]; i++) {
        size += LONGEST_SIZE + output_size(assembly->functions[i].body);
    }
    buffer_reserve(&code->code.buffer, size);
    for (FunctionId i = 0; i < assembly->counts[SPACE_FUNCTION]; i++) {
        const AssembledFunction *const function = &assembly->functions[i];
        output_inner_map(&gathered.local_names, i, function->local_names);
        output_inner_map(&gathered.label_names, i, function->label_names);
        for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
            output_inner_map(&gathered.hints[kind], i, function->hints[kind]);
        }
        gathered.uses_data |= function->uses_data;
        if (function->field->import == NO_OFFSET) {
            code->count++;
            if (assembly->is_traced) {
                output_origin(code, function->field->start);
            }
            output_sized(code, function->body);
        }
    }
    return gathered;
}

static void write_custom_section(Output *module, const char *name, const Output *contents) {
    output_byte(module, SECTION_CUSTOM);
    output_unsigned(module, unsigned_size(strlen(name)) + strlen(name) + output_size(contents));
    output_string(module, bytes_of(name));
    output_append(module, contents);
}

static void write_names(const Assembly *assembly, const Gathered *gathered, Output *module) {
    // By the id of the subsection.
    const Output *const maps[] = {
        NULL,
        &assembly->names[SPACE_FUNCTION],
        &gathered->local_names,
        &gathered->label_names,
        &assembly->names[SPACE_TYPE],
        &assembly->names[SPACE_TABLE],
        &assembly->names[SPACE_MEMORY],
        &assembly->names[SPACE_GLOBAL],
        &assembly->names[SPACE_ELEMENT],
        &assembly->names[SPACE_DATA],
        &assembly->field_names,
        &assembly->names[SPACE_TAG],
    };
    Output contents = output_make(assembly->arena);
    if (assembly->name.data != NULL) {
        output_byte(&contents, 0);
        output_unsigned(&contents, unsigned_size(assembly->name.size) + assembly->name.size);
        output_string(&contents, assembly->name);
    }
    for (size_t id = 1; id < COUNT_OF(maps); id++) {
        output_section(&contents, (uint8_t)id, maps[id]);
    }
    if (output_size(&contents) != 0 && !assembly->has_own_name_section) {
        write_custom_section(module, "name", &contents);
    }
}

static void write_section(Assembly *assembly, const Gathered *gathered, uint8_t id,
                          Output *module) {
    Output *const section = &assembly->sections[id];
    for (HintKind kind = 0; id == SECTION_CODE && kind < HINT_KIND_COUNT; kind++) {
        if (gathered->hints[kind].count != 0) {
            Output hints = output_make(assembly->arena);
            output_vector(&hints, &gathered->hints[kind]);
            write_custom_section(module, hint_name(kind), &hints);
        }
    }
    if (id == SECTION_DATA_COUNT && gathered->uses_data) {
        output_unsigned(section, assembly->counts[SPACE_DATA]);
    }
    if (id == SECTION_STRINGS && section->count != 0) {
        output_byte(module, id);
        output_unsigned(module, 1 + unsigned_size(section->count) + output_size(section));
        output_byte(module, 0);
        output_vector(module, section);
    } else if (id != SECTION_START && id != SECTION_DATA_COUNT) {
        output_section(module, id, section);
    } else if (output_size(section) != 0) {
        output_byte(module, id);
        output_sized(module, section);
    }
}

static Output lay_out(Assembly *assembly) {
    const Gathered gathered = gather_functions(assembly);
    Output module = output_make(&context_main_worker(assembly->context)->lasting);
    size_t size =
        output_size(&gathered.local_names) + output_size(&assembly->names[SPACE_FUNCTION]);
    for (size_t id = 0; id < SECTION_ID_COUNT; id++) {
        size += output_size(&assembly->sections[id]);
    }
    buffer_reserve(&module.code.buffer, 2 * size); // Pages that stay unused cost nothing.
    buffer_append(&module.code.buffer, (Bytes){(const uint8_t *)MODULE_HEADER, MODULE_HEADER_SIZE});
    output_append(&module, &assembly->customs[0]);
    for (size_t position = 1; position < SECTION_ID_COUNT; position++) {
        output_append(&module, &assembly->customs[2 * position - 1]);
        write_section(assembly, &gathered, (uint8_t)section_at((uint32_t)position), &module);
        output_append(&module, &assembly->customs[2 * position]);
    }
    write_names(assembly, &gathered, &module);
    output_append(&module, &assembly->customs[CUSTOM_SLOT_COUNT - 1]);
    return module;
}

// An `offset` of NO_OFFSET means the whole text.
static Output assemble(Context *context, Bytes source, size_t offset, bool is_traced) {
    Arena *const scratch = &context_main_worker(context)->scratch;
    const ArenaMark mark = arena_mark(scratch);
    Assembly *const assembly = assembly_make(context, source, is_traced);
    const bool is_whole = offset == NO_OFFSET;
    Parser parser = parser_make(assembly, is_whole ? 0 : offset, scratch);
    const bool is_wrapped = is_whole && lexer_take_form(&parser.lexer, "module");
    if (is_wrapped || !is_whole) {
        assembly->name = parse_binder(&parser).name;
    }
    outline_fields(&parser);
    if (!at_kind(&parser, TOKEN_CLOSE) && !at_kind(&parser, TOKEN_END)) {
        lexer_fail_expected(&parser.lexer, "a module field");
    }
    assembly->is_unclosed = is_wrapped && at_kind(&parser, TOKEN_END);
    if (is_wrapped && !assembly->is_unclosed) {
        expect_close(&parser);
    }
    if (is_whole) {
        lexer_expect(&parser.lexer, TOKEN_END);
    }

    assemble_types(assembly);
    assemble_functions_in_parallel(assembly);
    assemble_fields(assembly);
    if (assembly->is_unclosed) {
        expect_close(&parser);
    }
    const Output module = lay_out(assembly);
    arena_release(scratch, mark);
    return module;
}

bool text_is_likely(Bytes input) {
    enum { ESCAPE = 0x1B, DELETE = 0x7F }; // Text copied from a terminal may start with a colour.
    const uint8_t first = input.size == 0 ? 0 : input.data[0];
    return character_is(first, CHARACTER_SPACE) || first == ESCAPE ||
           (first > ' ' && first != DELETE);
}

Bytes text_assemble(Context *context, Bytes source) {
    const Output module = assemble(context, source, NO_OFFSET, false);
    return buffer_bytes(&module.code.buffer);
}

Bytes text_assemble_fields(Context *context, Bytes source, size_t offset) {
    const Output module = assemble(context, source, offset, false);
    return buffer_bytes(&module.code.buffer);
}

// Assembles the text again to learn which token a byte came from.
static size_t trace_byte(Context *context, Bytes source, size_t byte) {
    const Output module = assemble(context, source, NO_OFFSET, true);
    size_t text = NO_OFFSET;
    for (uint32_t i = 0; i < module.origins.count && module.origins.items[i].byte <= byte; i++) {
        text = module.origins.items[i].text;
    }
    return text;
}

typedef struct Reading {
    Context *context;
    Bytes binary;
    FeatureFlags flags;
    Module *module;
} Reading;

static void read_binary(void *state) {
    Reading *const reading = state;
    reading->module = binary_read(reading->context, reading->binary, reading->flags);
}

static Module *read_assembled(Context *context, Bytes source, Bytes binary, FeatureFlags flags) {
    Failure *const failure = &context_main_worker(context)->failure;
    Reading reading = {context, binary, flags, NULL};
    if (failure_guard(failure, read_binary, &reading)) {
        return reading.module;
    }
    Diagnostic diagnostic = failure->diagnostic;
    if (diagnostic.offset != NO_OFFSET) {
        diagnostic.offset = trace_byte(context, source, diagnostic.offset);
    }
    fail_with(failure, &diagnostic);
}

Module *text_read(Context *context, Bytes source, FeatureFlags flags) {
    return read_assembled(context, source, text_assemble(context, source), flags);
}

Module *text_read_with_locations(Context *context, Bytes source, FeatureFlags flags) {
    if (!text_may_have_locations(source)) {
        return text_read(context, source, flags);
    }
    const Output binary = assemble(context, source, NO_OFFSET, true);
    Module *const module =
        read_assembled(context, source, buffer_bytes(&binary.code.buffer), flags);
    attach_locations(module, source, &binary);
    return module;
}
