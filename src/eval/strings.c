#include "eval/strings.h"

#include "eval/heap.h"
#include "eval/memory.h"
#include "support/bits.h"
#include "support/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static uint16_t *allocate_units(Store *store, uint64_t count) {
    store_charge_bytes(store, count * sizeof(uint16_t));
    return ARENA_ARRAY(store->arena, uint16_t, (size_t)count);
}

static Handle publish(Store *store, const uint16_t *units, uint32_t length) {
    store_charge_bytes(store, 2 * sizeof(String));
    VECTOR_PUSH(store->arena, store->strings, (String){units, length});
    return handle_make(HANDLE_STRING, store->strings.count - 1);
}

// How many bytes one replacement character stands for: the longest start of a character, or one.
static size_t malformed_size(Bytes text) {
    uint8_t completed[] = {text.data[0], 0x80, 0x80, 0x80};
    size_t size = 1;
    for (uint32_t code_point = 0; size < text.size && size < 3; size++) {
        completed[size] = text.data[size];
        if (utf8_decode((Bytes){completed, sizeof completed}, &code_point) == 0) {
            break;
        }
    }
    return size;
}

static Handle decode(Store *store, Bytes text, size_t (*decoder)(Bytes, uint32_t *)) {
    uint16_t *const units = allocate_units(store, text.size);
    uint32_t length = 0;
    while (text.size != 0) {
        uint32_t code_point = 0;
        size_t size = decoder(text, &code_point);
        if (size == 0) {
            code_point = REPLACEMENT_CHARACTER;
            size = malformed_size(text);
        }
        length += utf16_encode(code_point, units + length);
        text = (Bytes){text.data + size, text.size - size};
    }
    return publish(store, units, length);
}

Handle string_from_wtf8(Store *store, Bytes text) {
    return decode(store, text, wtf8_decode);
}

static Bytes encode(Arena *arena, String string, bool is_lossy) {
    Buffer text = {.arena = arena};
    buffer_reserve(&text, 1 + (size_t)string.length);
    for (uint32_t i = 0; i < string.length; i++) {
        uint32_t code_point = string.units[i];
        if (i + 1 < string.length && is_surrogate_pair(code_point, string.units[i + 1])) {
            code_point = 0x10000 + ((code_point & 0x3FF) << 10) + (string.units[++i] & 0x3FFU);
        }
        code_point = is_lossy && is_surrogate(code_point) ? REPLACEMENT_CHARACTER : code_point;
        uint8_t *const next = buffer_reserve(&text, 4);
        text.size += wtf8_encode(code_point, next);
    }
    return buffer_bytes(&text);
}

Bytes string_to_wtf8(Arena *arena, String string) {
    return encode(arena, string, false);
}

static Bytes encode_at_run_time(Store *store, String string, bool is_lossy) {
    store_charge_bytes(store, (uint64_t)string.length * 4);
    return encode(store->arena, string, is_lossy);
}

static String operand_string(Store *store, Value operand) {
    store_trap_if(store, handle_kind(operand.low) != HANDLE_STRING, "not a string");
    return store_string(store, operand.low);
}

// The first of `count` elements of an array.
static uint8_t *operand_cells(Store *store, Value array, uint64_t start, uint64_t count) {
    store_trap_if(store, array.low == 0, "null array reference");
    Object *const object = store_object(store, array.low);
    store_check_range(store, start, count, object->length, "out of bounds array access");
    store_charge_steps(store, count);
    return object->cells + start * object->cell_size;
}

static Handle from_array(Store *store, const Value *operands, bool is_utf8) {
    const uint64_t count = operands[2].low - operands[1].low;
    const uint8_t *const cells = operand_cells(store, operands[0], operands[1].low, count);
    if (is_utf8) {
        return decode(store, (Bytes){cells, (size_t)count}, utf8_decode);
    }
    uint16_t *const units = allocate_units(store, count);
    for (uint64_t i = 0; i < count; i++) {
        units[i] = (uint16_t)bytes_load(cells + 2 * i, 2);
    }
    return publish(store, units, (uint32_t)count);
}

static uint64_t into_array(Store *store, const Value *operands, bool is_utf8) {
    const String string = operand_string(store, operands[0]);
    if (is_utf8) {
        const Bytes text = encode_at_run_time(store, string, true);
        memcpy(operand_cells(store, operands[1], operands[2].low, text.size), text.data, text.size);
        return text.size;
    }
    uint8_t *const cells = operand_cells(store, operands[1], operands[2].low, string.length);
    for (size_t i = 0; i < string.length; i++) {
        bytes_store(cells + 2 * i, 2, string.units[i]);
    }
    return string.length;
}

// As an i32: -1, 0 or 1.
static uint32_t compare(Store *store, const Value *operands) {
    const String a = operand_string(store, operands[0]);
    const String b = operand_string(store, operands[1]);
    const uint32_t shared = min_u32(a.length, b.length);
    store_charge_steps(store, shared);
    uint32_t i = 0;
    while (i < shared && a.units[i] == b.units[i]) {
        i++;
    }
    const uint32_t left = i < shared ? a.units[i] : a.length;
    const uint32_t right = i < shared ? b.units[i] : b.length;
    return left < right ? UINT32_MAX : left != right;
}

static bool are_equal(Store *store, const Value *operands) {
    if (operands[0].low != 0 && operands[1].low != 0) {
        return compare(store, operands) == 0;
    }
    const Value other = {operands[0].low | operands[1].low, 0};
    if (other.low != 0) {
        operand_string(store, other);
    }
    return other.low == 0;
}

static Handle concatenate(Store *store, const Value *operands) {
    const String a = operand_string(store, operands[0]);
    const String b = operand_string(store, operands[1]);
    uint16_t *const units = allocate_units(store, (uint64_t)a.length + b.length);
    for (uint32_t i = 0; i < a.length + b.length; i++) {
        units[i] = i < a.length ? a.units[i] : b.units[i - a.length];
    }
    return publish(store, units, a.length + b.length);
}

// The instructions whose first operand is their only string.
static uint64_t inspect(Store *store, Opcode opcode, const Value *operands) {
    const String string = operand_string(store, operands[0]);
    switch (opcode) {
    case OP_STRING_MEASURE_UTF8: {
        const Bytes text = encode_at_run_time(store, string, false);
        return bytes_are_utf8(text) ? text.size : UINT32_MAX;
    }
    case OP_STRING_GET_CODEUNIT:
        store_check_range(store, operands[1].low, 1, string.length, "out of bounds string access");
        return string.units[operands[1].low];
    case OP_STRING_SLICE: {
        const uint32_t end = min_u32((uint32_t)operands[2].low, string.length);
        const uint32_t start = min_u32((uint32_t)operands[1].low, end);
        return publish(store, string.units + start, end - start);
    }
    default:
        return string.length;
    }
}

static uint64_t run(Instance *instance, const Instruction *instruction, const Value *operands) {
    Store *const store = instance->store;
    const Opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_STRING_CONST: {
        Handle *const made = &instance->strings[instruction->index];
        if (*made == 0) {
            *made =
                string_from_wtf8(store, instance->module->strings.items[instruction->index].text);
        }
        return *made;
    }
    case OP_STRING_TEST:
        return handle_kind(operands[0].low) == HANDLE_STRING;
    case OP_STRING_AS_WTF16:
        store_trap_if(store, operands[0].low == 0, "null reference");
        return operands[0].low;
    case OP_STRING_EQ:
        return are_equal(store, operands);
    case OP_STRING_COMPARE:
        return compare(store, operands);
    case OP_STRING_CONCAT:
        return concatenate(store, operands);
    case OP_STRING_FROM_CODE_POINT: {
        store_trap_if(store, operands[0].low > LAST_CODE_POINT, "invalid code point");
        uint16_t *const units = allocate_units(store, 2);
        return publish(store, units, utf16_encode((uint32_t)operands[0].low, units));
    }
    case OP_STRING_NEW_WTF16:
    case OP_STRING_NEW_UTF8:
        return from_array(store, operands, opcode == OP_STRING_NEW_UTF8);
    case OP_STRING_ENCODE_WTF16:
    case OP_STRING_ENCODE_UTF8:
        return into_array(store, operands, opcode == OP_STRING_ENCODE_UTF8);
    default:
        return inspect(store, opcode, operands);
    }
}

void string_execute(Instance *instance, const Instruction *instruction, Value *operands) {
    operands[0].low = run(instance, instruction, operands);
}
