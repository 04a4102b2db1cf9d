#include "link/initializers.h"

#include "code/cursor.h"
#include "code/expression.h"
#include "code/splice.h"
#include "support/bits.h"

// In all. Each global in a chain can double the size of the one before.
enum { MOST_INLINED_BYTES = 1 << 22 };

static bool reads_definition(const Module *module, Reference reference) {
    return reference.use == USE_GLOBAL_GET && !module->globals.items[reference.id].entity.imported;
}

typedef struct Visit {
    GlobalId global;
    uint32_t passed; // References.
} Visit;

// Depth first, so globals that need not move keep their order.
static void order_globals(Module *module) {
    Arena *const arena = module->arena;
    const BitSet entered = bit_set_make(arena, module->globals.count);
    const BitSet placed = bit_set_make(arena, module->globals.count);
    VECTOR(Visit) path = {0};
    for (GlobalId root = 0; root < module->globals.count; root++) {
        if (bit_set_add(entered, root)) {
            VECTOR_PUSH(arena, path, (Visit){root, 0});
        }
        while (path.count != 0) {
            Visit *const visit = &VECTOR_LAST(path);
            const Code *const code = &module->globals.items[visit->global].initializer;
            if (visit->passed == code->reference_count) {
                bit_set_add(placed, visit->global);
                VECTOR_PUSH(arena, module->order[SPACE_GLOBAL], VECTOR_POP(path).global);
                continue;
            }
            const Reference read = code->references[visit->passed++];
            if (!reads_definition(module, read) || bit_set_has(placed, read.id)) {
                continue;
            }
            if (!bit_set_add(entered, read.id)) {
                fail(arena->failure, "the initializers of globals read one another in a loop");
            }
            VECTOR_PUSH(arena, path, (Visit){read.id, 0});
        }
    }
}

typedef struct Inliner {
    Module *module;
    size_t budget;
} Inliner;

// Returns whether there was any such read.
static bool inline_reads_once(Inliner *inliner, Code *code) {
    Module *const module = inliner->module;
    Arena *const scratch = &context_main_worker(module->context)->scratch;
    const ArenaMark mark = arena_mark(scratch);
    Splice splice = splice_expression(module, code, scratch);
    for (uint32_t i = 0; i < code->reference_count; i++) {
        const Reference read = code->references[i];
        if (!reads_definition(module, read)) {
            continue;
        }
        const Code *const value = &module->globals.items[read.id].initializer;
        if (code_has_use(value, 1 << USE_OBJECT_TYPE)) {
            fail(scratch->failure, "a table's initializer reads an imported global that holds an "
                                   "object of another input, and no one module can say that");
        }
        if (value->bytes.size > inliner->budget) {
            fail(scratch->failure, "the initializers of the merged module would be too large");
        }
        inliner->budget -= value->bytes.size;
        code_writer_copy(
            splice_replace(&splice, anchor_start(read), anchor_end(code, read, scratch->failure)),
            value, 0, value->bytes.size - 1);
    }
    const bool has_reads = splice.edits.count != 0;
    splice_finish(&splice);
    arena_release(scratch, mark);
    return has_reads;
}

static void inline_reads(void *state, Code *code, GlobalId global) {
    (void)global;
    while (inline_reads_once(state, code)) {
    }
}

void settle_initializers(Module *module) {
    order_globals(module);
    Inliner inliner = {module, MOST_INLINED_BYTES};
    if (!module_allows(module, FEATURE_GC)) {
        module_visit_expressions(module, inline_reads, &inliner);
        module_visit_offsets(module, inline_reads, &inliner);
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        inline_reads(&inliner, &module->tables.items[id].initializer, NO_INDEX);
    }
}
