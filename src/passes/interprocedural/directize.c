// Devirtualization through tables: an indirect call through a constant slot of an unchanging table
// becomes a direct call, or the trap that it would cause.
//
//     call_indirect (i32.const 3)  =>  call $f, if slot 3 holds $f
#include "analysis/tables.h"
#include "code/constants.h"
#include "code/cursor.h"
#include "code/splice.h"
#include "passes/registry.h"
#include "wasm/subtyping.h"

typedef struct Directizer {
    Module *module;
    const PassRun *run;
    const TableUsage *usage;
    const TableImage *images;
    bool trusts_segments; // The functions that they put in a table stay, even if it changes.
} Directizer;

static bool may_know(const Directizer *directizer, TableId id) {
    return directizer->trusts_segments || !table_may_change(directizer->usage[id]);
}

static FunctionId slot_contents(const Directizer *directizer, TableId id, uint64_t index) {
    const TableImage *const image = &directizer->images[id];
    const FunctionId slot = table_image_slot(image, index);
    const bool is_from_segment = slot_holds_function(slot) && slot != image->rest;
    return is_from_segment || !table_may_change(directizer->usage[id]) ? slot : SLOT_UNKNOWN;
}

// Whether the bytes before an offset could be an integer constant. Few are, so few need decoding.
static bool may_follow_integer(const Code *body, size_t offset) {
    const uint8_t *const bytes = body->bytes.data;
    size_t start = offset - 1;
    while (start > 1 && bytes[start - 1] >= 0x80) {
        start--;
    }
    return start > 0 && (bytes[start - 1] == instruction_table[OP_I32_CONST].encoding ||
                         bytes[start - 1] == instruction_table[OP_I64_CONST].encoding);
}

// What can stand for the call, or a `nop` if nothing can.
static Instruction resolve(const Module *module, FunctionId callee, TypeId type, bool is_tail) {
    if (callee == SLOT_UNKNOWN) {
        return (Instruction){.opcode = OP_NOP};
    }
    if (callee == SLOT_NULL) {
        return (Instruction){.opcode = OP_UNREACHABLE};
    }
    const Function *const function = &module->functions.items[callee];
    if (heap_is_subtype(module, function->type, type)) {
        return (Instruction){.opcode = is_tail ? OP_RETURN_CALL : OP_CALL, .index = callee};
    }
    // The host may supply a function of a subtype.
    const bool may_match =
        function->entity.imported && heap_is_subtype(module, type, function->type);
    return (Instruction){.opcode = may_match ? OP_NOP : OP_UNREACHABLE};
}

static void directize_body(void *state, Worker *worker, FunctionId function) {
    const Directizer *const directizer = state;
    Splice splice = splice_body(directizer->module, function, worker);
    const Code *const body = splice.code;
    for (uint32_t i = 1; i < body->reference_count; i++) {
        const Reference table = body->references[i];
        const Reference type = body->references[i - 1];
        if (table.use != USE_TABLE_CALL || !may_know(directizer, table.id) ||
            !may_follow_integer(body, anchor_start(type))) {
            continue;
        }
        const Cursor index = anchor_predecessor(body, i - 1, &worker->failure);
        if (!instruction_is_integer(&index.instruction)) {
            continue;
        }
        const FunctionId callee = slot_contents(directizer, table.id, index.instruction.bits);
        const Instruction direct =
            resolve(directizer->module, callee, type.id, type.use == USE_RETURN_CALL_INDIRECT);
        if (direct.opcode == OP_NOP || !pass_may_rewrite(directizer->run)) {
            continue;
        }
        const size_t end = anchor_end(body, type, &worker->failure);
        if (direct.opcode == OP_UNREACHABLE) {
            splice_trap(&splice, index.start, end);
        } else {
            splice_put(&splice, index.start, end, direct);
        }
    }
    splice_finish(&splice);
}

static void directize(const PassRun *run, Module *module) {
    Directizer directizer = {module, run, table_usage_of(module),
                             .trusts_segments = pass_trusts_table_segments(run->options)};
    for (TableId id = 0; id < module->tables.count; id++) {
        if (!module->tables.items[id].entity.removed && may_know(&directizer, id)) {
            directizer.images = table_images_of(module);
            module_for_each_body(module, directize_body, &directizer);
            return;
        }
    }
}

const Pass directize_pass = {
    .name = "directize",
    .summary = "Call directly what a constant slot of an unchanging table holds",
    .run_module = directize,
    .edits_only_bodies = true,
};
