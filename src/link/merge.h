// Joins modules into one that does what they would do if each were instantiated with the exports of
// the others. All active segments are written before the start functions run, in the inputs' order.
#ifndef LINK_MERGE_H
#define LINK_MERGE_H

#include "link/manifest.h"
#include "wasm/module.h"

typedef struct MergeInput {
    Module *module; // As it was read, though entities may have been removed. Merging uses it up.
    Bytes name;     // By which the others import from it.
} MergeInput;

typedef VECTOR(MergeInput) MergeInputs;

// What becomes of an export whose name an earlier one has.
typedef enum ExportClash { CLASH_FAILS, CLASH_RENAMES, CLASH_SKIPS } ExportClash;

typedef struct Merge {
    MergeInputs inputs;
    Module *module;
    // By input, and one more: where its functions with bodies start.
    const FunctionId *first_functions;
} Merge;

// There is at least one input. Memories and tables are not combined.
Merge modules_merge(MergeInputs inputs, ExportClash clash);

// Gives a suffix to each name that an earlier entity of the same space has.
void merge_separate_names(Module *module);

// The manifest that would split the other inputs from the first again. Their functions need names.
Manifest merge_manifest(const Merge *merge);

#endif
