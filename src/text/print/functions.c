// Functions. The workers print them a batch at a time, so that little text waits in their buffers.
#include "text/print/printer.h"

// A piece is a run of functions whose text is long enough to be passed on without a copy.
enum { PIECE_CODE_SIZE = 4 * 1024, PIECES_PER_WORKER = 3 };

// Room for a worker's text in most batches, so that it is not copied as it grows.
enum { BATCH_TEXT_SIZE = 1024 * 1024 };

void print_imported_function(const Printer *printer, FunctionId id) {
    const Module *const module = printer->catalogue->module;
    const Function *const function = &module->functions.items[id];
    const Identifiers names = identifiers_make(printer->arena, function->local_names,
                                               module_function_type(module, id)->parameters.count);
    print_type_use(printer, function->type, &names);
}

static TypeList read_locals(Reader *code, Arena *arena) {
    IndexVector types = {0};
    for (uint32_t runs = read_u32(code); runs > 0; runs--) {
        const uint32_t count = read_u32(code);
        const ValueType type = read_value_type(code);
        for (uint32_t i = 0; i < count; i++) {
            VECTOR_PUSH(arena, types, type);
        }
    }
    return (TypeList){types.items, types.count};
}

static Hints function_hints(const Catalogue *catalogue, FunctionId id) {
    Hints hints = NO_HINTS;
    for (HintKind kind = HINT_ENGINE_INLINE; kind < HINT_KIND_COUNT; kind++) {
        HintCursor cursor = hint_cursor_make(catalogue->module, &catalogue->hints[kind], id);
        hints = hints_with(hints, kind, hint_cursor_take(&cursor, 0));
    }
    return hints;
}

static void print_function(const Printer *printer, FunctionId id) {
    const Module *const module = printer->catalogue->module;
    const Function *const function = &module->functions.items[id];
    const uint32_t parameter_count = module_function_type(module, id)->parameters.count;
    Reader code = reader_make(function->body.bytes, printer->arena->failure);
    const TypeList locals = read_locals(&code, printer->arena);
    const Identifiers names =
        identifiers_make(printer->arena, function->local_names, parameter_count + locals.count);

    print_line_break(printer->output, 1);
    const SourcePlace place =
        module->source_map != NULL
            ? source_map_place(module->source_map, function->origin, &(uint32_t){0})
            : NOWHERE;
    if (place.source != NO_INDEX) {
        print_location(printer->output, module->source_map, place);
        print_line_break(printer->output, 1);
    }
    print_hints(printer->output, function_hints(printer->catalogue, id));
    print_entity_opening(printer, SPACE_FUNCTION, id);
    print_type_use(printer, function->type, &names);
    print_locals(printer, "local", locals, parameter_count, &names);
    print_function_code(printer, id, &names, code);
    print_text(printer->output, ")");
}

// Its functions, and where their text is.
typedef struct Piece {
    FunctionId first;
    FunctionId limit;
    uint32_t worker;
    size_t start;
    size_t end;
} Piece;

typedef struct Batch {
    const Catalogue *catalogue;
    Buffer *buffers; // By worker.
    Piece *pieces;
} Batch;

static void print_piece(void *state, Worker *worker, uint32_t item) {
    const Batch *const batch = state;
    Piece *const piece = &batch->pieces[item];
    // A copy, since the workers' buffers share lines of the cache.
    Buffer buffer = batch->buffers[worker->index];
    buffer.arena = &worker->lasting;
    const size_t start = buffer.size;
    buffer_reserve(&buffer, start == 0 ? BATCH_TEXT_SIZE : 0);
    const Printer printer = {batch->catalogue, &buffer, &worker->temporary, NULL};
    const ArenaMark mark = arena_mark(printer.arena);
    for (FunctionId id = piece->first; id < piece->limit; id++) {
        print_function(&printer, id);
        arena_release(printer.arena, mark);
    }
    *piece = (Piece){piece->first, piece->limit, worker->index, start, buffer.size};
    batch->buffers[worker->index] = buffer;
}

static Piece piece_from(const Module *module, FunctionId first) {
    FunctionId limit = first;
    for (size_t size = 0; limit < module->functions.count && size < PIECE_CODE_SIZE; limit++) {
        size += module->functions.items[limit].body.bytes.size;
    }
    return (Piece){.first = first, .limit = limit};
}

void print_defined_functions(const Printer *printer) {
    const Module *const module = printer->catalogue->module;
    const uint32_t count = module->functions.count;
    const uint32_t worker_count = context_worker_count(module->context);
    const uint32_t most_pieces = worker_count * PIECES_PER_WORKER;
    Batch batch = {
        .catalogue = printer->catalogue,
        .buffers = ARENA_ZEROS(printer->arena, Buffer, worker_count),
        .pieces = ARENA_ARRAY(printer->arena, Piece, most_pieces),
    };
    FunctionId next = 0;
    while (next < count && module->functions.items[next].entity.imported) {
        next++;
    }
    while (next < count) {
        uint32_t piece_count = 0;
        for (; next < count && piece_count < most_pieces; piece_count++) {
            batch.pieces[piece_count] = piece_from(module, next);
            next = batch.pieces[piece_count].limit;
        }
        context_run(module->context, piece_count, NULL, print_piece, &batch);
        for (uint32_t i = 0; i < piece_count; i++) {
            const Piece piece = batch.pieces[i];
            print_bulk(printer, (Bytes){batch.buffers[piece.worker].data + piece.start,
                                        piece.end - piece.start});
        }
        for (uint32_t i = 0; i < worker_count; i++) {
            batch.buffers[i].size = 0;
        }
    }
}
