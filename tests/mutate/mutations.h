// The mutations. Each keeps a module valid, or gives up; none need keep its meaning.
#ifndef MUTATE_MUTATIONS_H
#define MUTATE_MUTATIONS_H

#include "mutate/edit.h"

// Straight-line code (mutate_code.c)
Mutation insert_statement;
Mutation insert_write;
Mutation insert_read;
Mutation insert_update;
Mutation use_top_again;
Mutation transform_top;
Mutation hold_across_region;
Mutation change_opcode;
Mutation change_immediate;
Mutation change_constants;
Mutation change_local_type;
Mutation replace_region;
Mutation delete_region;
Mutation copy_region;
Mutation move_region;
Mutation splice_region;

// Control flow (mutate_control.c)
Mutation insert_exit;
Mutation insert_reference_branch;
Mutation retarget;
Mutation wrap_in_block;
Mutation wrap_in_loop;
Mutation wrap_in_if;
Mutation wrap_in_try;
Mutation wrap_in_retry;
Mutation unwrap;

// Entities (mutate_module.c)
Mutation call_from_new_export;
Mutation extract_function;
Mutation clone_function;
Mutation export_entity;
Mutation drop_export;
Mutation import_entity;
Mutation hold_in_table;
Mutation change_global;
Mutation change_segment;
Mutation change_type;
Mutation set_start;

// These make a mutant of a valid module, in the arena; or give no bytes if they found none.

// `donor` is another module, for code to be spliced from.
Bytes mutant_make(Random *random, Bytes module, Bytes donor, Arena *arena);

// One that is mostly smaller.
Bytes mutant_shrink(Random *random, Bytes module, Arena *arena);

// The module with an export to call each function that the host cannot call.
Bytes mutant_make_callable(Random *random, Bytes module, Arena *arena);

#endif
