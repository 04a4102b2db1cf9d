#include "text/print/labels.h"

Labels labels_make(Arena *arena, InnerNames names, uint32_t result_count) {
    Labels labels = {.arena = arena, .names = names};
    if (names.count != 0) {
        labels.positions = symbols_make(arena, names.count);
    }
    VECTOR_PUSH(arena, labels.stack, (Label){.opcode = OP_END, .arity = result_count});
    return labels;
}

static Bytes invent_identifier(Arena *arena, const Label *label) {
    Buffer text = {.arena = arena};
    print_text(&text, instruction_table[label->opcode].text);
    print_unsigned(&text, label->number);
    return buffer_bytes(&text);
}

void labels_push(Labels *labels, Opcode opcode, uint32_t arity) {
    Label label = {
        .opcode = opcode, .number = labels->count++, .arity = arity, .shadows = NO_INDEX};
    if (labels->names.count != 0) {
        label.name = inner_name(labels->names, label.number);
        label.identifier =
            name_is_plain(label.name) ? label.name : invent_identifier(labels->arena, &label);
        label.shadows =
            symbols_exchange(&labels->positions, 0, label.identifier, labels->stack.count);
    }
    if (label.shadows != NO_INDEX) {
        labels->stack.items[label.shadows].is_shadowed = true;
    }
    VECTOR_PUSH(labels->arena, labels->stack, label);
}

Label labels_pop(Labels *labels) {
    const Label label = VECTOR_POP(labels->stack);
    if (labels->names.count != 0) {
        symbols_exchange(&labels->positions, 0, label.identifier, label.shadows);
    }
    if (label.shadows != NO_INDEX) {
        labels->stack.items[label.shadows].is_shadowed = false;
    }
    return label;
}

void print_branch_target(Buffer *output, Labels *labels, uint32_t depth) {
    Label *const label = labels_at(labels, depth);
    if (label->opcode == OP_END || label->is_shadowed) {
        print_text(output, " ");
        print_unsigned(output, depth);
        return;
    }
    if (label->identifier.size == 0) {
        label->identifier = invent_identifier(labels->arena, label);
    }
    label->is_target = true;
    print_text(output, " $");
    buffer_append(output, label->identifier);
}

void print_label_binder(Buffer *output, const Label *label) {
    if (label->is_target || label->name.data != NULL) {
        print_identifier_and_name(output, label->identifier, label->name);
    }
}
