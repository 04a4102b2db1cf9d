#include "eval/instance.h"

#include "eval/machine.h"
#include "eval/memory.h"
#include "eval/table.h"
#include "wasm/subtyping.h"

static void allocate_functions(Instance *instance) {
    Store *const store = instance->store;
    const Module *const module = instance->module;
    FunctionInstance *const all =
        ARENA_ARRAY(store->arena, FunctionInstance, module->functions.count);
    instance->functions = ARENA_ARRAY(store->arena, FunctionInstance *, module->functions.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        all[id] = (FunctionInstance){.instance = instance,
                                     .id = id,
                                     .type = instance->types[module->functions.items[id].type],
                                     .handle = handle_make(HANDLE_FUNCTION, store->functions.count),
                                     .signature = module_function_type(module, id)};
        instance->functions[id] = &all[id];
        VECTOR_PUSH(store->arena, store->functions, &all[id]);
    }
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (import->space == SPACE_FUNCTION) {
            all[import->id].import = import;
        }
    }
}

// A size that overflows is held as the largest there is; no run can write that far.
static uint64_t initial_size(const Memory *memory) {
    const uint64_t most = UINT64_MAX >> memory->page_size_log2;
    return (memory->limits.minimum < most ? memory->limits.minimum : most)
           << memory->page_size_log2;
}

static void allocate_state(Instance *instance) {
    Arena *const arena = instance->store->arena;
    const Module *const module = instance->module;
    instance->tables = ARENA_ARRAY(arena, TableInstance *, module->tables.count);
    for (TableId id = 0; id < module->tables.count; id++) {
        const Table *const table = &module->tables.items[id];
        const TableInstance blank = {.id = id,
                                     .limits = table->limits,
                                     .element_type =
                                         type_in_store(instance->types, table->element_type)};
        instance->tables[id] = ARENA_COPY(arena, TableInstance, &blank, 1);
    }
    instance->memories = ARENA_ARRAY(arena, MemoryInstance *, module->memories.count);
    for (MemoryId id = 0; id < module->memories.count; id++) {
        const Memory *const memory = &module->memories.items[id];
        const MemoryInstance blank = {.id = id, .definition = memory, .size = initial_size(memory)};
        instance->memories[id] = ARENA_COPY(arena, MemoryInstance, &blank, 1);
    }
    instance->globals = ARENA_ARRAY(arena, GlobalInstance *, module->globals.count);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        const Global *const global = &module->globals.items[id];
        const GlobalInstance blank = {.id = id,
                                      .type = type_in_store(instance->types, global->type),
                                      .is_mutable = global->is_mutable};
        instance->globals[id] = ARENA_COPY(arena, GlobalInstance, &blank, 1);
    }
    instance->tags = ARENA_ARRAY(arena, TagInstance *, module->tags.count);
    for (TagId id = 0; id < module->tags.count; id++) {
        const TagInstance blank = {.id = id,
                                   .type = instance->types[module->tags.items[id].type],
                                   .payload = module_tag_payload(module, id)};
        instance->tags[id] = ARENA_COPY(arena, TagInstance, &blank, 1);
    }
}

Instance *instance_allocate(Store *store, const Module *module) {
    Instance *const instance = ARENA_ZEROS(store->arena, Instance, 1);
    instance->store = store;
    instance->module = module;
    instance->types = store_intern_types(store, module);
    allocate_functions(instance);
    allocate_state(instance);
    instance->elements = ARENA_ZEROS(store->arena, ElementInstance, module->elements.count);
    instance->strings = ARENA_ZEROS(store->arena, Handle, module->strings.count);
    instance->data_addresses = ARENA_ZEROS(store->arena, uint64_t, module->data.count);
    instance->data = ARENA_ARRAY(store->arena, Bytes, module->data.count);
    for (DataId id = 0; id < module->data.count; id++) {
        instance->data[id] = module->data.items[id].bytes;
    }
    return instance;
}

static bool memory_matches(const MemoryInstance *given, const Memory *wanted) {
    Limits limits = given->definition->limits;
    limits.minimum = memory_pages(given);
    return limits_match(limits, wanted->limits) &&
           given->definition->is_shared == wanted->is_shared &&
           given->definition->page_size_log2 == wanted->page_size_log2;
}

static bool global_matches(const Store *store, const GlobalInstance *given,
                           const GlobalInstance *wanted) {
    return given->is_mutable == wanted->is_mutable &&
           (given->is_mutable ? given->type == wanted->type
                              : store_value_is_subtype(store, given->type, wanted->type));
}

static bool import_matches(const Instance *instance, uint32_t id, const Instance *provider,
                           const Export *export) {
    switch (export->space) {
    case SPACE_FUNCTION:
        return instance->module->functions.items[id].is_inexact
                   ? store_is_subtype(instance->store, provider->functions[export->id]->type,
                                      instance->functions[id]->type)
                   : provider->functions[export->id]->type == instance->functions[id]->type;
    case SPACE_TABLE:
        return limits_match(provider->tables[export->id]->limits, instance->tables[id]->limits) &&
               provider->tables[export->id]->element_type == instance->tables[id]->element_type;
    case SPACE_MEMORY:
        return memory_matches(provider->memories[export->id], instance->memories[id]->definition);
    case SPACE_GLOBAL:
        return global_matches(instance->store, provider->globals[export->id],
                              instance->globals[id]);
    default:
        return provider->tags[export->id]->type == instance->tags[id]->type;
    }
}

bool instance_link(Instance *instance, const Import *import, const Instance *provider,
                   const Export *export) {
    if (import->space != export->space || !import_matches(instance, import->id, provider, export)) {
        return false;
    }
    switch (import->space) {
    case SPACE_FUNCTION:
        instance->functions[import->id] = provider->functions[export->id];
        break;
    case SPACE_TABLE:
        instance->tables[import->id] = provider->tables[export->id];
        break;
    case SPACE_MEMORY:
        instance->memories[import->id] = provider->memories[export->id];
        break;
    case SPACE_GLOBAL:
        instance->globals[import->id] = provider->globals[export->id];
        break;
    default:
        instance->tags[import->id] = provider->tags[export->id];
    }
    return true;
}

// Sets `*is_unknown`, and gives zero, if the value cannot be known.
static Value evaluate(Instance *instance, const Code *expression, bool *is_unknown) {
    const Outcome outcome = machine_evaluate(instance, expression);
    if (outcome == OUTCOME_UNKNOWN) {
        *is_unknown = true;
        return (Value){0, 0};
    }
    if (outcome != OUTCOME_OK) {
        store_stop(instance->store, outcome, instance->store->reason);
    }
    return machine_values(instance->store)[0];
}

static void initialize_global(Instance *instance, GlobalId id) {
    const Global *const definition = &instance->module->globals.items[id];
    GlobalInstance *const global = instance->globals[id];
    if (!definition->entity.imported) {
        global->value = evaluate(instance, &definition->initializer, &global->is_unknown);
    }
}

// A linked table has its elements already.
static void initialize_table(Instance *instance, TableId id) {
    const Code *const initializer = &instance->module->tables.items[id].initializer;
    TableInstance *const table = instance->tables[id];
    if (initializer->bytes.size != 0) {
        table->initial_element = evaluate(instance, initializer, &table->is_unknown).low;
    }
    table_extend(instance->store, table, table->limits.minimum - table->elements.count,
                 table->initial_element);
}

static void initialize_element_segment(Instance *instance, ElementId id) {
    const ElementSegment *const definition = &instance->module->elements.items[id];
    ElementInstance *const segment = &instance->elements[id];
    if (definition->mode == SEGMENT_DECLARATIVE) {
        return;
    }
    Handle *const items = ARENA_ARRAY(instance->store->arena, Handle, definition->items.count);
    for (uint32_t i = 0; i < definition->items.count; i++) {
        const ElementItem item = definition->items.items[i];
        items[i] = item.expression == NULL
                       ? instance->functions[item.function]->handle
                       : evaluate(instance, item.expression, &segment->is_unknown).low;
    }
    segment->items = items;
    segment->count = definition->items.count;
}

static void apply_element_segment(Instance *instance, ElementId id) {
    const ElementSegment *const definition = &instance->module->elements.items[id];
    if (definition->mode != SEGMENT_ACTIVE) {
        return;
    }
    const ElementInstance segment = instance->elements[id];
    TableInstance *const table = instance->tables[definition->table];
    table->is_unknown |= segment.is_unknown;
    const uint64_t offset = evaluate(instance, &definition->offset, &table->is_unknown).low;
    if (!table->is_unknown) {
        table_initialize(instance->store, table, offset, segment, 0, segment.count);
    }
    instance->elements[id] = (ElementInstance){0};
}

static void apply_data_segment(Instance *instance, DataId id) {
    const DataSegment *const definition = &instance->module->data.items[id];
    if (definition->mode != SEGMENT_ACTIVE) {
        return;
    }
    MemoryInstance *const memory = instance->memories[definition->memory];
    const uint64_t offset = evaluate(instance, &definition->offset, &memory->is_unknown).low;
    if (!memory->is_unknown) {
        memory_write(instance->store, memory, offset, definition->bytes);
    }
    instance->data_addresses[id] = offset;
    instance->data[id].size = 0;
}

static void for_each(Instance *instance, Space space, void (*visit)(Instance *, uint32_t id)) {
    const Module *const module = instance->module;
    for (uint32_t i = 0; i < module_entity_count(module, space); i++) {
        const uint32_t id = module_id_at(module, space, i);
        if (!module_entity(module, space, id)->removed) {
            visit(instance, id);
        }
    }
}

static void initialize(void *instance) {
    for_each(instance, SPACE_GLOBAL, initialize_global);
    for_each(instance, SPACE_TABLE, initialize_table);
    for_each(instance, SPACE_ELEMENT, initialize_element_segment);
    for_each(instance, SPACE_ELEMENT, apply_element_segment);
    for_each(instance, SPACE_DATA, apply_data_segment);
}

Outcome instance_initialize(Instance *instance) {
    return store_guard(instance->store, initialize, instance);
}
