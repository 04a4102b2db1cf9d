#include "pipeline/checkpoint.h"

#include <inttypes.h>

#include "binary/binary.h"
#include "binary/decode.h"
#include "ir/dump.h"
#include "ir/verify.h"

static void show_heading(const Checkpoint *checkpoint, const char *moment, const char *culprit,
                         FunctionId function) {
    buffer_printf(checkpoint->log, ";; %s %s: function %" PRIu32 "\n", moment, culprit, function);
}

// Graphs

Bytes checkpoint_before_pass(const Checkpoint *checkpoint, const Graph *graph) {
    Buffer dump = {.arena = graph->arena};
    if (checkpoint->level >= DEBUG_SHOW) {
        graph_dump(graph, &dump);
    }
    return buffer_bytes(&dump);
}

typedef struct Verification {
    const Graph *graph;
    const char *pass;
} Verification;

static void verify(void *state) {
    const Verification *const verification = state;
    graph_verify(verification->graph, verification->pass);
}

void checkpoint_verify_graph(const Checkpoint *checkpoint, const Graph *graph, const char *pass,
                             Bytes before) {
    Failure *const failure = graph->arena->failure;
    if (failure_guard(failure, verify, &(Verification){graph, pass})) {
        return;
    }
    if (before.size != 0) {
        show_heading(checkpoint, "before", pass, graph->function);
        buffer_append(checkpoint->log, before);
        show_heading(checkpoint, "after", pass, graph->function);
        graph_dump(graph, checkpoint->log);
    }
    fail_with(failure, &failure->diagnostic);
}

// Bodies. The text printer needs valid code, so these are plain lists of instructions with their
// bytes.

typedef struct BodyListing {
    Reader reader;
    Buffer *log;
} BodyListing;

static void list_bytes_since(const BodyListing *listing, const uint8_t *start, const char *label) {
    buffer_printf(listing->log, "    %-24s", label);
    for (const uint8_t *byte = start; byte != listing->reader.next; byte++) {
        buffer_printf(listing->log, " %02x", *byte);
    }
    buffer_append_byte(listing->log, '\n');
}

static void list_instructions(void *state) {
    BodyListing *const listing = state;
    decode_local_count(&listing->reader);
    list_bytes_since(listing, listing->reader.origin, "(locals)");
    while (!reader_at_end(&listing->reader)) {
        const uint8_t *const start = listing->reader.next;
        Instruction instruction;
        decode_instruction(&listing->reader, &instruction);
        list_bytes_since(listing, start, instruction_table[instruction.opcode].text);
    }
}

static void show_body(const Checkpoint *checkpoint, Bytes body) {
    Failure *const failure = checkpoint->module->arena->failure;
    if (body.size == 0) {
        buffer_printf(checkpoint->log, "    (no body)\n");
    } else if (!failure_guard(failure, list_instructions,
                              &(BodyListing){reader_make(body, failure), checkpoint->log})) {
        buffer_printf(checkpoint->log, "    (the rest is malformed)\n");
    }
}

// Modules

void checkpoint_before_step(Checkpoint *checkpoint) {
    const Module *const module = checkpoint->module;
    checkpoint->bodies.count = 0;
    for (FunctionId id = 0; checkpoint->level >= DEBUG_SHOW && id < module->functions.count; id++) {
        VECTOR_PUSH(module->arena, checkpoint->bodies, module->functions.items[id].body.bytes);
    }
}

typedef struct StepCheck {
    const Checkpoint *checkpoint;
    const char *pass;
    bool is_written; // From then on, a failure names a function by its index and not by its id.
} StepCheck;

static void write_and_validate(void *state) {
    StepCheck *const check = state;
    const Checkpoint *const checkpoint = check->checkpoint;
    const bool is_wanted =
        checkpoint->level >= DEBUG_SNAPSHOT && checkpoint->snapshots.take != NULL;
    const Bytes bytes = binary_write(checkpoint->module, (WriteOptions){.keep_names = is_wanted});
    check->is_written = true;
    if (is_wanted) {
        checkpoint->snapshots.take(checkpoint->snapshots.state, check->pass, bytes);
    }
    binary_validate(checkpoint->module->context, bytes);
}

void checkpoint_after_step(const Checkpoint *checkpoint, const char *pass, const char *culprit) {
    const Module *const module = checkpoint->module;
    Failure *const failure = module->arena->failure;
    const ArenaMark mark = arena_mark(module->arena);
    StepCheck check = {checkpoint, pass, false};
    if (failure_guard(failure, write_and_validate, &check)) {
        arena_release(module->arena, mark);
        return;
    }
    const Diagnostic cause = failure->diagnostic;
    if (cause.out_of_memory) {
        fail_out_of_memory(failure);
    }
    const FunctionId id =
        check.is_written && cause.function != NO_INDEX
            ? binary_written_functions(module, module->arena).items[cause.function]
            : cause.function;
    if (id != NO_INDEX && checkpoint->level >= DEBUG_SHOW) {
        show_heading(checkpoint, "before", culprit, id);
        show_body(checkpoint,
                  id < checkpoint->bodies.count ? checkpoint->bodies.items[id] : (Bytes){0});
        show_heading(checkpoint, "after", culprit, id);
        show_body(checkpoint, module->functions.items[id].body.bytes);
    }
    failure->function = id;
    fail(failure, "a bug in wasm-opt-c broke the module in %s: %s", culprit, cause.message);
}
