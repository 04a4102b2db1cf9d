// Mutations that add and change branches, constructs and handlers.
#include "mutate/mutations.h"

static void put_permit(Edit *edit, const OpenLabel *label) {
    (label->arm == OP_LOOP ? put_flicker : put_condition)(edit);
}

static void put_throw(Edit *edit, TagId tag) {
    if (one_in(edit->random, 5)) {
        const TypeId type = module_intern_signature(edit->module, TYPES(TYPE_I32), NO_TYPES);
        PUT(edit, INTEGER(TYPE_I32, 1), CALL(import_function(edit->module, "fuzz", "throw", type)));
    } else {
        put_statement(edit, OP_WITH(THROW, tag));
    }
}

static void put_table(Edit *edit, const OpenLabel *labels, const OpenLabel *fallback) {
    const uint32_t count = 1 + random_below(edit->random, 6);
    CatchClause *const targets = ARENA_ZEROS(edit->arena, CatchClause, count);
    for (uint32_t i = 0; i < count; i++) {
        const OpenLabel *const label = choose_label(edit, labels);
        const bool fits = lists_are_subtypes(edit->module, fallback->carried, label->carried);
        targets[i].label = fits ? label->id : fallback->id;
    }
    put_value(edit, TYPE_I32);
    put_item(edit, (Item){.instruction = OP(BR_TABLE), .targets = targets, .target_count = count});
}

static void put_departure(Edit *edit, const OpenLabel *labels, const OpenLabel *label) {
    const uint32_t kind = random_below(edit->random, 12);
    if (kind == 0) {
        PUT(edit, OP(UNREACHABLE));
    } else if (kind == 1) {
        put_statement(edit, OP_WITH(RETURN_CALL, choose_entity(edit, SPACE_FUNCTION)));
    } else if (kind <= 4 && (label->arm == OP_CATCH || label->arm == OP_CATCH_ALL)) {
        PUT(edit, OP_WITH(RETHROW, label->id));
    } else if (kind == 2 || (kind <= 4 && edit->module->tags.count != 0)) {
        put_throw(edit, choose_tag(edit));
    } else {
        put_values(edit, label->carried);
        if (kind <= 6) {
            put_table(edit, labels, label);
        } else {
            PUT(edit, OP_WITH(BR, label->id));
        }
    }
}

// A branch, a return, a tail call, a throw or a trap, under a condition.
void insert_exit(Edit *edit) {
    const uint32_t position = choose_point(edit);
    const Point *const point = &edit->draft.points[position];
    const OpenLabel *const label = choose_label(edit, point->labels);
    if (one_in(edit->random, 3)) {
        const bool is_fed = one_in(edit->random, 2); // Or else it carries what is there already.
        put_values(edit, is_fed ? label->carried : NO_TYPES);
        put_permit(edit, label);
        PUT(edit, OP_WITH(BR_IF, label->id));
        put_uses(edit, is_fed ? label->carried : NO_TYPES);
    } else {
        put_permit(edit, label);
        put_opening(edit, OP_IF, NO_TYPES, NO_TYPES);
        if (one_in(edit->random, 3)) {
            put_statement(edit, choose_instruction(edit));
        }
        put_departure(edit, point->labels, label);
        PUT(edit, OP(END));
    }
    edit_replace(edit, position, position);
}

// A `br_on_*` around a use of the reference that is on top of the stack.
void insert_reference_branch(Edit *edit) {
    const uint32_t position = choose_point(edit);
    const TypeList stack = edit->draft.points[position].stack;
    if (stack.count == 0 || !type_is_reference(stack.items[stack.count - 1])) {
        edit_give_up(edit);
    }
    const ValueType type = stack.items[stack.count - 1];
    const ValueType top = type_reference(heap_top(edit->module, type_heap(type)), true);
    const ValueType target = choose_related_type(edit, type);
    const Opcode opcode = OP_BR_ON_NULL + random_below(edit->random, 4);
    const ValueType carried[] = {TYPE_NONE, type_as_non_null(type), target, top};
    const ValueType left[] = {type_as_non_null(type), TYPE_NONE, top, target};
    const TypeList results = {&carried[opcode - OP_BR_ON_NULL], opcode != OP_BR_ON_NULL};

    const uint32_t local = put_stash(edit, TYPES(type));
    const LabelId done = put_opening(edit, OP_BLOCK, NO_TYPES, NO_TYPES);
    const LabelId taken = put_opening(edit, OP_BLOCK, NO_TYPES, results);
    PUT(edit, GET(local), (Instruction){.opcode = opcode, .index = taken, .cast = {top, target}});
    put_uses(edit, (TypeList){&left[opcode - OP_BR_ON_NULL], opcode != OP_BR_ON_NON_NULL});
    PUT(edit, OP_WITH(BR, done), OP(END));
    put_uses(edit, results);
    PUT(edit, OP(END), GET(local));
    edit_replace(edit, position, position);
}

void retarget(Edit *edit) {
    Raffle branches = EMPTY_RAFFLE;
    for (uint32_t i = 0; i < edit->draft.items.count; i++) {
        const Item *const item = &edit->draft.items.items[i];
        if (item_names_label(item) || item->target_count != 0) {
            raffle_enter(&branches, edit->random, i);
        }
    }
    Item *const item = &edit->draft.items.items[edit_require(edit, branches.winner)];
    const LabelId label = choose_label(edit, edit->draft.points[branches.winner].labels)->id;
    if (item->target_count == 0) {
        item->instruction.index = label;
        return;
    }
    CatchClause *const targets =
        ARENA_COPY(edit->arena, CatchClause, item->targets, item->target_count);
    targets[random_below(edit->random, item->target_count)].label = label;
    item->targets = targets;
}

static void finish_wrapping(Edit *edit, Region region) {
    PUT(edit, OP(END));
    if (region.ends_flow) {
        PUT(edit, OP(UNREACHABLE));
    }
    edit_replace(edit, region.start, region.end);
}

// For the end of code that may now run again, or be cut short: shows how far it got.
static void put_witness(Edit *edit, Region region) {
    const uint32_t local = choose_local_in(edit, region);
    for (uint32_t left = random_below(edit->random, 4); local != NO_INDEX && left > 0; left--) {
        put_update(edit, local);
    }
}

void wrap_in_block(Edit *edit) {
    const Region region = choose_statements(edit);
    const LabelId label = put_opening(edit, OP_BLOCK, region.taken, region.given);
    if (one_in(edit->random, 2)) {
        put_values(edit, region.given);
        put_condition(edit);
        PUT(edit, OP_WITH(BR_IF, label));
        put_uses(edit, region.given);
    }
    put_region(edit, region);
    finish_wrapping(edit, region);
}

void wrap_in_loop(Edit *edit) {
    const Region region = choose_statements(edit);
    const LabelId label = put_opening(edit, OP_LOOP, region.taken, region.given);
    put_region(edit, region);
    put_witness(edit, region);
    put_values(edit, region.taken);
    put_flicker(edit);
    PUT(edit, OP_WITH(BR_IF, label));
    put_uses(edit, region.taken);
    finish_wrapping(edit, region);
}

// The other arm is a copy, for later mutations to tell apart, or has made-up values.
void wrap_in_if(Edit *edit) {
    const Region region = choose_statements(edit);
    put_condition(edit);
    put_opening(edit, OP_IF, region.taken, region.given);
    put_region(edit, region);
    if (region.ends_flow || one_in(edit->random, 3)) {
        PUT(edit, OP(ELSE));
        if (one_in(edit->random, 2)) {
            put_statement(edit, choose_instruction(edit));
        }
        put_region(edit, region);
    } else if (region.taken.count + region.given.count != 0) {
        PUT(edit, OP(ELSE));
        put_uses(edit, region.taken);
        put_values(edit, region.given);
    }
    finish_wrapping(edit, region);
}

// The region, which now and then throws: at its end, or anywhere in it.
static void put_throwing_region(Edit *edit, Region region, TagId tag) {
    uint32_t position = region.end;
    if (region.ends_flow || one_in(edit->random, 3)) {
        position = region.start + random_below(edit->random, region.end - region.start);
    }
    put_region(edit, (Region){.start = region.start, .end = position});
    put_witness(edit, region);
    put_flicker(edit);
    put_opening(edit, OP_IF, NO_TYPES, NO_TYPES);
    put_throw(edit, tag);
    PUT(edit, OP(END));
    put_region(edit, (Region){.start = position, .end = region.end});
}

static void put_try_table(Edit *edit, Region region, TagId tag, CatchClause clause) {
    put_opening(edit, OP_TRY_TABLE, region.taken, region.given);
    VECTOR_LAST(edit->code).targets = ARENA_COPY(edit->arena, CatchClause, &clause, 1);
    VECTOR_LAST(edit->code).target_count = 1;
    put_throwing_region(edit, region, tag);
    PUT(edit, OP(END));
}

// A `try` around the region, up to the start of its handler, which finds nothing on the stack. One
// `end` closes it all.
static void put_try(Edit *edit, Region region) {
    const Module *const module = edit->module;
    const TagId tag = choose_tag(edit);
    const bool has_tag = one_in(edit->random, 2);
    const TypeList payload = has_tag ? module_tag_payload(module, tag) : NO_TYPES;
    const bool is_legacy = module->uses_legacy_exceptions == module->uses_exnref
                               ? one_in(edit->random, 3)
                               : module->uses_legacy_exceptions;
    if (is_legacy) {
        put_opening(edit, OP_TRY, region.taken, region.given);
        put_throwing_region(edit, region, tag);
        PUT(edit, has_tag ? OP_WITH(CATCH, tag) : OP(CATCH_ALL));
    } else {
        const LabelId done = put_opening(edit, OP_BLOCK, region.taken, region.given);
        const LabelId handler = put_opening(edit, OP_BLOCK, region.taken, payload);
        put_try_table(edit, region, tag,
                      (CatchClause){has_tag ? CATCH_TAG : CATCH_ALL, tag, handler});
        PUT(edit, OP_WITH(BR, done), OP(END));
    }
    put_uses(edit, payload);
}

void wrap_in_try(Edit *edit) {
    const Region region = choose_statements(edit);
    const OpenLabel *const label = choose_label(edit, edit->draft.points[region.start].labels);
    const uint32_t kind = random_below(edit->random, 6);
    if (kind == 0) {
        const TagId tag = choose_tag(edit);
        const CatchKind clause = label->carried.count == 0 ? CATCH_ALL : CATCH_TAG;
        put_try_table(edit, region, tag, (CatchClause){clause, tag, label->id});
        edit_replace(edit, region.start, region.end);
    } else if (kind == 1 && edit->module->uses_legacy_exceptions) {
        put_opening(edit, OP_TRY, region.taken, region.given);
        put_throwing_region(edit, region, choose_tag(edit));
        PUT(edit, OP_WITH(DELEGATE, label->id));
        edit_replace(edit, region.start, region.end);
    } else {
        put_try(edit, region);
        if (region.ends_flow) {
            put_values(edit, label->carried);
            PUT(edit, OP_WITH(BR, label->id));
        }
        put_values(edit, region.given);
        finish_wrapping(edit, region);
    }
}

// A loop that only a handler goes round.
void wrap_in_retry(Edit *edit) {
    const Region region = choose_statements(edit);
    const LabelId again = put_opening(edit, OP_LOOP, region.taken, region.given);
    if (one_in(edit->random, 2)) {
        put_try_table(edit, region, choose_tag(edit), (CatchClause){CATCH_ALL, 0, again});
    } else {
        put_try(edit, region);
        put_values(edit, region.taken);
        PUT(edit, OP_WITH(BR, again), OP(END));
    }
    finish_wrapping(edit, region);
}

// Leaves the code of one arm of a construct.
void unwrap(Edit *edit) {
    const Point *const points = edit->draft.points;
    const LabelId label = points[random_below(edit->random, edit->draft.items.count)].labels->id;
    if (label == FUNCTION_LABEL) {
        edit_give_up(edit);
    }
    const uint32_t opening = label - 1;
    Raffle starts = {label, 1};
    for (uint32_t i = label + 1; i < points[opening].next; i++) {
        if (points[i].labels->id == label && points[i - 1].labels->id == label &&
            points[i - 1].next == NO_INDEX) {
            raffle_enter(&starts, edit->random, i);
        }
    }
    Region arm = {.start = starts.winner, .end = starts.winner};
    while (points[arm.end].next != NO_INDEX) {
        arm.end = points[arm.end].next;
    }
    if (edit->draft.items.items[opening].instruction.opcode == OP_IF) {
        PUT(edit, OP(DROP));
    }
    put_region(edit, arm);
    edit_replace(edit, opening, points[opening].next);
}
