#include "wasm/instructions.h"

// The words of instructions.def. Features and types lose their prefix there to keep rows short.
enum {
    NONE = TYPE_NONE,
    I32 = TYPE_I32,
    I64 = TYPE_I64,
    F32 = TYPE_F32,
    F64 = TYPE_F64,
    V128 = TYPE_V128,
    ADDRESS = TYPE_ADDRESS,
    DERIVED = TYPE_DERIVED,
    GC = FEATURE_GC,
    PURE = 0,
    LOADS = READS_MEMORY | TRAPS,
    STORES = WRITES_MEMORY | TRAPS,
    SWITCH = CALLS | SWITCHES,
    // Other threads' writes become visible at an atomic instruction, and ours to them.
    ATOMIC = SYNCHRONISES | READS_STORE | WRITES_STORE,
};

// A family is written among the traits.
#define IN(family) ((uint64_t)FAMILY_##family << 32)

#define BARE .immediate = IMMEDIATE_NONE
#define OF(shape) .immediate = IMMEDIATE_##shape
#define INDEX(space) OF(INDEX), .spaces = {SPACE_##space}
#define INDICES(first, second) OF(INDICES), .spaces = {SPACE_##first, SPACE_##second}
#define ACCESS(size) OF(ACCESS), .extent = (size)
#define ACCESS_LANE(size) OF(ACCESS_LANE), .extent = (size)
#define LANE(count) OF(LANE), .extent = (count)

#define COUNT_TYPES(a, b, c, ...) (((a) != NONE) + ((b) != NONE) + ((c) != NONE))
#define OPERANDS(...) .operands = {__VA_ARGS__}, .operand_count = COUNT_TYPES(__VA_ARGS__, 0, 0, 0)

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are designators and argument lists
#define INSTRUCTION(name, text_, encoding_, immediates, operands_, result_, features_, traits_)    \
    [OP_##name] = {.text = (text_),                                                                \
                   .encoding = (encoding_),                                                        \
                   .features = FEATURE_##features_,                                                \
                   .traits = (Traits)(traits_),                                                    \
                   .family = (Families)((uint64_t)(traits_) >> 32),                                \
                   .result = (result_),                                                            \
                   immediates,                                                                     \
                   OPERANDS operands_},
// NOLINTEND(bugprone-macro-parentheses)

const InstructionInfo instruction_table[OPCODE_COUNT] = {
    [OP_PARAMETER] = {.text = "parameter", .result = DERIVED},
    [OP_PROJECTION] = {.text = "projection", .result = DERIVED, INDEX(LENGTH)},
    [OP_FORWARD] = {.text = "forward", .result = DERIVED},
    [OP_BARRIER] = {.text = "barrier", .traits = SWITCH},
#include "wasm/instructions.def"
};

#undef INSTRUCTION
#define ROW(encoding) ((encoding) <= 0xFF ? 0 : 1 + ((encoding) >> PREFIX_SHIFT) - FIRST_PREFIX)
#define INSTRUCTION(name, text, encoding, ...)                                                     \
    [ROW(encoding)][(encoding) % (1 << PREFIX_SHIFT)] = OP_##name + 1,

const uint16_t opcodes_by_encoding[2 + LAST_PREFIX - FIRST_PREFIX][CODES_PER_PREFIX] = {
#include "wasm/instructions.def"
};
