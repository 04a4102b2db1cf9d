// Location expressions: the locals, globals and operands that they name.
#include "binary/encode.h"
#include "debuginfo/dwarf/model.h"
#include "support/sort.h"

// The operands of a range of operations: a digit for so many bytes, `a` for an address, `n` for a
// number in LEB128, `b` for a block after such a length. An operation that is not here, such as
// that for a value on entry, is not understood, and its location is given up.
typedef struct Shape {
    uint8_t first;
    uint8_t last;
    char operands[3];
} Shape;

static const Shape SHAPES[] = {
    {0x9F, 0x9F, ""},   {0x93, 0x93, "n"}, {0x30, 0x6F, ""},   {0x10, 0x11, "n"},
    {0x03, 0x03, "a"},  {0x06, 0x06, ""},  {0x08, 0x09, "1"},  {0x0A, 0x0B, "2"},
    {0x0C, 0x0D, "4"},  {0x0E, 0x0F, "8"}, {0x15, 0x15, "1"},  {0x23, 0x23, "n"},
    {0x28, 0x28, "2"},  {0x12, 0x2E, ""},  {0x2F, 0x2F, "2"},  {0x70, 0x91, "n"},
    {0x92, 0x92, "nn"}, {0x94, 0x95, "1"}, {0x96, 0x97, ""},   {0x98, 0x98, "2"},
    {0x99, 0x9A, "4"},  {0x9B, 0x9C, ""},  {0x9D, 0x9D, "nn"}, {0x9E, 0x9E, "b"},
    {0xA0, 0xA0, "4n"}, {0xA1, 0xA2, "n"}, {0xA6, 0xA7, "1n"}, {0xA8, 0xA9, "n"},
    {0xE0, 0xE0, ""},
};

typedef struct Operation {
    uint8_t code;
    uint8_t space; // Of DW_OP_WASM_location, as is the index.
    uint32_t index;
    Bytes bytes;
} Operation;

// Reading never fails: a malformed expression is only not understood.
static bool take_number(Bytes *rest, uint32_t fixed_size, uint64_t *value) {
    *value = 0;
    for (uint32_t i = 0; i < rest->size && i < MAX_LEB128_SIZE; i++) {
        const uint64_t byte = rest->data[i];
        *value |= fixed_size != 0 ? byte << (8 * i) : (byte & 0x7F) << (7 * i);
        if (fixed_size != 0 ? i + 1 == fixed_size : byte < 0x80) {
            *rest = (Bytes){rest->data + i + 1, rest->size - i - 1};
            return true;
        }
    }
    return false;
}

static bool take_operands(Bytes *rest, const Unit *unit, const char *operands) {
    for (; *operands != '\0'; operands++) {
        const uint32_t digit = *operands <= '9' ? (uint32_t)(*operands - '0') : 0;
        uint64_t value = 0;
        if (!take_number(rest, *operands == 'a' ? unit->address_size : digit, &value) ||
            (*operands == 'b' && value > rest->size)) {
            return false;
        }
        const size_t block = *operands == 'b' ? (size_t)value : 0;
        *rest = (Bytes){rest->data + block, rest->size - block};
    }
    return true;
}

// `rest` is not empty. Returns false if the operation is not understood.
static bool take_operation(Bytes *rest, const Unit *unit, Operation *operation) {
    const uint8_t *const start = rest->data;
    *operation = (Operation){.code = *start};
    *rest = (Bytes){start + 1, rest->size - 1};
    bool is_understood = false;
    if (operation->code == DW_OP_WASM_location) {
        uint64_t space = 0;
        uint64_t index = 0;
        is_understood = take_number(rest, 1, &space) && space <= WASM_GLOBAL_FIXED &&
                        take_number(rest, space == WASM_GLOBAL_FIXED ? 4 : 0, &index) &&
                        index <= UINT32_MAX;
        operation->space = (uint8_t)space;
        operation->index = (uint32_t)index;
    } else {
        const Shape *shape = SHAPES;
        while (shape != SHAPES + COUNT_OF(SHAPES) &&
               (*start < shape->first || *start > shape->last)) {
            shape++;
        }
        is_understood =
            shape != SHAPES + COUNT_OF(SHAPES) && take_operands(rest, unit, shape->operands);
    }
    operation->bytes = (Bytes){start, (size_t)(rest->data - start)};
    return is_understood;
}

ExpressionSurvey expression_survey(Dwarf *dwarf, const Unit *unit, uint32_t function,
                                   Bytes expression) {
    ExpressionSurvey survey = {.operand = NO_INDEX};
    for (Operation operation; expression.size != 0;) {
        if (!take_operation(&expression, unit, &operation)) {
            return (ExpressionSurvey){NO_INDEX, true};
        }
        if (operation.code != DW_OP_WASM_location) {
            continue;
        }
        survey.has_indices = true;
        if (operation.space == WASM_OPERAND && survey.operand == NO_INDEX) {
            survey.operand = operation.index;
        } else if (operation.space == WASM_LOCAL && function != NO_INDEX) {
            VECTOR_PUSH(dwarf->arena, dwarf->functions.items[function].locals, operation.index);
        }
    }
    return survey;
}

static uint32_t new_local(const ExpressionContext *context, uint32_t local) {
    const Provenance *const provenance = context->function != NO_INDEX
                                             ? context->map->functions[context->function].provenance
                                             : NULL;
    const uint32_t count = provenance != NULL ? SORTED_COUNT_UP_TO(provenance->watched,
                                                                   provenance->watched_count, local)
                                              : 0;
    return count != 0 && provenance->watched[count - 1].input_index == local
               ? provenance->watched[count - 1].index
               : NO_INDEX;
}

static uint32_t new_index(const ExpressionContext *context, const Operation *operation) {
    const AddressMap *const map = context->map;
    if (operation->space == WASM_LOCAL) {
        return new_local(context, operation->index);
    }
    if (operation->space == WASM_OPERAND) {
        return operation->index == context->old_operand ? context->operand : NO_INDEX;
    }
    // A frame may be found through the stack pointer.
    const bool is_followed = map->dwarf->follows_variables || context->function == NO_INDEX;
    return is_followed && operation->index < map->dwarf->global_count
               ? map->layout.indices.spaces[SPACE_GLOBAL][operation->index]
               : NO_INDEX;
}

// Returns false if what it names is gone.
static bool write_operation(const ExpressionContext *context, const Operation *operation,
                            Buffer *output) {
    if (operation->code != DW_OP_WASM_location) {
        buffer_append(output, operation->bytes);
        return true;
    }
    const uint32_t index = new_index(context, operation);
    buffer_append(output, (Bytes){operation->bytes.data, 2});
    if (operation->space == WASM_GLOBAL_FIXED) {
        write_fixed(output, index, 4);
    } else {
        write_unsigned(output, index);
    }
    return index != NO_INDEX;
}

void expression_rewrite(const ExpressionContext *context, Bytes expression, Buffer *output) {
    output->size = 0;
    size_t piece = 0; // Where the one at hand starts.
    bool is_found = true;
    bool has_any = false;
    bool has_jumps = false;
    bool has_moved = false;
    for (Bytes rest = expression; rest.size != 0;) {
        Operation operation;
        if (!take_operation(&rest, context->unit, &operation)) {
            output->size = 0;
            return;
        }
        const bool ends_piece = operation.code == DW_OP_piece || operation.code == DW_OP_bit_piece;
        if (ends_piece) {
            output->size = is_found ? output->size : piece;
            has_any |= output->size != piece;
            is_found = true;
        }
        is_found &= write_operation(context, &operation, output);
        piece = ends_piece ? output->size : piece;
        has_jumps |= operation.code == DW_OP_bra || operation.code == DW_OP_skip;
        has_moved |= output->size != expression.size - rest.size;
    }
    has_any |= output->size != piece;
    output->size = has_any && is_found && !(has_jumps && has_moved) ? output->size : 0;
}
