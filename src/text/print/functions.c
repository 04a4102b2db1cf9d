// Functions. The workers print them a batch at a time, so that little text waits in their buffers.
#include "text/print/printer.h"

enum { BATCH_SIZE_PER_WORKER = 16 * 1024 }; // In bytes of code.

// Room for the text of most batches, so that it is not copied as it grows.
enum { BATCH_TEXT_SIZE = 64 * BATCH_SIZE_PER_WORKER };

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
    print_hints(printer->output, function_hints(printer->catalogue, id));
    print_entity_opening(printer, SPACE_FUNCTION, id);
    print_type_use(printer, function->type, &names);
    print_locals(printer, "local", locals, parameter_count, &names);
    print_function_code(printer, id, &names, code);
    print_text(printer->output, ")");
}

// Where the text of one function is.
typedef struct Piece {
    uint32_t worker;
    size_t start;
    size_t end;
} Piece;

typedef struct Batch {
    const Catalogue *catalogue;
    FunctionId first;
    Buffer *buffers; // By worker.
    Piece *pieces;   // By function.
} Batch;

static void print_piece(void *state, Worker *worker, uint32_t item) {
    const Batch *const batch = state;
    const FunctionId function = batch->first + item;
    // A copy, since the workers' buffers share lines of the cache.
    Buffer buffer = batch->buffers[worker->index];
    buffer.arena = &worker->lasting;
    const size_t start = buffer.size;
    buffer_reserve(&buffer, start == 0 ? BATCH_TEXT_SIZE : 0);
    print_function(&(Printer){batch->catalogue, &buffer, &worker->temporary, NULL}, function);
    batch->pieces[function] = (Piece){worker->index, start, buffer.size};
    batch->buffers[worker->index] = buffer;
}

void print_defined_functions(const Printer *printer) {
    const Module *const module = printer->catalogue->module;
    const Function *const functions = module->functions.items;
    const uint32_t count = module->functions.count;
    const uint32_t worker_count = context_worker_count(module->context);
    Batch batch = {
        .catalogue = printer->catalogue,
        .buffers = ARENA_ZEROS(printer->arena, Buffer, worker_count),
        .pieces = ARENA_ARRAY(printer->arena, Piece, count),
    };
    while (batch.first < count && functions[batch.first].entity.imported) {
        batch.first++;
    }
    for (FunctionId end = batch.first; end < count; batch.first = end) {
        for (size_t size = 0; end < count && size < (size_t)worker_count * BATCH_SIZE_PER_WORKER;) {
            size += functions[end++].body.bytes.size;
        }
        context_run(module->context, end - batch.first, NULL, print_piece, &batch);
        for (FunctionId function = batch.first; function < end; function++) {
            const Piece piece = batch.pieces[function];
            print_bulk(printer, (Bytes){batch.buffers[piece.worker].data + piece.start,
                                        piece.end - piece.start});
        }
        for (uint32_t i = 0; i < worker_count; i++) {
            batch.buffers[i].size = 0;
        }
    }
}
