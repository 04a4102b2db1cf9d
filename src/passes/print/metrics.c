// Reports that count entities and instructions, laid out as wasm-opt's are. What is counted is the
// instructions of the binary format, under their names in the text format.
#include <inttypes.h>

#include "code/cursor.h"
#include "code/locals.h"
#include "passes/print/roster.h"
#include "passes/registry.h"

typedef struct Tally {
    uint64_t instructions;
    uint64_t locals; // Without the parameters.
    uint64_t by_opcode[OPCODE_COUNT];
} Tally;

// An `end` is no instruction of its own.
static void tally_body(Tally *tally, const Module *module, FunctionId id) {
    const Code *const body = &module->functions.items[id].body;
    tally->locals += locals_count(body, module->arena->failure);
    for (Cursor cursor = cursor_at_body(body, module->arena->failure); cursor_next(&cursor);) {
        const Opcode opcode = cursor.instruction.opcode;
        tally->by_opcode[opcode] += opcode != OP_END;
        tally->instructions += opcode != OP_END;
    }
}

static void print_count(Buffer *output, const char *label, uint64_t count) {
    buffer_printf(output, " %-15s: %" PRIu64 "\n", label, count);
}

static void print_tally(Buffer *output, const Tally *tally) {
    print_count(output, "[total]", tally->instructions);
    print_count(output, "[vars]", tally->locals);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        if (tally->by_opcode[opcode] != 0) {
            print_count(output, instruction_table[opcode].text, tally->by_opcode[opcode]);
        }
    }
}

static uint32_t count_entities(const Module *module, Space space, bool imported) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < module_entity_count(module, space); id++) {
        const Entity *const entity = module_entity(module, space, id);
        count += !entity->removed && entity->imported == imported;
    }
    return count;
}

static void print_entities(Buffer *output, const Module *module) {
    static const char *const labels[] = {
        [SPACE_TYPE] = "[types]",      [SPACE_FUNCTION] = "[funcs]", [SPACE_TABLE] = "[tables]",
        [SPACE_MEMORY] = "[memories]", [SPACE_GLOBAL] = "[globals]", [SPACE_TAG] = "[tags]"};
    uint64_t imports = 0;
    for (Space space = 0; space < COUNT_OF(labels); space++) {
        print_count(output, labels[space], count_entities(module, space, false));
        imports += count_entities(module, space, true);
    }
    print_count(output, "[imports]", imports);
    print_count(output, "[exports]", module->exports.count);
    uint64_t bytes = 0;
    for (DataId id = 0; id < module->data.count; id++) {
        bytes += module->data.items[id].entity.removed ? 0 : module->data.items[id].bytes.size;
    }
    print_count(output, "[memory-data]", bytes);
    uint64_t items = 0;
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        items += segment->entity.removed ? 0 : segment->items.count;
    }
    print_count(output, "[table-data]", items);
}

static void print_metrics(const PassRun *run, Module *module) {
    Tally tally = {0};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            tally_body(&tally, module, id);
        }
    }
    buffer_printf(run->printed, "Metrics");
    if (run->argument != NULL && run->argument[0] != '\0') {
        buffer_printf(run->printed, ": %s", run->argument);
    }
    buffer_printf(run->printed, "\ntotal\n");
    print_entities(run->printed, module);
    print_tally(run->printed, &tally);
}

typedef void BodyPrinter(Buffer *output, Bytes label, const Code *body, const Tally *tally);

static void print_bodies(const PassRun *run, const Module *module, BodyPrinter *print) {
    const Roster roster = roster_make(module, &run->worker->temporary);
    for (uint32_t index = 0; index < roster.functions.count; index++) {
        const FunctionId id = roster.functions.items[index];
        if (function_has_body(&module->functions.items[id])) {
            Tally tally = {0};
            tally_body(&tally, module, id);
            print(run->printed, roster.labels[id], &module->functions.items[id].body, &tally);
        }
    }
}

static void print_body_metrics(Buffer *output, Bytes label, const Code *body, const Tally *tally) {
    buffer_printf(output, "func: %.*s\n", (int)label.size, (const char *)label.data);
    print_count(output, "[binary-bytes]", body->bytes.size);
    print_tally(output, tally);
}

static void print_function_metrics(const PassRun *run, Module *module) {
    buffer_printf(run->printed, "Metrics\nglobal\n");
    print_entities(run->printed, module);
    print_bodies(run, module, print_body_metrics);
}

static void print_body_size(Buffer *output, Bytes label, const Code *body, const Tally *tally) {
    (void)body;
    buffer_printf(output, "    %.*s : %" PRIu64 "\n", (int)label.size, (const char *)label.data,
                  tally->instructions);
}

static void print_sizes(const PassRun *run, Module *module) {
    print_bodies(run, module, print_body_size);
}

const Pass metrics_pass = {
    .name = "metrics",
    .summary =
        "Print how many entities and instructions of each kind there are, under an optional title",
    .run_module = print_metrics,
    .takes_argument = true,
};

const Pass func_metrics_pass = {
    .name = "func-metrics",
    .summary = "Likewise for each function",
    .run_module = print_function_metrics,
};

const Pass nm_pass = {
    .name = "nm",
    .summary = "Print each function's name and number of instructions",
    .run_module = print_sizes,
};
