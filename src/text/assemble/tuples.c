// Binaryen's tuples. One on the stack is its values, and one in a local is a local for each.
#include "text/assemble/dialect.h"
#include "wasm/limits.h"

TypeList parse_tuple_type(Parser *parser) {
    const size_t offset = lexer_offset(&parser->lexer);
    const bool is_tuple = lexer_take_form(&parser->lexer, "tuple");
    IndexVector types = {0};
    do {
        const ValueType type = parse_value_type(parser);
        VECTOR_PUSH(parser->arena, types, type);
    } while (is_tuple && !at_kind(parser, TOKEN_CLOSE));
    if (is_tuple) {
        if (types.count < 2 || types.count > ENGINE_MAX_PARAMETERS) {
            fail_at(parser->lexer.failure, offset, "a tuple has from 2 to %d values",
                    ENGINE_MAX_PARAMETERS);
        }
        expect_close(parser);
    }
    return (TypeList){types.items, types.count};
}

ValueType tuples_parse_local(Dialect *dialect, Parser *parser, uint32_t local) {
    const TypeList types = parse_tuple_type(parser);
    if (types.count > 1) {
        while (dialect->tuples.count <= local) {
            VECTOR_PUSH(parser->arena, dialect->tuples, (TupleLocal){0});
        }
        dialect->tuples.items[local].types = types;
    }
    return types.items[0];
}

void tuples_add_locals(Dialect *dialect, Arena *arena, uint32_t first, IndexVector *types) {
    uint32_t next = first;
    for (uint32_t local = 0; local < dialect->tuples.count; local++) {
        TupleLocal *const tuple = &dialect->tuples.items[local];
        tuple->rest = next;
        for (uint32_t i = 1; i < tuple->types.count; i++, next++) {
            VECTOR_PUSH(arena, *types, tuple->types.items[i]);
        }
    }
    dialect->first_scratch = next;
    for (uint32_t i = 0; i < dialect->needs.scratch_types.count; i++) {
        VECTOR_PUSH(arena, *types, dialect->needs.scratch_types.items[i]);
    }
}

static TypeList types_of_local(const Dialect *dialect, uint32_t local) {
    return local < dialect->tuples.count ? dialect->tuples.items[local].types : (TypeList){NULL, 0};
}

static uint32_t part_of(const Dialect *dialect, uint32_t local, uint32_t index) {
    return index == 0 ? local : dialect->tuples.items[local].rest + index - 1;
}

void tuples_access_local(Dialect *dialect, Instruction access, Output *output, size_t start) {
    const uint32_t arity = types_of_local(dialect, access.index).count;
    output_truncate(output, start);
    if (arity == 0) {
        non_null_locals_encode(dialect, access.opcode, access.index, output);
        return;
    }
    for (uint32_t i = arity; access.opcode != OP_LOCAL_GET && i > 0; i--) {
        non_null_locals_encode(dialect, OP_LOCAL_SET, part_of(dialect, access.index, i - 1),
                               output);
    }
    dialect->reads_start = output_size(output);
    for (uint32_t i = 0; access.opcode != OP_LOCAL_SET && i < arity; i++) {
        non_null_locals_encode(dialect, OP_LOCAL_GET, part_of(dialect, access.index, i), output);
    }
}

void tuples_drop(uint32_t count, Output *output) {
    for (uint32_t i = 0; i < count; i++) {
        encode_instruction(&output->code, &(Instruction){.opcode = OP_DROP});
    }
}

// Of a function or a tag.
static TypeList results_of_entity(const Parser *parser, Space space, uint32_t index) {
    Assembly *const assembly = parser->assembly;
    if (index >= assembly->counts[space]) {
        return (TypeList){NULL, 0};
    }
    const Field *const field =
        (space == SPACE_TAG ? assembly->tag_fields : assembly->function_fields)[index];
    Parser definition = parser_make(assembly, field->definition, parser->arena);
    return parse_results_of_use(&definition);
}

// The function type of a continuation type. It is empty if there is none.
static TextType continued_type(const Assembly *assembly, HeapType heap) {
    const TextType *const types = assembly->types.items;
    const bool exists = heap < assembly->types.count && types[heap].continued != TYPE_NONE &&
                        type_heap(types[heap].continued) < assembly->types.count;
    return exists ? types[type_heap(types[heap].continued)] : (TextType){0};
}

// A `switch` gets what the continuation that it leaves will take.
static TypeList results_of_switch(const Assembly *assembly, TypeId target) {
    const TypeList taken = continued_type(assembly, target).parameters;
    const ValueType left = taken.count != 0 ? taken.items[taken.count - 1] : TYPE_NONE;
    return continued_type(assembly, type_names_id(left) ? type_heap(left) : NO_INDEX).parameters;
}

// The types of the several values that the last instruction gave, or none if they are unknown.
static TypeList last_results(const Dialect *dialect, const Parser *parser) {
    static const ValueType halves[] = {TYPE_I64, TYPE_I64};
    const Assembly *const assembly = parser->assembly;
    const Instruction *const last = &dialect->last;
    switch (last->opcode) {
    case OP_EXTENSION:
        return dialect->popped;
    case OP_LOCAL_GET:
    case OP_LOCAL_TEE:
        return types_of_local(dialect, last->index);
    case OP_CALL_INDIRECT:
    case OP_CALL_REF:
        return results_of_type(assembly, last->index);
    case OP_END:
        return results_of_type(assembly, (last->block_type & BLOCK_SIGNATURE) != 0
                                             ? type_heap(last->block_type)
                                             : NO_INDEX);
    case OP_CALL:
        return results_of_entity(parser, SPACE_FUNCTION, last->index);
    case OP_SUSPEND:
        return results_of_entity(parser, SPACE_TAG, last->index);
    case OP_RESUME:
    case OP_RESUME_THROW:
    case OP_RESUME_THROW_REF:
        return continued_type(assembly, last->index).results;
    case OP_SWITCH:
        return results_of_switch(assembly, last->index);
    default:
        return instruction_table[last->opcode].features == FEATURE_WIDE_ARITHMETIC
                   ? (TypeList){halves, 2}
                   : (TypeList){NULL, 0};
    }
}

static uint32_t scratch_local(Dialect *dialect, Arena *arena, ValueType type) {
    uint32_t i = 0;
    while (i < dialect->needs.scratch_types.count &&
           dialect->needs.scratch_types.items[i] != type) {
        i++;
    }
    if (i == dialect->needs.scratch_types.count) {
        VECTOR_PUSH(arena, dialect->needs.scratch_types, type);
    }
    return dialect->first_scratch + i;
}

void tuples_extract(Dialect *dialect, Parser *parser, const Extension *extract, Output *output) {
    const TypeList types = last_results(dialect, parser);
    const Instruction *const last = &dialect->last;
    if (types.count > 1 && types.count != extract->arity) {
        fail_at(parser->lexer.failure, extract->offset, "the tuple has %u values",
                (unsigned)types.count);
    }
    if (types.count > 1 && instruction_names(last->opcode, SPACE_LOCAL)) {
        output_truncate(output, dialect->reads_start);
        non_null_locals_encode(dialect, OP_LOCAL_GET, part_of(dialect, last->index, extract->index),
                               output);
        return;
    }
    tuples_drop(extract->arity - 1 - extract->index, output);
    if (extract->index == 0) {
        return;
    }
    if (types.count > 1) {
        const uint32_t scratch = scratch_local(dialect, parser->arena, types.items[extract->index]);
        encode_indexed(&output->code, OP_LOCAL_SET, scratch);
        tuples_drop(extract->index, output);
        encode_indexed(&output->code, OP_LOCAL_GET, scratch);
    } else if (dialect_dead_ends(dialect) != 0) {
        encode_instruction(&output->code, &(Instruction){.opcode = OP_UNREACHABLE});
    } else {
        fail_at(parser->lexer.failure, extract->offset,
                "the tuple must come straight from a local, a call, a block or 'pop'");
    }
}
