// The words and layouts that the assembler and the printer must agree on.
#ifndef TEXT_KEYWORDS_H
#define TEXT_KEYWORDS_H

#include "binary/format.h"
#include "binary/hints.h"

// The hints on one instruction or function: a byte for each kind.
typedef uint64_t Hints;

#define NO_HINTS UINT64_MAX

static inline uint8_t hints_get(Hints hints, HintKind kind) {
    return (uint8_t)(hints >> (8 * kind));
}

static inline Hints hints_with(Hints hints, HintKind kind, uint8_t value) {
    return (hints & ~((Hints)0xFF << (8 * kind))) | (Hints)value << (8 * kind);
}

// The one word for a type, as `i32` or `funcref`; NULL if it takes more.
const char *type_keyword(ValueType type);

// TYPE_NONE and HEAP_BOTTOM for other words.
ValueType type_from_keyword(Bytes word);
HeapType heap_from_keyword(Bytes word);

// The keyword of the field that defines an entity. String literals have no field.
extern const char *const entity_keywords[SPACE_STRING];

extern const char *const catch_keywords[CATCH_ALL_REF + 1];

// Of the standard sections, by id.
extern const char *const section_keywords[SECTION_ID_COUNT];

// The text gives a table or memory first, and may leave it out if it is the first of its kind.
static inline bool index_is_optional(Space space) {
    return space == SPACE_TABLE || space == SPACE_MEMORY;
}

// The bits of a float of 32 or 64 bits.
typedef struct FloatLayout {
    uint32_t fraction_width;
    uint64_t sign;
    uint64_t infinity;
    uint64_t nan; // What a bare `nan` stands for.
} FloatLayout;

static inline FloatLayout float_layout(uint32_t width) {
    return width == 32
               ? (FloatLayout){23, 0x80000000U, 0x7F800000U, 0x7FC00000U}
               : (FloatLayout){52, 0x8000000000000000U, 0x7FF0000000000000U, 0x7FF8000000000000U};
}

#endif
