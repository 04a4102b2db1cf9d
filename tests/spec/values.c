#include "spec/values.h"

#include "eval/heap.h"
#include "text/literals.h"
#include "wasm/numeric_floats.h"
#include "wasm/numeric_vectors.h"

// A value fits if it has `bits` wherever `mask` is set.
typedef struct Pattern {
    ValueType type;
    Value bits;
    Value mask;
} Pattern;

static void take_lane(Lexer *lexer, LaneShape shape, uint32_t lane, Pattern *pattern) {
    const uint64_t quiet_nan = shape.width == 32 ? F32_CANONICAL_NAN : F64_CANONICAL_NAN;
    uint64_t bits = quiet_nan;
    uint64_t mask = UINT64_MAX;
    if (lexer_take_word(lexer, "nan:canonical")) {
        mask = ~sign_bit(shape.width);
    } else if (lexer_take_word(lexer, "nan:arithmetic")) {
        mask = quiet_nan;
    } else {
        bits = shape.is_float ? take_float(lexer, shape.width) : take_integer(lexer, shape.width);
    }
    vector_set_lane(&pattern->bits, shape.width, lane, bits);
    vector_set_lane(&pattern->mask, shape.width, lane, mask);
}

static bool take_number(Lexer *lexer, Pattern *pattern) {
    static const struct {
        const char *form;
        ValueType type;
        LaneShape shape;
    } scalars[] = {{"i32.const", TYPE_I32, {32, false}},
                   {"i64.const", TYPE_I64, {64, false}},
                   {"f32.const", TYPE_F32, {32, true}},
                   {"f64.const", TYPE_F64, {64, true}}};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        if (lexer_take_word(lexer, scalars[i].form)) {
            pattern->type = scalars[i].type;
            pattern->mask.low = UINT64_MAX; // The upper half of a 32-bit number must be zero.
            take_lane(lexer, scalars[i].shape, 0, pattern);
            return true;
        }
    }
    if (!lexer_take_word(lexer, "v128.const")) {
        return false;
    }
    pattern->type = TYPE_V128;
    const LaneShape shape = take_lane_shape(lexer);
    for (uint32_t lane = 0; lane * shape.width < 128; lane++) {
        take_lane(lexer, shape, lane, pattern);
    }
    return true;
}

static void take_reference(Lexer *lexer, Pattern *pattern) {
    static const struct {
        const char *form;
        HeapType heap;
    } kinds[] = {{"ref.null", HEAP_NONE},   {"ref.extern", HEAP_EXTERN}, {"ref.host", HEAP_ANY},
                 {"ref.func", HEAP_FUNC},   {"ref.eq", HEAP_EQ},         {"ref.i31", HEAP_I31},
                 {"ref.array", HEAP_ARRAY}, {"ref.struct", HEAP_STRUCT}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!lexer_take_word(lexer, kinds[i].form)) {
            continue;
        }
        const HeapType heap = kinds[i].heap;
        pattern->type = type_reference(heap, heap == HEAP_NONE);
        if ((heap == HEAP_EXTERN || heap == HEAP_ANY) && lexer->token.kind == TOKEN_WORD) {
            pattern->bits.low = handle_make(HANDLE_HOST, (uint32_t)take_unsigned(lexer, 32));
            pattern->mask.low = UINT64_MAX;
        } else if (heap == HEAP_NONE && lexer->token.kind != TOKEN_CLOSE) {
            lexer_advance(lexer);
        }
        return;
    }
    lexer_fail_expected(lexer, "a value");
}

static Pattern take_pattern(Lexer *lexer) {
    Pattern pattern = {0};
    lexer_expect(lexer, TOKEN_OPEN);
    if (!take_number(lexer, &pattern)) {
        take_reference(lexer, &pattern);
    }
    lexer_expect(lexer, TOKEN_CLOSE);
    return pattern;
}

Value take_argument(Lexer *lexer) {
    return take_pattern(lexer).bits;
}

static bool fits(Pattern pattern, Store *store, ValueType type, Value value) {
    const bool has_type =
        type_is_reference(pattern.type)
            ? type_is_reference(type) && handle_has_type(store, value.low, pattern.type)
            : type == pattern.type;
    return has_type && (value.low & pattern.mask.low) == pattern.bits.low &&
           (value.high & pattern.mask.high) == pattern.bits.high;
}

bool take_result_pattern(Lexer *lexer, Store *store, ValueType type, Value value) {
    if (!lexer_take_form(lexer, "either")) {
        return fits(take_pattern(lexer), store, type, value);
    }
    bool fits_one = false;
    while (lexer->token.kind != TOKEN_CLOSE) {
        fits_one |= fits(take_pattern(lexer), store, type, value);
    }
    lexer_advance(lexer);
    return fits_one;
}
