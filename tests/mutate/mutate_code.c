// Mutations that add, change, move and delete straight-line code.
#include "mutate/mutations.h"
#include "wasm/signature.h"

static ValueType top_at(const Edit *edit, uint32_t position) {
    const TypeList stack = edit->draft.points[position].stack;
    if (stack.count == 0) {
        edit_give_up(edit);
    }
    return stack.items[stack.count - 1];
}

static uint32_t choose_local(const Edit *edit) {
    const uint32_t count = edit->draft.locals.count;
    return edit_require(edit, count == 0 ? NO_INDEX : random_below(edit->random, count));
}

static void insert_anywhere(Edit *edit) {
    const uint32_t position = choose_point(edit);
    edit_replace(edit, position, position);
}

void insert_statement(Edit *edit) {
    const bool is_call = one_in(edit->random, 8);
    put_statement(edit,
                  is_call ? CALL(choose_entity(edit, SPACE_FUNCTION)) : choose_instruction(edit));
    insert_anywhere(edit);
}

void insert_write(Edit *edit) {
    const uint32_t local = choose_local(edit);
    put_value(edit, edit->draft.locals.items[local]);
    PUT(edit, SET(local));
    insert_anywhere(edit);
}

void insert_read(Edit *edit) {
    const uint32_t local = choose_local(edit);
    PUT(edit, GET(local));
    put_uses(edit, TYPES(edit->draft.locals.items[local]));
    insert_anywhere(edit);
}

void insert_update(Edit *edit) {
    put_update(edit, choose_local(edit));
    insert_anywhere(edit);
}

// Here, or at any later point.
void use_top_again(Edit *edit) {
    const uint32_t position = choose_point(edit);
    const ValueType type = top_at(edit, position);
    const uint32_t local = draft_add_local(&edit->draft, type);
    const uint32_t other = choose_point(edit);
    const uint32_t later = other > position ? other : position;
    PUT(edit, GET(local));
    put_uses(edit, TYPES(type));
    edit_replace(edit, later, later);
    PUT(edit, TEE(local));
    edit_replace(edit, position, position);
}

// Takes a value of the type, and leaves another.
static void put_transformation(Edit *edit, ValueType type) {
    if (one_in(edit->random, 5)) {
        put_value(edit, type);
        put_condition(edit);
        PUT(edit, type_is_reference(type) ? OP_WITH(SELECT_TYPED, type) : OP(SELECT));
        return;
    }
    if (type_is_reference(type)) {
        const ValueType target = choose_related_type(edit, type);
        const Instruction cast = {.opcode =
                                      type_is_nullable(target) ? OP_REF_CAST_NULL : OP_REF_CAST,
                                  .named_type = target};
        PUT(edit, one_in(edit->random, 3) ? OP(REF_AS_NON_NULL) : cast);
        return;
    }
    // The first operator may lead to another type, and later ones back.
    ValueType present = type;
    for (uint32_t attempt = 0; attempt < 100; attempt++) {
        const Instruction instruction = choose_instruction(edit);
        const InstructionInfo *const info = &instruction_table[instruction.opcode];
        if (info->operand_count == 0 || info->operands[0] != present || info->result == TYPE_NONE ||
            (present != type && info->result != type)) {
            continue;
        }
        for (uint32_t i = 1; i < info->operand_count; i++) {
            put_value(edit, info->operands[i]);
        }
        PUT(edit, instruction);
        present = info->result;
        if (present == type) {
            return;
        }
    }
    edit_give_up(edit);
}

void transform_top(Edit *edit) {
    const uint32_t position = choose_point(edit);
    put_transformation(edit, top_at(edit, position));
    edit_replace(edit, position, position);
}

// A value waits on the stack beneath the region, and is used after it. It is often what the region
// itself reads or writes.
void hold_across_region(Edit *edit) {
    const Region region = choose_statements(edit);
    const uint32_t local = one_in(edit->random, 4) ? NO_INDEX : choose_local_in(edit, region);
    const ValueType type = local != NO_INDEX ? edit->draft.locals.items[local] : choose_type(edit);
    const uint32_t taken = put_stash(edit, region.taken);
    if (local != NO_INDEX) {
        PUT(edit, GET(local));
    } else {
        put_value(edit, type);
    }
    put_unstash(edit, taken, region.taken.count);
    put_region(edit, region);
    if (!region.ends_flow) {
        const uint32_t given = put_stash(edit, region.given);
        put_uses(edit, TYPES(type));
        put_unstash(edit, given, region.given.count);
    }
    edit_replace(edit, region.start, region.end);
}

static bool are_siblings(Opcode one, Opcode other) {
    const InstructionInfo *const a = &instruction_table[one];
    const InstructionInfo *const b = &instruction_table[other];
    return one != other && a->immediate == b->immediate && a->result == b->result &&
           a->operand_count == b->operand_count &&
           memcmp(a->spaces, b->spaces, sizeof a->spaces) == 0 &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

void change_opcode(Edit *edit) {
    Instruction *const instruction = &edit->draft.items.items[choose_point(edit)].instruction;
    if (opcode_ends_arm(instruction->opcode)) {
        edit_give_up(edit);
    }
    // Neighbours in the table differ least: in signedness, width or direction.
    const uint32_t distance = one_in(edit->random, 2) ? 3 : OP_PARAMETER;
    Raffle siblings = EMPTY_RAFFLE;
    for (Opcode opcode = 0; opcode < OP_PARAMETER; opcode++) {
        if (opcode + distance >= instruction->opcode && opcode <= instruction->opcode + distance &&
            are_siblings(instruction->opcode, opcode)) {
            raffle_enter(&siblings, edit->random, opcode);
        }
    }
    instruction->opcode = edit_require(edit, siblings.winner);
    Instruction fresh = *instruction;
    if (instruction_table[fresh.opcode].immediate == IMMEDIATE_ACCESS &&
        choose_immediates(edit, &fresh)) {
        instruction->access.alignment = fresh.access.alignment;
    }
}

void change_immediate(Edit *edit) {
    Instruction *const instruction = &edit->draft.items.items[choose_point(edit)].instruction;
    if (instruction_names(instruction->opcode, SPACE_LOCAL)) {
        const ValueType type = edit->draft.locals.items[instruction->index];
        instruction->index = instruction->opcode == OP_LOCAL_GET
                                 ? choose_readable_local(edit, type)
                                 : choose_writable_local(edit, type);
    } else if (instruction_table[instruction->opcode].immediate == IMMEDIATE_NONE ||
               !choose_immediates(edit, instruction)) {
        edit_give_up(edit);
    }
}

// Rules often want two constants to be equal, so all the copies of one change together.
void change_constants(Edit *edit) {
    const Items items = edit->draft.items;
    const Instruction old = items.items[choose_point(edit)].instruction;
    if (old.opcode != OP_I32_CONST && old.opcode != OP_I64_CONST) {
        edit_give_up(edit);
    }
    const Instruction fresh = choose_constant(edit, instruction_table[old.opcode].result);
    for (uint32_t i = 0; i < items.count; i++) {
        Instruction *const instruction = &items.items[i].instruction;
        if (instruction->opcode == old.opcode && instruction->bits == old.bits) {
            *instruction = fresh;
        }
    }
}

void change_local_type(Edit *edit) {
    ValueType *const type = &edit->draft.locals.items[choose_local(edit)];
    if (!type_is_reference(*type)) {
        edit_give_up(edit);
    }
    *type = one_in(edit->random, 2) ? *type ^ TYPE_NULLABLE : choose_related_type(edit, *type);
}

void replace_region(Edit *edit) {
    const Region region = choose_region(edit, &edit->draft);
    put_uses(edit, region.taken);
    put_values(edit,
               region.ends_flow ? edit->draft.points[region.end].labels->carried : region.given);
    edit_replace(edit, region.start, region.end);
}

// As it is, if what is left is valid; or else with drops and zeros in its place.
void delete_region(Edit *edit) {
    const Region region = choose_region(edit, &edit->draft);
    const bool is_mended = one_in(edit->random, 2);
    for (uint32_t i = 0; is_mended && i < region.taken.count; i++) {
        PUT(edit, OP(DROP));
    }
    for (uint32_t i = 0; is_mended && i < region.given.count; i++) {
        const ValueType type = region.given.items[i];
        const Instruction null = {.opcode = OP_REF_NULL, .named_type = type | TYPE_NULLABLE};
        const Instruction value = type_is_reference(type) ? null : choose_constant(edit, type);
        PUT(edit, value);
    }
    edit_replace(edit, region.start, region.end);
}

// The emitted code is that of `region`. It replaces an expression of the same type, or else goes
// anywhere as a statement.
static void place_copy(Edit *edit, Region region) {
    for (uint32_t attempt = 0; attempt < 3 && region.given.count != 0; attempt++) {
        const Region old = choose_region(edit, &edit->draft);
        if (old.taken.count == 0 && lists_are_subtypes(edit->module, region.given, old.given)) {
            edit_replace(edit, old.start, old.end);
            return;
        }
    }
    if (region.ends_flow) {
        const Items copy = edit->code;
        edit->code = (Items){0};
        put_condition(edit);
        put_opening(edit, OP_IF, NO_TYPES, NO_TYPES);
        for (uint32_t i = 0; i < copy.count; i++) {
            put_item(edit, copy.items[i]);
        }
        PUT(edit, OP(END));
    }
    put_uses(edit, region.given);
    insert_anywhere(edit);
}

void copy_region(Edit *edit) {
    const Region region = choose_region(edit, &edit->draft);
    put_values(edit, region.taken);
    put_region(edit, region);
    place_copy(edit, region);
}

void move_region(Edit *edit) {
    const Region region = choose_region(edit, &edit->draft);
    const uint32_t position = choose_point(edit);
    if (position >= region.start && position <= region.end) {
        edit_give_up(edit);
    }
    put_region(edit, region);
    const Items moved = edit->code;
    edit->code = (Items){0};
    edit_replace(edit, region.start, region.end);
    edit->code = moved;
    const uint32_t place = position < region.start ? position : position - moved.count;
    edit_replace(edit, place, place);
}

// Code from another function, mostly the newest, on this one's locals.
void splice_region(Edit *edit) {
    Module *const module = edit->module;
    const FunctionId source =
        one_in(edit->random, 2) ? module->functions.count - 1 : choose_entity(edit, SPACE_FUNCTION);
    if (!function_has_body(&module->functions.items[source])) {
        edit_give_up(edit);
    }
    const Draft donor = draft_open(module, source);
    const Region region = choose_region(edit, &donor);
    uint32_t *const locals = ARENA_ONES(edit->arena, uint32_t, donor.locals.count);
    put_values(edit, region.taken);
    for (uint32_t i = region.start; i < region.end; i++) {
        Item item = donor.items.items[i];
        if (instruction_names(item.instruction.opcode, SPACE_LOCAL)) {
            const ValueType type = donor.locals.items[item.instruction.index];
            uint32_t *const local = &locals[item.instruction.index];
            if (*local == NO_INDEX) {
                *local = choose_readable_local(edit, type);
            }
            if (*local == NO_INDEX || edit->draft.locals.items[*local] != type) {
                *local = draft_add_local(&edit->draft, type);
            }
            item.instruction.index = *local;
        }
        put_item(edit, item);
    }
    edit->draft.label_count += donor.label_count;
    place_copy(edit, region);
}
