// Functions. The workers print them a batch at a time, so that little text waits in their buffers,
// and the main worker first passes on the batch before.
#include "text/print/printer.h"

// A piece is a run of functions whose text is long enough to be passed on without a copy. Small
// pieces touch fewer fresh pages, and large ones make the workers meet less often.
enum { LEAST_PIECE_CODE = 2 * 1024, MOST_PIECE_CODE = 12 * 1024, PIECES_PER_WORKER = 3 };

// Room for a worker's text in most batches, so that it is not copied as it grows.
enum { BATCH_TEXT_SIZE = 1024 * 1024 };

void print_imported_function(const Printer *printer, FunctionId id) {
    const Module *const module = printer->catalogue->module;
    const Function *const function = &module->functions.items[id];
    const Identifiers names = identifiers_make(printer->arena, function->local_names,
                                               module_function_type(module, id)->parameters.count);
    print_text(printer->output, function->is_inexact ? "" : " (exact");
    print_type_use(printer, function->type, &names);
    print_text(printer->output, function->is_inexact ? "" : ")");
}

static TypeList read_locals(Reader *code, Arena *arena) {
    IndexVector types = {0};
    for (uint32_t runs = read_u32(code); runs > 0; runs--) {
        const uint32_t count = read_u32(code);
        const ValueType type = read_value_type(code);
        VECTOR_RESERVE(arena, types, count);
        for (uint32_t i = 0; i < count; i++) {
            types.items[types.count++] = type;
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
    print_locals(printer, locals, parameter_count, &names);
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
    const Printer *printer;
    Buffer *buffers; // By worker.
    Piece *pieces;
    uint32_t piece_count;
    struct Batch *other;
} Batch;

static void pass_on_batch(Batch *batch) {
    for (uint32_t i = 0; i < batch->piece_count; i++) {
        const Piece piece = batch->pieces[i];
        Buffer *const buffer = &batch->buffers[piece.worker];
        print_bulk(batch->printer, (Bytes){buffer->data + piece.start, piece.end - piece.start});
        buffer->size = 0;
    }
    batch->piece_count = 0;
}

static void print_piece(const Batch *batch, Worker *worker, Piece *piece) {
    // A copy, since the workers' buffers share lines of the cache.
    Buffer buffer = batch->buffers[worker->index];
    buffer.arena = &worker->lasting;
    const size_t start = buffer.size;
    buffer_reserve(&buffer, start == 0 ? BATCH_TEXT_SIZE : 0);
    const Printer printer = {batch->printer->catalogue, &buffer, &worker->temporary, NULL};
    const ArenaMark mark = arena_mark(printer.arena);
    for (FunctionId id = piece->first; id < piece->limit; id++) {
        print_function(&printer, id);
        arena_release(printer.arena, mark);
    }
    *piece = (Piece){piece->first, piece->limit, worker->index, start, buffer.size};
    batch->buffers[worker->index] = buffer;
}

// The first item nearly always falls to the main worker, which alone may use the sink.
static void work_on_batch(void *state, Worker *worker, uint32_t item) {
    const Batch *const batch = state;
    if (item != 0) {
        print_piece(batch, worker, &batch->pieces[item - 1]);
    } else if (worker->index == 0) {
        pass_on_batch(batch->other);
    }
}

static Piece piece_from(const Module *module, FunctionId first) {
    const size_t scaled = LEAST_PIECE_CODE + module->input_code.size / 256;
    const size_t wanted = scaled < MOST_PIECE_CODE ? scaled : MOST_PIECE_CODE;
    FunctionId limit = first;
    for (size_t size = 0; limit < module->functions.count && size < wanted; limit++) {
        size += module->functions.items[limit].body.bytes.size;
    }
    return (Piece){.first = first, .limit = limit};
}

void print_defined_functions(const Printer *printer) {
    const Module *const module = printer->catalogue->module;
    const uint32_t count = module->functions.count;
    const uint32_t worker_count = context_worker_count(module->context);
    const uint32_t most_pieces = worker_count * PIECES_PER_WORKER;
    Batch batches[2];
    for (uint32_t i = 0; i < 2; i++) {
        batches[i] = (Batch){.printer = printer,
                             .buffers = ARENA_ZEROS(printer->arena, Buffer, worker_count),
                             .pieces = ARENA_ARRAY(printer->arena, Piece, most_pieces),
                             .other = &batches[1 - i]};
    }
    Batch *batch = batches;
    FunctionId next = 0;
    while (next < count && module->functions.items[next].entity.imported) {
        next++;
    }
    for (; next < count; batch = batch->other) {
        while (next < count && batch->piece_count < most_pieces) {
            batch->pieces[batch->piece_count] = piece_from(module, next);
            next = batch->pieces[batch->piece_count++].limit;
        }
        context_run(module->context, 1 + batch->piece_count, NULL, work_on_batch, batch);
        pass_on_batch(batch->other);
    }
    pass_on_batch(batch->other);
}
