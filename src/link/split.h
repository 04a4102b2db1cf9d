// Moves functions out of a module into secondary ones, which a host can load when they are needed.
//
// The primary keeps all state, and exports what the others share. A call into a secondary goes
// through a table slot, which holds an imported placeholder until that module's segments overwrite
// it. An export of a moved function, or a reference to it, gets a forwarder that makes such a call,
// so the function has one identity before and after.
#ifndef LINK_SPLIT_H
#define LINK_SPLIT_H

#include "link/partition.h"

#define UNCHANGED_SIZE UINT64_MAX

typedef struct SplitOptions {
    const char *import_namespace;
    const char *placeholder_prefix; // NULL leaves the slots empty.
    bool has_bare_placeholders;     // The prefix is their whole namespace, without the secondary.
    const char *export_prefix;
    bool keeps_names; // New exports are named for their entities, and not as briefly as can be.
    bool may_add_table;
    uint64_t initial_table_size; // Or UNCHANGED_SIZE.
} SplitOptions;

typedef struct Placeholder {
    uint32_t slot;
    Bytes function; // Its name.
} Placeholder;

typedef struct Split {
    Module *const *secondaries;
    TableId table;                    // Unless there are no placeholders.
    VECTOR(Placeholder) placeholders; // By slot.
} Split;

// The module has just been read, and becomes the primary. Its `used_features` gain what any of the
// results needs.
Split module_split(Module *module, Partition partition, const SplitOptions *options);

#endif
