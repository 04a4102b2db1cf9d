// The numbers of the binary format, apart from the opcodes.
#ifndef BINARY_FORMAT_H
#define BINARY_FORMAT_H

#include "wasm/instructions.h"

#define MODULE_HEADER "\0asm\1\0\0\0"
enum { MAGIC_SIZE = 4, MODULE_HEADER_SIZE = 8 };

typedef enum SectionId {
    SECTION_CUSTOM,
    SECTION_TYPE,
    SECTION_IMPORT,
    SECTION_FUNCTION,
    SECTION_TABLE,
    SECTION_MEMORY,
    SECTION_GLOBAL,
    SECTION_EXPORT,
    SECTION_START,
    SECTION_ELEMENT,
    SECTION_CODE,
    SECTION_DATA,
    SECTION_DATA_COUNT,
    SECTION_TAG,
    SECTION_STRINGS,
    SECTION_ID_COUNT,
} SectionId;

static inline const char *section_name(SectionId id) {
    static const char *const names[SECTION_ID_COUNT] = {
        "custom", "type",    "import", "function", "table",      "memory", "global", "export",
        "start",  "element", "code",   "data",     "data count", "tag",    "strings"};
    return names[id];
}

// The standard section at each position of a module, from 1 up.
static inline SectionId section_at(uint32_t position) {
    static const SectionId order[SECTION_ID_COUNT] = {
        SECTION_CUSTOM, SECTION_TYPE,    SECTION_IMPORT,     SECTION_FUNCTION, SECTION_TABLE,
        SECTION_MEMORY, SECTION_TAG,     SECTION_STRINGS,    SECTION_GLOBAL,   SECTION_EXPORT,
        SECTION_START,  SECTION_ELEMENT, SECTION_DATA_COUNT, SECTION_CODE,     SECTION_DATA};
    return order[position];
}

// The kind of an import or export is its Space less this.
enum { FIRST_EXTERNAL_SPACE = SPACE_FUNCTION, EXTERNAL_KIND_COUNT = 5 };

enum {
    BYTE_I32 = 0x7F, // The other number types count down, in the order of ValueType.
    BYTE_V128 = 0x7B,
    BYTE_I8 = 0x78,
    BYTE_I16 = 0x77,
    BYTE_NON_NULL = 0x64,
    BYTE_NULLABLE = 0x63,
    BYTE_EXACT = 0x62,
    BYTE_FUNCTION_TYPE = 0x60, // The other kinds count down, in the order of TypeKind.
    BYTE_OPEN_SUBTYPE = 0x50,
    BYTE_FINAL_SUBTYPE = 0x4F,
    BYTE_GROUP = 0x4E,
    BYTE_DESCRIPTOR = 0x4D,
    BYTE_DESCRIBES = 0x4C,
    BYTE_EMPTY_BLOCK = 0x40,
    BYTE_TABLE_INITIALIZER = 0x40,
    BYTE_EXACT_FUNCTION = 0x20, // The kind of an import.
    // After an empty name, in place of an import's kind: a group of imports from one module.
    BYTE_COMPACT_IMPORTS = 0x7F,      // Names, each with its type.
    BYTE_COMPACT_IMPORT_NAMES = 0x7E, // One type, then names.
};

static inline uint8_t heap_byte(HeapType abstract) {
    return (uint8_t)abstract;
}

// HEAP_BOTTOM if the byte is not that of an abstract heap type.
static inline HeapType heap_from_byte(uint8_t byte) {
    const HeapType heap = HEAP_ABSTRACT + (HeapType)byte;
    return heap >= FIRST_ABSTRACT_HEAP && heap <= LAST_ABSTRACT_HEAP ? heap : HEAP_BOTTOM;
}

enum { LIMITS_MAXIMUM = 1, LIMITS_SHARED = 2, LIMITS_64 = 4, LIMITS_PAGE_SIZE = 8 };
enum { DEFAULT_PAGE_SIZE_LOG2 = 16 };

enum {
    SEGMENT_FLAG_INACTIVE = 1,
    SEGMENT_FLAG_TARGET = 2, // An active segment names its table or memory.
    SEGMENT_FLAG_DECLARATIVE = 2,
    SEGMENT_FLAG_EXPRESSIONS = 4,
};

enum { ACCESS_FLAG_MEMORY = 0x40 };
enum { CAST_FLAG_SOURCE_NULLABLE = 1, CAST_FLAG_TARGET_NULLABLE = 2 };

#endif
