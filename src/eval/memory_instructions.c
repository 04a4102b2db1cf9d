// Bulk, vector and atomic accesses, and the size of a memory.
#include "eval/memory.h"
#include "wasm/numeric_vectors.h"

static uint64_t grow(Store *store, MemoryInstance *memory, uint64_t more) {
    const Limits limits = memory->definition->limits;
    const uint32_t page_bits = memory->definition->page_size_log2;
    const uint64_t failed = low_bits(limits.address_type == TYPE_I64 ? 64 : 32);
    // As many pages as can be addressed; with one-byte pages, as many as can be counted.
    const uint64_t addressable = page_bits == 0 ? failed : (failed >> page_bits) + 1;
    const uint64_t pages = memory_pages(memory);
    if (more > (limits.has_maximum ? limits.maximum : addressable) - pages) {
        return failed;
    }
    if (more != 0 && pages + more > store->limits.memory_size >> page_bits) {
        store_stop(store, OUTCOME_OUT_OF_MEMORY, "a memory grew past the budget");
    }
    memory->size += more << page_bits;
    return pages;
}

// The operator that makes a vector of what a load read.
static Opcode load_finisher(Opcode load) {
    static const Opcode finishers[][2] = {
        {OP_V128_LOAD8X8_S, OP_I16X8_EXTEND_LOW_I8X16_S},
        {OP_V128_LOAD8X8_U, OP_I16X8_EXTEND_LOW_I8X16_U},
        {OP_V128_LOAD16X4_S, OP_I32X4_EXTEND_LOW_I16X8_S},
        {OP_V128_LOAD16X4_U, OP_I32X4_EXTEND_LOW_I16X8_U},
        {OP_V128_LOAD32X2_S, OP_I64X2_EXTEND_LOW_I32X4_S},
        {OP_V128_LOAD32X2_U, OP_I64X2_EXTEND_LOW_I32X4_U},
        {OP_V128_LOAD8_SPLAT, OP_I8X16_SPLAT},
        {OP_V128_LOAD16_SPLAT, OP_I16X8_SPLAT},
        {OP_V128_LOAD32_SPLAT, OP_I32X4_SPLAT},
        {OP_V128_LOAD64_SPLAT, OP_I64X2_SPLAT},
    };
    for (size_t i = 0; i < COUNT_OF(finishers); i++) {
        if (finishers[i][0] == load) {
            return finishers[i][1];
        }
    }
    return OP_NOP;
}

static void access_vector(Store *store, MemoryInstance *memory, uint64_t address,
                          const Instruction *instruction, Value *operands) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    const uint32_t size = info->extent;
    const uint32_t lane = instruction->access.lane;
    memory_check(store, memory, address, size);
    if (instruction->opcode == OP_V128_LOAD) {
        operands[0].low = memory_load(store, memory, address, 8);
        operands[0].high = memory_load(store, memory, address + 8, 8);
    } else if (instruction->opcode == OP_V128_STORE) {
        memory_store(store, memory, address, 8, operands[1].low);
        memory_store(store, memory, address + 8, 8, operands[1].high);
    } else if (info->result == TYPE_NONE) {
        memory_store_slowly(store, memory, address, size, vector_lane(operands[1], size * 8, lane));
    } else if (info->immediate == IMMEDIATE_ACCESS_LANE) {
        operands[0] = operands[1];
        vector_set_lane(operands, size * 8, lane, memory_load_slowly(store, memory, address, size));
    } else {
        const Instruction finisher = {.opcode = load_finisher(instruction->opcode)};
        operands[0] = (Value){memory_load_slowly(store, memory, address, size), 0};
        store_charge_steps(store, VECTOR_STEPS);
        vector_evaluate(&finisher, operands, operands);
    }
}

// The binary format lists each read-modify-write operator in seven widths, in this order.
static uint64_t modified(const InstructionInfo *info, uint64_t old, const Value *operands) {
    const uint64_t given = operands[1].low;
    if (info->operand_count == 3) {
        return old == (given & low_bits(info->extent * 8U)) ? operands[2].low : old;
    }
    const uint64_t results[] = {old + given, old - given, old & given,
                                old | given, old ^ given, given};
    return results[(info->encoding - instruction_table[OP_I32_ATOMIC_RMW_ADD].encoding) / 7];
}

// With one thread, a wait can only time out.
static uint64_t wait(Store *store, const MemoryInstance *memory, uint64_t found,
                     const Value *operands) {
    enum { NOT_EQUAL = 1, TIMED_OUT = 2 };
    store_trap_if(store, !memory->definition->is_shared, "expected shared memory");
    if (found != operands[1].low) {
        return NOT_EQUAL;
    }
    if (operands[2].low >> 63 != 0 || store->is_ahead_of_time) {
        store_stop(store, OUTCOME_UNKNOWN, "wait for another thread");
    }
    return TIMED_OUT;
}

static void access_atomically(Store *store, MemoryInstance *memory, uint64_t address, Opcode opcode,
                              Value *operands) {
    const InstructionInfo *const info = &instruction_table[opcode];
    store_trap_if(store, (address & (info->extent - 1U)) != 0, "unaligned atomic");
    uint64_t result = memory_load_slowly(store, memory, address, info->extent);
    if (opcode == OP_MEMORY_ATOMIC_NOTIFY) {
        result = 0;
    } else if (opcode == OP_MEMORY_ATOMIC_WAIT32 || opcode == OP_MEMORY_ATOMIC_WAIT64) {
        result = wait(store, memory, result, operands);
    } else if (info->result == TYPE_NONE) {
        memory_store_slowly(store, memory, address, info->extent, operands[1].low);
    } else if (info->operand_count > 1) {
        memory_store_slowly(store, memory, address, info->extent, modified(info, result, operands));
    }
    operands[0].low = result;
}

static void access(Instance *instance, const Instruction *instruction, Value *operands) {
    MemoryInstance *const memory = instance->memories[instruction->access.memory];
    const uint64_t address = effective_address(operands[0].low, instruction->offset);
    if ((instruction_table[instruction->opcode].traits & SYNCHRONISES) != 0) {
        access_atomically(instance->store, memory, address, instruction->opcode, operands);
    } else {
        access_vector(instance->store, memory, address, instruction, operands);
    }
}

static void initialize(Store *store, MemoryInstance *memory, Bytes segment, const Value *operands) {
    const uint64_t from = operands[1].low;
    const size_t size = (size_t)operands[2].low;
    store_check_range(store, from, size, segment.size, "out of bounds memory access");
    memory_write(store, memory, operands[0].low,
                 (Bytes){size == 0 ? NULL : segment.data + from, size});
}

void memory_execute(Instance *instance, const Instruction *instruction, Value *operands) {
    Store *const store = instance->store;
    MemoryInstance *const *const memories = instance->memories;
    const uint32_t index = instruction->index;
    switch (instruction->opcode) {
    case OP_MEMORY_SIZE:
        operands[0].low = memory_pages(memories[index]);
        break;
    case OP_MEMORY_GROW:
        operands[0].low = grow(store, memories[index], operands[0].low);
        break;
    case OP_MEMORY_INIT:
        initialize(store, memories[instruction->second], instance->data[index], operands);
        break;
    case OP_DATA_DROP:
        instance->data[index].size = 0;
        break;
    case OP_MEMORY_COPY:
        memory_copy(store, memories[index], operands[0].low, memories[instruction->second],
                    operands[1].low, operands[2].low);
        break;
    case OP_MEMORY_FILL:
        memory_fill(store, memories[index], operands[0].low, (uint8_t)operands[1].low,
                    operands[2].low);
        break;
    default:
        access(instance, instruction, operands);
    }
}
