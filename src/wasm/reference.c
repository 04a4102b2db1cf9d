#include "wasm/reference.h"

const uint8_t use_spaces[USE_COUNT] = {
    [USE_SIGNED_TYPE] = SPACE_TYPE,
    [USE_EXACT_TYPE] = SPACE_TYPE,
    [USE_OBJECT_TYPE] = SPACE_TYPE,
    [USE_CALL_INDIRECT] = SPACE_TYPE,
    [USE_RETURN_CALL_INDIRECT] = SPACE_TYPE,
    [USE_CALL_REF] = SPACE_TYPE,
    [USE_RETURN_CALL_REF] = SPACE_TYPE,
    [USE_CALL] = SPACE_FUNCTION,
    [USE_RETURN_CALL] = SPACE_FUNCTION,
    [USE_REF_FUNC] = SPACE_FUNCTION,
    [USE_TABLE_CALL] = SPACE_TABLE,
    [USE_TABLE_READ] = SPACE_TABLE,
    [USE_TABLE_WRITE] = SPACE_TABLE,
    [USE_GLOBAL_GET] = SPACE_GLOBAL,
    [USE_GLOBAL_SET] = SPACE_GLOBAL,
    [USE_MEMORY] = SPACE_MEMORY,
    [USE_TAG] = SPACE_TAG,
    [USE_ELEMENT] = SPACE_ELEMENT,
    [USE_DATA] = SPACE_DATA,
    [USE_STRING] = SPACE_STRING,
};

Use instruction_use(Opcode opcode, bool is_second) {
    static const uint8_t usual[ENTITY_SPACE_COUNT] = {
        [SPACE_TYPE] = USE_OBJECT_TYPE,  [SPACE_FUNCTION] = USE_CALL,
        [SPACE_TABLE] = USE_TABLE_WRITE, [SPACE_GLOBAL] = USE_GLOBAL_GET,
        [SPACE_MEMORY] = USE_MEMORY,     [SPACE_TAG] = USE_TAG,
        [SPACE_ELEMENT] = USE_ELEMENT,   [SPACE_DATA] = USE_DATA,
        [SPACE_STRING] = USE_STRING};
    switch (opcode) {
    case OP_RETURN_CALL:
        return USE_RETURN_CALL;
    case OP_REF_FUNC:
        return USE_REF_FUNC;
    case OP_GLOBAL_SET:
        return USE_GLOBAL_SET;
    case OP_CALL_INDIRECT:
        return is_second ? USE_TABLE_CALL : USE_CALL_INDIRECT;
    case OP_RETURN_CALL_INDIRECT:
        return is_second ? USE_TABLE_CALL : USE_RETURN_CALL_INDIRECT;
    case OP_CALL_REF:
        return USE_CALL_REF;
    case OP_RETURN_CALL_REF:
        return USE_RETURN_CALL_REF;
    case OP_TABLE_GET:
    case OP_TABLE_SIZE:
        return USE_TABLE_READ;
    case OP_TABLE_COPY:
        return is_second ? USE_TABLE_READ : USE_TABLE_WRITE;
    default:
        return usual[instruction_table[opcode].spaces[is_second]];
    }
}
