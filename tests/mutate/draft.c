#include "mutate/draft.h"

#include "binary/decode.h"
#include "binary/encode.h"
#include "binary/validator.h"
#include "wasm/signature.h"

// The product's validator, stepped through one body.
typedef struct Stepper {
    Validation validation;
    Measures measures;
    Validator validator;
} Stepper;

static void start_stepping(Stepper *stepper, Module *module, FunctionId function, Bytes body) {
    Arena *const arena = module->arena;
    const BitSet all_functions = {ARENA_ONES(arena, uint64_t, module->functions.count / 64 + 1)};
    *stepper = (Stepper){.validation = {.module = module,
                                        .accepted = FEATURES_ALL,
                                        .announced = module->used_features,
                                        .has_data_count = true,
                                        .declared_functions = all_functions},
                         .validator = {.validation = &stepper->validation,
                                       .module = module,
                                       .reader = reader_make(body, arena->failure),
                                       .used = FEATURES_ALL,
                                       .scratch = arena,
                                       .measures = &stepper->measures}};
    validate_body_start(&stepper->validator, function);
}

static TypeList copy_types(Arena *arena, const ValueType *types, uint32_t count) {
    return (TypeList){ARENA_COPY(arena, ValueType, types, count), count};
}

static const OpenLabel *open_label(const Validator *validator, LabelId id, const OpenLabel *outer) {
    const Module *const module = validator->module;
    const ControlFrame *const frame = &VECTOR_LAST(validator->frames);
    const TypeList carried = frame->opcode == OP_LOOP ? block_parameters(module, &frame->type)
                                                      : block_results(module, &frame->type);
    const OpenLabel label = {id, frame->opcode,
                             copy_types(module->arena, carried.items, carried.count), outer};
    return ARENA_COPY(module->arena, OpenLabel, &label, 1);
}

static const OpenLabel *label_at(const OpenLabel *labels, uint32_t depth) {
    for (; depth > 0; depth--) {
        labels = labels->outer;
    }
    return labels;
}

static bool has_targets(Opcode opcode) {
    return opcode == OP_BR_TABLE || opcode == OP_TRY_TABLE || opcode_resumes(opcode);
}

static CatchClause decode_target(Reader *reader, Opcode opcode) {
    if (opcode_resumes(opcode)) {
        const ResumeClause clause = decode_resume_clause(reader);
        return (CatchClause){clause.is_switch ? CATCH_ALL : CATCH_TAG, clause.tag, clause.label};
    }
    return opcode == OP_BR_TABLE ? (CatchClause){.label = read_u32(reader)}
                                 : decode_catch_clause(reader);
}

// `after` is just past the instruction.
static void read_targets(const Reader *after, const OpenLabel *labels, Item *item, Arena *arena) {
    const Opcode opcode = item->instruction.opcode;
    Reader reader = opcode_resumes(opcode) ? resume_clauses(after, &item->instruction)
                                           : reader_at(after, item->instruction.bytes);
    item->target_count = read_u32(&reader) + (opcode == OP_BR_TABLE);
    CatchClause *const targets = ARENA_ARRAY(arena, CatchClause, item->target_count);
    for (uint32_t i = 0; i < item->target_count; i++) {
        targets[i] = decode_target(&reader, opcode);
        targets[i].label = label_at(labels, targets[i].label)->id;
    }
    item->targets = targets;
}

// How many values the instruction takes or looks at. One that ends the flow abandons them all.
static uint32_t reach(const Module *module, const Instruction *instruction, const Point *point) {
    const Opcode opcode = instruction->opcode;
    if (opcode_ends_arm(opcode) || (instruction_table[opcode].traits & ENDS_FLOW) != 0) {
        return point->stack.count;
    }
    if (opcode_opens_construct(opcode)) {
        return block_parameters(module, &instruction->block_type).count + (opcode == OP_IF);
    }
    if (item_names_label(&(Item){.instruction = *instruction})) {
        return label_at(point->labels, instruction->index)->carried.count +
               branch_extra_operands(opcode);
    }
    if (instruction_names(opcode, SPACE_LOCAL) || opcode == OP_DROP) {
        return opcode != OP_LOCAL_GET;
    }
    if (opcode == OP_SELECT) {
        return 3;
    }
    Signature signature;
    instruction_signature(module, instruction, TYPE_BOTTOM, &signature);
    return signature_operand_count(&signature);
}

static Item read_item(const Validator *validator, Point *point) {
    Item item = {0};
    Reader ahead = validator->reader;
    decode_instruction(&ahead, &item.instruction);
    const Opcode opcode = item.instruction.opcode;
    point->floor = point->stack.count -
                   min_u32(point->stack.count, reach(validator->module, &item.instruction, point));
    if (item_names_label(&item)) {
        const uint32_t depth = item.instruction.index + (opcode == OP_DELEGATE);
        item.instruction.index = label_at(point->labels, depth)->id;
    } else if (has_targets(opcode)) {
        read_targets(&ahead, point->labels, &item, validator->scratch);
    }
    return item;
}

Draft draft_open(Module *module, FunctionId function) {
    Arena *const arena = module->arena;
    const Bytes body = module->functions.items[function].body.bytes;
    Stepper stepper;
    Validator *const validator = &stepper.validator;
    start_stepping(&stepper, module, function, body);
    Point *const points = ARENA_ARRAY(arena, Point, body.size);
    Draft draft = {.module = module, .function = function, .points = points};
    for (uint32_t i = 0; i < validator->locals.count; i++) {
        draft_add_local(&draft, validator->locals.items[i] & ~(ValueType)LOCAL_UNSET);
    }

    // A construct's label is the position after the item that opens it.
    const OpenLabel *labels = open_label(validator, FUNCTION_LABEL, NULL);
    for (uint32_t position = 0; labels != NULL; position++) {
        const ControlFrame frame = VECTOR_LAST(validator->frames);
        points[position] =
            (Point){.stack = copy_types(arena, validator->operands.items + frame.height,
                                        validator->operands.count - frame.height),
                    .labels = labels,
                    .is_dead = frame.is_unreachable,
                    .next = position + 1};
        Item item = read_item(validator, &points[position]);
        const Opcode opcode = item.instruction.opcode;
        validate_instruction(validator);
        if (opcode_opens_construct(opcode)) {
            item.label = position + 1;
            labels = open_label(validator, item.label, labels);
        } else if (opcode_ends_arm(opcode)) {
            points[position].next = NO_INDEX;
            if (labels->id != FUNCTION_LABEL) {
                points[labels->id - 1].next = position + 1;
            }
            const bool closes = opcode == OP_END || opcode == OP_DELEGATE;
            labels = closes ? labels->outer : open_label(validator, labels->id, labels->outer);
        }
        VECTOR_PUSH(arena, draft.items, item);
    }
    draft.label_count = draft.items.count + 1;
    return draft;
}

static uint32_t depth_of(const Draft *draft, IndexVector open, LabelId label) {
    for (uint32_t depth = 0; depth < open.count; depth++) {
        if (open.items[open.count - 1 - depth] == label) {
            return depth;
        }
    }
    fail(draft->module->arena->failure, "a branch has left its label behind");
}

static void encode_item(const Draft *draft, CodeWriter *writer, IndexVector open, Item item) {
    const Opcode opcode = item.instruction.opcode;
    if (item_names_label(&item)) {
        item.instruction.index = depth_of(draft, open, item.instruction.index);
    }
    encode_instruction(writer, &item.instruction);
    if (has_targets(opcode)) {
        write_unsigned(&writer->buffer, item.target_count - (opcode == OP_BR_TABLE));
    }
    for (uint32_t i = 0; i < item.target_count; i++) {
        CatchClause target = item.targets[i];
        target.label = depth_of(draft, open, target.label);
        if (opcode == OP_BR_TABLE) {
            write_unsigned(&writer->buffer, target.label);
        } else if (opcode_resumes(opcode)) {
            encode_resume_clause(
                writer, (ResumeClause){target.tag, target.label, target.kind == CATCH_ALL});
        } else {
            encode_catch_clause(writer, target);
        }
    }
}

static Code encode(const Draft *draft) {
    Arena *const arena = draft->module->arena;
    CodeWriter writer = code_writer_make(arena);
    const uint32_t first = module_function_type(draft->module, draft->function)->parameters.count;
    write_unsigned(&writer.buffer, draft->locals.count - first);
    for (uint32_t i = first; i < draft->locals.count; i++) {
        write_unsigned(&writer.buffer, 1);
        encode_value_type(&writer, draft->locals.items[i]);
    }
    IndexVector open = {0};
    VECTOR_PUSH(arena, open, FUNCTION_LABEL);
    for (uint32_t i = 0; i < draft->items.count; i++) {
        const Item item = draft->items.items[i];
        const Opcode opcode = item.instruction.opcode;
        open.count -= open.count != 0 && (opcode == OP_END || opcode == OP_DELEGATE);
        encode_item(draft, &writer, open, item);
        if (opcode_opens_construct(opcode)) {
            VECTOR_PUSH(arena, open, item.label);
        }
    }
    return code_writer_finish(&writer, arena);
}

void draft_commit(const Draft *draft) {
    const Code body = encode(draft);
    Stepper stepper;
    start_stepping(&stepper, draft->module, draft->function, body.bytes);
    while (stepper.validator.frames.count != 0) {
        validate_instruction(&stepper.validator);
    }
    if (!reader_at_end(&stepper.validator.reader)) {
        fail(draft->module->arena->failure, "the body has an end too many");
    }
    module_replace_body(draft->module, draft->function, body);
}

static TypeList above(TypeList stack, uint32_t floor) {
    return (TypeList){stack.items + floor, stack.count - floor};
}

Region draft_region(const Draft *draft, uint32_t start, uint32_t end) {
    const Point *const points = draft->points;
    uint32_t floor = points[start].stack.count;
    for (uint32_t at = start; at < end; at = points[at].next) {
        floor = min_u32(floor, points[at].floor);
    }
    const bool ends_flow = points[end].is_dead;
    return (Region){start, end, above(points[start].stack, floor),
                    above(points[end].stack, ends_flow ? points[end].stack.count : floor),
                    ends_flow};
}

void draft_replace(Draft *draft, uint32_t start, uint32_t end, Items items) {
    const Items old = draft->items;
    const uint32_t count = old.count - (end - start) + items.count;
    Item *const joined = ARENA_ARRAY(draft->module->arena, Item, count);
    for (uint32_t i = 0; i < count; i++) {
        if (i < start) {
            joined[i] = old.items[i];
        } else if (i < start + items.count) {
            joined[i] = items.items[i - start];
        } else {
            joined[i] = old.items[i - start - items.count + end];
        }
    }
    draft->items = (Items){joined, count, count};
}

uint32_t draft_add_local(Draft *draft, ValueType type) {
    VECTOR_PUSH(draft->module->arena, draft->locals, type);
    return draft->locals.count - 1;
}
