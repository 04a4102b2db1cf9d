#include "text/keywords.h"

#include "wasm/module.h"

static const char *const plain_keywords[] = {
    [TYPE_I32] = "i32",   [TYPE_I64] = "i64", [TYPE_F32] = "f32", [TYPE_F64] = "f64",
    [TYPE_V128] = "v128", [TYPE_I8] = "i8",   [TYPE_I16] = "i16",
};

// From FIRST_ABSTRACT_HEAP on.
static const char *const nullable_keywords[] = {
    "stringref", "contref",       "exnref",      "arrayref",   "structref",
    "i31ref",    "eqref",         "anyref",      "externref",  "funcref",
    "nullref",   "nullexternref", "nullfuncref", "nullexnref", "nullcontref",
};

const char *type_keyword(ValueType type) {
    if (!type_is_reference(type)) {
        return plain_keywords[type];
    }
    if (!type_is_nullable(type) || heap_is_defined(type_heap(type))) {
        return NULL;
    }
    return nullable_keywords[type_heap(type) - FIRST_ABSTRACT_HEAP];
}

ValueType type_from_keyword(Bytes word) {
    for (ValueType type = TYPE_I32; type < COUNT_OF(plain_keywords); type++) {
        if (bytes_is(word, plain_keywords[type])) {
            return type;
        }
    }
    for (uint32_t i = 0; i < COUNT_OF(nullable_keywords); i++) {
        if (bytes_is(word, nullable_keywords[i])) {
            return type_reference(FIRST_ABSTRACT_HEAP + i, true);
        }
    }
    return TYPE_NONE;
}

HeapType heap_from_keyword(Bytes word) {
    for (HeapType heap = FIRST_ABSTRACT_HEAP; heap <= LAST_ABSTRACT_HEAP; heap++) {
        if (bytes_is(word, heap_name(heap))) {
            return heap;
        }
    }
    return HEAP_BOTTOM;
}

const char *const entity_keywords[SPACE_STRING] = {
    [SPACE_TYPE] = "type",     [SPACE_FUNCTION] = "func", [SPACE_TABLE] = "table",
    [SPACE_MEMORY] = "memory", [SPACE_GLOBAL] = "global", [SPACE_TAG] = "tag",
    [SPACE_ELEMENT] = "elem",  [SPACE_DATA] = "data",
};

const char *const catch_keywords[CATCH_ALL_REF + 1] = {
    [CATCH_TAG] = "catch",
    [CATCH_TAG_REF] = "catch_ref",
    [CATCH_ALL] = "catch_all",
    [CATCH_ALL_REF] = "catch_all_ref",
};

const char *const section_keywords[SECTION_ID_COUNT] = {
    [SECTION_TYPE] = "type",     [SECTION_IMPORT] = "import",        [SECTION_FUNCTION] = "func",
    [SECTION_TABLE] = "table",   [SECTION_MEMORY] = "memory",        [SECTION_TAG] = "tag",
    [SECTION_GLOBAL] = "global", [SECTION_EXPORT] = "export",        [SECTION_START] = "start",
    [SECTION_ELEMENT] = "elem",  [SECTION_DATA_COUNT] = "datacount", [SECTION_CODE] = "code",
    [SECTION_DATA] = "data",     [SECTION_STRINGS] = "strings",
};
