// One change to one body, and what the mutations make their new code from.
//
// New code is nearly always valid, but nothing here has to make sure: committing the draft does.
#ifndef MUTATE_EDIT_H
#define MUTATE_EDIT_H

#include "code/entities.h"
#include "mutate/draft.h"
#include "mutate/random.h"

typedef struct Edit {
    Module *module;
    Arena *arena;
    Random *random;
    Draft draft;
    Items code; // What has been emitted since the last `edit_replace`.
} Edit;

typedef void Mutation(Edit *edit);

// The mutation does not apply here.
_Noreturn void edit_give_up(const Edit *edit);

// Gives up on NO_INDEX.
uint32_t edit_require(const Edit *edit, uint32_t id);

// Puts the emitted code in the place of some items. Positions after `start` are then stale, so
// several replacements go from last to first.
void edit_replace(Edit *edit, uint32_t start, uint32_t end);

// Choosing (choose.c)

// The position of a point that is not dead.
uint32_t choose_point(const Edit *edit);

// Mostly one that takes nothing: an expression, some statements, or both.
Region choose_region(const Edit *edit, const Draft *draft);

// Mostly whole statements, and often all the rest of an arm, which parts values from their uses.
Region choose_statements(const Edit *edit);

const OpenLabel *choose_label(const Edit *edit, const OpenLabel *labels);

// These give NO_INDEX if there is none.
uint32_t choose_entity(const Edit *edit, Space space);
uint32_t choose_local_in(const Edit *edit, Region region);
uint32_t choose_readable_local(const Edit *edit, ValueType type);

// These add one if there is none.
uint32_t choose_writable_local(Edit *edit, ValueType type);
TagId choose_tag(const Edit *edit);

// A type that the body has a use for.
ValueType choose_type(const Edit *edit);

// A reference type of the same hierarchy.
ValueType choose_related_type(const Edit *edit, ValueType type);

// For a number or a vector: often one of the body's own constants, or a neighbour of one.
Instruction choose_constant(const Edit *edit, ValueType type);

// Fills in immediates that exist, or returns false. It never does for an instruction that
// `instruction_signature` does not know.
bool choose_immediates(const Edit *edit, Instruction *instruction);

// Often one that the body has already, so that the two are redundant, or alias.
Instruction choose_instruction(const Edit *edit);

// Emitting (emit.c)

#define PUT(edit, ...)                                                                             \
    put_instructions(edit, (const Instruction[]){__VA_ARGS__},                                     \
                     sizeof((const Instruction[]){__VA_ARGS__}) / sizeof(Instruction))

// Leaves out each `nop`, which may therefore stand for a step that is not needed.
void put_instructions(Edit *edit, const Instruction *instructions, size_t count);
void put_item(Edit *edit, Item item);
void put_region(Edit *edit, Region region);

// Opens a construct, and returns its label.
LabelId put_opening(Edit *edit, Opcode opcode, TypeList parameters, TypeList results);

void put_value(Edit *edit, ValueType type);
void put_values(Edit *edit, TypeList types);

// Its operands, the instruction, and some use of its results.
void put_statement(Edit *edit, Instruction instruction);

void put_condition(Edit *edit);

// A condition that holds a few times and then fails once, so that a loop under it ends.
void put_flicker(Edit *edit);

// Takes a value off the stack, and shows it to the outside.
void put_observation(Edit *edit, ValueType type);

// Counts up in a place that the local leads to, and shows the count. It then matters how often
// this runs, and on what.
void put_update(Edit *edit, uint32_t local);

// Takes values off the stack, in any way.
void put_uses(Edit *edit, TypeList types);

// Takes values off the stack into new locals, and returns the first of these.
uint32_t put_stash(Edit *edit, TypeList types);
void put_unstash(Edit *edit, uint32_t first, uint32_t count);

#endif
