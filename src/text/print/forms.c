#include "text/print/forms.h"

#include "support/bits.h"

// Empties the buffer.
static Fragment take_fragment(Buffer *text) {
    Fragment fragment = {.size = UINT8_MAX};
    if (text->size <= sizeof fragment.text) {
        memcpy(fragment.text, text->data, text->size);
        fragment.size = (uint8_t)text->size;
    }
    text->size = 0;
    return fragment;
}

static const Form NO_FORM = {.expected = 1};

static Form form_of(Opcode opcode) {
    const InstructionInfo *const info = &instruction_table[opcode];
    Form form = {.mask = 0x80,
                 .size = 2,
                 .number_mask = SMALL_NUMBERS - 1,
                 .operands = info->operand_count & 3U,
                 .results = info->result != TYPE_NONE};
    if (instruction_names(opcode, SPACE_LOCAL)) {
        form.row = ROW_LOCAL;
        form.operands = opcode != OP_LOCAL_GET;
        form.results = opcode != OP_LOCAL_SET;
    } else if (info->immediate == IMMEDIATE_I32 || info->immediate == IMMEDIATE_I64) {
        form.row = ROW_INTEGER;
    } else if (info->immediate == IMMEDIATE_ACCESS) {
        form.mask = 0x80FF;
        form.expected = (uint16_t)count_trailing_zeros(info->extent);
        form.size = 3;
    } else if (info->immediate == IMMEDIATE_NONE && info->result != TYPE_DERIVED) {
        form = (Form){.size = 1, .operands = form.operands, .results = form.results};
    } else {
        form = NO_FORM;
    }
    return form;
}

const Forms *forms_make(Arena *arena) {
    Forms *const forms = ARENA_ARRAY(arena, Forms, 1);
    Buffer text = {.arena = arena};
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++) {
        const uint32_t entry = opcodes_by_encoding[0][byte];
        forms->by_byte[byte] = entry != 0 ? form_of(entry - 1) : NO_FORM;
        print_text(&text, "(");
        print_text(&text, entry != 0 ? instruction_table[entry - 1].text : "");
        forms->by_byte[byte].opening = take_fragment(&text);
    }
    for (uint32_t number = 0; number < SMALL_NUMBERS; number++) {
        print_text(&text, " offset=");
        print_unsigned(&text, number);
        forms->rows[ROW_OFFSET][number] = take_fragment(&text);
        print_text(&text, " ");
        print_signed(&text, sign_extend(number, 7));
        forms->rows[ROW_INTEGER][number] = take_fragment(&text);
        print_text(&text, " ");
        print_unsigned(&text, number);
        forms->rows[ROW_LOCAL][number] = take_fragment(&text);
    }
    forms->rows[ROW_OFFSET][0].size = 0;
    return forms;
}

const Fragment *forms_for_locals(Arena *arena, const Forms *forms, const Identifiers *locals) {
    if (locals == NULL || locals->names.count == 0) {
        return forms->rows[ROW_LOCAL];
    }
    const uint32_t count = min_u32(locals->limit, SMALL_NUMBERS);
    Fragment *const row = ARENA_ARRAY(arena, Fragment, count);
    Buffer text = {.arena = arena};
    for (uint32_t local = 0; local < count; local++) {
        print_reference(&text, locals, local);
        row[local] = take_fragment(&text);
    }
    return row;
}
