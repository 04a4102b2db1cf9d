// Gathers what the printer must know of the whole module, and prints it.
#include "binary/binary.h"
#include "text/print/printer.h"

enum { PIECE_SIZE = 32 * 1024 };

static Identifiers entity_identifiers(Arena *arena, const Module *module, Space space) {
    const uint32_t count = module_entity_count(module, space);
    VECTOR(InnerName) names = {0};
    VECTOR_RESERVE(arena, names, count);
    for (uint32_t id = 0; id < count; id++) {
        const Bytes name = module_entity(module, space, id)->name;
        if (name.data != NULL) {
            VECTOR_PUSH(arena, names, (InnerName){id, name});
        }
    }
    return identifiers_make(arena, (InnerNames){names.items, names.count}, count);
}

static void catalogue_types(Arena *arena, Catalogue *catalogue) {
    const Module *const module = catalogue->module;
    Identifiers *const fields = ARENA_ARRAY(arena, Identifiers, module->types.count);
    bool *const is_implied = ARENA_ZEROS(arena, bool, module->types.count);
    SymbolTable signatures = symbols_make(arena, 0);
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        fields[id] = identifiers_make(arena, type->field_names, type->fields.count);
        if (type->kind == KIND_FUNCTION && type->is_final && type->supertype == NO_INDEX &&
            type->group_size == 1) {
            is_implied[id] = signatures_offer(
                &signatures, signature_key(arena, type->parameters, type->results), id);
        }
    }
    catalogue->fields = fields;
    catalogue->is_implied = is_implied;
}

static Catalogue catalogue_make(Arena *arena, const Module *module) {
    Catalogue catalogue = {.module = module};
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        catalogue.hints[kind] = hint_index_make(module, kind, arena);
    }
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        catalogue.entities[space] = entity_identifiers(arena, module, space);
    }
    catalogue_types(arena, &catalogue);
    Opening *const openings = ARENA_ARRAY(arena, Opening, OP_PARAMETER);
    for (Opcode opcode = 0; opcode < OP_PARAMETER; opcode++) {
        const Bytes keyword = bytes_of(instruction_table[opcode].text);
        openings[opcode] = (Opening){"(", (uint8_t)(1 + keyword.size)};
        memcpy(openings[opcode].text + 1, keyword.data, keyword.size);
    }
    catalogue.openings = openings;
    catalogue.forms = forms_make(arena);
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++) {
        catalogue.spellings[byte] = spell_byte((uint8_t)byte);
    }
    return catalogue;
}

static void pass_on(const Printer *printer) {
    printer->sink->take(printer->sink->state, buffer_bytes(printer->output));
    printer->output->size = 0;
}

void print_drain(const Printer *printer) {
    if (printer->output->size >= PIECE_SIZE) {
        pass_on(printer);
    }
}

void print_bulk(const Printer *printer, Bytes text) {
    if (text.size < PIECE_SIZE / 2) {
        buffer_append(printer->output, text);
        print_drain(printer);
    } else {
        pass_on(printer);
        printer->sink->take(printer->sink->state, text);
    }
}

void text_stream(const Module *module, TextSink sink) {
    Arena *const arena = &context_main_worker(module->context)->scratch;
    const ArenaMark mark = arena_mark(arena);
    const Catalogue catalogue = catalogue_make(arena, module);
    Buffer output = {.arena = &context_main_worker(module->context)->lasting};
    buffer_reserve(&output, (size_t)2 * PIECE_SIZE);
    const Printer printer = {&catalogue, &output, arena, &sink};

    print_text(&output, "(module");
    const InnerName name = {0, module->name};
    const Identifiers own = identifiers_make(arena, (InnerNames){&name, name.name.data != NULL}, 1);
    print_binder(&output, &own, 0);
    print_fields(&printer);
    print_custom_sections(&printer);
    print_text(&output, ")\n");
    pass_on(&printer);
    arena_release(arena, mark);
}

static void append_piece(void *buffer, Bytes piece) {
    buffer_append(buffer, piece);
}

TextSink text_sink_into(Buffer *buffer) {
    return (TextSink){append_piece, buffer};
}

typedef struct Printing {
    Context *context;
    Bytes binary;
    TextSink sink;
    const SourceMap *source_map;
} Printing;

static void read_and_print(void *state) {
    const Printing *const printing = state;
    Module *const module = binary_read(printing->context, printing->binary, ANY_FEATURES);
    module->source_map = printing->source_map;
    text_stream(module, printing->sink);
}

// An offset in these bytes must not be reported as one in the input, so it goes into the message.
static void print_written(Printing printing) {
    Failure *const failure = &context_main_worker(printing.context)->failure;
    if (failure_guard(failure, read_and_print, &printing)) {
        return;
    }
    const Diagnostic cause = failure->diagnostic;
    if (cause.out_of_memory) {
        fail_out_of_memory(failure);
    }
    fail(failure, "cannot print a module that is invalid at 0x%zx: %s", cause.offset,
         cause.message);
}

void text_print_binary(Context *context, Bytes binary, Buffer *output) {
    print_written((Printing){context, binary, text_sink_into(output), NULL});
}

void text_print(const Module *module, TextSink sink) {
    Context *const context = module->context;
    WriteReport report;
    const Bytes binary =
        binary_write(module, (WriteOptions){.keep_names = true, .report = &report});
    const SourceMap *const source_map = source_map_follow(module, report.code_offset);
    // The copy that is read back need not last.
    ArenaMark *const marks = ARENA_ARRAY(module->arena, ArenaMark, context_worker_count(context));
    for (uint32_t i = 0; i < context_worker_count(context); i++) {
        marks[i] = arena_mark(&context_worker(context, i)->lasting);
    }
    print_written((Printing){context, binary, sink, source_map});
    for (uint32_t i = 0; i < context_worker_count(context); i++) {
        arena_release(&context_worker(context, i)->lasting, marks[i]);
    }
}
