// Constant expressions read only immutable globals that come before them, so they need no fixed
// point: one evaluation, in order, gives what globals, segments and tables start as.
#include "analysis/contents/network.h"
#include "code/expression.h"

// What an expression gives.
typedef struct Evaluation {
    Contents contents;
    bool is_new;            // It makes an object.
    const Contents *fields; // If that is by `struct.new`.
} Evaluation;

static Contents allocate(Network *network, const Term *term, const Contents *operands) {
    const Opcode opcode = term->instruction.opcode;
    Cell *const cells = network_heap(network, term->instruction.index);
    Cell *const members = cells + HEAP_MEMBERS;
    if (opcode_lists_fields(opcode) || opcode == OP_ARRAY_NEW_FIXED) {
        for (uint32_t i = 0; i < term->operand_count - opcode_takes_descriptor(opcode); i++) {
            network_pour(network, &members[opcode_lists_fields(opcode) ? i : 0], operands[i]);
        }
    } else if (opcode == OP_ARRAY_NEW) {
        network_pour(network, members, operands[0]);
    } else {
        network_clear(network, term->instruction.index);
    }
    return cells[HEAP_INSTANCE].contents;
}

// A conversion counts as a trip through the outside.
static Contents convert(Network *network, Contents operand, HeapType heap) {
    Cell *const cells = ARENA_ZEROS(network->arena, Cell, 2);
    cells[0].contents = operand;
    cells[1].type = type_reference(heap, type_is_nullable(cells[0].contents.type));
    network_add_rule(network, (Rule){.kind = RULE_ESCAPE,
                                     .source = &cells[0],
                                     .index = !network->assumptions.closed_world});
    boundary_take_in(network, &cells[1]);
    return cells[1].contents;
}

static Contents compute(const Instruction *instruction, const Contents *operands) {
    if (operands[0].kind != CONTENTS_LITERAL || operands[1].kind != CONTENTS_LITERAL) {
        return MANY_CONTENTS;
    }
    Number result;
    numeric_evaluate(instruction, (Number[]){operands[0].value, operands[1].value}, &result);
    return contents_number(operands[0].type, result);
}

static Contents step(Network *network, const Term *term, const Contents *operands) {
    const Instruction *const instruction = &term->instruction;
    if ((instruction_table[instruction->opcode].traits & ALLOCATES) != 0) {
        return allocate(network, term, operands);
    }
    switch (instruction->opcode) {
    case OP_GLOBAL_GET:
        return network->globals[instruction->index].contents;
    case OP_REF_I31:
        return network_heap(network, HEAP_I31)[HEAP_INSTANCE].contents;
    case OP_ANY_CONVERT_EXTERN:
        return convert(network, operands[0], HEAP_ANY);
    case OP_EXTERN_CONVERT_ANY:
        return convert(network, operands[0], HEAP_EXTERN);
    default:
        return term->operand_count == 2 ? compute(instruction, operands)
                                        : contents_constant(&network->hierarchy, instruction);
    }
}

// The terms come in the order of the code, so their operands are the top of a stack.
static Evaluation evaluate(Network *network, const Code *code) {
    Arena *const arena = &context_main_worker(network->module->context)->step;
    const ArenaMark mark = arena_mark(arena);
    const Expression expression = expression_decode(network->module, code, arena);
    Contents *top = ARENA_ARRAY(arena, Contents, expression.count);
    for (uint32_t i = 0; i + 1 < expression.count; i++) {
        top -= expression.items[i].operand_count;
        *top = step(network, &expression.items[i], top);
        top++;
    }
    const Term *const root = &VECTOR_LAST(expression);
    const Contents *const operands = top - root->operand_count;
    const Evaluation evaluation = {
        step(network, root, operands),
        (instruction_table[root->instruction.opcode].traits & ALLOCATES) != 0,
        opcode_lists_fields(root->instruction.opcode)
            ? ARENA_COPY(network->arena, Contents, operands, root->operand_count)
            : NULL};
    arena_release(arena, mark);
    return evaluation;
}

static void initialize_global(Network *network, GlobalId id) {
    const Global *const global = &network->module->globals.items[id];
    Cell *const cell = &network->globals[id];
    Evaluation initial = {.is_new = false};
    if (global->entity.imported) {
        boundary_take_in(network, cell);
    } else {
        initial = evaluate(network, &global->initializer);
        network_pour(network, cell, initial.contents);
    }
    cell->is_fixed = !global->is_mutable;
    if (cell->is_fixed && !contents_are_single(cell->contents) &&
        cell->contents.kind != CONTENTS_NONE) {
        network->global_fields[id] = initial.fields;
        cell->contents = contents_global(&network->hierarchy, id, cell->contents, initial.is_new);
    }
}

static void initialize_globals(Network *network, bool imported) {
    const Module *const module = network->module;
    for (uint32_t position = 0; position < module->globals.count; position++) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, position);
        const Entity *const entity = &module->globals.items[id].entity;
        if (!entity->removed && entity->imported == imported) {
            initialize_global(network, id);
        }
    }
}

static void initialize_segment(Network *network, ElementId id) {
    const ElementSegment *const segment = &network->module->elements.items[id];
    // An active segment counts as dropped, so code can copy nothing from it.
    Cell *const cell =
        segment->mode == SEGMENT_ACTIVE ? &network->tables[segment->table] : &network->elements[id];
    for (uint32_t i = 0; i < segment->items.count; i++) {
        const ElementItem item = segment->items.items[i];
        network_pour(network, cell,
                     item.expression != NULL
                         ? evaluate(network, item.expression).contents
                         : network->functions[item.function][FUNCTION_REFERENCE].contents);
    }
}

static void initialize_table(Network *network, TableId id) {
    const Module *const module = network->module;
    const Table *const table = &module->tables.items[id];
    network_pour(network, &network->tables[id],
                 table->initializer.bytes.size == 0
                     ? contents_default(&network->hierarchy, table->element_type)
                     : evaluate(network, &table->initializer).contents);
    if (!table_may_change(table_usage_of(module)[id]) && table_images_of(module)[id].is_exact) {
        network->table_images[id] = &table_images_of(module)[id];
    }
}

void initializers_evaluate(Network *network) {
    const Module *const module = network->module;
    initialize_globals(network, true);
    initialize_globals(network, false);
    for (TableId id = 0; id < module->tables.count; id++) {
        if (!module->tables.items[id].entity.removed && !module->tables.items[id].entity.imported) {
            initialize_table(network, id);
        }
    }
    for (uint32_t position = 0; position < module->elements.count; position++) {
        const ElementId id = module_id_at(module, SPACE_ELEMENT, position);
        const ElementSegment *const segment = &module->elements.items[id];
        if (!segment->entity.removed && segment->mode != SEGMENT_DECLARATIVE) {
            initialize_segment(network, id);
        }
    }
}
