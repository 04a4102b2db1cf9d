// Walks the entries of each unit, and notes the attributes that depend on the code.
#include <inttypes.h>

#include "debuginfo/dwarf/model.h"

// In place of a function: that of an entry within one whose code was gone before we read it. Old
// linkers leave such entries with addresses that count from 0, and so look alive.
#define DEAD_FUNCTION (NO_INDEX - 1)

// The code that an entry describes: its own, or else that of the entry around it.
typedef struct Scope {
    uint32_t function;
    uint32_t first_span;
    uint32_t span_count;
} Scope;

typedef struct Walker {
    Dwarf *dwarf;
    Arena *scratch;
    Reader reader;
    const uint8_t *start; // Of the section.
    Unit unit;
    Abbreviations abbreviations;
    uint64_t abbreviations_key;
    VECTOR(Scope) enclosing; // Of each entry whose children are being read.

    // Of the entry at hand.
    Scope scope;
    Attribute attributes[MOST_ATTRIBUTES];
} Walker;

static uint64_t address_of(const Walker *walker, Attribute attribute) {
    if (!form_is_address_index(attribute.form)) {
        return attribute.value;
    }
    Reader reader = address_table_reader(walker->dwarf, &walker->unit, attribute.value);
    return read_fixed(&reader, walker->unit.address_size);
}

static void read_bases(Walker *walker, const Specification *specifications, uint32_t count) {
    Unit *const unit = &walker->unit;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t name = specifications[i].name;
        if (name == DW_AT_addr_base) {
            unit->address_table = walker->attributes[i].value;
        } else if (name == DW_AT_rnglists_base || name == DW_AT_loclists_base) {
            unit->list_tables[name == DW_AT_loclists_base] = walker->attributes[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (specifications[i].name == DW_AT_low_pc) {
            unit->base = address_of(walker, walker->attributes[i]);
        }
    }
}

// An entry keeps its size, so the offset of a list must fit where `high_pc` was.
static bool can_become_list(const Specification *low, const Specification *high, uint32_t size) {
    return high->offset == low->offset + 2 && size == 4 &&
           (low->form == DW_FORM_addr || low->form == DW_FORM_addrx) &&
           (high->form == DW_FORM_data4 || high->form == DW_FORM_addr);
}

static RangeOwner owner_of_extent(const Walker *walker, const Abbreviation *abbreviation) {
    if (walker->scope.function == DEAD_FUNCTION) {
        return OWNER_DEAD;
    }
    if (abbreviation->tag == DW_TAG_subprogram) {
        return OWNER_FUNCTION;
    }
    return walker->enclosing.count == 0 ? OWNER_UNIT : OWNER_INNER;
}

static void read_extent(Walker *walker, const Abbreviation *abbreviation, AddressSite *site,
                        uint32_t low, uint32_t high) {
    const Specification *const specifications =
        walker->abbreviations.specifications.items + abbreviation->first;
    site->high = walker->attributes[high];
    site->specification = specifications[low].offset;
    site->kind = SITE_EXTENT;
    if (abbreviation->tag != DW_TAG_subprogram &&
        can_become_list(&specifications[low], &specifications[high], site->high.size)) {
        site->kind = abbreviation->tag == DW_TAG_compile_unit ? SITE_UNIT : SITE_SCOPE;
    }
    const uint64_t start = address_of(walker, site->attribute);
    const uint64_t end = form_is_address(site->high.form) ? address_of(walker, site->high)
                                                          : start + site->high.value;
    add_spans(walker->dwarf, &walker->unit, &walker->reader, owner_of_extent(walker, abbreviation),
              start, end, (Bytes){0});
}

static void read_address(Walker *walker, const Abbreviation *abbreviation, AddressSite *site,
                         uint32_t index) {
    const Specification *const specifications =
        walker->abbreviations.specifications.items + abbreviation->first;
    const bool is_low = specifications[index].name == DW_AT_low_pc;
    for (uint32_t i = 0; is_low && i < abbreviation->count; i++) {
        if (specifications[i].name == DW_AT_high_pc) {
            read_extent(walker, abbreviation, site, index, i);
            return;
        }
    }
    // A return address belongs to the call before it.
    const uint64_t address = address_of(walker, site->attribute) - (site->kind == SITE_RETURN);
    site->kind = is_low && walker->enclosing.count == 0 ? SITE_BASE : site->kind;
    site->address = (uint32_t)address;
    site->function = walker->scope.function != DEAD_FUNCTION
                         ? old_function_at(walker->dwarf, address)
                         : NO_INDEX;
}

// Returns whether it names anything that has an index. An operand must be followed through the
// scope.
static bool read_expression(Walker *walker, const AddressSite *site) {
    const Bytes expression = attribute_block(walker->start, site->attribute);
    if (site->function == DEAD_FUNCTION ||
        memchr(expression.data, DW_OP_WASM_location, expression.size) == NULL) {
        return false;
    }
    Dwarf *const dwarf = walker->dwarf;
    const ExpressionSurvey survey =
        expression_survey(dwarf, &walker->unit, site->function, expression);
    const bool names_operand = survey.operand != NO_INDEX && site->function != NO_INDEX;
    for (uint32_t i = 0; names_operand && i < walker->scope.span_count; i++) {
        const AddressRange range = dwarf->spans.items[walker->scope.first_span + i].range;
        add_spans(dwarf, &walker->unit, &walker->reader, OWNER_INNER, range.start, range.end,
                  expression);
    }
    return survey.has_indices;
}

static void read_site(Walker *walker, const Abbreviation *abbreviation, uint32_t index) {
    Dwarf *const dwarf = walker->dwarf;
    const Specification *const specification =
        &walker->abbreviations.specifications.items[abbreviation->first + index];
    AddressSite site = {specification->site, walker->attributes[index], walker->scope.function,
                        .first_span = dwarf->spans.count};
    const bool gives_extent =
        specification->name == DW_AT_low_pc || specification->name == DW_AT_ranges;
    const bool is_function = abbreviation->tag == DW_TAG_subprogram && gives_extent;
    walker->scope.function = is_function ? NO_INDEX : walker->scope.function;
    if (site.kind <= SITE_LIST) {
        const RangeOwner owner = owner_of_extent(walker, abbreviation);
        read_list(dwarf, &walker->unit, (ListKind)site.kind, site.attribute,
                  gives_extent || owner == OWNER_DEAD ? owner : OWNER_INNER);
    } else if (form_is_address(site.attribute.form)) {
        read_address(walker, abbreviation, &site, index);
    } else if (site.kind == SITE_EXPRESSION && !read_expression(walker, &site)) {
        return;
    }
    site.span_count = dwarf->spans.count - site.first_span;
    if (gives_extent) {
        walker->scope.first_span = site.first_span;
        walker->scope.span_count = site.span_count;
    }
    if (is_function && site.kind == SITE_LABEL) {
        walker->scope.function = site.function;
    } else if (is_function) {
        walker->scope.function =
            site.span_count != 0 ? dwarf->spans.items[site.first_span].function : DEAD_FUNCTION;
    }
    VECTOR_PUSH(dwarf->arena, dwarf->sites, site);
}

// The addresses come first, since they say which function the other attributes speak of.
static void read_attributes(Walker *walker, const Abbreviation *abbreviation) {
    const Specification *const specifications =
        walker->abbreviations.specifications.items + abbreviation->first;
    for (uint32_t i = 0; i < abbreviation->count; i++) {
        walker->attributes[i] =
            read_attribute(&walker->reader, walker->start, &walker->unit, specifications[i].form);
    }
    if (walker->enclosing.count == 0) {
        read_bases(walker, specifications, abbreviation->count);
    }
    for (uint32_t round = 0; abbreviation->has_sites && round < 2; round++) {
        for (uint32_t i = 0; i < abbreviation->count; i++) {
            const SiteKind kind = specifications[i].site;
            const bool is_late = kind == SITE_EXPRESSION || kind == (SiteKind)LIST_LOCATIONS;
            if (kind != SITE_NONE && is_late == (round != 0)) {
                read_site(walker, abbreviation, i);
            }
        }
    }
}

static void read_entries(Walker *walker) {
    walker->enclosing.count = 0;
    while (!reader_at_end(&walker->reader)) {
        const Abbreviation *const abbreviation =
            read_abbreviation_code(&walker->reader, &walker->abbreviations);
        if (abbreviation == NULL) {
            walker->enclosing.count -= walker->enclosing.count > 1;
            continue;
        }
        walker->scope =
            walker->enclosing.count != 0 ? VECTOR_LAST(walker->enclosing) : (Scope){NO_INDEX, 0, 0};
        if (abbreviation->size != NO_INDEX) {
            read_bytes(&walker->reader, abbreviation->size);
        } else {
            read_attributes(walker, abbreviation);
        }
        if (abbreviation->has_children || walker->enclosing.count == 0) {
            VECTOR_PUSH(walker->scratch, walker->enclosing, walker->scope);
        }
    }
}

static void read_header(Walker *walker) {
    enum { TYPE_SIGNATURE_AND_OFFSET = 12 };
    Reader *const reader = &walker->reader;
    Unit *const unit = &walker->unit;
    const uint8_t *const at = reader->next;
    const uint64_t version = read_fixed(reader, 2);
    if (version < 2 || version > 5) {
        READER_FAIL(reader, at, "version %" PRIu64 " is not supported", version);
    }
    unit->version = (uint8_t)version;
    uint32_t type = unit->section == DEBUG_TYPES ? DW_UT_type : DW_UT_compile;
    if (version == 5) {
        type = read_byte(reader);
        unit->address_size = read_byte(reader);
    }
    const uint64_t abbreviations = read_fixed(reader, 4);
    unit->address_size = version == 5 ? unit->address_size : read_byte(reader);
    if (type < DW_UT_compile || type > DW_UT_partial) {
        READER_FAIL(reader, at, "it is split, and the other file cannot be updated");
    }
    if (unit->address_size != 4 && unit->address_size != 8) {
        READER_FAIL(reader, at, "an address must have 4 or 8 bytes");
    }
    read_bytes(reader, type == DW_UT_type ? TYPE_SIGNATURE_AND_OFFSET : 0);

    const uint64_t key = abbreviations << 16 | version << 8 | unit->address_size;
    if (key != walker->abbreviations_key) {
        walker->abbreviations_key = key;
        abbreviations_read(&walker->abbreviations, walker->dwarf, unit, abbreviations,
                           walker->scratch);
    }
}

void read_sites(Dwarf *dwarf, DebugSection section, Arena *scratch) {
    if (dwarf->sections[section].size == 0) {
        return;
    }
    Reader units = debug_section_reader(dwarf, section, 0);
    Walker walker = {.dwarf = dwarf, .scratch = scratch, .start = units.next};
    while (!reader_at_end(&units)) {
        walker.unit = (Unit){.offset = (uint32_t)(units.next - walker.start),
                             .section = section,
                             .first_site = dwarf->sites.count};
        walker.reader = read_unit(&units);
        read_header(&walker);
        read_entries(&walker);
        walker.unit.end_site = dwarf->sites.count;
        VECTOR_PUSH(dwarf->arena, dwarf->units, walker.unit);
    }
}
