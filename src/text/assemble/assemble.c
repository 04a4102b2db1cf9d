// Runs the steps of the assembler, and lays out the sections.
#include "binary/binary.h"
#include "text/assemble/dialect.h"
#include "text/characters.h"
#include "text/text.h"

enum { LONGEST_SIZE = 5 }; // In bytes of LEB128.

typedef struct Manner {
    bool is_dialect;
    bool is_traced;
} Manner;

static Assembly *assembly_make(Context *context, Bytes source, Manner manner) {
    Arena *const arena = &context_main_worker(context)->scratch;
    Assembly *const assembly = ARENA_ARRAY(arena, Assembly, 1);
    *assembly = (Assembly){
        .context = context,
        .arena = arena,
        .source = source,
        .is_dialect = manner.is_dialect,
        .is_traced = manner.is_traced,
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
        const Field *const field = assembly->function_fields[i];
        if (field->import == NO_OFFSET) {
            code->count++;
            if (assembly->is_traced) {
                output_origin(code, field->start);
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
static Output assemble(Context *context, Bytes source, size_t offset, Manner manner) {
    Arena *const scratch = &context_main_worker(context)->scratch;
    const ArenaMark mark = arena_mark(scratch);
    Assembly *const assembly = assembly_make(context, source, manner);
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
    if (manner.is_dialect) {
        dialect_declare_functions(assembly);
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
    const Output module = assemble(context, source, NO_OFFSET, (Manner){0});
    return buffer_bytes(&module.code.buffer);
}

Bytes text_assemble_fields(Context *context, Bytes source, size_t offset) {
    const Output module = assemble(context, source, offset, (Manner){0});
    return buffer_bytes(&module.code.buffer);
}

typedef struct Reading {
    Context *context;
    Bytes source;
    FeatureFlags flags;
    Manner manner;
    Output binary;
    bool is_assembled;
    Module *module;
} Reading;

static void attempt_reading(void *state) {
    Reading *const reading = state;
    reading->is_assembled = false;
    reading->binary = assemble(reading->context, reading->source, NO_OFFSET, reading->manner);
    reading->is_assembled = true;
    reading->module =
        binary_read(reading->context, buffer_bytes(&reading->binary.code.buffer), reading->flags);
}

// Assembles the text again to learn which token a byte came from.
static size_t trace_byte(const Reading *reading, size_t byte) {
    const Manner manner = {reading->manner.is_dialect, .is_traced = true};
    const Output module = assemble(reading->context, reading->source, NO_OFFSET, manner);
    size_t text = NO_OFFSET;
    for (uint32_t i = 0; i < module.origins.count && module.origins.items[i].byte <= byte; i++) {
        text = module.origins.items[i].text;
    }
    return text;
}

// The dialect takes all standard text too, but adds to some of it. So it has the second turn, and
// its errors are the ones to tell.
static void read_text(Reading *reading) {
    Worker *const worker = context_main_worker(reading->context);
    const ArenaMark scratch = arena_mark(&worker->scratch);
    const ArenaMark temporary = arena_mark(&worker->temporary);
    if (failure_guard(&worker->failure, attempt_reading, reading)) {
        return;
    }
    if (worker->failure.diagnostic.out_of_memory) {
        fail_out_of_memory(&worker->failure);
    }
    arena_release(&worker->scratch, scratch);
    arena_release(&worker->temporary, temporary);
    reading->manner.is_dialect = true;
    if (failure_guard(&worker->failure, attempt_reading, reading)) {
        return;
    }
    Diagnostic diagnostic = worker->failure.diagnostic;
    if (reading->is_assembled && diagnostic.offset != NO_OFFSET) {
        diagnostic.offset = trace_byte(reading, diagnostic.offset);
    }
    fail_with(&worker->failure, &diagnostic);
}

Module *text_read(Context *context, Bytes source, FeatureFlags flags) {
    Reading reading = {context, source, .flags = flags};
    read_text(&reading);
    return reading.module;
}

Module *text_read_with_locations(Context *context, Bytes source, FeatureFlags flags) {
    Reading reading = {context, source, flags, .manner.is_traced = text_may_have_locations(source)};
    read_text(&reading);
    if (reading.manner.is_traced) {
        attach_locations(reading.module, source, &reading.binary);
    }
    return reading.module;
}
