// Tables and element segments at run time.
#ifndef EVAL_TABLE_H
#define EVAL_TABLE_H

#include "eval/store.h"

// Appends copies of `element`, whatever the table's maximum.
void table_extend(Store *store, TableInstance *table, uint64_t count, Handle element);

// Copies from a segment. Traps, before writing anything, if a range is out of bounds.
void table_initialize(Store *store, TableInstance *table, uint64_t to, ElementInstance segment,
                      uint64_t from, uint64_t count);

// Runs an instruction on tables or element segments. Its results replace its operands.
void table_execute(Instance *instance, const Instruction *instruction, Value *operands);

#endif
