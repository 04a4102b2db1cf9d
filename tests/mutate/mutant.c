// Draws mutations, and applies a few to a module.
#include "binary/binary.h"
#include "mutate/mutations.h"
#include "mutate/surgery.h"
#include "mutate/trial.h"

typedef struct Row {
    Mutation *mutation;
    uint32_t weight;           // Those that often give up have more.
    uint32_t shrinking_weight; // In a reduction.
} Row;

// clang-format off
static const Row ROWS[] = {
    {insert_statement,        16, 0},
    {insert_write,             6, 0},
    {insert_read,              8, 0},
    {insert_update,           12, 0},
    {use_top_again,           10, 0},
    {transform_top,           12, 0},
    {hold_across_region,      12, 0},
    {change_opcode,           30, 0},
    {change_immediate,        30, 1},
    {change_constants,        20, 0},
    {change_local_type,        6, 0},
    {replace_region,           6, 2},
    {delete_region,            8, 20},
    {copy_region,             10, 0},
    {move_region,             10, 0},
    {splice_region,            6, 0},
    {insert_exit,             10, 0},
    {insert_reference_branch,  8, 0},
    {retarget,                16, 0},
    {wrap_in_block,            4, 0},
    {wrap_in_loop,             6, 0},
    {wrap_in_if,               6, 0},
    {wrap_in_try,              5, 0},
    {wrap_in_retry,            6, 0},
    {unwrap,                   6, 6},
    {call_from_new_export,     3, 0},
    {extract_function,         6, 0},
    {clone_function,           1, 0},
    {export_entity,            4, 0},
    {drop_export,              6, 3},
    {import_entity,            3, 2},
    {hold_in_table,            3, 0},
    {change_global,            4, 0},
    {change_segment,          10, 0},
    {change_type,              4, 0},
    {set_start,                1, 0},
};
// clang-format on

typedef struct Breeder {
    Context *context;
    Random *random;
    Bytes parent;
    Bytes donor;
    Module *module;
    Mutation *mutation; // The one being tried,
    FunctionId subject; // and its function.
    bool has_names;
    Bytes mutant;
} Breeder;

static Mutation *draw_mutation(Random *random, bool shrinks) {
    uint32_t total = 0;
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        total += shrinks ? ROWS[i].shrinking_weight : ROWS[i].weight;
    }
    const Row *row = ROWS;
    for (uint32_t left = random_below(random, total);; row++) {
        const uint32_t weight = shrinks ? row->shrinking_weight : row->weight;
        if (left < weight) {
            return row->mutation;
        }
        left -= weight;
    }
}

// In proportion to its size.
static FunctionId draw_function(const Breeder *breeder) {
    const Module *const module = breeder->module;
    FunctionId chosen = NO_INDEX;
    size_t total = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        const size_t size = function_has_body(function) ? function->body.bytes.size : 0;
        total += size;
        chosen = random_below(breeder->random, total) < size ? id : chosen;
    }
    if (chosen == NO_INDEX) {
        fail(module->arena->failure, "the module has no code");
    }
    return chosen;
}

static void apply(void *state) {
    const Breeder *const breeder = state;
    Module *const module = breeder->module;
    Edit edit = {module, module->arena, breeder->random, draft_open(module, breeder->subject), {0}};
    breeder->mutation(&edit);
    draft_commit(&edit.draft);
}

// One that gives up may leave entities behind, which pruning then removes.
static bool try_mutation(Breeder *breeder, Mutation *mutation) {
    breeder->mutation = mutation;
    return function_has_body(&breeder->module->functions.items[breeder->subject]) &&
           failure_guard(breeder->module->arena->failure, apply, breeder);
}

static void insist(Breeder *breeder, Mutation *mutation) {
    for (uint32_t attempt = 0; attempt < 8 && !try_mutation(breeder, mutation); attempt++) {
    }
}

static Module *read_module(const Breeder *breeder, Bytes bytes) {
    Module *const module = binary_read_without_inner_names(breeder->context, bytes, ANY_FEATURES);
    module->custom_sections.count = 0;
    return module;
}

static void mutate(Breeder *breeder) {
    static const uint32_t counts[] = {1, 1, 1, 2, 2, 2, 3, 3, 4, 6};
    Random *const random = breeder->random;
    breeder->subject = draw_function(breeder);
    if (one_in(random, 8)) {
        module_join(breeder->module, read_module(breeder, breeder->donor));
        insist(breeder, splice_region);
    }
    uint32_t left = PICK(random, counts);
    for (uint32_t attempt = 0; left > 0 && attempt < 50; attempt++) {
        left -= try_mutation(breeder, draw_mutation(random, false));
        breeder->subject = one_in(random, 6) ? draw_function(breeder) : breeder->subject;
    }
    if (!one_in(random, 8)) {
        module_prune(breeder->module);
    }
    breeder->has_names = one_in(random, 4);
}

static void shrink(Breeder *breeder) {
    breeder->has_names = one_in(breeder->random, 3); // The fault may need them.
    breeder->subject = draw_function(breeder);
    try_mutation(breeder, draw_mutation(breeder->random, true));
    if (one_in(breeder->random, 2)) {
        module_prune(breeder->module);
    }
}

static bool takes_objects(const Module *module, FunctionId function) {
    const TypeList parameters = module_function_type(module, function)->parameters;
    bool takes = false;
    for (uint32_t i = 0; i < parameters.count; i++) {
        takes |= type_is_reference(parameters.items[i]) && parameters.items[i] != TYPE_EXTERNREF;
    }
    return takes;
}

static void make_callable(Breeder *breeder) {
    const Module *const module = breeder->module;
    const uint32_t export_count = module->exports.count;
    bool exports_function = false;
    for (uint32_t i = 0; i < export_count; i++) {
        const Export export = module->exports.items[i];
        exports_function |= export.space == SPACE_FUNCTION;
        if (export.space == SPACE_FUNCTION && takes_objects(module, export.id)) {
            breeder->subject = export.id;
            insist(breeder, call_from_new_export);
        }
    }
    for (FunctionId id = exports_function ? 0 : module->functions.count; id-- > 0;) {
        breeder->subject = id;
        insist(breeder, call_from_new_export);
    }
}

typedef struct Job {
    Breeder breeder;
    void (*change)(Breeder *breeder);
} Job;

static void run_job(void *state) {
    Job *const job = state;
    Breeder *const breeder = &job->breeder;
    breeder->module = read_module(breeder, breeder->parent);
    job->change(breeder);
    if (breeder->has_names) {
        module_name_everything(breeder->module);
    }
    const Bytes written =
        binary_write(breeder->module, (WriteOptions){.keep_names = breeder->has_names});
    binary_validate(breeder->context, written);
    breeder->mutant = written;
}

static Bytes breed(Job job, Arena *arena) {
    job.breeder.context = context_create(1);
    if (job.breeder.context == NULL) {
        fail_out_of_memory(arena->failure);
    }
    failure_guard(&context_main_worker(job.breeder.context)->failure, run_job, &job);
    const Bytes mutant = bytes_copy(arena, job.breeder.mutant);
    context_destroy(job.breeder.context);
    return mutant;
}

Bytes mutant_make(Random *random, Bytes module, Bytes donor, Arena *arena) {
    return breed((Job){{.random = random, .parent = module, .donor = donor}, mutate}, arena);
}

Bytes mutant_shrink(Random *random, Bytes module, Arena *arena) {
    return breed((Job){{.random = random, .parent = module}, shrink}, arena);
}

Bytes mutant_make_callable(Random *random, Bytes module, Arena *arena) {
    return breed((Job){{.random = random, .parent = module}, make_callable}, arena);
}
