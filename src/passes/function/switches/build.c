#include "passes/function/switches/switch.h"

ValueId switch_append(const Switch *choice, BlockId block, Opcode opcode, ValueId a, ValueId b) {
    return graph_append(choice->graph, block, (Instruction){.opcode = opcode},
                        instruction_table[opcode].result, (ValueId[]){a, b}, b == NO_VALUE ? 1 : 2);
}

static ValueId append_with_constant(const Switch *choice, BlockId block, Opcode narrow, ValueId x,
                                    uint64_t c) {
    const ValueType type = graph_node(choice->graph, x)->type;
    return switch_append(choice, block, form_for(type, narrow), x,
                         graph_number(choice->graph, type, c));
}

ValueId switch_append_offset(const Switch *choice, BlockId block, ValueId x, uint64_t offset) {
    const ValueType type = graph_node(choice->graph, x)->type;
    if ((offset & all_ones(type)) == 0) {
        return x;
    }
    return number_size(type, -offset) < number_size(type, offset)
               ? append_with_constant(choice, block, OP_I32_SUB, x, -offset)
               : append_with_constant(choice, block, OP_I32_ADD, x, offset);
}

static ValueId append_product(const Switch *choice, BlockId block, ValueId x, uint64_t factor) {
    if (factor == 1) {
        return x;
    }
    return is_power_of_two(factor)
               ? append_with_constant(choice, block, OP_I32_SHL, x, count_trailing_zeros(factor))
               : append_with_constant(choice, block, OP_I32_MUL, x, factor);
}

static ValueId append_conversion(const Switch *choice, BlockId block, ValueId x, ValueType type) {
    return graph_node(choice->graph, x)->type == type
               ? x
               : switch_append(choice, block,
                               type == TYPE_I32 ? OP_I32_WRAP_I64 : OP_I64_EXTEND_I32_S, x,
                               NO_VALUE);
}

// The bits above the subject's own are left as they come.
static ValueId append_unpacking(const Switch *choice, BlockId block, Packing packing,
                                ValueType type) {
    const ValueId place = append_product(
        choice, block, append_conversion(choice, block, choice->subject, packing.type),
        packing.width);
    const ValueId bits = graph_number(choice->graph, packing.type, packing.bits);
    return append_conversion(
        choice, block,
        switch_append(choice, block, form_for(packing.type, OP_I32_ROTR), bits, place), type);
}

ValueId switch_append_lookup(const Switch *choice, BlockId block, const Lookup *lookup) {
    const ValueType type = choice->number_type;
    if (lookup->packing.type != TYPE_NONE) {
        const ValueId bits = append_unpacking(choice, block, lookup->packing, type);
        return switch_append_offset(
            choice, block,
            append_with_constant(choice, block, OP_I32_AND, bits, low_bits(lookup->packing.width)),
            lookup->addend);
    }
    const ValueId x = append_conversion(choice, block, choice->subject, type);
    if (lookup->scale == all_ones(type)) {
        return switch_append(choice, block, form_for(type, OP_I32_SUB),
                             graph_number(choice->graph, type, lookup->addend), x);
    }
    return switch_append_offset(choice, block, append_product(choice, block, x, lookup->scale),
                                lookup->addend);
}

static ValueId append_comparison(const Switch *choice, BlockId block, Interval interval) {
    const Comparison comparison = interval_comparison(choice->type, interval);
    const ValueId x = switch_append_offset(choice, block, choice->subject, comparison.offset);
    if (comparison.opcode != OP_I32_EQZ &&
        (comparison.opcode != OP_I32_NE || comparison.constant != 0)) {
        return append_with_constant(choice, block, comparison.opcode, x, comparison.constant);
    }
    const ValueId is_zero =
        switch_append(choice, block, form_for(choice->type, OP_I32_EQZ), x, NO_VALUE);
    return comparison.opcode == OP_I32_EQZ
               ? is_zero
               : switch_append(choice, block, OP_I32_EQZ, is_zero, NO_VALUE);
}

ValueId switch_append_test(const Switch *choice, BlockId block, const Decision *decision,
                           bool is_negated) {
    if (decision->packing.type == TYPE_NONE) {
        return append_comparison(choice, block,
                                 is_negated ? interval_complement(choice->type, decision->interval)
                                            : decision->interval);
    }
    const ValueId is_within = append_comparison(choice, block, decision->interval);
    const ValueId test =
        switch_append(choice, block, OP_I32_AND, is_within,
                      append_unpacking(choice, block, decision->packing, TYPE_I32));
    return is_negated ? switch_append(choice, block, OP_I32_EQZ, test, NO_VALUE) : test;
}
