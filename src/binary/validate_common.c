#include "binary/validate_common.h"

#include "binary/format.h"
#include "wasm/subtyping.h"

typedef enum Action {
    ACTION_NONE,
    ACTION_LOCAL_GET,
    ACTION_LOCAL_SET,
    ACTION_LOCAL_TEE,
    ACTION_GLOBAL_GET,
    ACTION_GLOBAL_SET,
    ACTION_INTEGER,
    ACTION_UNARY,
    ACTION_BINARY,
    ACTION_LOAD,
    ACTION_STORE,
    ACTION_DROP,
    ACTION_SELECT,
    ACTION_CALL,
    ACTION_BLOCK,
    ACTION_IF,
    ACTION_END,
    ACTION_BR,
    ACTION_BR_IF,
} Action;

static Action choose_action(const Module *module, Opcode opcode) {
    static const uint8_t by_opcode[OPCODE_COUNT] = {
        [OP_LOCAL_GET] = ACTION_LOCAL_GET,
        [OP_LOCAL_SET] = ACTION_LOCAL_SET,
        [OP_LOCAL_TEE] = ACTION_LOCAL_TEE,
        [OP_GLOBAL_GET] = ACTION_GLOBAL_GET,
        [OP_GLOBAL_SET] = ACTION_GLOBAL_SET,
        [OP_I32_CONST] = ACTION_INTEGER,
        [OP_I64_CONST] = ACTION_INTEGER,
        [OP_DROP] = ACTION_DROP,
        [OP_SELECT] = ACTION_SELECT,
        [OP_CALL] = ACTION_CALL,
        [OP_BLOCK] = ACTION_BLOCK,
        [OP_LOOP] = ACTION_BLOCK,
        [OP_IF] = ACTION_IF,
        [OP_END] = ACTION_END,
        [OP_BR] = ACTION_BR,
        [OP_BR_IF] = ACTION_BR_IF,
    };
    const InstructionInfo *const info = &instruction_table[opcode];
    if (info->operand_count == 0 || info->features != FEATURE_MVP) {
        return by_opcode[opcode];
    }
    if (info->immediate == IMMEDIATE_NONE) {
        return info->operand_count == 1 ? ACTION_UNARY : ACTION_BINARY;
    }
    if (module->memories.count == 0) {
        return ACTION_NONE;
    }
    return info->operand_count == 1 ? ACTION_LOAD : ACTION_STORE;
}

void common_rules_make(const Module *module, CommonRules *rules) {
    memset(rules, 0, sizeof *rules);
    for (uint32_t byte = 0; byte < COUNT_OF(rules->by_byte); byte++) {
        if (opcodes_by_encoding[0][byte] == 0) {
            continue;
        }
        const Opcode opcode = opcodes_by_encoding[0][byte] - 1U;
        const InstructionInfo *const info = &instruction_table[opcode];
        CommonRule *const rule = &rules->by_byte[byte];
        *rule = (CommonRule){(uint8_t)choose_action(module, opcode),
                             {info->operands[0], info->operands[1]},
                             info->result,
                             (uint16_t)opcode,
                             (uint8_t)count_trailing_zeros(info->extent)};
        if (rule->action == ACTION_LOAD || rule->action == ACTION_STORE) {
            rule->operands[0] = (uint8_t)module->memories.items[0].limits.address_type;
        }
    }
}

// No instruction that is taken here is longer. The loop stays this far from the end of the input,
// so it reads without checking, and sees afterwards whether it ran past the end of the body.
enum { LONGEST_INSTRUCTION = 16 };

// The part of the validator that changes with each instruction, to be kept in registers. Each
// function below that returns false has changed nothing but `next`.
typedef struct Cursor {
    Validator *validator;
    const uint8_t *next;
    ValueType *top;
} Cursor;

// NO_INDEX, which names nothing, unless it is well formed.
static inline uint32_t take_index(Cursor *cursor) {
    uint32_t byte = *cursor->next++;
    if (byte < 0x80) {
        return byte;
    }
    uint32_t value = byte & 0x7F;
    for (uint32_t shift = 7; shift < 28; shift += 7) {
        byte = *cursor->next++;
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    byte = *cursor->next++;
    return byte < 0x10 ? value | byte << 28 : NO_INDEX;
}

static inline bool take_integer(Cursor *cursor, ValueType type) {
    const uint8_t *const start = cursor->next;
    const uint8_t *const last = start + (type == TYPE_I32 ? 4 : 9);
    while (*cursor->next >= 0x80 && cursor->next != last) {
        cursor->next++;
    }
    // In the last byte that the width allows, the spare bits must copy the sign.
    const uint32_t sign_bits = type == TYPE_I32 ? 0xF8 : 0xFF;
    if (cursor->next == last && (*last & sign_bits) != 0 &&
        (*last & sign_bits) != (sign_bits & 0x7F)) {
        return false;
    }
    cursor->next++;
    *++cursor->top = type;
    return true;
}

// No type suits a local with LOCAL_UNSET, so its first write takes the general path. So does a
// subtyping that is to be noted.
static inline bool suits(const Cursor *cursor, ValueType found, ValueType wanted) {
    return found == wanted ||
           (type_is_reference(found) && (wanted & LOCAL_UNSET) == 0 &&
            (cursor->validator->subtypings == NULL || type_heap(found) == type_heap(wanted)) &&
            type_is_subtype(cursor->validator->module, found, wanted));
}

static inline bool take_local(Cursor *cursor, bool pops, bool pushes) {
    const uint32_t index = take_index(cursor);
    if (index >= cursor->validator->locals.count) {
        return false;
    }
    const ValueType type = cursor->validator->locals.items[index];
    if (pops ? !suits(cursor, *cursor->top, type) : (type & LOCAL_UNSET) != 0) {
        return false;
    }
    cursor->top += pushes - pops;
    if (pushes) {
        *cursor->top = type;
    }
    return true;
}

static inline bool take_global(Cursor *cursor, bool sets) {
    const Module *const module = cursor->validator->module;
    const uint8_t *const at = cursor->next;
    const GlobalId id = take_index(cursor);
    if (id >= module->globals.count) {
        return false;
    }
    const Global *const global = &module->globals.items[id];
    if (!sets) {
        *++cursor->top = global->type;
    } else if (global->is_mutable && *cursor->top == global->type) {
        cursor->top--;
    } else {
        return false;
    }
    add_reference(cursor->validator, at, sets ? USE_GLOBAL_SET : USE_GLOBAL_GET, id);
    return true;
}

static inline bool take_unary(Cursor *cursor, const CommonRule *rule) {
    if (*cursor->top != rule->operands[0]) {
        return false;
    }
    *cursor->top = rule->result;
    return true;
}

static inline bool take_binary(Cursor *cursor, const CommonRule *rule, bool has_result) {
    if (cursor->top[0] != rule->operands[1] || cursor->top[-1] != rule->operands[0]) {
        return false;
    }
    cursor->top[-1] = rule->result;
    cursor->top -= has_result ? 1 : 2;
    return true;
}

// Noting the access early is safe: if the operands do not match, the general path either accepts
// the same access to memory 0 or fails.
static inline bool take_access(Cursor *cursor, const CommonRule *rule) {
    if (*cursor->next++ > rule->alignment || take_index(cursor) == NO_INDEX) {
        return false;
    }
    cursor->validator->code.accesses_first_memory = true;
    return true;
}

static inline bool take_drop(Cursor *cursor) {
    const bool has_operand = *cursor->top != TYPE_NONE;
    cursor->top -= has_operand;
    return has_operand;
}

static inline bool take_select(Cursor *cursor) {
    const ValueType *const top = cursor->top;
    if (top[0] != TYPE_I32 || top[-1] == TYPE_NONE || top[-1] > TYPE_V128 || top[-2] != top[-1]) {
        return false;
    }
    cursor->top -= 2;
    return true;
}

static inline bool take_call(Cursor *cursor) {
    const Module *const module = cursor->validator->module;
    const uint8_t *const at = cursor->next;
    const FunctionId id = take_index(cursor);
    if (id >= module->functions.count) {
        return false;
    }
    const DefinedType *const type = module_function_type(module, id);
    ValueType *top = cursor->top;
    for (uint32_t i = type->parameters.count; i-- > 0; top--) {
        if (!suits(cursor, *top, type->parameters.items[i])) {
            return false;
        }
    }
    if (type->results.count > 1) {
        return false;
    }
    if (type->results.count == 1) {
        *++top = type->results.items[0];
    }
    cursor->top = top;
    add_reference(cursor->validator, at, USE_CALL, id);
    return true;
}

static inline bool take_block(Cursor *cursor, const CommonRule *rule, bool has_condition) {
    Validator *const validator = cursor->validator;
    if (*cursor->next++ != BYTE_EMPTY_BLOCK || (has_condition && *cursor->top != TYPE_I32)) {
        return false;
    }
    cursor->top += !has_condition;
    *cursor->top = TYPE_NONE;
    VECTOR_PUSH(validator->scratch, validator->frames,
                (ControlFrame){.height = (uint32_t)(cursor->top + 1 - validator->operands.items),
                               .set_count = validator->set_locals.count,
                               .opcode = rule->opcode});
    return true;
}

static inline bool take_end(Cursor *cursor) {
    Validator *const validator = cursor->validator;
    const ControlFrame *const frame = &VECTOR_LAST(validator->frames);
    if (*cursor->top != TYPE_NONE || frame->type != TYPE_NONE || frame->opcode == OP_END ||
        frame->set_count != validator->set_locals.count) {
        return false;
    }
    cursor->top--;
    validator->frames.count--;
    return true;
}

static inline bool take_branch(Cursor *cursor, bool has_condition) {
    Validator *const validator = cursor->validator;
    ControlFrame *const innermost = &VECTOR_LAST(validator->frames);
    const uint32_t label = take_index(cursor);
    if (label >= validator->frames.count || (innermost - label)->type != TYPE_NONE ||
        (has_condition && *cursor->top != TYPE_I32)) {
        return false;
    }
    if (has_condition) {
        cursor->top--;
    } else {
        innermost->is_unreachable = true;
        cursor->top = &validator->operands.items[innermost->height - 1];
    }
    return true;
}

static inline bool take_other(Cursor *cursor, const CommonRule *rule) {
    switch (rule->action) {
    case ACTION_GLOBAL_GET:
        return take_global(cursor, false);
    case ACTION_GLOBAL_SET:
        return take_global(cursor, true);
    case ACTION_UNARY:
        return take_unary(cursor, rule);
    case ACTION_STORE:
        return take_access(cursor, rule) && take_binary(cursor, rule, false);
    case ACTION_DROP:
        return take_drop(cursor);
    case ACTION_SELECT:
        return take_select(cursor);
    case ACTION_CALL:
        return take_call(cursor);
    case ACTION_BLOCK:
        return take_block(cursor, rule, false);
    case ACTION_IF:
        return take_block(cursor, rule, true);
    case ACTION_END:
        return take_end(cursor);
    case ACTION_BR:
        return take_branch(cursor, false);
    case ACTION_BR_IF:
        return take_branch(cursor, true);
    default:
        return false;
    }
}

// The time goes to mispredictions, and a processor recovers from a plain branch sooner than from a
// jump table. So the most frequent actions come first, in a chain.
static inline bool take_instruction(Cursor *cursor, const CommonRule *rule) {
    const Action action = rule->action;
    if (action == ACTION_LOCAL_GET) {
        return take_local(cursor, false, true);
    }
    if (action == ACTION_INTEGER) {
        return take_integer(cursor, rule->result);
    }
    if (action == ACTION_BINARY) {
        return take_binary(cursor, rule, true);
    }
    if (action == ACTION_LOCAL_SET || action == ACTION_LOCAL_TEE) {
        return take_local(cursor, true, action == ACTION_LOCAL_TEE);
    }
    if (action == ACTION_LOAD) {
        return take_access(cursor, rule) && take_unary(cursor, rule);
    }
    return take_other(cursor, rule);
}

static size_t min_size(size_t a, size_t b) {
    return a < b ? a : b;
}

void validate_common_instructions(Validator *validator, const CommonRules *rules) {
    Reader *const reader = &validator->reader;
    const Bytes input = validator->module->input;
    const size_t input_left = reader->origin == input.data ? input.size - reader_offset(reader)
                                                           : reader_remaining(reader);
    if (input_left < LONGEST_INSTRUCTION) {
        return;
    }
    // An instruction pushes at most one value, so the stack has room for this many bytes of them.
    enum { LEAST_ROOM = 256 };
    VECTOR_RESERVE(validator->scratch, validator->operands, LEAST_ROOM);
    const size_t room = validator->operands.capacity - validator->operands.count;
    const uint8_t *const stop =
        reader->next +
        min_size(min_size(reader_remaining(reader), input_left - LONGEST_INSTRUCTION), room);

    Cursor cursor = {validator, reader->next, &VECTOR_LAST(validator->operands)};
    const uint8_t *start = cursor.next;
    while (start < stop && take_instruction(&cursor, &rules->by_byte[*cursor.next++])) {
        start = cursor.next;
    }
    if (start > reader->end) {
        reader_fail_at_end(reader);
    }
    reader->next = start;
    validator->operands.count = (uint32_t)(cursor.top + 1 - validator->operands.items);
}
