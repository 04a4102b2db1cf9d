// The code section. The workers measure the bodies, and later patch each straight into its place.
#include <stdatomic.h>

#include "binary/binary.h"
#include "binary/reader.h"
#include "binary/write_sections.h"
#include "wasm/mentions.h"

typedef struct Survey {
    const Output *output;
    uint32_t *sizes;
    atomic_bool *needs_declaring; // By FunctionId.
    atomic_bool has_function_values;
    atomic_bool names_data_segments;
    atomic_bool is_renumbered;
} Survey;

// Reads first, so that the workers do not fight over the cache line.
static void raise_flag(atomic_bool *flag) {
    if (!atomic_load_explicit(flag, memory_order_relaxed)) {
        atomic_store_explicit(flag, true, memory_order_relaxed);
    }
}

static void survey_body(void *state, Worker *worker, uint32_t function) {
    Survey *const survey = state;
    const IdMaps *const indices = &survey->output->numbering.indices;
    const Code *const body = &survey->output->module->functions.items[function].body;
    if (body->accesses_first_memory && indices->spaces[SPACE_MEMORY][0] != 0) {
        fail(&worker->failure, "internal error: memory 0 is accessed, but no longer comes first");
    }
    for (uint32_t i = 0; i < body->reference_count; i++) {
        const Reference reference = body->references[i];
        if (reference.use == USE_DATA) {
            raise_flag(&survey->names_data_segments);
        } else if (reference.use == USE_REF_FUNC) {
            raise_flag(&survey->needs_declaring[reference.id]);
            raise_flag(&survey->has_function_values);
        }
    }
    if (code_is_affected(body, indices)) {
        raise_flag(&survey->is_renumbered);
    }
    survey->sizes[function] = (uint32_t)code_patched_size(body, indices);
}

static void note_declared(void *state, Space space, uint32_t id) {
    Survey *const survey = state;
    if (space == SPACE_FUNCTION) {
        atomic_store_explicit(&survey->needs_declaring[id], false, memory_order_relaxed);
    }
}

static IndexVector find_undeclared(Survey *survey) {
    static const Space declaring[] = {SPACE_TABLE, SPACE_GLOBAL, SPACE_ELEMENT};
    const Output *const output = survey->output;
    const Module *const module = output->module;
    for (size_t i = 0; i < COUNT_OF(declaring); i++) {
        const IndexVector ids = output->numbering.ids[declaring[i]];
        for (uint32_t index = 0; index < ids.count; index++) {
            entity_visit_references(module, declaring[i], ids.items[index], note_declared, survey);
        }
    }
    for (uint32_t i = 0; i < module->exports.count; i++) {
        note_declared(survey, module->exports.items[i].space, module->exports.items[i].id);
    }

    const IndexVector functions = output->numbering.ids[SPACE_FUNCTION];
    IndexVector undeclared = {0};
    for (uint32_t index = 0; index < functions.count; index++) {
        if (atomic_load(&survey->needs_declaring[functions.items[index]])) {
            VECTOR_PUSH(output->arena, undeclared, functions.items[index]);
        }
    }
    return undeclared;
}

static bool keeps_indices(const Numbering *numbering, Space space) {
    const IndexVector ids = numbering->ids[space];
    for (uint32_t index = 0; index < ids.count; index++) {
        if (ids.items[index] != index) {
            return false;
        }
    }
    return true;
}

// Debug information also names functions and globals that no body mentions.
static bool code_is_unchanged(const Output *output, const BodyPlan *plan) {
    const Module *const module = output->module;
    const Numbering *const numbering = &output->numbering;
    const FunctionId first = numbering->import_counts[SPACE_FUNCTION];
    const FunctionId end = numbering->ids[SPACE_FUNCTION].count;
    if (plan->is_renumbered || !keeps_indices(numbering, SPACE_FUNCTION) ||
        !keeps_indices(numbering, SPACE_GLOBAL)) {
        return false;
    }
    if (module->input_code.size == 0) {
        return first == end;
    }
    Reader reader = reader_make(module->input_code, output->arena->failure);
    bool same = read_u32(&reader) == end - first;
    for (FunctionId id = first; same && id < end; id++) {
        same = read_sized_bytes(&reader).data == module->functions.items[id].body.bytes.data;
    }
    return same;
}

static bool code_is_described(const Module *module) {
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        if (offsets_described(module->custom_sections.items[i].name) != 0) {
            return true;
        }
    }
    return false;
}

BodyPlan plan_bodies(const Output *output) {
    const uint32_t count = output->module->functions.count;
    Survey survey = {.output = output,
                     .sizes = ARENA_ARRAY(output->arena, uint32_t, count),
                     .needs_declaring = ARENA_ZEROS(output->arena, atomic_bool, count)};
    module_for_each_body(output->module, survey_body, &survey);

    BodyPlan plan = {.sizes = survey.sizes,
                     .names_data_segments = atomic_load(&survey.names_data_segments),
                     .is_renumbered = atomic_load(&survey.is_renumbered)};
    if (atomic_load(&survey.has_function_values)) {
        plan.undeclared = find_undeclared(&survey);
    }
    plan.is_copied = code_is_described(output->module) && code_is_unchanged(output, &plan);
    return plan;
}

CodeLayout lay_out_bodies(const Output *output, const BodyPlan *plan) {
    const Module *const module = output->module;
    const IndexVector ids = output->numbering.ids[SPACE_FUNCTION];
    const uint32_t first = output->numbering.import_counts[SPACE_FUNCTION];
    const uint32_t count = ids.count - first;
    PlacedBody *const bodies = ARENA_ARRAY(output->arena, PlacedBody, count);
    for (uint32_t i = 0, end = unsigned_size(count); i < count; i++) {
        const FunctionId id = ids.items[first + i];
        const Bytes own = module->functions.items[id].body.bytes;
        bodies[i] = plan->is_copied
                        ? (PlacedBody){id, (uint32_t)(own.data - module->input_code.data),
                                       (uint32_t)own.size}
                        : (PlacedBody){id, end + unsigned_size(plan->sizes[id]), plan->sizes[id]};
        end = bodies[i].start + bodies[i].size;
    }
    return (CodeLayout){module, bodies, count, first, output->numbering.indices, plan->is_copied};
}

CodeLayout binary_lay_out_code(const Module *module, Arena *arena) {
    const Output output = {
        .module = module, .numbering = numbering_make(module, arena), .arena = arena};
    const BodyPlan plan = plan_bodies(&output);
    return lay_out_bodies(&output, &plan);
}

typedef struct Placement {
    const Output *output;
    const uint32_t *sizes;
    uint32_t *starts; // By FunctionId, of the size that precedes the body.
} Placement;

static void place_body(void *state, Worker *worker, uint32_t function) {
    (void)worker;
    const Placement *const placement = state;
    const Output *const output = placement->output;
    uint8_t *const bytes =
        put_unsigned(output->data + placement->starts[function], placement->sizes[function]);
    code_patch(&output->module->functions.items[function].body, &output->numbering.indices, bytes,
               NULL);
}

void write_bodies(Output *output, const BodyPlan *plan) {
    const IndexVector ids = output->numbering.ids[SPACE_FUNCTION];
    const uint32_t first = output->numbering.import_counts[SPACE_FUNCTION];
    Placement placement = {output, plan->sizes,
                           ARENA_ARRAY(output->arena, uint32_t, output->module->functions.count)};
    output_unsigned(output, ids.count - first);
    for (uint32_t index = first; index < ids.count; index++) {
        const FunctionId id = ids.items[index];
        placement.starts[id] = (uint32_t)output->size;
        output->size += (size_t)unsigned_size(plan->sizes[id]) + plan->sizes[id];
    }
    if (output->data != NULL) {
        module_for_each_body(output->module, place_body, &placement);
    }
}
