#include "eval/table.h"

#include "support/bits.h"
#include "wasm/limits.h"

// Engines allow no more.
static void check(Store *store, uint64_t start, uint64_t count, uint32_t size) {
    store_check_range(store, start, count, size, "out of bounds table access");
    store_charge_steps(store, count);
}

static void fill(Store *store, TableInstance *table, uint64_t start, Handle element,
                 uint64_t count) {
    check(store, start, count, table->elements.count);
    for (uint64_t i = 0; i < count; i++) {
        table->elements.items[start + i] = element;
    }
}

void table_extend(Store *store, TableInstance *table, uint64_t count, Handle element) {
    const uint32_t size = table->elements.count;
    if (count > ENGINE_MAX_TABLE_SIZE - size) {
        store_stop(store, OUTCOME_OUT_OF_MEMORY, "a table is too large");
    }
    store_charge_bytes(store, count * sizeof(Handle));
    VECTOR_RESERVE(store->arena, table->elements, (size_t)count);
    table->elements.count += (uint32_t)count;
    table->limits.minimum = table->elements.count;
    fill(store, table, size, element, count);
}

static uint64_t grow(Store *store, TableInstance *table, Handle element, uint64_t more) {
    const uint64_t failed = low_bits(table->limits.address_type == TYPE_I64 ? 64 : 32);
    const uint32_t size = table->elements.count;
    if (more > (table->limits.has_maximum ? table->limits.maximum : failed) - size) {
        return failed;
    }
    table_extend(store, table, more, element);
    return size;
}

void table_initialize(Store *store, TableInstance *table, uint64_t to, ElementInstance segment,
                      uint64_t from, uint64_t count) {
    check(store, to, count, table->elements.count);
    check(store, from, count, segment.count);
    if (count != 0) {
        memmove(&table->elements.items[to], &segment.items[from], (size_t)count * sizeof(Handle));
    }
}

static TableInstance *table_to_change(const Instance *instance, uint64_t id) {
    instance->tables[id]->change_count++;
    return instance->tables[id];
}

static ElementInstance as_segment(const TableInstance *table) {
    return (ElementInstance){.items = table->elements.items, .count = table->elements.count};
}

void table_execute(Instance *instance, const Instruction *instruction, Value *operands) {
    Store *const store = instance->store;
    const uint32_t index = instruction->index;
    switch (instruction->opcode) {
    case OP_TABLE_GET:
        check(store, operands[0].low, 1, instance->tables[index]->elements.count);
        operands[0].low = instance->tables[index]->elements.items[operands[0].low];
        break;
    case OP_TABLE_SET:
        fill(store, table_to_change(instance, index), operands[0].low, operands[1].low, 1);
        break;
    case OP_TABLE_FILL:
        fill(store, table_to_change(instance, index), operands[0].low, operands[1].low,
             operands[2].low);
        break;
    case OP_TABLE_SIZE:
        operands[0].low = instance->tables[index]->elements.count;
        break;
    case OP_TABLE_GROW:
        operands[0].low =
            grow(store, table_to_change(instance, index), operands[0].low, operands[1].low);
        break;
    case OP_TABLE_INIT:
        table_initialize(store, table_to_change(instance, instruction->second), operands[0].low,
                         instance->elements[index], operands[1].low, operands[2].low);
        break;
    case OP_TABLE_COPY:
        table_initialize(store, table_to_change(instance, index), operands[0].low,
                         as_segment(instance->tables[instruction->second]), operands[1].low,
                         operands[2].low);
        break;
    default:
        instance->elements[index].count = 0;
    }
}
