// Prints the answers of the possible-contents analysis, one location to a line.
#include <inttypes.h>

#include "analysis/possible_contents.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "text/print/identifiers.h"

typedef struct Report {
    const Module *module;
    const PossibleContents *analysis;
    Buffer *output;
} Report;

static void print_entity(const Report *report, Space space, uint32_t id) {
    const Bytes name = module_entity(report->module, space, id)->name;
    if (name.size == 0) {
        print_unsigned(report->output, id);
    } else if (name_is_plain(name)) {
        buffer_append_byte(report->output, '$');
        buffer_append(report->output, name);
    } else {
        buffer_append_byte(report->output, '$');
        print_string(report->output, name);
    }
}

static void print_heap(const Report *report, HeapType heap) {
    if (heap_is_defined(heap)) {
        print_entity(report, SPACE_TYPE, heap);
    } else {
        print_text(report->output, heap_name(heap));
    }
}

static void print_literal(const Report *report, Contents contents) {
    Buffer *const output = report->output;
    const uint64_t bits = contents.value.low;
    if (contents_are_function(contents)) {
        print_text(output, "function ");
        print_entity(report, SPACE_FUNCTION, (FunctionId)bits);
    } else if (type_is_reference(contents.type)) {
        print_text(output, "null");
    } else if (contents.type == TYPE_I32 || contents.type == TYPE_I64) {
        print_text(output, contents.type == TYPE_I32 ? "i32 " : "i64 ");
        print_signed(output, contents.type == TYPE_I32 ? sign_extend(bits, 32) : bits);
    } else if (contents.type == TYPE_V128) {
        buffer_printf(output, "v128 0x%016" PRIx64 "%016" PRIx64, contents.value.high, bits);
    } else {
        print_text(output, contents.type == TYPE_F32 ? "f32 " : "f64 ");
        print_float(output, bits, contents.type == TYPE_F32 ? 32 : 64);
    }
}

// Ends a line.
static void print_answer(const Report *report, Contents contents) {
    static const char *const kinds[] = {[CONTENTS_NONE] = ": none",
                                        [CONTENTS_LITERAL] = ": literal ",
                                        [CONTENTS_GLOBAL] = ": global ",
                                        [CONTENTS_CONE] = ": cone ",
                                        [CONTENTS_MANY] = ": many"};
    print_text(report->output, kinds[contents.kind]);
    if (contents.kind == CONTENTS_LITERAL) {
        print_literal(report, contents);
    } else if (contents.kind == CONTENTS_GLOBAL) {
        print_entity(report, SPACE_GLOBAL, (GlobalId)contents.value.low);
    } else if (contents.kind == CONTENTS_CONE) {
        print_heap(report, type_heap(contents.type));
        buffer_printf(report->output, " depth %u%s", contents.depth,
                      type_is_nullable(contents.type) ? " or null" : "");
    }
    buffer_append_byte(report->output, '\n');
}

static void print_part(const Report *report, const char *part, uint32_t index, Contents contents) {
    buffer_printf(report->output, "  %s %" PRIu32, part, index);
    print_answer(report, contents);
}

static void print_type(const Report *report, TypeId id) {
    const DefinedType *const type = &report->module->types.items[id];
    const uint32_t leading = type->fields.count + type->parameters.count;
    buffer_append_byte(report->output, '\n');
    for (uint32_t i = 0; i < leading + type->results.count; i++) {
        const char *const part = type->kind == KIND_FUNCTION ? "parameter" : "field";
        print_part(report, i < leading ? part : "result", i < leading ? i : i - leading,
                   possible_contents_of_member(report->analysis, id, i));
    }
}

static void print_function(const Report *report, FunctionId id) {
    const DefinedType *const type = module_function_type(report->module, id);
    const FunctionFacts *const facts = possible_contents_facts(report->analysis, id);
    print_text(report->output, facts->is_reached ? "\n" : ": never called\n");
    for (uint32_t i = 0; facts->is_reached && i < type->parameters.count; i++) {
        print_part(report, "parameter", i, possible_contents_of_parameter(report->analysis, id, i));
    }
    for (uint32_t i = 0; facts->is_reached && i < type->results.count; i++) {
        print_part(report, "result", i, possible_contents_of_result(report->analysis, id, i));
    }
    for (uint32_t i = 0; i < facts->values.count; i++) {
        const ValueFact *const fact = &facts->values.items[i];
        if (fact->value >= type->parameters.count) {
            const char *const text = fact->opcode == OP_PARAMETER || fact->opcode == OP_PROJECTION
                                         ? "value"
                                         : instruction_table[fact->opcode].text;
            buffer_printf(report->output, "  %s v%" PRIu32, text, fact->value);
            print_answer(report, fact->contents);
        }
    }
    for (uint32_t i = 0; i < facts->calls.count; i++) {
        const CallFact *const fact = &facts->calls.items[i];
        buffer_printf(report->output, "  target of v%" PRIu32, fact->call);
        print_answer(report, fact->target == NO_INDEX
                                 ? NO_CONTENTS
                                 : contents_function(possible_contents_hierarchy(report->analysis),
                                                     fact->target));
    }
}

static void print_tag(const Report *report, TagId id) {
    buffer_append_byte(report->output, '\n');
    for (uint32_t i = 0; i < module_tag_payload(report->module, id).count; i++) {
        print_part(report, "payload", i, possible_contents_of_payload(report->analysis, id, i));
    }
}

static void print_global(const Report *report, GlobalId id) {
    print_answer(report, possible_contents_of_global(report->analysis, id));
}

static void print_table(const Report *report, TableId id) {
    print_answer(report, possible_contents_of_table(report->analysis, id));
}

static void print_space(const Report *report, Space space,
                        void (*print_rest)(const Report *report, uint32_t id)) {
    const Module *const module = report->module;
    for (uint32_t id = 0; id < module_entity_count(module, space); id++) {
        if (!module_entity(module, space, id)->removed &&
            (space != SPACE_TYPE || module->types.items[id].canonical == id)) {
            buffer_printf(report->output, "%s ", space_name(space));
            print_entity(report, space, id);
            print_rest(report, id);
        }
    }
}

static void print_possible_contents(const PassRun *run, Module *module) {
    const Assumptions assumptions = {run->options->closed_world, run->options->traps_never_happen};
    const Report report = {module, possible_contents_analyze(module, assumptions), run->printed};
    print_space(&report, SPACE_TYPE, print_type);
    print_space(&report, SPACE_TABLE, print_table);
    print_space(&report, SPACE_GLOBAL, print_global);
    print_space(&report, SPACE_TAG, print_tag);
    print_space(&report, SPACE_FUNCTION, print_function);
}

const Pass print_possible_contents_pass = {
    .name = "print-possible-contents",
    .summary = "Print what each field, global, parameter and value can ever hold",
    .run_module = print_possible_contents,
};
