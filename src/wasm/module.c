#include "wasm/module.h"

#include "support/bits.h"

Module *module_create_in(Context *context, Arena *arena) {
    Module *const module = ARENA_ZEROS(arena, Module, 1);
    module->context = context;
    module->arena = arena;
    module->start = NO_INDEX;
    module->analyses = ARENA_ZEROS(arena, AnalysisCache, 1);
    atomic_init(&module->analyses->is_stale, true);
    module->type_groups = hash_table_make(arena, 0);
    return module;
}

Module *module_create(Context *context) {
    return module_create_in(context, &context_main_worker(context)->lasting);
}

const char *space_name(Space space) {
    static const char *const names[] = {"type",  "function",     "table",        "memory", "global",
                                        "tag",   "elem segment", "data segment", "string", "local",
                                        "label", "field",        "length"};
    return names[space];
}

const char *heap_name(HeapType abstract) {
    static const char *const names[] = {"string", "cont",     "exn",    "array",  "struct",
                                        "i31",    "eq",       "any",    "extern", "func",
                                        "none",   "noextern", "nofunc", "noexn",  "nocont"};
    return names[abstract - FIRST_ABSTRACT_HEAP];
}

// The entities of one space, whatever their type.
typedef struct EntityArray {
    void *items;
    uint32_t count;
    size_t item_size;
} EntityArray;

#define ENTITY_ARRAY(vector) ((EntityArray){(vector).items, (vector).count, sizeof *(vector).items})

static inline EntityArray entity_array(const Module *module, Space space) {
    switch (space) {
    case SPACE_TYPE:
        return ENTITY_ARRAY(module->types);
    case SPACE_FUNCTION:
        return ENTITY_ARRAY(module->functions);
    case SPACE_TABLE:
        return ENTITY_ARRAY(module->tables);
    case SPACE_MEMORY:
        return ENTITY_ARRAY(module->memories);
    case SPACE_GLOBAL:
        return ENTITY_ARRAY(module->globals);
    case SPACE_TAG:
        return ENTITY_ARRAY(module->tags);
    case SPACE_ELEMENT:
        return ENTITY_ARRAY(module->elements);
    case SPACE_DATA:
        return ENTITY_ARRAY(module->data);
    default:
        return ENTITY_ARRAY(module->strings);
    }
}

uint32_t module_entity_count(const Module *module, Space space) {
    return entity_array(module, space).count;
}

Entity *module_entity(const Module *module, Space space, uint32_t id) {
    const EntityArray array = entity_array(module, space);
    return (Entity *)((char *)array.items + id * array.item_size);
}

void module_measure(Module *module, const Measures *by_worker) {
    Measures *const measures = &module->measures;
    *measures = (Measures){{[MEASURE_MODULE_SIZE] = (uint32_t)module->input.size,
                            [MEASURE_TYPES] = module->types.count,
                            [MEASURE_FUNCTIONS] = module->functions.count,
                            [MEASURE_TABLES] = module->tables.count,
                            [MEASURE_MEMORIES] = module->memories.count,
                            [MEASURE_GLOBALS] = module->globals.count,
                            [MEASURE_TAGS] = module->tags.count,
                            [MEASURE_DATA_SEGMENTS] = module->data.count,
                            [MEASURE_IMPORTS] = module->imports.count,
                            [MEASURE_EXPORTS] = module->exports.count}};
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        measures_raise(measures, MEASURE_PARAMETERS, type->parameters.count);
        measures_raise(measures, MEASURE_RESULTS, type->results.count);
        measures_raise(measures, MEASURE_FIELDS, type->fields.count);
        measures_raise(measures, MEASURE_SUBTYPE_DEPTH, type->depth);
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        measures_raise(measures, MEASURE_TABLE_SIZE, module->tables.items[id].limits.minimum);
    }
    for (uint32_t worker = 0; worker < context_worker_count(module->context); worker++) {
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
            measures_raise(measures, measure, by_worker[worker].of[measure]);
        }
    }
}

const Export *module_find_export(const Module *module, Bytes name) {
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (bytes_equal(module->exports.items[i].name, name)) {
            return &module->exports.items[i];
        }
    }
    return NULL;
}

uint64_t module_code_size(const Module *module) {
    uint64_t size = 0;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        size += function_has_body(function) ? function->body.bytes.size : 0;
    }
    return size;
}

uint32_t module_local_limit(const Module *module, uint32_t parameter_count) {
    const uint32_t total = measures_limit(&module->measures, MEASURE_LOCALS);
    return min_u32(measures_limit(&module->measures, MEASURE_DECLARED_LOCALS),
                   total - min_u32(parameter_count, total));
}

void module_edit_body(Module *module, FunctionId function, Code body) {
    module->functions.items[function].body = body;
    module_invalidate_analyses(module);
}

void module_replace_body(Module *module, FunctionId function, Code body) {
    const uint32_t parameter_count = module_function_type(module, function)->parameters.count;
    Function *const changed = &module->functions.items[function];
    module_edit_body(module, function, body);
    changed->label_names = (InnerNames){NULL, 0};

    uint32_t kept = 0;
    while (kept < changed->local_names.count &&
           changed->local_names.items[kept].index < parameter_count) {
        kept++;
    }
    changed->local_names.count = kept;
}

// Bodies smaller than this are too short to keep the other workers waiting at the end. They run in
// the order of their ids, which is that of their memory.
enum { LARGE_BODY_SHIFT = 12, SIZE_CLASS_COUNT = 65 };

static uint32_t size_class(const Module *module, const uint32_t *sizes, FunctionId id) {
    const size_t size = (sizes != NULL ? sizes[id] : module->functions.items[id].body.bytes.size) >>
                        LARGE_BODY_SHIFT;
    return size == 0 ? 0 : bit_length(size);
}

typedef struct BodyJob {
    Task *task;
    void *state;
    Chores chores;
    uint32_t first_chore; // The items below it are functions.
} BodyJob;

static void run_item(void *state, Worker *worker, uint32_t item) {
    const BodyJob *const job = state;
    if (item < job->first_chore) {
        worker->failure.function = item;
        job->task(job->state, worker, item);
    } else {
        worker->failure.function = NO_INDEX;
        job->chores.task(job->chores.state, worker, item - job->first_chore);
    }
}

static void run_body_job(const Module *module, const uint32_t *sizes, BodyJob job) {
    // A counting sort by the logarithm of the size.
    Arena *const temporary = &context_main_worker(module->context)->temporary;
    const ArenaMark mark = arena_mark(temporary);
    uint8_t *const classes = ARENA_ONES(temporary, uint8_t, module->functions.count);
    uint32_t places[SIZE_CLASS_COUNT] = {0};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            classes[id] = (uint8_t)size_class(module, sizes, id);
            places[classes[id]]++;
        }
    }
    uint32_t count = job.chores.count;
    for (uint32_t i = SIZE_CLASS_COUNT; i-- > 0;) {
        const uint32_t members = places[i];
        places[i] = count;
        count += members;
    }

    uint32_t *const order = ARENA_ARRAY(temporary, uint32_t, count);
    for (uint32_t i = 0; i < job.chores.count; i++) {
        order[i] = job.first_chore + i;
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (classes[id] < SIZE_CLASS_COUNT) {
            order[places[classes[id]]++] = id;
        }
    }
    context_run(module->context, count, order, run_item, &job);
    arena_release(temporary, mark);
}

void module_for_each_body_sized(const Module *module, const uint32_t *sizes, Task *task,
                                void *state) {
    run_body_job(module, sizes, (BodyJob){task, state, .first_chore = module->functions.count});
}

void module_for_each_body_beside(const Module *module, Chores chores, Task *task, void *state) {
    run_body_job(module, NULL, (BodyJob){task, state, chores, module->functions.count});
}
