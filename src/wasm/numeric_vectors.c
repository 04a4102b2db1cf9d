// Lanes are extended to 64 bits, combined with a scalar operator and cut to size again, so that a
// few forms cover all the vector operators.
#include "wasm/numeric_vectors.h"

#include "wasm/numeric_integers.h"

// In the comments, a, b and c are the operands' lanes and f is the scalar operator.
typedef enum Form {
    FORM_NONE,

    // One result lane at a time.
    FORM_MAP,          // f(a, b), or just a. Widening reads the low lanes; narrowing leaves zeros.
    FORM_MAP_HIGH,     // Likewise, from the high lanes.
    FORM_COMPARE,      // f(a, b) ? all ones : 0
    FORM_SATURATE,     // f(a, b), clamped
    FORM_PICK,         // f(b, a) ? b : a
    FORM_SHIFT,        // f(a, the scalar operand modulo the width)
    FORM_MULTIPLY_ADD, // f(c, a * b), in two roundings
    FORM_ABSOLUTE,
    FORM_NEGATE,
    FORM_AVERAGE,
    FORM_Q15_PRODUCT,
    FORM_NARROW,
    FORM_PAIR_SUM,
    FORM_DOT,
    FORM_DOT_SATURATE,
    FORM_DOT_ADD,
    FORM_SPLAT,
    FORM_REPLACE,
    FORM_SHUFFLE,
    FORM_SWIZZLE,
    FORM_CONST,
    FORM_NOT,
    FORM_ANDNOT,
    FORM_BITSELECT,

    // A scalar result.
    FORM_EXTRACT,
    FORM_ANY_TRUE,
    FORM_ALL_TRUE,
    FORM_BITMASK,
} Form;

typedef struct VectorRule {
    uint8_t form;
    uint8_t width;
    uint8_t operand_width;
    bool is_signed;
    uint16_t scalar; // OP_NOP if the form has none.
} VectorRule;

enum { UNSIGNED, SIGNED };

static const VectorRule rules[OPCODE_COUNT] = {
#define VECTOR_RULE(name, form, width, operand_width, extension, scalar)                           \
    [OP_##name] = {FORM_##form, width, operand_width, extension, OP_##scalar},
#include "wasm/numeric_vectors.def"
};

// One application of an operator. Operands that it does not have are zero.
typedef struct Application {
    const Instruction *instruction;
    VectorRule rule;
    Number operands[3];
} Application;

static uint64_t operand_lane(const Application *application, uint32_t operand, uint32_t lane) {
    const uint32_t width = application->rule.operand_width;
    const uint64_t bits = vector_lane(application->operands[operand], width, lane);
    return application->rule.is_signed ? sign_extend(bits, width) : bits;
}

static uint64_t apply(Opcode scalar, uint64_t a, uint64_t b) {
    uint64_t result = a;
    scalar_evaluate(scalar, a, b, &result);
    return result;
}

// Clamps a signed 64-bit value to the range of a narrower integer.
static uint64_t saturate(uint64_t value, uint32_t width, bool is_signed) {
    const uint64_t lowest = is_signed ? 0 - sign_bit(width) : 0;
    const uint64_t highest = is_signed ? sign_bit(width) - 1 : low_bits(width);
    if (integer_less_signed(value, lowest, 64)) {
        return lowest;
    }
    return integer_less_signed(highest, value, 64) ? highest : value;
}

static uint64_t pair_product(const Application *application, uint32_t pair) {
    return operand_lane(application, 0, 2 * pair) * operand_lane(application, 1, 2 * pair) +
           operand_lane(application, 0, 2 * pair + 1) * operand_lane(application, 1, 2 * pair + 1);
}

// The forms whose result lane comes from other lanes than its own.
static uint64_t gathered_lane(const Application *application, uint32_t lane) {
    const VectorRule rule = application->rule;
    const Instruction *const instruction = application->instruction;
    const uint32_t half = 64U / rule.width;
    switch (rule.form) {
    case FORM_MAP_HIGH:
        return apply(rule.scalar, operand_lane(application, 0, 2 * half + lane),
                     operand_lane(application, 1, 2 * half + lane));
    case FORM_NARROW: {
        const uint64_t bits = operand_lane(application, lane >= half, lane & (half - 1));
        return saturate(sign_extend(bits, rule.operand_width), rule.width, rule.is_signed);
    }
    case FORM_PAIR_SUM:
        return operand_lane(application, 0, 2 * lane) + operand_lane(application, 0, 2 * lane + 1);
    case FORM_DOT:
        return pair_product(application, lane);
    case FORM_DOT_SATURATE:
        return saturate(pair_product(application, lane), 16, true);
    case FORM_DOT_ADD:
        return saturate(pair_product(application, 2 * lane), 16, true) +
               saturate(pair_product(application, 2 * lane + 1), 16, true) +
               vector_lane(application->operands[2], 32, lane);
    case FORM_SPLAT:
        return application->operands[0].low;
    case FORM_REPLACE:
        return lane == instruction->access.lane ? application->operands[1].low
                                                : operand_lane(application, 0, lane);
    case FORM_SHUFFLE:
        return operand_lane(application, instruction->bytes[lane] >= 16,
                            instruction->bytes[lane] % 16U);
    case FORM_SWIZZLE: {
        const uint64_t source = operand_lane(application, 1, lane);
        return source < 16 ? operand_lane(application, 0, (uint32_t)source) : 0;
    }
    default:
        return vector_lane(number_from_bytes(instruction->bytes), rule.width, lane);
    }
}

static uint64_t result_lane(const Application *application, uint32_t lane) {
    const VectorRule rule = application->rule;
    const uint64_t a = operand_lane(application, 0, lane);
    const uint64_t b = operand_lane(application, 1, lane);
    const uint64_t c = operand_lane(application, 2, lane);
    switch (rule.form) {
    case FORM_MAP:
        return lane * rule.operand_width < 128 ? apply(rule.scalar, a, b) : 0;
    case FORM_COMPARE:
        return 0 - apply(rule.scalar, a, b);
    case FORM_SATURATE:
        return saturate(apply(rule.scalar, a, b), rule.width, rule.is_signed);
    case FORM_PICK:
        return apply(rule.scalar, b, a) != 0 ? b : a;
    case FORM_SHIFT:
        return apply(rule.scalar, a, application->operands[1].low & (rule.width - 1U));
    case FORM_MULTIPLY_ADD:
        return apply(rule.scalar, c, apply(rule.width == 32 ? OP_F32_MUL : OP_F64_MUL, a, b));
    case FORM_ABSOLUTE:
        return integer_magnitude(a, 64);
    case FORM_NEGATE:
        return 0 - a;
    case FORM_AVERAGE:
        return (a + b + 1) / 2;
    case FORM_Q15_PRODUCT:
        return saturate(integer_shift_right_signed(a * b + 0x4000, 15, 64), 16, true);
    case FORM_NOT:
        return ~a;
    case FORM_ANDNOT:
        return a & ~b;
    case FORM_BITSELECT:
        return (a & c) | (b & ~c);
    default:
        return gathered_lane(application, lane);
    }
}

static uint64_t scalar_result(const Application *application) {
    const VectorRule rule = application->rule;
    if (rule.form == FORM_EXTRACT) {
        return operand_lane(application, 0, application->instruction->access.lane) &
               low_bits(max_u32(rule.width, 32));
    }
    const uint32_t lane_count = 128U / rule.width;
    uint32_t nonzero = 0;
    uint64_t signs = 0;
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        const uint64_t bits = operand_lane(application, 0, lane);
        nonzero += bits != 0;
        signs |= (uint64_t)integer_is_negative(bits, rule.width) << lane;
    }
    if (rule.form == FORM_BITMASK) {
        return signs;
    }
    return rule.form == FORM_ALL_TRUE ? nonzero == lane_count : nonzero != 0;
}

bool vector_evaluate(const Instruction *instruction, const Number *operands, Number *result) {
    Application application = {.instruction = instruction, .rule = rules[instruction->opcode]};
    if (application.rule.form == FORM_NONE) {
        return false;
    }
    for (uint32_t i = 0; i < instruction_table[instruction->opcode].operand_count; i++) {
        application.operands[i] = operands[i];
    }
    *result = (Number){0, 0};
    if (application.rule.form >= FORM_EXTRACT) {
        result->low = scalar_result(&application);
        return true;
    }
    const uint32_t width = application.rule.width;
    for (uint32_t lane = 0; lane * width < 128; lane++) {
        vector_set_lane(result, width, lane, result_lane(&application, lane));
    }
    return true;
}
