// Writes the state of an instance back into its module, as the state that the module starts in.
//
// First name the values that new code will need, then write, and only then encode those values.
#ifndef PASSES_CONSTRUCTORS_SNAPSHOT_H
#define PASSES_CONSTRUCTORS_SNAPSHOT_H

#include "binary/encode.h"
#include "eval/store.h"

typedef struct Snapshot {
    Module *module;
    const Instance *instance;
    Arena *scratch;

    IndexVector reached; // The objects that the state refers to.
    bool *is_reached;    // By object, as is the next.
    GlobalId *homes;     // The immutable global that holds it; NO_INDEX until it is written.
    StringId *literals;  // By string of the store; likewise.

    // What initializers cannot express, as code for a start function. Long code goes into several
    // functions, for engines limit the size of one.
    CodeWriter start_code;
    IndexVector start_parts;
} Snapshot;

Snapshot snapshot_make(Module *module, const Instance *instance, Arena *scratch);

void snapshot_keep(Snapshot *snapshot, ValueType type, Value value);

// Returns false, and changes nothing, if the module would get more globals than engines allow.
bool snapshot_write(Snapshot *snapshot);

// Appends a constant expression, without its `end`.
void snapshot_encode(const Snapshot *snapshot, CodeWriter *writer, ValueType type, Value value);

// Where to append the next statement that must run when the module starts.
CodeWriter *snapshot_start_statement(Snapshot *snapshot);

// Gives the module a start function, if it needs one: those statements and then `rest`, unless that
// is NO_INDEX.
void snapshot_write_start(Snapshot *snapshot, FunctionId rest);

// For the files that make up the snapshot.

static inline bool value_is_object(ValueType type, Value value) {
    return type_is_reference(type) && handle_kind(value.low) == HANDLE_OBJECT;
}

// Ends the code, and copies it into the module's arena.
Code snapshot_finish_code(const Snapshot *snapshot, CodeWriter *writer);
Code snapshot_expression(const Snapshot *snapshot, ValueType type, Value value);

FunctionId snapshot_add_function(const Snapshot *snapshot, TypeId type, CodeWriter *body);
DataId snapshot_add_data(const Snapshot *snapshot, DataSegment segment);

// Follows references from the objects reached so far. Returns whether they all fit in globals.
bool snapshot_reach_objects(Snapshot *snapshot);

void snapshot_write_objects(Snapshot *snapshot);
void snapshot_write_tables(const Snapshot *snapshot);
void snapshot_write_memories(const Snapshot *snapshot);

#endif
