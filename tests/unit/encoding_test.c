// The primitives of the binary format, and instructions to bytes and back.
#include "binary/decode.h"
#include "binary/encode.h"
#include "support/utf8.h"
#include "unit/binary_fixture.h"

typedef struct Integer {
    Bytes bytes;
    uint32_t width;
    bool is_signed;
    uint64_t value;
    const char *cause; // If it is malformed.
} Integer;

typedef struct IntegerReader {
    Reader reader;
    const Integer *integer;
} IntegerReader;

static void read_integer(void *state) {
    IntegerReader *const reading = state;
    const Integer *const integer = reading->integer;
    const uint64_t value = integer->is_signed ? read_signed(&reading->reader, integer->width)
                                              : read_unsigned(&reading->reader, integer->width);
    assert_int_equal(value, integer->value);
    assert_true(reader_at_end(&reading->reader));
}

static void integers_at_the_edge_of_their_width(Context *context) {
    const Integer integers[] = {
        {LITERAL("\x80\x80\x80\x80\x00"), 32, false, 0, NULL},
        {LITERAL("\xFF\xFF\xFF\xFF\x0F"), 32, false, UINT32_MAX, NULL},
        {LITERAL("\xFF\xFF\xFF\xFF\x1F"), 32, false, 0, "integer too large"},
        {LITERAL("\x80\x80\x80\x80\x80\x00"), 32, false, 0, "representation too long"},
        {LITERAL("\x80\x80"), 32, false, 0, "unexpected end"},
        {LITERAL("\x40"), 32, true, (uint64_t)-64, NULL},
        {LITERAL("\x80\x80\x80\x80\x78"), 32, true, (uint64_t)INT32_MIN, NULL},
        {LITERAL("\xFF\xFF\xFF\xFF\x07"), 32, true, INT32_MAX, NULL},
        {LITERAL("\xFF\xFF\xFF\xFF\x0F"), 32, true, 0, "integer too large"},
        {LITERAL("\xFF\xFF\xFF\xFF\x0F"), 33, true, UINT32_MAX, NULL},
        {LITERAL("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01"), 64, false, UINT64_MAX, NULL},
        {LITERAL("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x02"), 64, false, 0, "integer too large"},
        {LITERAL("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7F"), 64, true, (uint64_t)INT64_MIN, NULL},
        {LITERAL("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"), 64, true, 0, "integer too large"},
    };
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        IntegerReader reading = {reader_make(integers[i].bytes, main_failure(context)),
                                 &integers[i]};
        if (integers[i].cause == NULL) {
            read_integer(&reading);
        } else {
            expect_failure(context, read_integer, &reading, integers[i].cause);
        }
    }
}

static void check_round_trip(Context *context, uint64_t value) {
    Buffer buffer = {.arena = main_arena(context)};
    write_unsigned(&buffer, value);
    assert_int_equal(buffer.size, unsigned_size(value));
    write_signed(&buffer, value);
    assert_int_equal(buffer.size, unsigned_size(value) + signed_size(value));
    Reader reader = reader_make(buffer_bytes(&buffer), main_failure(context));
    assert_int_equal(read_unsigned(&reader, 64), value);
    assert_int_equal(read_signed(&reader, 64), value);
}

static void integers_take_the_fewest_bytes(Context *context) {
    for (uint32_t shift = 0; shift < 64; shift++) {
        const uint64_t power = (uint64_t)1 << shift;
        assert_int_equal(unsigned_size(power), shift / 7 + 1);
        assert_int_equal(signed_size(0 - power), shift / 7 + 1);
        assert_int_equal(signed_size(power - 1), shift / 7 + 1);
        check_round_trip(context, power);
        check_round_trip(context, power - 1);
        check_round_trip(context, 0 - power);
        check_round_trip(context, ~power);
    }
}

static void names_are_strict_utf8(Context *context) {
    (void)context;
    assert_true(
        bytes_are_utf8(LITERAL("plain words, then \xC2\x80\xED\x9F\xBF\xF4\x8F\xBF\xBF\0")));
    const char *const malformed[] = {"\x80",         "\xC1\xBF",         "\xE0\x9F\xBF",
                                     "\xED\xA0\x80", "\xF4\x90\x80\x80", "eight by\xE2\x82"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        assert_false(bytes_are_utf8(bytes_of(malformed[i])));
    }
}

// Every id in it is 200, which takes two bytes.
static Instruction sample_instruction(Opcode opcode) {
    static const uint8_t sixteen[16] = {1, 2, 3};
    const ValueType nullable = type_reference(200, true);
    switch (instruction_table[opcode].immediate) {
    case IMMEDIATE_INDEX:
        return (Instruction){opcode, .index = 200};
    case IMMEDIATE_INDICES:
        return (Instruction){opcode, .index = 200, .second = 200};
    case IMMEDIATE_ACCESS:
        return (Instruction){opcode, .access = {200, 1, 0}, .offset = UINT64_MAX};
    case IMMEDIATE_ACCESS_LANE:
        return (Instruction){opcode, .access = {0, 1, 1}, .offset = 300};
    case IMMEDIATE_LANE:
        return (Instruction){opcode, .access.lane = 1};
    case IMMEDIATE_I32:
    case IMMEDIATE_F32:
        return (Instruction){opcode, .bits = 0x80000001};
    case IMMEDIATE_I64:
    case IMMEDIATE_F64:
        return (Instruction){opcode, .bits = 0x8000000000000001};
    case IMMEDIATE_V128:
    case IMMEDIATE_SHUFFLE:
        return (Instruction){opcode, .bytes = sixteen};
    case IMMEDIATE_BLOCK_TYPE:
    case IMMEDIATE_TRY_TABLE:
        return (Instruction){opcode, .block_type = BLOCK_SIGNATURE | 200};
    case IMMEDIATE_RESULT_TYPE:
    case IMMEDIATE_NULLABLE_TYPE:
        return (Instruction){opcode, .named_type = nullable};
    case IMMEDIATE_NON_NULL_TYPE:
        return (Instruction){opcode, .named_type = type_reference(HEAP_I31, false)};
    case IMMEDIATE_BRANCH_CAST:
        return (Instruction){opcode, .index = 3, .cast = {nullable, type_exactly(200)}};
    case IMMEDIATE_RESUME:
        return (Instruction){opcode, .index = 200, .resume.tag = 200};
    default:
        return (Instruction){.opcode = opcode};
    }
}

static Code encode_sample(Context *context, const Instruction *instruction) {
    CodeWriter writer = code_writer_make(main_arena(context));
    encode_instruction(&writer, instruction);
    if (instruction->opcode == OP_BR_TABLE) {
        buffer_append(&writer.buffer, LITERAL("\x01\x05\x06"));
    } else if (instruction->opcode == OP_TRY_TABLE) {
        write_unsigned(&writer.buffer, 1);
        encode_catch_clause(&writer, (CatchClause){CATCH_TAG_REF, 200, 7});
    } else if (opcode_resumes(instruction->opcode)) {
        write_unsigned(&writer.buffer, 2);
        encode_resume_clause(&writer, (ResumeClause){.tag = 200, .is_switch = true});
        encode_resume_clause(&writer, (ResumeClause){.tag = 200, .label = 7});
    }
    return code_writer_finish(&writer, main_arena(context));
}

static void every_instruction_decodes_as_it_was_encoded(Context *context) {
    for (Opcode opcode = 0; opcode < OP_PARAMETER; opcode++) {
        const Instruction original = sample_instruction(opcode);
        const Code code = encode_sample(context, &original);
        Reader reader = reader_make(code.bytes, main_failure(context));
        Instruction decoded;
        decode_instruction(&reader, &decoded);
        assert_true(reader_at_end(&reader));
        assert_int_equal(decoded.opcode, opcode);
        assert_int_equal(decoded.index, original.index);
        assert_same_bytes(encode_sample(context, &decoded).bytes, code.bytes);
        for (uint32_t i = 0; i < code.reference_count; i++) {
            assert_int_equal(code.references[i].id, 200);
            assert_memory_equal(code.bytes.data + code.references[i].offset, "\xC8\x01", 2);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(integers_at_the_edge_of_their_width),
        FIXTURE_TEST(integers_take_the_fewest_bytes),
        FIXTURE_TEST(names_are_strict_utf8),
        FIXTURE_TEST(every_instruction_decodes_as_it_was_encoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
