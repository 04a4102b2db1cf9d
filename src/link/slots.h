// The table through which the modules of a split call one another.
//
// It is LLVM's `__indirect_function_table` if there is one, because Emscripten's loader knows no
// other. Otherwise it is a new one, or table 0 if the module may not have two.
#ifndef LINK_SLOTS_H
#define LINK_SLOTS_H

#include "binary/encode.h"
#include "support/sort.h"
#include "wasm/module.h"

typedef struct SlotTable {
    Module *module;
    TableId table; // NO_INDEX until a new one gets its first slot.
    // In position-independent code, slots count from this import. Otherwise it is NO_INDEX.
    GlobalId base;
    uint64_t first_added;
    uint32_t added_count;
    ElementSegment *open; // The segment that ends at the next slot to be added, or NULL.

    // A segment whose functions are sure to stay where it puts them, and where it starts; or NULL.
    ElementSegment *fixed;
    uint32_t fixed_start;
} SlotTable;

SlotTable slot_table_choose(Module *module, bool may_add_table);

// Returns a new slot.
uint32_t slot_table_add(SlotTable *slots);

// Has the slot that was just added start out with this function. Do so for every slot, or none.
void slot_table_preset(SlotTable *slots, FunctionId function);

// Makes room for those that were added.
void slot_table_finish(const SlotTable *slots);

// A copy of the table is in another module under these ids.
static inline SlotTable slot_table_in(Module *module, TableId table, GlobalId base) {
    return (SlotTable){.module = module, .table = table, .base = base};
}

// Calls what the slot holds, which is a function of this type.
void slot_emit_call(CodeWriter *writer, const SlotTable *slots, uint32_t slot, TypeId type,
                    bool is_tail_call);

// Has a module without a start function overwrite slots as it is instantiated. Each key ranks a
// function by its slot, and they are sorted.
void slots_overwrite(const SlotTable *slots, const SortKey *keys, uint32_t count);

// For `--initial-table`. Fails if the table needs more, or there is none.
void set_initial_table_size(Module *module, uint64_t size);

#endif
