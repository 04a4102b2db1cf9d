#include "check/world.h"

#include "support/bits.h"
#include "wasm/numeric_floats.h"

static uint64_t awkward_integer(uint64_t random, uint32_t width) {
    const uint64_t rest = random >> 3;
    const uint64_t choices[] = {
        0,
        rest % 4,
        rest % 70,
        0 - (uint64_t)1,
        0 - (rest % 2 == 0 ? rest / 2 % 9 : rest / 2 % 64 * 4),
        sign_bit(width) - rest % 2,
        ((uint64_t)1 << rest % width) - (rest >> 8) % 2,
        scramble(0, random),
    };
    return choices[random % COUNT_OF(choices)] & low_bits(width);
}

static uint64_t awkward_float(uint64_t random, bool is_double) {
    static const double values[] = {0, 1, 0.5, 2147483648.0, 4294967296.0, 1e30, INFINITY};
    const uint64_t sign = random % 2 * sign_bit(is_double ? 64 : 32);
    const uint64_t which = (random >> 1) % (COUNT_OF(values) + 3);
    const uint64_t infinity = is_double ? f64_result(INFINITY) : f32_result(INFINITY);
    if (which == COUNT_OF(values)) {
        return sign | infinity | 1; // A signalling NaN.
    }
    if (which > COUNT_OF(values)) {
        return sign | (is_double ? F64_CANONICAL_NAN : F32_CANONICAL_NAN);
    }
    return sign | (is_double ? f64_result(values[which]) : f32_result((float)values[which]));
}

uint64_t awkward_bits(ValueType type, uint64_t random) {
    switch (type) {
    case TYPE_I8:
        return awkward_integer(random, 8);
    case TYPE_I16:
        return awkward_integer(random, 16);
    case TYPE_NONE:
    case TYPE_I32:
        return awkward_integer(random, 32);
    case TYPE_I64:
    case TYPE_V128:
        return awkward_integer(random, 64);
    case TYPE_F32:
    case TYPE_F64:
        return awkward_float(random, type == TYPE_F64);
    default:
        return 0;
    }
}

static Handle draw_reference(ValueType type, uint64_t random, bool is_wild) {
    const HeapType heap = type_heap(type);
    if (heap_is_empty(heap) || (is_wild && type_is_nullable(type))) {
        return 0;
    }
    return foreign_make(heap == HEAP_EQ ? HEAP_STRUCT : heap, (uint32_t)random);
}

Value world_draw(const World *world, uint64_t pointer_mask, ValueType type, uint64_t key) {
    const uint64_t hash = scramble(key, world->seed);
    const bool is_wild = hash % WILDEST < world->wildness;
    const uint64_t random = hash / WILDEST;
    if (type_is_reference(type)) {
        return (Value){draw_reference(type, random, is_wild), 0};
    }
    if (is_wild) {
        return (Value){awkward_bits(type, random), type == TYPE_V128 ? scramble(1, hash) : 0};
    }
    const double number = (double)(random % 4096) / 16 + 0.3;
    switch (type) {
    case TYPE_I8:
        return (Value){random & UINT8_MAX, 0};
    case TYPE_I16:
        return (Value){random & UINT16_MAX, 0};
    case TYPE_F32:
        return (Value){f32_result((float)number), 0};
    case TYPE_F64:
        return (Value){f64_result(number), 0};
    case TYPE_V128:
        return (Value){hash, scramble(1, hash)};
    default:
        return (Value){random & pointer_mask, 0};
    }
}
