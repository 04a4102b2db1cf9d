// A function body as a list of instructions that is easy to edit.
//
// Branches name their labels by id and not by depth, so code can be wrapped, moved and copied
// without renumbering. A copy of a construct keeps its id: a branch goes to the innermost.
#ifndef MUTATE_DRAFT_H
#define MUTATE_DRAFT_H

#include "wasm/module.h"

typedef uint32_t LabelId;

enum { FUNCTION_LABEL = 0 };

typedef struct Item {
    Instruction instruction; // If its index is a label, that is a LabelId.
    LabelId label;           // Of the construct that it opens.
    // The clauses of a `try_table`; or the labels of a `br_table`, with the default last; or the
    // clauses of a `resume`, where CATCH_ALL marks those that switch.
    const CatchClause *targets;
    uint32_t target_count;
} Item;

typedef VECTOR(Item) Items;

// A label that is in scope.
typedef struct OpenLabel {
    LabelId id;
    Opcode arm;       // What opened the construct, or its present arm.
    TypeList carried; // By a branch to it.
    const struct OpenLabel *outer;
} OpenLabel;

// What holds just before an item.
typedef struct Point {
    TypeList stack; // Within the innermost construct.
    const OpenLabel *labels;
    bool is_dead;
    uint32_t floor; // How much of the stack the item leaves alone.
    uint32_t next;  // The item after it, and after all of a construct. NO_INDEX if it ends an arm.
} Point;

typedef struct Draft {
    Module *module;
    FunctionId function;
    VECTOR(ValueType) locals; // With the parameters.
    Items items;              // Up to the last `end`.
    const Point *points;      // By item, as they were when the draft was opened.
    LabelId label_count;
} Draft;

// Whole items and constructs, from `start` up to `end`, within one arm.
typedef struct Region {
    uint32_t start;
    uint32_t end;
    TypeList taken;
    TypeList given;
    bool ends_flow; // Then it gives nothing.
} Region;

static inline bool item_names_label(const Item *item) {
    return instruction_names(item->instruction.opcode, SPACE_LABEL) ||
           instruction_table[item->instruction.opcode].immediate == IMMEDIATE_BRANCH_CAST;
}

Draft draft_open(Module *module, FunctionId function);

// Makes the draft its function's body. If it is not valid, this fails and changes nothing.
void draft_commit(const Draft *draft);

Region draft_region(const Draft *draft, uint32_t start, uint32_t end);

// Puts `items` in the place of those from `start` up to `end`.
void draft_replace(Draft *draft, uint32_t start, uint32_t end, Items items);

uint32_t draft_add_local(Draft *draft, ValueType type);

#endif
