// Filters for the constant arrays of GC languages. Code cannot write to a segment, so the start
// function decodes them into a *pool* for each type of array, and each use copies from there:
//
//     array.new_data $T $segment (0, 100)  =>  a new $T, of pool[500] to pool[599]
#include "code/splice.h"
#include "passes/layout/memory/filters/filters.h"
#include "passes/layout/memory/segment_uses.h"
#include "support/sort.h"
#include "wasm/limits.h"

// Compressed sizes, in bytes.
enum { POOL_BYTES = 90, USE_BYTES = 3 };

// All of a source is copied at start-up, however little of it is filtered.
enum { MOST_COPIED_PER_SAVED = 16 };

typedef struct Source {
    TypeId array; // That every use makes, or NO_INDEX.
    uint32_t use_count;
    int64_t saving;
    FunctionId copier; // Of its pool, or NO_INDEX if it stays as it is.
    uint32_t place;    // In that pool, in bytes.
} Source;

typedef struct Pooler {
    Module *module;
    Arena *arena;
    const BodyUses *uses;
    Source *sources;  // By DataId.
    DataId *segments; // For each region. Those of one type are together.
    Regions regions;
    Selection selection;
} Pooler;

// Of the elements, in bytes.
static uint32_t element_size(const Module *module, TypeId array) {
    return storage_size(module->types.items[array].fields.items[0]);
}

// The type that the use makes, if a pool of that type can serve it.
static TypeId poolable_type(const Module *module, const SegmentUse *use) {
    if (use->array == NO_INDEX) {
        return NO_INDEX;
    }
    const DefinedType *const type = &module->types.items[use->array];
    const ValueType element = type_unpacked(type->fields.items[0]);
    const uint32_t size = element_size(module, use->array);
    const bool is_poolable = type->is_mutable[0] && (element == TYPE_I32 || element == TYPE_I64) &&
                             use->range.start % size == 0 &&
                             module->data.items[use->segment].bytes.size % size == 0;
    return is_poolable ? use->array : NO_INDEX;
}

static void find_sources(Pooler *pooler) {
    const Module *const module = pooler->module;
    for (DataId id = 0; id < module->data.count; id++) {
        pooler->sources[id] = (Source){.array = NO_INDEX, .copier = NO_INDEX};
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        for (uint32_t i = 0; i < pooler->uses[id].count; i++) {
            const SegmentUse *const use = &pooler->uses[id].items[i];
            Source *const source = &pooler->sources[use->segment];
            const TypeId array = poolable_type(module, use);
            source->array = source->use_count++ == 0 || source->array == array ? array : NO_INDEX;
        }
    }
    SortKey *const keys = ARENA_ARRAY(pooler->arena, SortKey, module->data.count);
    for (DataId id = 0; id < module->data.count; id++) {
        keys[id] = sort_key(pooler->sources[id].array, id);
    }
    sort_keys(keys, module->data.count);
    for (uint32_t i = 0; i < module->data.count; i++) {
        const DataId id = sort_key_id(keys[i]);
        const DataSegment *const segment = &module->data.items[id];
        if (pooler->sources[id].array != NO_INDEX && segment->mode == SEGMENT_PASSIVE &&
            !segment_is_for_tools(segment)) {
            pooler->segments[pooler->regions.spans.count] = id;
            regions_add(&pooler->regions, segment->bytes, 0);
        }
    }
}

static Source *source_of(const Pooler *pooler, uint32_t region) {
    return &pooler->sources[pooler->segments[region]];
}

// Each pool is a span of regions, of which those that save something go into it.
// Takes what the pools cost, and what the other stretches would have saved, from the saving.
static Spans choose_pools(Pooler *pooler) {
    Selection *const selection = &pooler->selection;
    for (uint32_t i = 0; i < selection->stretches.count; i++) {
        const Stretch stretch = selection->stretches.items[i];
        source_of(pooler, stretch.region)->saving += stretch.saving;
        selection->saving -= stretch.saving;
    }
    Spans pools = {0};
    for (uint32_t first = 0, after = 0; first < pooler->regions.spans.count; first = after) {
        int64_t saving = -POOL_BYTES;
        for (; after < pooler->regions.spans.count &&
               source_of(pooler, after)->array == source_of(pooler, first)->array;
             after++) {
            Source *const source = source_of(pooler, after);
            const Span span = pooler->regions.spans.items[after];
            source->saving -= (int64_t)source->use_count * USE_BYTES;
            if (source->saving <= (int64_t)(span.end - span.start) / MOST_COPIED_PER_SAVED) {
                source->saving = 0;
            }
            saving += source->saving;
        }
        if (saving > 0) {
            selection->saving += saving;
            VECTOR_PUSH(pooler->arena, pools, (Span){first, after});
        }
    }
    return pools;
}

// (start, length) => a new array with those elements of the pool
static FunctionId add_copier(Module *module, TypeId array, GlobalId pool) {
    enum { START, LENGTH, COPY };
    const ValueType type = module_instance_type(module, array);
    CodeWriter body = body_start(module, TYPES(type));
    EMIT(&body, GET(LENGTH), OP_WITH(ARRAY_NEW_DEFAULT, array), TEE(COPY), I32(0),
         OP_WITH(GLOBAL_GET, pool), GET(START), GET(LENGTH),
         (Instruction){.opcode = OP_ARRAY_COPY, .index = array, .second = array}, GET(COPY));
    return add_function(module, bytes_of("copy_from_pool"),
                        module_intern_signature(module, TYPES(TYPE_I32, TYPE_I32), TYPES(type)),
                        &body);
}

// The locals of the start function.
enum { BYTES, INDEX, ELEMENT };

// Going backwards, the last write to each element has all its bytes:
//
// for (index = size; index-- != 0;) pool[index / unit] = element = element << 8 | bytes[at + index]
static void emit_filling(const Module *module, CodeWriter *body, TypeId bytes, GlobalId pool,
                         Span span) {
    const TypeId array = type_heap(module->globals.items[pool].type);
    const uint32_t unit = element_size(module, array);
    EMIT(body, I32(span.end - span.start), SET(INDEX), OP_WITH(LOOP, TYPE_NONE),
         OP_WITH(GLOBAL_GET, pool), GET(INDEX), I32(1), OP(I32_SUB), TEE(INDEX),
         I32(count_trailing_zeros(unit)), OP(I32_SHR_U));
    EMIT(body, GET(ELEMENT), INTEGER(TYPE_I64, 8), OP(I64_SHL), GET(BYTES), GET(INDEX),
         I32(span.start), OP(I32_ADD), OP_WITH(ARRAY_GET_U, bytes), OP(I64_EXTEND_I32_U),
         OP(I64_OR), TEE(ELEMENT), unit == 8 ? OP(NOP) : OP(I32_WRAP_I64));
    EMIT(body, OP_WITH(ARRAY_SET, array), GET(INDEX), OP_WITH(BR_IF, 0), OP(END));
}

// What the start function works from: one segment with all the pools.
typedef struct Packer {
    Buffer bytes;
    Stretches stretches;
    uint32_t next_stretch; // Of the selection.
    DataId segment;
} Packer;

static void pack_region(const Pooler *pooler, Packer *packer, uint32_t region) {
    const Selection *const selection = &pooler->selection;
    const Span span = pooler->regions.spans.items[region];
    for (; packer->next_stretch < selection->stretches.count; packer->next_stretch++) {
        Stretch stretch = selection->stretches.items[packer->next_stretch];
        if (stretch.region > region) {
            break;
        }
        if (stretch.region == region) {
            stretch.start = (uint32_t)(stretch.start - span.start + packer->bytes.size);
            VECTOR_PUSH(pooler->arena, packer->stretches, stretch);
        }
    }
    buffer_append(&packer->bytes,
                  (Bytes){selection->filtered.data + span.start, (size_t)(span.end - span.start)});
    packer->segment = pooler->segments[region];
    pooler->module->data.items[packer->segment].entity.removed = true;
}

// Adds the pool for some regions, and its copier. Returns where its bytes are.
static Span pack_pool(const Pooler *pooler, Packer *packer, Span regions) {
    Module *const module = pooler->module;
    const TypeId array = source_of(pooler, (uint32_t)regions.start)->array;
    const GlobalId pool =
        add_global(module, bytes_of("pool"), type_reference(array, false), false, OP(NOP));
    const FunctionId copier = add_copier(module, array, pool);
    const size_t start = packer->bytes.size;
    for (uint32_t region = (uint32_t)regions.start; region < regions.end; region++) {
        Source *const source = source_of(pooler, region);
        if (source->saving != 0) {
            source->copier = copier;
            source->place = (uint32_t)(packer->bytes.size - start);
            pack_region(pooler, packer, region);
        }
    }
    CodeWriter initializer = code_writer_make(pooler->arena);
    EMIT(&initializer, I32((packer->bytes.size - start) / element_size(module, array)),
         OP_WITH(ARRAY_NEW_DEFAULT, array));
    module->globals.items[pool].initializer = body_finish(module, &initializer);
    return (Span){start, packer->bytes.size};
}

static void redirect_uses(void *state, Worker *worker, FunctionId function) {
    const Pooler *const pooler = state;
    Splice splice = splice_body(pooler->module, function, worker);
    for (uint32_t i = 0; i < pooler->uses[function].count; i++) {
        const SegmentUse *const use = &pooler->uses[function].items[i];
        const Source *const source = &pooler->sources[use->segment];
        if (source->copier != NO_INDEX) {
            const uint32_t unit = element_size(pooler->module, source->array);
            EMIT(splice_replace(&splice, (size_t)use->code.start, (size_t)use->code.end),
                 I32((source->place + use->range.start) / unit),
                 I32((use->range.end - use->range.start) / unit), CALL(source->copier));
        }
    }
    splice_finish(&splice);
}

static void make_pools(Pooler *pooler, Spans pools) {
    Module *const module = pooler->module;
    const uint32_t function_count = module->functions.count;
    const GlobalId first_pool = module->globals.count;
    Packer packer = {.bytes.arena = module->arena};
    Span *const places = ARENA_ARRAY(pooler->arena, Span, pools.count);
    for (uint32_t i = 0; i < pools.count; i++) {
        places[i] = pack_pool(pooler, &packer, pools.items[i]);
    }
    context_run(module->context, function_count, NULL, redirect_uses, pooler);
    module->data.items[packer.segment] =
        (DataSegment){.mode = SEGMENT_PASSIVE, .bytes = buffer_bytes(&packer.bytes)};

    const TypeId bytes = module_intern_array(module, TYPE_I8);
    CodeWriter body = body_start(module, TYPES(type_reference(bytes, false), TYPE_I32, TYPE_I64));
    EMIT(&body, I32(0), I32(packer.bytes.size),
         (Instruction){.opcode = OP_ARRAY_NEW_DATA, .index = bytes, .second = packer.segment},
         SET(BYTES));
    emit_decoding(module, &body, (Medium){.array = bytes}, packer.stretches);
    for (uint32_t i = 0; i < pools.count; i++) {
        emit_filling(module, &body, bytes, first_pool + i, places[i]);
    }
    prepend_to_start(module, "unfilter_arrays", &body);
}

void filter_arrays(const PassRun *run, Module *module) {
    enum { MOST_POOLS = 1024 }; // The start function has a loop for each.
    Arena *const arena = &run->worker->temporary;
    Pooler pooler = {module,
                     arena,
                     find_segment_uses(module, arena),
                     ARENA_ARRAY(arena, Source, module->data.count),
                     ARENA_ARRAY(arena, DataId, module->data.count),
                     .regions = regions_make(run, module)};
    find_sources(&pooler);
    pooler.selection = filters_select(&pooler.regions, LONGEST_STRETCH);
    if (!filters_pay(pooler.selection.saving)) {
        return;
    }
    const Spans pools = choose_pools(&pooler);
    if (filters_pay(pooler.selection.saving) && pools.count <= MOST_POOLS &&
        pools.count + 3 <= room_for_functions(module) &&
        module->globals.count + pools.count <= ENGINE_MAX_ENTITIES && pass_may_rewrite(run)) {
        make_pools(&pooler, pools);
    }
}
