// Range lists and location lists, in the forms of DWARF 5 and of the versions before it.
#include "binary/encode.h"
#include "debuginfo/dwarf/model.h"
#include "support/bits.h"

Reader address_table_reader(const Dwarf *dwarf, const Unit *unit, uint64_t index) {
    return debug_section_reader(dwarf, DEBUG_ADDR,
                                (unit->address_table | index) <= UINT32_MAX
                                    ? unit->address_table + index * unit->address_size
                                    : UINT64_MAX);
}

// One past the last function that a range reaches from `first`. Units do not overlap, so a small
// allowance for those that do keeps the spans linear in the input.
static uint32_t find_reach(Dwarf *dwarf, RangeOwner owner, uint32_t first, uint64_t end) {
    enum { MOST_OVERRUNS = 4 };
    if (owner != OWNER_UNIT || address_is_lost(end)) {
        return first + (owner != OWNER_INNER || !address_is_lost(end));
    }
    OldFunction *const functions = dwarf->functions.items;
    uint32_t reach = first + 1;
    while (reach < dwarf->functions.count && functions[reach].body.start < end &&
           functions[reach].overrun_count < MOST_OVERRUNS) {
        functions[reach++].overrun_count++;
    }
    return reach;
}

void add_spans(Dwarf *dwarf, const Unit *unit, const Reader *reader, RangeOwner owner,
               uint64_t start, uint64_t end, Bytes location) {
    const uint32_t first = old_function_at(dwarf, start);
    if (owner == OWNER_DEAD || first == NO_INDEX || end <= start ||
        end <= dwarf->functions.items[first].body.start) {
        return;
    }
    const uint32_t reach = find_reach(dwarf, owner, first, end);
    for (uint32_t i = first; i < reach; i++) {
        spend_work(dwarf, reader, 1 + location.size / 8);
        OldFunction *const function = &dwarf->functions.items[i];
        const ListSpan span = {{max_u32((uint32_t)start, function->body.start),
                                end < function->body.end ? (uint32_t)end : function->body.end},
                               i,
                               expression_survey(dwarf, unit, i, location).operand,
                               .location = location};
        if (span.operand != NO_INDEX) {
            VECTOR_PUSH(dwarf->arena, function->operand_spans, dwarf->spans.count);
        }
        VECTOR_PUSH(dwarf->arena, dwarf->spans, span);
    }
}

typedef struct ListReader {
    Dwarf *dwarf;
    const Unit *unit;
    Reader reader;
    uint64_t base;
    uint64_t start; // Of the latest entry.
    uint64_t end;
} ListReader;

typedef enum EntryKind { ENTRY_END, ENTRY_BASE, ENTRY_RANGE } EntryKind;

static uint64_t read_address(ListReader *list) {
    return read_fixed(&list->reader, list->unit->address_size);
}

static uint64_t read_indexed_address(ListReader *list) {
    Reader reader = address_table_reader(list->dwarf, list->unit, read_u32(&list->reader));
    return read_fixed(&reader, list->unit->address_size);
}

// No sum may wrap a tombstone around into the code.
static EntryKind offset_from_base(ListReader *list) {
    const bool is_dead = address_is_lost(list->base | list->start);
    list->start = is_dead ? TOMBSTONE : list->base + list->start;
    list->end += list->base;
    return ENTRY_RANGE;
}

static EntryKind read_pair(ListReader *list) {
    list->start = read_address(list);
    list->end = read_address(list);
    if (list->start == low_bits(8U * list->unit->address_size)) {
        list->base = list->end;
        return ENTRY_BASE;
    }
    return (list->start | list->end) == 0 ? ENTRY_END : offset_from_base(list);
}

static EntryKind read_tagged_entry(ListReader *list, ListKind kind) {
    Reader *const reader = &list->reader;
    uint32_t tag = read_byte(reader);
    tag += kind == LIST_RANGES && tag >= DW_LLE_default_location;
    uint64_t (*const read)(ListReader *) =
        tag < DW_LLE_offset_pair ? read_indexed_address : read_address;
    switch (tag) {
    case DW_LLE_end_of_list:
        return ENTRY_END;
    case DW_LLE_base_addressx:
    case DW_LLE_base_address:
        list->base = read(list);
        return ENTRY_BASE;
    case DW_LLE_offset_pair:
        list->start = read_unsigned(reader, 64);
        list->end = read_unsigned(reader, 64);
        return offset_from_base(list);
    case DW_LLE_default_location: // It would claim the code whose own entries are lost.
        list->start = TOMBSTONE;
        return ENTRY_RANGE;
    case DW_LLE_startx_endx:
    case DW_LLE_start_end:
        list->start = read(list);
        list->end = read(list);
        return ENTRY_RANGE;
    case DW_LLE_startx_length:
    case DW_LLE_start_length:
        list->start = read(list);
        list->end = list->start + read_unsigned(reader, 64);
        return ENTRY_RANGE;
    default:
        READER_FAIL(reader, reader->next - 1, "a list has an unknown kind of entry");
    }
}

static uint64_t list_offset(Dwarf *dwarf, Unit *unit, ListKind kind, Attribute attribute) {
    if (!form_is_list_index(attribute.form)) {
        return attribute.value;
    }
    const Attribute table = unit->list_tables[kind];
    if (unit->version < 5 || table.size != 4 || attribute.value > INT32_MAX) {
        fail(dwarf->arena->failure, "a list has an index, but its unit has no table for it");
    }
    Reader reader =
        debug_section_reader(dwarf, list_section(unit, kind), table.value + 4 * attribute.value);
    const uint32_t count = max_u32(unit->list_counts[kind], (uint32_t)attribute.value + 1);
    spend_work(dwarf, &reader, count - unit->list_counts[kind]);
    unit->list_counts[kind] = count;
    return table.value + read_fixed(&reader, 4);
}

void read_list(Dwarf *dwarf, Unit *unit, ListKind kind, Attribute attribute, RangeOwner owner) {
    const uint64_t offset = list_offset(dwarf, unit, kind, attribute);
    ListReader list = {dwarf, unit, debug_section_reader(dwarf, list_section(unit, kind), offset),
                       .base = unit->base};
    Reader *const reader = &list.reader;
    for (EntryKind entry = ENTRY_BASE; owner != OWNER_DEAD && entry != ENTRY_END;) {
        spend_work(dwarf, reader, 1);
        entry = unit->version >= 5 ? read_tagged_entry(&list, kind) : read_pair(&list);
        if (entry != ENTRY_RANGE) {
            continue;
        }
        size_t size = 0;
        if (kind == LIST_LOCATIONS) {
            size = unit->version >= 5 ? read_u32(reader) : (size_t)read_fixed(reader, 2);
        }
        add_spans(dwarf, unit, reader, owner, list.start, list.end, read_bytes(reader, size));
    }
}

// Writing. The base address of every unit becomes 0.

static void write_end(const ListWriter *writer) {
    write_fixed(writer->section, 0,
                writer->unit->version >= 5 ? 1 : 2U * writer->unit->address_size);
}

void list_writer_open(ListWriter *writer) {
    Buffer *const section = writer->section;
    const Unit *const unit = writer->unit;
    if (writer->is_open) {
        return;
    }
    writer->is_open = true;
    writer->header = section->size;
    if (unit->version >= 5) {
        const uint32_t count = unit->list_counts[writer->kind];
        write_fixed(section, 0, 4);
        write_fixed(section, unit->version, 2);
        write_fixed(section, unit->address_size, 2);
        write_fixed(section, count, 4);
        writer->table = (uint32_t)section->size;
        for (uint32_t i = 0; i < count; i++) {
            write_fixed(section, (uint64_t)4 * count, 4);
        }
    }
    writer->empty = (uint32_t)section->size;
    write_end(writer);
    writer->list = (uint32_t)section->size;
}

void list_writer_add(ListWriter *writer, AddressRange range, Bytes location) {
    Buffer *const section = writer->section;
    const uint32_t address_size = writer->unit->address_size;
    const bool has_location = writer->kind == LIST_LOCATIONS;
    list_writer_open(writer);
    if (writer->unit->version < 5) {
        if (location.size > UINT16_MAX) {
            return;
        }
        write_fixed(section, range.start, address_size);
        write_fixed(section, range.end, address_size);
        write_fixed(section, location.size, has_location ? 2 : 0);
    } else {
        if (section->size == writer->list || range.start < writer->base) {
            writer->base = range.start;
            buffer_append_byte(section, DW_LLE_base_address - !has_location);
            write_fixed(section, writer->base, address_size);
        }
        buffer_append_byte(section, DW_LLE_offset_pair);
        write_unsigned(section, range.start - writer->base);
        write_unsigned(section, range.end - writer->base);
        if (has_location) {
            write_unsigned(section, location.size);
        }
    }
    buffer_append(section, location);
}

uint32_t list_writer_end(ListWriter *writer) {
    list_writer_open(writer);
    const uint32_t list = writer->list;
    if (writer->section->size == list) {
        return writer->empty;
    }
    write_end(writer);
    writer->list = (uint32_t)writer->section->size;
    return list;
}
