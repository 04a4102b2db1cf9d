// The binary format: bytes to a validated module, and back.
#ifndef BINARY_BINARY_H
#define BINARY_BINARY_H

#include "binary/hollow.h"

// Decodes and validates, with the bodies on the workers. Bad input fails the main worker. The
// module points into `input`, which must outlive it.
Module *binary_read(Context *context, Bytes input, FeatureFlags flags);

// The same, but the names of locals, labels and fields are left out.
Module *binary_read_without_inner_names(Context *context, Bytes input, FeatureFlags flags);

typedef struct Inspection {
    FeatureSet used_features;
    Measures measures;
} Inspection;

// Checks bytes as `binary_read` does, but keeps nothing.
Inspection binary_validate(Context *context, Bytes bytes);

// Likewise, but passes over the instructions of bodies, which then count for nothing.
Inspection binary_skim(Context *context, Bytes bytes);

// The kinds of custom section that describe code by its offsets. While the code is unchanged they
// stay, and the code section is copied byte for byte. After that the writer brings the hints up to
// date, renews the build id, and leaves out the rest unless it is given new ones.
typedef uint32_t OffsetSections;

enum {
    OFFSETS_DWARF = 1 << 0,          // .debug_* and reloc.*
    OFFSETS_SOURCE_MAP = 1 << 1,     // sourceMappingURL
    OFFSETS_ANNOTATIONS = 1 << 2,    // metadata.code.* and binaryen.*
    OFFSETS_EXTERNAL_DWARF = 1 << 3, // external_debug_info
    OFFSETS_BUILD_ID = 1 << 4,       // build_id, which stands for debug information elsewhere
};

// The kind of the custom section with this name; 0 if it is none of these.
OffsetSections offsets_described(Bytes name);

typedef VECTOR(CustomSection) CustomSections;

typedef struct WriteReport {
    OffsetSections dropped; // The kinds that were left out as stale.
    size_t code_offset;     // Of the contents of the code section.
} WriteReport;

typedef struct WriteOptions {
    bool keep_names;
    bool keep_module_name; // Even without the others.
    // Each takes the place of the module's section of the same name, or else follows them all.
    CustomSections updated;
    WriteReport *report; // Or NULL.
    Hollow *hollow;      // Unless NULL, the result may be hollow, and this then says how.
} WriteOptions;

// Encodes what is not removed, into the module's arena.
Bytes binary_write(const Module *module, WriteOptions options);

// The functions by the index that `binary_write` gives them.
IndexVector binary_written_functions(const Module *module, Arena *arena);

#endif
