// Constant expressions read only immutable globals that come before them, so they need no fixed
// point: one evaluation, in order, gives what globals, segments and tables start as.
#include "analysis/contents/network.h"
#include "analysis/exposure.h"
#include "binary/decode.h"

// The image of a table may have this many entries more than its segments fill.
enum { MOST_GAPS = 1 << 20 };

typedef struct Evaluator {
    Network *network;
    VECTOR(Contents) stack;
    // If the last instruction made an object: that it did, and the operands of a `struct.new`.
    bool has_allocated;
    const Contents *fields;
} Evaluator;

static const Contents *pop(Evaluator *evaluator, uint32_t count) {
    evaluator->stack.count -= count;
    return evaluator->stack.items + evaluator->stack.count;
}

static Contents allocate(Evaluator *evaluator, const Instruction *instruction) {
    Network *const network = evaluator->network;
    const TypeList fields = network->module->types.items[instruction->index].fields;
    Cell *const cells = network_heap(network, instruction->index);
    Cell *const members = cells + HEAP_MEMBERS;
    switch (instruction->opcode) {
    case OP_STRUCT_NEW:
        evaluator->fields = pop(evaluator, fields.count);
        for (uint32_t i = 0; i < fields.count; i++) {
            network_pour(network, &members[i], evaluator->fields[i]);
        }
        break;
    case OP_ARRAY_NEW:
        network_pour(network, members, *pop(evaluator, 2));
        break;
    case OP_ARRAY_NEW_FIXED:
        for (uint64_t i = 0; i < instruction->second; i++) {
            network_pour(network, members, *pop(evaluator, 1));
        }
        break;
    default:
        pop(evaluator, instruction->opcode == OP_ARRAY_NEW_DEFAULT);
        network_clear(network, instruction->index);
        break;
    }
    return cells[HEAP_INSTANCE].contents;
}

// A conversion counts as a trip through the outside.
static Contents convert(Evaluator *evaluator, HeapType heap) {
    Network *const network = evaluator->network;
    Cell *const cells = ARENA_ZEROS(network->arena, Cell, 2);
    cells[0].contents = *pop(evaluator, 1);
    cells[1].type = type_reference(heap, type_is_nullable(cells[0].contents.type));
    network_add_rule(network, (Rule){.kind = RULE_ESCAPE,
                                     .source = &cells[0],
                                     .index = !network->assumptions.closed_world});
    boundary_take_in(network, &cells[1]);
    return cells[1].contents;
}

static Contents compute(Evaluator *evaluator, const Instruction *instruction) {
    const Contents *const operands = pop(evaluator, 2);
    if (operands[0].kind != CONTENTS_LITERAL || operands[1].kind != CONTENTS_LITERAL) {
        return MANY_CONTENTS;
    }
    Number result;
    numeric_evaluate(instruction, (Number[]){operands[0].value, operands[1].value}, &result);
    return contents_number(operands[0].type, result);
}

static Contents step(Evaluator *evaluator, const Instruction *instruction) {
    const Network *const network = evaluator->network;
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    evaluator->fields = NULL;
    evaluator->has_allocated = (info->traits & ALLOCATES) != 0;
    if (evaluator->has_allocated) {
        return allocate(evaluator, instruction);
    }
    switch (instruction->opcode) {
    case OP_GLOBAL_GET:
        return network->globals[instruction->index].contents;
    case OP_REF_I31:
        pop(evaluator, 1);
        return network_heap(network, HEAP_I31)[HEAP_INSTANCE].contents;
    case OP_ANY_CONVERT_EXTERN:
        return convert(evaluator, HEAP_ANY);
    case OP_EXTERN_CONVERT_ANY:
        return convert(evaluator, HEAP_EXTERN);
    default:
        return info->operand_count == 2 ? compute(evaluator, instruction)
                                        : contents_constant(&network->hierarchy, instruction);
    }
}

static Contents evaluate(Evaluator *evaluator, const Code *code) {
    Arena *const arena = evaluator->network->arena;
    Reader reader = reader_make(code->bytes, arena->failure);
    for (;;) {
        Instruction instruction;
        decode_instruction(&reader, &instruction);
        if (instruction.opcode == OP_END) {
            return *pop(evaluator, 1);
        }
        // The fields of a struct stay where they were, above its own place on the stack.
        const Contents result = step(evaluator, &instruction);
        if (evaluator->fields != NULL && reader_remaining(&reader) == 1) {
            return result;
        }
        VECTOR_PUSH(arena, evaluator->stack, result);
    }
}

static void initialize_global(Evaluator *evaluator, GlobalId id) {
    Network *const network = evaluator->network;
    const Global *const global = &network->module->globals.items[id];
    Cell *const cell = &network->globals[id];
    if (global->entity.imported) {
        boundary_take_in(network, cell);
    } else {
        network_pour(network, cell, evaluate(evaluator, &global->initializer));
    }
    cell->is_fixed = !global->is_mutable;
    if (global->is_mutable || contents_are_single(cell->contents) ||
        cell->contents.kind == CONTENTS_NONE) {
        return;
    }
    const bool is_new = !global->entity.imported && evaluator->has_allocated;
    if (is_new && evaluator->fields != NULL) {
        const DefinedType *const type =
            &network->module->types.items[type_heap(cell->contents.type)];
        network->global_fields[id] =
            ARENA_COPY(network->arena, Contents, evaluator->fields, type->fields.count);
    }
    cell->contents = contents_global(&network->hierarchy, id, cell->contents, is_new);
}

static void initialize_globals(Evaluator *evaluator, bool imported) {
    const Module *const module = evaluator->network->module;
    for (uint32_t position = 0; position < module->globals.count; position++) {
        const GlobalId id = module_id_at(module, SPACE_GLOBAL, position);
        const Entity *const entity = &module->globals.items[id].entity;
        if (!entity->removed && entity->imported == imported) {
            initialize_global(evaluator, id);
        }
    }
}

// Makes room in a table's image for a segment, or gives the image up. Returns where the items go.
static FunctionId *place_segment(Evaluator *evaluator, const ElementSegment *segment,
                                 uint64_t *gaps_left) {
    Network *const network = evaluator->network;
    TableImage *const image = &network->table_images[segment->table];
    const Contents offset = evaluate(evaluator, &segment->offset);
    const uint64_t start = offset.value.low;
    const uint64_t gap = start > image->count ? start - image->count : 0;
    if (image->entries == NULL || offset.kind != CONTENTS_LITERAL || gap > *gaps_left) {
        image->entries = NULL;
        return NULL;
    }
    *gaps_left -= gap;
    const size_t end = (size_t)start + segment->items.count;
    if (end > image->count) {
        const size_t count = end > (size_t)image->count * 2 ? end : (size_t)image->count * 2;
        FunctionId *const entries = ARENA_ONES(network->arena, FunctionId, count);
        memcpy(entries, image->entries, image->count * sizeof(FunctionId));
        *image = (TableImage){entries, (uint32_t)count};
    }
    return image->entries + start;
}

static void initialize_segment(Evaluator *evaluator, ElementId id, uint64_t *gaps_left) {
    Network *const network = evaluator->network;
    const ElementSegment *const segment = &network->module->elements.items[id];
    const bool is_active = segment->mode == SEGMENT_ACTIVE;
    // An active segment counts as dropped, so code can copy nothing from it.
    Cell *const cell = is_active ? &network->tables[segment->table] : &network->elements[id];
    FunctionId *const entries = is_active ? place_segment(evaluator, segment, gaps_left) : NULL;
    for (uint32_t i = 0; i < segment->items.count; i++) {
        const ElementItem item = segment->items.items[i];
        const Contents contents =
            item.expression != NULL
                ? evaluate(evaluator, item.expression)
                : network->functions[item.function][FUNCTION_REFERENCE].contents;
        network_pour(network, cell, contents);
        if (entries == NULL) {
            continue;
        }
        entries[i] = contents_are_function(contents) ? (FunctionId)contents.value.low : NO_INDEX;
        if (contents.kind != CONTENTS_LITERAL) {
            network->table_images[segment->table].entries = NULL;
        }
    }
}

static void initialize_tables(Evaluator *evaluator) {
    Network *const network = evaluator->network;
    const Module *const module = network->module;
    const BitSet exposed = exposed_tables(module, network->arena);
    for (TableId id = 0; id < module->tables.count; id++) {
        const Table *const table = &module->tables.items[id];
        if (table->entity.removed || table->entity.imported) {
            continue;
        }
        const bool starts_null = table->initializer.bytes.size == 0;
        network_pour(network, &network->tables[id],
                     starts_null ? contents_default(&network->hierarchy, table->element_type)
                                 : evaluate(evaluator, &table->initializer));
        if (starts_null && !bit_set_has(exposed, id)) {
            network->table_images[id].entries = ARENA_ARRAY(network->arena, FunctionId, 0);
        }
    }
    uint64_t gaps_left = MOST_GAPS;
    for (uint32_t position = 0; position < module->elements.count; position++) {
        const ElementId id = module_id_at(module, SPACE_ELEMENT, position);
        const ElementSegment *const segment = &module->elements.items[id];
        if (!segment->entity.removed && segment->mode != SEGMENT_DECLARATIVE) {
            initialize_segment(evaluator, id, &gaps_left);
        }
    }
}

void initializers_evaluate(Network *network) {
    Evaluator evaluator = {.network = network};
    VECTOR_RESERVE(network->arena, evaluator.stack, 16);
    initialize_globals(&evaluator, true);
    initialize_globals(&evaluator, false);
    initialize_tables(&evaluator);
}
