// Control-flow recovery for Go: relies on its calling convention (see go.h) to undo the dispatch
// loop that its assembler wraps around every function.
//
//     loop { switch (place) { 0: a; 1: b; if (c) { place = 1; continue; } f(); 2: d; } }
//         =>  if (place < 2) { a; do { b; } while (c); f(); }  d;
//
// - A function is entered only at its start, after a call that can suspend it, or at its call of
//   `deferreturn`. All other ways in go, and its jumps become branches and loops.
// - Nothing follows a call that never returns, such as that of a failed check for nil.
// - A function with several callers pushes their return addresses, which they pass as its argument.
//
// Memory holds what it would have held at all times, so stack traces and the collector see no
// change.
#include "analysis/tables.h"
#include "code/cursor.h"
#include "passes/go/go.h"
#include "passes/registry.h"
#include "support/bits.h"

// Whether Go built it

// Go's linker leaves the low slots empty. TinyGo's, like every other, starts at 1.
static const TableImage *find_table(const Module *module) {
    if (module->tables.count != 1 || module->tables.items[0].entity.imported) {
        return NULL;
    }
    const TableImage *const table = table_images_of(module);
    for (uint32_t slot = 0; slot < GO_FIRST_SLOT; slot++) {
        if (table_image_slot(table, slot) != SLOT_NULL) {
            return NULL;
        }
    }
    return table;
}

// Optimizers leave these as they are.
static bool has_return_address(const Module *module, const TableImage *table, Arena *arena) {
    const BitSet seen = bit_set_make(arena, module->functions.count);
    for (uint32_t slot = GO_FIRST_SLOT; slot < table->count; slot++) {
        const FunctionId id = table->slots[slot];
        if (!slot_holds_function(id) || !function_has_body(&module->functions.items[id]) ||
            !bit_set_add(seen, id)) {
            continue;
        }
        for (Cursor cursor = cursor_at_body(&module->functions.items[id].body, arena->failure);
             cursor_next(&cursor);) {
            if (cursor.instruction.opcode == OP_I64_CONST &&
                cursor.instruction.bits >> GO_PLACE_BITS == slot) {
                return true;
            }
        }
    }
    return false;
}

// Until 1.21 the host's module had another name. Some of those releases resume in other places.
static bool is_from_old_release(const Module *module) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (bytes_is(import->module, "go") && bytes_start_with(import->name, "runtime.")) {
            return true;
        }
    }
    return false;
}

// Whether it is as the linker wrote it

static bool mentions_globals(const Code *code) {
    for (uint32_t i = 0; i < code->reference_count; i++) {
        if (reference_space(code->references[i]) == SPACE_GLOBAL) {
            return true;
        }
    }
    return false;
}

// The slot of each function that follows the convention, and NO_INDEX for the others. Returns NULL
// if a tool has reordered or rewritten them: a shape that looks like Go's may then be something
// else.
static const uint32_t *find_slots(const Module *module, const TableImage *table, Arena *arena) {
    uint32_t *const slots = ARENA_ONES(arena, uint32_t, module->functions.count);
    const BitSet exported = bit_set_make(arena, module->functions.count);
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (module->exports.items[i].space == SPACE_FUNCTION) {
            bit_set_add(exported, module->exports.items[i].id);
        }
    }
    uint32_t slot = GO_FIRST_SLOT;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        if (function->entity.imported) {
            continue;
        }
        if (table_image_slot(table, slot) != id) {
            return NULL;
        }
        if (go_has_signature(module, id) && !bit_set_has(exported, id) &&
            mentions_globals(&function->body)) {
            if (!go_has_prologue(&function->body, arena->failure)) {
                return NULL;
            }
            slots[id] = slot;
        }
        slot++;
    }
    return slots;
}

// The pass

typedef struct Rewriting {
    Module *module;
    const uint32_t *slots;
    const Callee *callees;
} Rewriting;

static void rewrite_function(void *state, Worker *worker, FunctionId function) {
    const Rewriting *const rewriting = state;
    const uint32_t slot = rewriting->slots[function];
    GoBody body;
    if (slot == NO_INDEX || !go_parse(rewriting->module, function, slot, &worker->scratch, &body)) {
        return;
    }
    const Layout layout = go_lay_out(&body, rewriting->callees, &worker->scratch);
    CodeWriter writer = code_writer_make(&worker->scratch);
    go_emit(&body, &layout, rewriting->callees, function, &writer);
    module_replace_body(rewriting->module, function, code_writer_finish(&writer, &worker->bodies));
}

static void assume_go(const PassRun *run, Module *module) {
    Failure *const failure = &run->worker->failure;
    Arena *const arena = &run->worker->step;
    const TableImage *const table = find_table(module);
    if (table == NULL || !has_return_address(module, table, arena)) {
        fail(failure, "--assume-go: Go's own compiler did not build this module (TinyGo has "
                      "another calling convention)");
    }
    if (is_from_old_release(module)) {
        fail(failure, "--assume-go: this module needs building with Go 1.21 or later");
    }
    const uint32_t *const slots = find_slots(module, table, arena);
    const Callee *const callees = slots != NULL ? go_survey_callees(module, slots, arena) : NULL;
    if (callees != NULL) {
        module_for_each_body(module, rewrite_function, &(Rewriting){module, slots, callees});
    } else if (!run->options->quiet) {
        buffer_printf(run->log, "warning: --assume-go: the code is not as Go's linker writes it, "
                                "so only --low-memory-unused applies\n");
    }
}

const Pass assume_go_pass = {
    .name = "assume-go",
    .summary = "Rely on Go's calling convention to give its functions real loops and shorter calls",
    .run_module = assume_go,
    .breaks_dwarf = true,
};
