// The typing rules, as the algorithm in the specification's appendix: a stack of operand types and
// a stack of open blocks.
#include <inttypes.h>

#include "binary/decode.h"
#include "binary/validator.h"
#include "wasm/limits.h"
#include "wasm/signature.h"
#include "wasm/subtyping.h"

static const char *current_text(const Validator *validator) {
    return instruction_table[validator->opcode].text;
}

_Noreturn static void fail_mismatch(const Validator *validator, const char *cause) {
    VALIDATOR_FAIL(validator, "type mismatch: %s %s", current_text(validator), cause);
}

static inline void push(Validator *validator, ValueType type) {
    VECTOR_PUSH(validator->scratch, validator->operands, type);
}

static inline void push_list(Validator *validator, TypeList types) {
    for (uint32_t i = 0; i < types.count; i++) {
        push(validator, types.items[i]);
    }
    if (types.count > 1) {
        reader_check_limit(&validator->reader, validator->at, validator->operands.count,
                           MAX_STACK_HEIGHT, "values on the stack");
        validator->wide_values += types.count > MANY_VALUES ? types.count : 0;
        reader_check_limit(&validator->reader, validator->at, validator->wide_values,
                           MAX_WIDE_VALUES, "values in wide signatures");
    }
}

// TYPE_NONE if there is no operand, unless the code is unreachable and may make one up.
static inline ValueType peek(const Validator *validator) {
    const ValueType top = VECTOR_LAST(validator->operands);
    return top == TYPE_NONE && VECTOR_LAST(validator->frames).is_unreachable ? TYPE_BOTTOM : top;
}

// Returns false if the operand was made up, as all below it will be.
static inline bool pop(Validator *validator, ValueType expected) {
    const ValueType top = VECTOR_LAST(validator->operands);
    if (top != expected) {
        check_subtype(validator, peek(validator), expected, current_text(validator));
    }
    validator->operands.count -= top != TYPE_NONE;
    return top != TYPE_NONE;
}

static inline void pop_list(Validator *validator, TypeList types) {
    while (types.count > 0 && pop(validator, type_unpacked(types.items[types.count - 1]))) {
        types.count--;
    }
}

static ValueType pop_any(Validator *validator) {
    const ValueType top = peek(validator);
    pop(validator, top == TYPE_NONE ? TYPE_BOTTOM : top);
    return top;
}

static ValueType pop_reference(Validator *validator) {
    const ValueType top = peek(validator);
    const ValueType type = type_is_reference(top) ? top : type_reference(HEAP_BOTTOM, false);
    pop(validator, type);
    return type;
}

static void end_flow(Validator *validator) {
    ControlFrame *const frame = &VECTOR_LAST(validator->frames);
    frame->is_unreachable = true;
    validator->operands.count = frame->height;
}

static void push_frame(Validator *validator, Opcode opcode, BlockType type, TypeList operands) {
    push(validator, TYPE_NONE);
    VECTOR_PUSH(validator->scratch, validator->frames,
                (ControlFrame){.type = type,
                               .height = validator->operands.count,
                               .set_count = validator->set_locals.count,
                               .opcode = (uint16_t)opcode});
    push_list(validator, operands);
}

void validate_begin(Validator *validator, BlockType results) {
    validator->operands.count = 0;
    push_frame(validator, OP_END, results, (TypeList){NULL, 0});
}

static void open_block(Validator *validator, const Instruction *instruction) {
    const TypeList parameters = block_parameters(validator->module, &instruction->block_type);
    pop_list(validator, parameters);
    push_frame(validator, instruction->opcode, instruction->block_type, parameters);
}

// Ends the innermost block, or one arm of it, and takes its results off the stack.
static ControlFrame pop_frame(Validator *validator) {
    const ControlFrame frame = VECTOR_LAST(validator->frames);
    pop_list(validator, block_results(validator->module, &frame.type));
    if (validator->operands.count != frame.height) {
        fail_mismatch(validator, "finds more values than the block gives");
    }
    while (validator->set_locals.count > frame.set_count) {
        validator->locals.items[VECTOR_POP(validator->set_locals)] |= LOCAL_UNSET;
    }
    validator->operands.count--;
    validator->frames.count--;
    return frame;
}

// The instruction must come in an arm that one of these two opened.
static void check_arm(const Validator *validator, Opcode first, Opcode other) {
    const Opcode arm = VECTOR_LAST(validator->frames).opcode;
    if (arm != first && arm != other) {
        VALIDATOR_FAIL(validator, "END opcode expected: this %s has no %s to belong to",
                       current_text(validator), instruction_table[first].text);
    }
}

static void start_else(Validator *validator) {
    const BlockType type = pop_frame(validator).type;
    push_frame(validator, OP_ELSE, type, block_parameters(validator->module, &type));
}

static void start_catch(Validator *validator, TypeList payload) {
    check_arm(validator, OP_TRY, OP_CATCH);
    const BlockType type = pop_frame(validator).type;
    push_frame(validator, validator->opcode, type, payload);
}

static void close_block(Validator *validator) {
    if (VECTOR_LAST(validator->frames).opcode == OP_IF) {
        start_else(validator);
    }
    const BlockType type = pop_frame(validator).type;
    push_list(validator, block_results(validator->module, &type));
}

static ControlFrame *label_frame(const Validator *validator, uint32_t label) {
    if (label >= validator->frames.count) {
        VALIDATOR_FAIL(validator, "unknown label %" PRIu32, label);
    }
    return &validator->frames.items[validator->frames.count - 1 - label];
}

TypeList label_types(const Validator *validator, uint32_t label) {
    const ControlFrame *const frame = label_frame(validator, label);
    return frame->opcode == OP_LOOP ? block_parameters(validator->module, &frame->type)
                                    : block_results(validator->module, &frame->type);
}

static TypeList function_results(const Validator *validator) {
    return label_types(validator, validator->frames.count - 1);
}

static void branch_maybe(Validator *validator, uint32_t label) {
    const TypeList types = label_types(validator, label);
    pop_list(validator, types);
    push_list(validator, types);
}

// A branch that, when taken, has `carried` on top of the stack.
static void branch_carrying(Validator *validator, uint32_t label, ValueType carried) {
    if (label_types(validator, label).count == 0) {
        fail_mismatch(validator, "has a label that takes no value");
    }
    push(validator, carried);
    branch_maybe(validator, label);
    validator->operands.count--;
}

static void branch_on_cast(Validator *validator, const Instruction *instruction) {
    const ValueType source = instruction->cast.source;
    const ValueType target = instruction->cast.target;
    const ValueType rest = type_is_nullable(target) ? type_as_non_null(source) : source;
    const bool on_success = !opcode_branches_on_failure(instruction->opcode);
    const Module *const module = validator->module;
    if (type_is_subtype(module, target, source) ||
        heap_top(module, type_heap(target)) != heap_top(module, type_heap(source))) {
        check_subtype(validator, target, source, current_text(validator));
    } else {
        validator_relax(validator, FEATURE_CUSTOM_DESCRIPTORS,
                        "type mismatch: a cast to a type that is not below its source");
    }
    if (opcode_takes_descriptor(instruction->opcode)) {
        pop(validator, descriptor_operand(module, target));
    }
    pop(validator, source);
    branch_carrying(validator, instruction->index, on_success ? target : rest);
    push(validator, on_success ? rest : target);
}

static void branch_by_table(Validator *validator, const Instruction *instruction) {
    pop(validator, TYPE_I32);
    const uint32_t height = validator->operands.count;
    const uint32_t stamp = (uint32_t)reader_offset(&validator->reader);
    Reader labels = reader_at(&validator->reader, instruction->bytes);
    uint32_t arity = NO_INDEX;
    const uint32_t length = read_u32(&labels);
    measures_raise(validator->measures, MEASURE_BRANCH_TABLE, length);
    for (uint32_t left = length + 1; left > 0; left--) {
        const uint32_t label = read_u32(&labels);
        ControlFrame *const frame = label_frame(validator, label);
        if (frame->last_table == stamp) {
            continue;
        }
        frame->last_table = stamp;
        const TypeList types = label_types(validator, label);
        if (arity != NO_INDEX && types.count != arity) {
            fail_mismatch(validator, "has labels that take different numbers of values");
        }
        arity = types.count;
        pop_list(validator, types);
        validator->operands.count = height;
    }
}

void check_sent(const Validator *validator, TypeList sent, ValueType extra, TypeList expected) {
    if (sent.count + (extra != TYPE_NONE) != expected.count) {
        fail_mismatch(validator, "passes on the wrong number of values");
    }
    for (uint32_t i = 0; i < expected.count; i++) {
        check_subtype(validator, i < sent.count ? sent.items[i] : extra, expected.items[i],
                      current_text(validator));
    }
}

static void check_catch_clauses(Validator *validator, const Instruction *instruction) {
    Reader clauses = reader_at(&validator->reader, instruction->bytes);
    for (uint32_t left = read_u32(&clauses); left > 0; left--) {
        const CatchClause clause = decode_catch_clause(&clauses);
        const TypeList payload = catch_has_tag(clause.kind)
                                     ? module_tag_payload(validator->module, clause.tag)
                                     : (TypeList){NULL, 0};
        const ValueType exception =
            catch_has_reference(clause.kind) ? type_as_non_null(TYPE_EXNREF) : TYPE_NONE;
        check_sent(validator, payload, exception, label_types(validator, clause.label));
    }
}

static void check_rethrow(const Validator *validator, uint32_t label) {
    const Opcode arm = label_frame(validator, label)->opcode;
    if (arm != OP_CATCH && arm != OP_CATCH_ALL) {
        VALIDATOR_FAIL(validator, "invalid rethrow label %" PRIu32 ": it is not a catch", label);
    }
}

static void select_number(Validator *validator) {
    pop(validator, TYPE_I32);
    const ValueType second = pop_any(validator);
    const ValueType type = second == TYPE_BOTTOM ? peek(validator) : second;
    if (type_is_reference(type)) {
        fail_mismatch(validator, "needs a result type to choose between references");
    }
    pop(validator, type);
    push(validator, type);
}

static void access_local(Validator *validator, Opcode opcode, uint32_t index) {
    if (index >= validator->locals.count) {
        VALIDATOR_FAIL(validator, "unknown local %" PRIu32, index);
    }
    ValueType *const local = &validator->locals.items[index];
    if ((*local & LOCAL_UNSET) != 0) {
        if (opcode == OP_LOCAL_GET) {
            VALIDATOR_FAIL(validator, "uninitialized local %" PRIu32, index);
        }
        *local -= LOCAL_UNSET;
        VECTOR_PUSH(validator->scratch, validator->set_locals, index);
    }
    if (opcode != OP_LOCAL_GET) {
        pop(validator, *local);
    }
    if (opcode != OP_LOCAL_SET) {
        push(validator, *local);
    }
}

static void apply_signature(Validator *validator, const Instruction *instruction) {
    Signature signature;
    instruction_signature(validator->module, instruction, peek(validator), &signature);
    for (uint32_t i = signature.tail_count; i-- > 0;) {
        pop(validator, signature.tail[i]);
    }
    while (signature.repeat_count > 0 && pop(validator, signature.repeated)) {
        signature.repeat_count--;
    }
    pop_list(validator, signature.list);

    const Traits tail_call = CALLS | ENDS_FLOW;
    if ((instruction_table[instruction->opcode].traits & tail_call) == tail_call) {
        check_sent(validator, signature.results, TYPE_NONE, function_results(validator));
    } else {
        push_list(validator, signature.results);
    }
}

static void check_operands(Validator *validator, const Instruction *instruction) {
    const uint32_t index = instruction->index;
    switch (instruction->opcode) {
    case OP_IF:
        pop(validator, TYPE_I32);
        // fall through
    case OP_BLOCK:
    case OP_LOOP:
        open_block(validator, instruction);
        break;
    case OP_TRY:
        validator->used |= USES_LEGACY_EXCEPTIONS;
        validator->code.has_try = true;
        open_block(validator, instruction);
        break;
    case OP_TRY_TABLE:
        validator->used |= USES_EXNREF;
        validator->code.has_try = true;
        check_catch_clauses(validator, instruction);
        open_block(validator, instruction);
        break;
    case OP_ELSE:
        check_arm(validator, OP_IF, OP_IF);
        start_else(validator);
        break;
    case OP_CATCH:
        start_catch(validator, module_tag_payload(validator->module, index));
        break;
    case OP_CATCH_ALL:
        start_catch(validator, (TypeList){NULL, 0});
        break;
    case OP_DELEGATE:
        check_arm(validator, OP_TRY, OP_TRY);
        close_block(validator);
        label_frame(validator, index);
        break;
    case OP_END:
        close_block(validator);
        break;
    case OP_RETHROW:
        check_rethrow(validator, index);
        break;
    case OP_THROW_REF:
    case OP_RESUME_THROW_REF:
        validator->used |= USES_EXNREF;
        apply_signature(validator, instruction);
        break;
    case OP_BR:
        pop_list(validator, label_types(validator, index));
        break;
    case OP_BR_IF:
        pop(validator, TYPE_I32);
        branch_maybe(validator, index);
        break;
    case OP_BR_TABLE:
        branch_by_table(validator, instruction);
        break;
    case OP_RETURN:
        pop_list(validator, function_results(validator));
        break;
    case OP_BR_ON_NULL: {
        const ValueType reference = pop_reference(validator);
        branch_maybe(validator, index);
        push(validator, type_as_non_null(reference));
        break;
    }
    case OP_BR_ON_NON_NULL:
        branch_carrying(validator, index, type_as_non_null(pop_reference(validator)));
        break;
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL:
        branch_on_cast(validator, instruction);
        break;
    case OP_DROP:
        pop_any(validator);
        break;
    case OP_SELECT:
        select_number(validator);
        break;
    case OP_LOCAL_GET:
    case OP_LOCAL_SET:
    case OP_LOCAL_TEE:
        access_local(validator, instruction->opcode, index);
        break;
    default:
        apply_signature(validator, instruction);
        break;
    }
}

static void check_constant(Validator *validator, const InstructionInfo *info) {
    if ((info->traits & CONSTANT) == 0) {
        VALIDATOR_FAIL(validator, "constant expression required, but found %s", info->text);
    }
    if (info->operand_count != 0) {
        validator_use(validator, FEATURE_EXTENDED_CONST, "arithmetic in a constant expression");
    }
}

void validate_instruction(Validator *validator) {
    validator->at = validator->reader.next;
    Instruction instruction;
    decode_instruction(&validator->reader, &instruction);
    validator->opcode = instruction.opcode;

    const InstructionInfo *const info = &instruction_table[instruction.opcode];
    if (validator->is_constant) {
        check_constant(validator, info);
    }
    validator_use(validator, info->features, info->text);
    if (info->immediate != IMMEDIATE_NONE) {
        check_immediates(validator, &instruction);
    }
    if (validator->subtypings != NULL) {
        note_cast(validator, &instruction);
    }
    check_operands(validator, &instruction);
    if ((info->traits & ENDS_FLOW) != 0) {
        end_flow(validator);
    }
}
