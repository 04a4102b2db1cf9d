#include "eval/sample_values.h"

#include <inttypes.h>

#include "eval/strings.h"
#include "wasm/numeric_floats.h"

static uint64_t sample_integer(uint64_t random, uint32_t width) {
    const uint64_t awkward[] = {0, 1, 255, 65536, sign_bit(width) - 1, sign_bit(width), UINT64_MAX};
    const uint64_t rest = random >> 8;
    switch (random % 4) {
    case 0:
        return awkward[rest % COUNT_OF(awkward)] & low_bits(width);
    case 1:
        return hash_mix(0, random) & low_bits(width);
    default:
        return rest % 16;
    }
}

static double sample_float(uint64_t random) {
    static const double awkward[] = {-0.0, 0.5, -1, 2147483648.0, -1e30, INFINITY, NAN};
    const uint64_t rest = random >> 8;
    return random % 2 == 0 ? awkward[rest % COUNT_OF(awkward)] : (double)(rest % 4096) / 8 - 100;
}

static Handle sample_reference(Store *store, ValueType type, uint64_t random, bool prefers_null) {
    const HeapType heap = type_heap(type);
    if (heap == HEAP_STRING && !(type_is_nullable(type) && prefers_null)) {
        static const char *const texts[] = {"", "a", "word",
                                            "\xc3\xa9\xf0\x9f\x98\x80\xed\xa0\x80"};
        return string_from_wtf8(store, bytes_of(texts[(random >> 8) % COUNT_OF(texts)]));
    }
    const bool may_be_host = heap == HEAP_EXTERN || heap == HEAP_ANY;
    const bool may_be_i31 = heap == HEAP_I31 || heap == HEAP_EQ;
    if (type_is_nullable(type) && (prefers_null || !(may_be_host || may_be_i31))) {
        return 0;
    }
    if (!may_be_host && !may_be_i31) {
        store_stop(store, OUTCOME_UNKNOWN, "the host cannot make such a reference");
    }
    return handle_make(may_be_host ? HANDLE_HOST : HANDLE_I31, (uint32_t)(random >> 8) % 100);
}

Value value_sample(Store *store, ValueType type, uint64_t seed) {
    const uint64_t random = hash_mix(hash_mix(1, seed), seed);
    if (type_is_reference(type)) {
        return (Value){sample_reference(store, type, random, seed == 0 || random % 4 == 0), 0};
    }
    switch (seed == 0 ? TYPE_NONE : type) {
    case TYPE_I32:
        return (Value){sample_integer(random, 32), 0};
    case TYPE_I64:
        return (Value){sample_integer(random, 64), 0};
    case TYPE_F32:
        return (Value){f32_result((float)sample_float(random)), 0};
    case TYPE_F64:
        return (Value){f64_result(sample_float(random)), 0};
    case TYPE_V128:
        return (Value){hash_mix(2, random), sample_integer(random, 64)};
    default:
        return (Value){0, 0};
    }
}

static void describe_integer(Buffer *text, uint64_t bits, uint32_t width) {
    buffer_printf(text, "i%" PRIu32 " %s%" PRIu64, width,
                  integer_is_negative(bits, width) ? "-" : "", integer_magnitude(bits, width));
}

static void describe_float(Buffer *text, const char *type, double value, uint64_t bits,
                           bool ignores_nan_bits) {
    if (!isnan(value)) {
        buffer_printf(text, "%s %.17g", type, value);
    } else if (ignores_nan_bits) {
        buffer_printf(text, "%s nan", type);
    } else {
        buffer_printf(text, "%s nan (bits 0x%" PRIx64 ")", type, bits);
    }
}

static void describe_string(Buffer *text, String string) {
    enum { SHOWN = 20 };
    buffer_printf(text, "string of %" PRIu32 " units", string.length);
    for (uint32_t i = 0; i < string.length && i < SHOWN; i++) {
        buffer_printf(text, " %x", (unsigned)string.units[i]);
    }
    if (string.length > SHOWN) {
        const Bytes bytes = {(const uint8_t *)string.units, string.length * sizeof *string.units};
        buffer_printf(text, " with the hash %016" PRIx64, hash_bytes(0, bytes));
    }
}

static void describe_reference(const Store *store, Buffer *text, Handle handle) {
    switch (handle_kind(handle)) {
    case HANDLE_NULL:
        buffer_printf(text, "null");
        break;
    case HANDLE_I31:
        describe_integer(text, handle_number(handle), 31);
        break;
    case HANDLE_FUNCTION:
        buffer_printf(text, "function");
        break;
    case HANDLE_OBJECT:
        buffer_printf(text, "object");
        break;
    case HANDLE_STRING:
        describe_string(text, store_string(store, handle));
        break;
    case HANDLE_HOST:
        buffer_printf(text, "host reference %" PRIu32, handle_number(handle));
    }
}

void value_describe(const Store *store, Buffer *text, ValueType type, Value value,
                    bool ignores_nan_bits) {
    switch (type) {
    case TYPE_I32:
    case TYPE_I64:
        describe_integer(text, value.low, type == TYPE_I32 ? 32 : 64);
        break;
    case TYPE_F32:
        describe_float(text, "f32", f32_value(value.low), value.low, ignores_nan_bits);
        break;
    case TYPE_F64:
        describe_float(text, "f64", f64_value(value.low), value.low, ignores_nan_bits);
        break;
    case TYPE_V128:
        buffer_printf(text, "v128 0x%016" PRIx64 "%016" PRIx64, value.high, value.low);
        break;
    default:
        describe_reference(store, text, value.low);
    }
}
