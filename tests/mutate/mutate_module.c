// Mutations of entities, and of how the outside sees them.
#include <inttypes.h>

#include "code/expression.h"
#include "mutate/mutations.h"

static const char *fresh_name(const Edit *edit) {
    Buffer name = {.arena = edit->arena};
    buffer_printf(&name, "%" PRIx32, random_below(edit->random, 1 << 16));
    return (const char *)name.data;
}

// A new function, whose body is valid until the edit has given it a better one.
static Edit start_function(const Edit *edit, TypeList parameters, TypeList results) {
    Module *const module = edit->module;
    const TypeId type = module_intern_signature(module, parameters, results);
    CodeWriter body = body_start(module, NO_TYPES);
    EMIT(&body, OP(UNREACHABLE));
    const FunctionId id = add_function(module, (Bytes){0}, type, &body);
    return (Edit){module, edit->arena, edit->random, draft_open(module, id), {0}};
}

static FunctionId finish_function(Edit *edit) {
    edit_replace(edit, 0, 1);
    draft_commit(&edit->draft);
    return edit->draft.function;
}

void call_from_new_export(Edit *edit) {
    Edit caller = start_function(edit, TYPES(TYPE_I32, TYPE_I32), NO_TYPES);
    // The callee's constants are the likeliest arguments to matter.
    const Items own = caller.draft.items;
    caller.draft.items = edit->draft.items;
    for (uint32_t count = 1 + random_below(edit->random, 3); count > 0; count--) {
        put_statement(&caller, CALL(edit->draft.function));
    }
    caller.draft.items = own;
    add_export(edit->module, fresh_name(edit), SPACE_FUNCTION, finish_function(&caller));
}

// A region becomes a function that is passed the locals that it names.
void extract_function(Edit *edit) {
    const Region region = choose_region(edit, &edit->draft);
    VECTOR(ValueType) parameters = {0};
    for (uint32_t i = 0; i < region.taken.count; i++) {
        VECTOR_PUSH(edit->arena, parameters, region.taken.items[i]);
    }
    uint32_t *const places = ARENA_ONES(edit->arena, uint32_t, edit->draft.locals.count);
    for (uint32_t i = region.start; i < region.end; i++) {
        Instruction *const access = &edit->draft.items.items[i].instruction;
        if (!instruction_names(access->opcode, SPACE_LOCAL)) {
            continue;
        }
        if (places[access->index] == NO_INDEX) {
            places[access->index] = parameters.count;
            VECTOR_PUSH(edit->arena, parameters, edit->draft.locals.items[access->index]);
            PUT(edit, GET(access->index));
        }
        access->index = places[access->index];
    }
    const TypeList own_results = module_function_type(edit->module, edit->draft.function)->results;
    Edit callee = start_function(edit, (TypeList){parameters.items, parameters.count},
                                 region.ends_flow ? own_results : region.given);
    put_unstash(&callee, 0, region.taken.count);
    for (uint32_t i = region.start; i < region.end; i++) {
        put_item(&callee, edit->draft.items.items[i]);
    }
    const FunctionId id = finish_function(&callee);
    if (region.ends_flow && one_in(edit->random, 2)) {
        PUT(edit, OP_WITH(RETURN_CALL, id));
    } else {
        PUT(edit, CALL(id), region.ends_flow ? OP(RETURN) : OP(NOP));
    }
    edit_replace(edit, region.start, region.end);
}

// The two then differ in one immediate, if in anything.
void clone_function(Edit *edit) {
    Module *const module = edit->module;
    const Function twin = module->functions.items[edit->draft.function];
    VECTOR_PUSH(edit->arena, module->functions, twin);
    add_export(module, fresh_name(edit), SPACE_FUNCTION, module->functions.count - 1);
    change_immediate(edit);
}

static Space choose_external_space(const Edit *edit) {
    return SPACE_FUNCTION + random_below(edit->random, SPACE_TAG - SPACE_FUNCTION + 1);
}

void export_entity(Edit *edit) {
    const Space space = choose_external_space(edit);
    const uint32_t id = edit_require(edit, choose_entity(edit, space));
    add_export(edit->module, fresh_name(edit), space, id);
}

void drop_export(Edit *edit) {
    Module *const module = edit->module;
    if (module->exports.count <= 1) {
        edit_give_up(edit);
    }
    Export *const dropped =
        &module->exports.items[random_below(edit->random, module->exports.count)];
    *dropped = VECTOR_POP(module->exports);
}

void import_entity(Edit *edit) {
    const Space space = choose_external_space(edit);
    const uint32_t id = edit_require(edit, choose_entity(edit, space));
    Entity *const entity = module_entity(edit->module, space, id);
    if (entity->imported || (space == SPACE_FUNCTION && id == edit->draft.function)) {
        edit_give_up(edit);
    }
    const Import import = {bytes_of("env"), bytes_of(fresh_name(edit)), space, id};
    entity->imported = true;
    VECTOR_PUSH(edit->arena, edit->module->imports, import);
}

// The function goes into a table, and one call of it may go through there.
void hold_in_table(Edit *edit) {
    enum { SLOTS = 4 };
    Module *const module = edit->module;
    if (module->tables.count == 0) {
        const Table table = {.element_type = TYPE_FUNCREF,
                             .limits = {.minimum = SLOTS, .address_type = TYPE_I32}};
        VECTOR_PUSH(edit->arena, module->tables, table);
    }
    const TableId id = choose_entity(edit, SPACE_TABLE);
    const Table *const table = &module->tables.items[id];
    const uint32_t slot = random_below(edit->random, SLOTS);
    if (table->element_type != TYPE_FUNCREF || slot >= table->limits.minimum) {
        edit_give_up(edit);
    }
    const uint32_t position = choose_point(edit);
    const Instruction call = edit->draft.items.items[position].instruction;
    const FunctionId held = call.opcode == OP_CALL ? call.index : edit->draft.function;
    const Instruction index = INTEGER(table->limits.address_type, slot);
    ElementSegment segment = {.mode = SEGMENT_ACTIVE,
                              .type = TYPE_FUNCREF,
                              .table = id,
                              .offset = constant_expression(module, index)};
    VECTOR_PUSH(edit->arena, segment.items, (ElementItem){.function = held});
    VECTOR_PUSH(edit->arena, module->elements, segment);
    if (call.opcode == OP_CALL) {
        const TypeId type = module->functions.items[held].type;
        PUT(edit, index, (Instruction){.opcode = OP_CALL_INDIRECT, .index = type, .second = id});
        edit_replace(edit, position, position + 1);
    }
}

void change_global(Edit *edit) {
    Module *const module = edit->module;
    Global *const global =
        &module->globals.items[edit_require(edit, choose_entity(edit, SPACE_GLOBAL))];
    if (!global->is_mutable && one_in(edit->random, 2)) {
        global->is_mutable = true;
    } else if (!global->entity.imported && !type_is_reference(global->type)) {
        global->initializer = constant_expression(module, choose_constant(edit, global->type));
    } else {
        edit_give_up(edit);
    }
}

static void change_data(Edit *edit, DataSegment *segment) {
    const size_t size = segment->bytes.size + random_below(edit->random, 24);
    uint8_t *const bytes = ARENA_ZEROS(edit->arena, uint8_t, size + 1);
    for (size_t i = 0; i < segment->bytes.size; i++) {
        bytes[i] = segment->bytes.data[i];
    }
    const uint32_t place = random_below(edit->random, size);
    bytes[place] = bytes[place] == 0 ? (uint8_t)random_word(edit->random) : 0;
    segment->bytes = (Bytes){bytes, size};
}

// Moves or changes a data segment, or a copy of it.
void change_segment(Edit *edit) {
    Module *const module = edit->module;
    DataId id = edit_require(edit, choose_entity(edit, SPACE_DATA));
    if (one_in(edit->random, 3)) {
        const DataSegment twin = module->data.items[id];
        id = module->data.count;
        VECTOR_PUSH(edit->arena, module->data, twin);
    }
    DataSegment *const segment = &module->data.items[id];
    uint64_t offset;
    if (segment->mode == SEGMENT_ACTIVE && one_in(edit->random, 2) &&
        expression_gives_integer(module, &segment->offset, &offset, edit->arena->failure)) {
        const ValueType type = module->memories.items[segment->memory].limits.address_type;
        const uint32_t moved = (uint32_t)offset + random_below(edit->random, 32) - 8;
        segment->offset = constant_expression(module, INTEGER(type, moved));
    } else {
        change_data(edit, segment);
    }
}

// A type gets a subtype, or a field becomes mutable.
void change_type(Edit *edit) {
    Module *const module = edit->module;
    const TypeId id = choose_entity(edit, SPACE_TYPE);
    DefinedType *const type = &module->types.items[id];
    if ((module->used_features & FEATURE_GC) == 0) {
        edit_give_up(edit);
    }
    if (type->fields.count != 0 && one_in(edit->random, 3)) {
        bool *const is_mutable =
            ARENA_COPY(edit->arena, bool, type->is_mutable, type->fields.count);
        is_mutable[random_below(edit->random, type->fields.count)] = true;
        type->is_mutable = is_mutable;
        return;
    }
    DefinedType below = *type;
    type->is_final = false;
    below.supertype = id;
    below.depth++;
    below.group = module->types.count;
    below.group_size = 1;
    VECTOR_PUSH(edit->arena, module->types, below);
    module_canonicalize_group(module, below.group);
}

void set_start(Edit *edit) {
    Edit start = start_function(edit, NO_TYPES, NO_TYPES);
    put_statement(&start, CALL(edit->draft.function));
    edit->module->start = finish_function(&start);
}
