// Rewrites the line tables. Each keeps its header, and gets a sequence for each of its functions.
#include <inttypes.h>

#include "binary/encode.h"
#include "debuginfo/dwarf/model.h"
#include "support/bits.h"
#include "support/sort.h"

typedef struct Row {
    uint32_t address;
    uint32_t file;
    uint32_t line; // 0 for code that has none, as there is after the end of a sequence.
    uint32_t column;
    uint32_t discriminator;
    // The row that starts its statement, or NO_INDEX. Whichever of the statement's rows comes first
    // in the new code is where a breakpoint goes.
    uint32_t statement;
    bool is_statement;
    bool ends_prologue;
    bool begins_epilogue;
} Row;

typedef VECTOR(Row) Rows;

typedef struct LineTable {
    const AddressMap *map;
    Arena *arena;
    Buffer *output;
    BitSet is_written; // By function.

    uint32_t address_size;
    bool starts_statements;
    int32_t line_base;
    uint32_t line_range;
    uint32_t opcode_base;
    const uint8_t *operand_counts; // From opcode 1.

    Rows rows;                 // Of the sequences that are alive, as they were read.
    VECTOR(SortKey) sequences; // Each ranks an index into `starts` by its first address.
    IndexVector starts;        // The first row of each, and then the count.
    Rows sorted;
    Row state;
    uint64_t address;
} LineTable;

// Reading

// Leaves the reader at the program.
static void read_header(LineTable *table, Reader *reader) {
    const uint8_t *const at = reader->next;
    const uint64_t version = read_fixed(reader, 2);
    if (version < 2 || version > 5) {
        READER_FAIL(reader, at, "version %" PRIu64 " of a line table is not supported", version);
    }
    read_bytes(reader, version == 5 ? 2 : 0);
    Reader header = read_unit(reader);
    const uint32_t instruction_size = read_byte(&header);
    read_bytes(&header, version >= 4);
    table->starts_statements = read_byte(&header) != 0;
    table->line_base = (int32_t)(read_byte(&header) ^ 0x80) - 0x80;
    table->line_range = read_byte(&header);
    table->opcode_base = read_byte(&header);
    if (instruction_size != 1 || table->line_range == 0 ||
        table->opcode_base <= DW_LNS_fixed_advance_pc) {
        READER_FAIL(reader, at, "a line table has a malformed header");
    }
    table->operand_counts = read_bytes(&header, table->opcode_base - 1).data;
}

static void start_sequence(LineTable *table) {
    table->address = 0;
    table->state = (Row){
        .file = 1, .line = 1, .statement = NO_INDEX, .is_statement = table->starts_statements};
}

// Of the sequence at hand, or NULL.
static const Row *last_row(const LineTable *table) {
    return table->rows.count != VECTOR_LAST(table->starts) ? &VECTOR_LAST(table->rows) : NULL;
}

// A step may wrap around, as one backwards does; but a sequence that starts dead stays so.
static uint32_t row_address(const LineTable *table) {
    return last_row(table) != NULL || table->address < UINT32_MAX ? (uint32_t)table->address
                                                                  : UINT32_MAX;
}

static void push_row(LineTable *table, uint32_t address) {
    Row *const state = &table->state;
    const Row *const last = last_row(table);
    if (state->is_statement) {
        state->statement = table->rows.count;
    } else if (last == NULL || last->line != state->line || last->file != state->file) {
        state->statement = NO_INDEX;
    }
    state->address = address;
    VECTOR_PUSH(table->arena, table->rows, *state);
}

// A row that goes backwards or leaves the code is left out.
static void add_row(LineTable *table) {
    const Row *const last = last_row(table);
    const uint32_t address = row_address(table);
    if (last == NULL ||
        (last->address <= address && address < table->map->dwarf->module->input_code.size)) {
        push_row(table, address);
    }
    table->state.discriminator = 0;
    table->state.ends_prologue = false;
    table->state.begins_epilogue = false;
}

// A sequence ends within the function of its last row, or else it would hide later ones.
static uint32_t sequence_end(const LineTable *table) {
    const Dwarf *const dwarf = table->map->dwarf;
    const Row *const last = last_row(table);
    const uint32_t address = row_address(table);
    const uint32_t function = last != NULL ? old_function_at(dwarf, last->address) : NO_INDEX;
    if (function == NO_INDEX) {
        return address;
    }
    const uint32_t limit = dwarf->functions.items[function].body.end;
    return last->address <= address && address < limit ? address : limit;
}

static void end_sequence(LineTable *table) {
    table->state.line = 0;
    push_row(table, sequence_end(table));
    const uint32_t first = VECTOR_LAST(table->starts);
    const uint32_t address = table->rows.items[first].address;
    if (old_function_at(table->map->dwarf, address) == NO_INDEX) {
        table->rows.count = first;
    } else {
        VECTOR_PUSH(table->arena, table->sequences, sort_key(address, table->starts.count - 1));
        VECTOR_PUSH(table->arena, table->starts, table->rows.count);
    }
    start_sequence(table);
}

static void run_extended(LineTable *table, Reader *program) {
    Reader reader = read_nested(program);
    const uint8_t opcode = read_byte(&reader);
    const size_t size = reader_remaining(&reader);
    if (opcode == DW_LNE_end_sequence) {
        end_sequence(table);
    } else if (opcode == DW_LNE_set_address && (size == 4 || size == 8)) {
        table->address_size = (uint32_t)size;
        table->address = read_fixed(&reader, table->address_size);
        table->address = table->address < UINT32_MAX ? table->address : UINT32_MAX;
    } else if (opcode == DW_LNE_set_discriminator) {
        table->state.discriminator = read_u32(&reader);
    } else if (opcode == DW_LNE_set_address || opcode == DW_LNE_define_file) {
        READER_FAIL(&reader, reader.next, "a line table has an instruction that is not supported");
    }
}

static void run_standard(LineTable *table, Reader *reader, uint32_t opcode) {
    Row *const state = &table->state;
    switch (opcode) {
    case DW_LNS_extended:
        run_extended(table, reader);
        break;
    case DW_LNS_copy:
        add_row(table);
        break;
    case DW_LNS_advance_pc:
        table->address += (uint32_t)read_unsigned(reader, 64);
        break;
    case DW_LNS_advance_line:
        state->line += (uint32_t)read_signed(reader, 64);
        break;
    case DW_LNS_set_file:
        state->file = read_u32(reader);
        break;
    case DW_LNS_set_column:
        state->column = read_u32(reader);
        break;
    case DW_LNS_const_add_pc:
        table->address += (UINT8_MAX - table->opcode_base) / table->line_range;
        break;
    case DW_LNS_fixed_advance_pc:
        table->address += read_fixed(reader, 2);
        break;
    default:
        state->is_statement ^= opcode == DW_LNS_negate_stmt;
        state->ends_prologue |= opcode == DW_LNS_set_prologue_end;
        state->begins_epilogue |= opcode == DW_LNS_set_epilogue_begin;
        for (uint32_t left = table->operand_counts[opcode - 1]; left > 0; left--) {
            read_unsigned(reader, 64);
        }
    }
}

// Of sequences that overlap, the first stays.
static void read_program(LineTable *table, Reader *reader) {
    table->rows.count = table->sequences.count = table->starts.count = table->sorted.count = 0;
    VECTOR_PUSH(table->arena, table->starts, 0);
    start_sequence(table);
    while (!reader_at_end(reader)) {
        const uint32_t opcode = read_byte(reader);
        if (opcode < table->opcode_base) {
            run_standard(table, reader, opcode);
            continue;
        }
        const uint32_t special = opcode - table->opcode_base;
        table->address += special / table->line_range;
        table->state.line += (uint32_t)table->line_base + special % table->line_range;
        add_row(table);
    }

    sort_keys(table->sequences.items, table->sequences.count);
    VECTOR_RESERVE(table->arena, table->sorted, table->rows.count);
    for (uint32_t i = 0; i < table->sequences.count; i++) {
        const uint32_t *const start = &table->starts.items[sort_key_id(table->sequences.items[i])];
        const Row *const first = &table->rows.items[*start];
        if (table->sorted.count == 0 || VECTOR_LAST(table->sorted).address <= first->address) {
            memcpy(table->sorted.items + table->sorted.count, first,
                   (start[1] - *start) * sizeof(Row));
            table->sorted.count += start[1] - *start;
        }
    }
}

// Writing

static void write_operation(const LineTable *table, uint8_t opcode, uint32_t operand) {
    buffer_append_byte(table->output, opcode);
    write_unsigned(table->output, operand);
}

static void write_extended(const LineTable *table, uint8_t opcode, uint32_t size) {
    write_operation(table, DW_LNS_extended, 1 + size);
    buffer_append_byte(table->output, opcode);
}

static void write_flag(const LineTable *table, uint8_t opcode, bool is_set) {
    if (is_set && opcode < table->opcode_base) {
        buffer_append_byte(table->output, opcode);
    }
}

// The special opcode for these two steps, or more than UINT8_MAX if there is none.
static uint64_t special_opcode(const LineTable *table, uint32_t address_step, int64_t line_step) {
    const uint64_t line = (uint64_t)(line_step - table->line_base);
    return line < table->line_range
               ? table->opcode_base + line + (uint64_t)address_step * table->line_range
               : UINT64_MAX;
}

static void write_row(LineTable *table, const Row *row) {
    Row *const state = &table->state;
    if (row->file != state->file) {
        write_operation(table, DW_LNS_set_file, row->file);
    }
    if (row->column != state->column) {
        write_operation(table, DW_LNS_set_column, row->column);
    }
    if (row->discriminator != 0) {
        write_extended(table, DW_LNE_set_discriminator, unsigned_size(row->discriminator));
        write_unsigned(table->output, row->discriminator);
    }
    write_flag(table, DW_LNS_negate_stmt, row->is_statement != state->is_statement);
    write_flag(table, DW_LNS_set_prologue_end, row->ends_prologue);
    write_flag(table, DW_LNS_set_epilogue_begin, row->begins_epilogue);

    int64_t line_step = (int64_t)row->line - state->line;
    uint32_t address_step = row->address - state->address;
    if (special_opcode(table, 0, line_step) > UINT8_MAX) {
        buffer_append_byte(table->output, DW_LNS_advance_line);
        write_signed(table->output, (uint64_t)line_step);
        line_step = 0;
    }
    if (special_opcode(table, address_step, line_step) > UINT8_MAX) {
        write_operation(table, DW_LNS_advance_pc, address_step);
        address_step = 0;
    }
    const uint64_t opcode = special_opcode(table, address_step, line_step);
    buffer_append_byte(table->output, opcode <= UINT8_MAX ? (uint8_t)opcode : DW_LNS_copy);
    *state = *row;
}

// The row for new code that comes from an old one, or from none. Its marks go to the first such.
static Row take_row(LineTable *table, Row *old, uint32_t address) {
    if (old == NULL || old->line == 0) {
        return (Row){.address = address, .file = table->state.file};
    }
    Row row = *old;
    row.address = address;
    row.is_statement = old->statement != NO_INDEX && table->rows.items[old->statement].is_statement;
    if (row.is_statement) {
        table->rows.items[old->statement].is_statement = false;
    }
    old->ends_prologue = false;
    old->begins_epilogue = false;
    return row;
}

static void write_sequence(LineTable *table, const NewFunction *function, uint32_t file) {
    const CodeRun *const runs = function->runs;
    start_sequence(table);
    table->state.address = runs[0].address;
    write_extended(table, DW_LNE_set_address, table->address_size);
    write_fixed(table->output, runs[0].address, table->address_size);
    for (uint32_t i = 0, count = 0; i < function->run_count; i++) {
        const uint32_t previous = count;
        count =
            SORTED_COUNT_NEAR(table->sorted.items, table->sorted.count, runs[i].old_address, count);
        if (i == 0 || count != previous) {
            Row row = take_row(table, count != 0 ? &table->sorted.items[count - 1] : NULL,
                               runs[i].address);
            row.file = i == 0 && row.line == 0 ? file : row.file;
            write_row(table, &row);
        }
    }
    write_operation(table, DW_LNS_advance_pc,
                    runs[function->run_count].address - table->state.address);
    write_extended(table, DW_LNE_end_sequence, 0);
}

static void write_program(LineTable *table) {
    const Dwarf *const dwarf = table->map->dwarf;
    uint32_t end = 0; // Of the function that the last row was in.
    for (uint32_t i = 0; i < table->sorted.count; i++) {
        const Row *const row = &table->sorted.items[i];
        const uint32_t index =
            row->address >= end && row->line != 0 ? old_function_at(dwarf, row->address) : NO_INDEX;
        if (index == NO_INDEX) {
            continue;
        }
        end = dwarf->functions.items[index].body.end;
        if (table->map->functions[index].placed != NULL && bit_set_add(table->is_written, index)) {
            write_sequence(table, &table->map->functions[index], row->file);
        }
    }
}

MovedTables rewrite_line_tables(const AddressMap *map, Buffer *output, Arena *scratch) {
    const Bytes section = map->dwarf->sections[DEBUG_LINE];
    MovedTables moves = {0};
    if (section.size == 0) {
        return moves;
    }
    LineTable table = {map, scratch, output, bit_set_make(scratch, map->dwarf->functions.count),
                       .address_size = 4};
    for (Reader units = debug_section_reader(map->dwarf, DEBUG_LINE, 0); !reader_at_end(&units);) {
        const uint8_t *const start = units.next;
        const size_t offset = output->size;
        VECTOR_PUSH(scratch, moves,
                    (MovedTable){(uint32_t)(start - section.data), (uint32_t)offset});
        Reader reader = read_unit(&units);
        read_header(&table, &reader);
        buffer_append(output, (Bytes){start, (size_t)(reader.next - start)});
        read_program(&table, &reader);
        write_program(&table);
        finish_unit(output, offset);
    }
    return moves;
}
