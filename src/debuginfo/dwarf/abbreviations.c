// The shapes of entries, and the forms of their attributes.
#include <inttypes.h>
#include <stdlib.h>

#include "debuginfo/dwarf/model.h"
#include "support/sort.h"

// How a form is encoded: one of these, or else in one byte fewer than its entry says.
enum { UNKNOWN = 0, ADDRESS = 0x20, UNSIGNED, SIGNED, STRING };

#define FIXED(size) ((size) + 1)

static const uint8_t ENCODINGS[DW_FORM_COUNT] = {
    [DW_FORM_addr] = ADDRESS,
    [DW_FORM_block2] = FIXED(2),
    [DW_FORM_block4] = FIXED(4),
    [DW_FORM_data2] = FIXED(2),
    [DW_FORM_data4] = FIXED(4),
    [DW_FORM_data8] = FIXED(8),
    [DW_FORM_string] = STRING,
    [DW_FORM_block] = UNSIGNED,
    [DW_FORM_block1] = FIXED(1),
    [DW_FORM_data1] = FIXED(1),
    [DW_FORM_flag] = FIXED(1),
    [DW_FORM_sdata] = SIGNED,
    [DW_FORM_strp] = FIXED(4),
    [DW_FORM_udata] = UNSIGNED,
    [DW_FORM_ref_addr] = FIXED(4),
    [DW_FORM_ref1] = FIXED(1),
    [DW_FORM_ref2] = FIXED(2),
    [DW_FORM_ref4] = FIXED(4),
    [DW_FORM_ref8] = FIXED(8),
    [DW_FORM_ref_udata] = UNSIGNED,
    [DW_FORM_sec_offset] = FIXED(4),
    [DW_FORM_exprloc] = UNSIGNED,
    [DW_FORM_flag_present] = FIXED(0),
    [DW_FORM_strx] = UNSIGNED,
    [DW_FORM_addrx] = UNSIGNED,
    [DW_FORM_ref_sup4] = FIXED(4),
    [DW_FORM_strp_sup] = FIXED(4),
    [DW_FORM_data16] = FIXED(16),
    [DW_FORM_line_strp] = FIXED(4),
    [DW_FORM_ref_sig8] = FIXED(8),
    [DW_FORM_implicit_const] = FIXED(0),
    [DW_FORM_loclistx] = UNSIGNED,
    [DW_FORM_rnglistx] = UNSIGNED,
    [DW_FORM_ref_sup8] = FIXED(8),
    [DW_FORM_strx1] = FIXED(1),
    [DW_FORM_strx2] = FIXED(2),
    [DW_FORM_strx3] = FIXED(3),
    [DW_FORM_strx4] = FIXED(4),
    [DW_FORM_addrx1] = FIXED(1),
    [DW_FORM_addrx2] = FIXED(2),
    [DW_FORM_addrx3] = FIXED(3),
    [DW_FORM_addrx4] = FIXED(4),
};

static uint32_t encoding_of(const Unit *unit, uint32_t form) {
    const bool is_address =
        ENCODINGS[form] == ADDRESS || (form == DW_FORM_ref_addr && unit->version == 2);
    return is_address ? FIXED(unit->address_size) : ENCODINGS[form];
}

static bool form_is_block(uint32_t form) {
    return form == DW_FORM_exprloc || form == DW_FORM_block || form == DW_FORM_block1 ||
           form == DW_FORM_block2 || form == DW_FORM_block4;
}

Attribute read_attribute(Reader *reader, const uint8_t *start, const Unit *unit, uint32_t form) {
    Attribute attribute = {.offset = (uint32_t)(reader->next - start), .form = form};
    const uint32_t encoding = encoding_of(unit, form);
    if (encoding == UNSIGNED) {
        attribute.value = read_unsigned(reader, 64);
    } else if (encoding == SIGNED) {
        attribute.value = read_signed(reader, 64);
    } else if (encoding == STRING) {
        while (read_byte(reader) != 0) {
        }
    } else {
        attribute.value = read_fixed(reader, encoding - FIXED(0));
    }
    if (form_is_block(form)) {
        read_bytes(reader, attribute.value < SIZE_MAX ? (size_t)attribute.value : SIZE_MAX);
    }
    attribute.size = (uint32_t)(reader->next - start) - attribute.offset;
    return attribute;
}

static SiteKind address_site(uint32_t tag, uint32_t name) {
    if (name == DW_AT_call_return_pc || (name == DW_AT_low_pc && tag == DW_TAG_GNU_call_site)) {
        return SITE_RETURN;
    }
    if (name == DW_AT_call_pc) {
        return SITE_CALL;
    }
    return name == DW_AT_low_pc || name == DW_AT_entry_pc ? SITE_LABEL : SITE_NONE;
}

static SiteKind offset_site(uint32_t name) {
    switch (name) {
    case DW_AT_ranges:
    case DW_AT_start_scope:
        return (SiteKind)LIST_RANGES;
    case DW_AT_location:
    case DW_AT_frame_base:
    case DW_AT_string_length:
    case DW_AT_return_addr:
    case DW_AT_data_member_location:
    case DW_AT_segment:
    case DW_AT_static_link:
    case DW_AT_use_location:
    case DW_AT_vtable_elem_location:
        return (SiteKind)LIST_LOCATIONS;
    case DW_AT_stmt_list:
        return SITE_LINES;
    case DW_AT_macros:
    case DW_AT_GNU_macros:
        return SITE_MACROS;
    default:
        return SITE_NONE;
    }
}

// Before DWARF 4, offsets and expressions had no forms of their own.
static SiteKind site_of(const Unit *unit, uint32_t tag, uint32_t name, uint32_t form) {
    if (form_is_address(form)) {
        return address_site(tag, name);
    }
    if (form_is_block(form)) {
        return form == DW_FORM_exprloc || offset_site(name) == (SiteKind)LIST_LOCATIONS
                   ? SITE_EXPRESSION
                   : SITE_NONE;
    }
    const bool is_offset =
        form == DW_FORM_sec_offset || form == DW_FORM_loclistx || form == DW_FORM_rnglistx ||
        (form == DW_FORM_data4 && unit->version < 4 && name != DW_AT_data_member_location);
    return is_offset ? offset_site(name) : SITE_NONE;
}

static void read_specifications(Abbreviations *table, Abbreviation *abbreviation, Reader *reader,
                                const uint8_t *start, const Unit *unit, Arena *arena) {
    for (;; abbreviation->count++) {
        const uint8_t *const at = reader->next;
        const uint32_t name = read_u32(reader);
        const uint32_t form = read_u32(reader);
        if (name == 0 && form == 0) {
            return;
        }
        if (name == DW_AT_GNU_dwo_name) {
            READER_FAIL(reader, at, "it is split, and the other file cannot be updated");
        }
        if (form >= DW_FORM_COUNT || ENCODINGS[form] == UNKNOWN) {
            READER_FAIL(reader, at, "the form 0x%" PRIx32 " is not supported", form);
        }
        reader_check_limit(reader, at, abbreviation->count + 1, MOST_ATTRIBUTES, "attributes");
        if (form == DW_FORM_implicit_const) {
            read_signed(reader, 64);
        }
        const SiteKind site = site_of(unit, abbreviation->tag, name, form);
        const uint32_t encoding = encoding_of(unit, form);
        const bool is_plain = site == SITE_NONE && encoding < ADDRESS && !form_is_block(form) &&
                              form != DW_FORM_sec_offset;
        abbreviation->size = is_plain && abbreviation->size != NO_INDEX
                                 ? abbreviation->size + encoding - FIXED(0)
                                 : NO_INDEX;
        abbreviation->has_sites |= site != SITE_NONE;
        VECTOR_PUSH(arena, table->specifications,
                    (Specification){name, form, (uint32_t)(at - start), site});
    }
}

static int compare_codes(const void *left, const void *right) {
    const Abbreviation *const a = left;
    const Abbreviation *const b = right;
    const SortKey keys[] = {sort_key(a->code, a->first), sort_key(b->code, b->first)};
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

void abbreviations_read(Abbreviations *table, Dwarf *dwarf, const Unit *unit, uint64_t offset,
                        Arena *arena) {
    Reader reader = debug_section_reader(dwarf, DEBUG_ABBREV, offset);
    table->items.count = 0;
    table->specifications.count = 0;
    bool is_dense = true;
    for (uint32_t code; !reader_at_end(&reader) && (code = read_u32(&reader)) != 0;) {
        Abbreviation abbreviation = {.code = code, .first = table->specifications.count};
        abbreviation.tag = read_u32(&reader);
        abbreviation.has_children = read_byte(&reader) != 0;
        read_specifications(table, &abbreviation, &reader, dwarf->sections[DEBUG_ABBREV].data, unit,
                            arena);
        VECTOR_PUSH(arena, table->items, abbreviation);
        is_dense &= code == table->items.count;
    }
    spend_work(dwarf, &reader, table->items.count + table->specifications.count);
    if (!is_dense) {
        qsort(table->items.items, table->items.count, sizeof(Abbreviation), compare_codes);
    }
}

const Abbreviation *read_abbreviation_code(Reader *reader, const Abbreviations *table) {
    const uint8_t *const at = reader->next;
    const uint32_t code = read_u32(reader);
    if (code == 0) {
        return NULL;
    }
    const uint32_t count = SORTED_COUNT_NEAR(table->items.items, table->items.count, code, code);
    if (count == 0 || table->items.items[count - 1].code != code) {
        READER_FAIL(reader, at, "there is no abbreviation %" PRIu32, code);
    }
    return &table->items.items[count - 1];
}
