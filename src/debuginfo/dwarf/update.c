// Patches the sites, and gathers the new sections.
#include "debuginfo/dwarf/model.h"
#include "support/bits.h"
#include "support/sort.h"
#include "wasm/leb128.h"

typedef struct Updater {
    const Dwarf *dwarf;
    CodeLayout layout;
    Arena *scratch;
    Arena *temporary;
    AddressMap map;
    Buffer sections[DEBUG_SECTION_COUNT];
    MovedTables line_tables;
    BitSet is_listed; // By function: in `.debug_aranges`.

    const Unit *unit; // The one at hand.
    uint8_t *entries; // Its section.
    ListWriter lists[LIST_KIND_COUNT];
    AddressRanges ranges;
    VECTOR(SortKey) keys;
    Buffer expression;
} Updater;

static void put_value(const Updater *updater, Attribute attribute, uint64_t value) {
    uint8_t *const bytes = updater->entries + attribute.offset;
    const bool is_varying = attribute.form == DW_FORM_udata || attribute.form == DW_FORM_sdata;
    if (!is_varying) {
        put_fixed(bytes, value, attribute.size);
    }
    if (is_varying ? !put_padded(bytes, value, attribute.size)
                   : value > low_bits(8 * attribute.size)) {
        fail(updater->scratch->failure, "a value no longer fits its form");
    }
}

static void put_address(const Updater *updater, Attribute attribute, uint64_t address) {
    const Unit *const unit = updater->unit;
    if (form_is_address_index(attribute.form)) { // Reading has checked the index.
        put_fixed(updater->sections[DEBUG_ADDR].data + unit->address_table +
                      attribute.value * unit->address_size,
                  address, unit->address_size);
    } else {
        put_fixed(updater->entries + attribute.offset, address, attribute.size);
    }
}

// Sets `ranges` to the new code of all the site's spans, by address and with neighbours joined.
static void map_spans(Updater *updater, const AddressSite *site) {
    AddressRanges *const ranges = &updater->ranges;
    ranges->count = 0;
    for (uint32_t i = 0; i < site->span_count; i++) {
        const ListSpan *const span = &updater->dwarf->spans.items[site->first_span + i];
        address_map_range(&updater->map, span->function, span->range, ranges, updater->scratch);
    }
    updater->keys.count = 0;
    for (uint32_t i = 0; i < ranges->count; i++) {
        VECTOR_PUSH(updater->scratch, updater->keys,
                    sort_key(ranges->items[i].start, ranges->items[i].end));
    }
    sort_keys(updater->keys.items, updater->keys.count);
    ranges->count = 0;
    for (uint32_t i = 0; i < updater->keys.count; i++) {
        const AddressRange range = {sort_key_rank(updater->keys.items[i]),
                                    sort_key_id(updater->keys.items[i])};
        if (ranges->count != 0 && range.start <= VECTOR_LAST(*ranges).end) {
            VECTOR_LAST(*ranges).end = max_u32(VECTOR_LAST(*ranges).end, range.end);
        } else {
            ranges->items[ranges->count++] = range;
        }
    }
}

// Bounds the output: many entries may each split into many pieces, each with a long expression.
static bool has_room(const Updater *updater, ListKind kind) {
    enum { FREE_ROOM = 1 << 20, ROOM_PER_BYTE = 8 };
    return updater->lists[kind].section->size <=
           FREE_ROOM + (uint64_t)ROOM_PER_BYTE * updater->dwarf->module->input.size;
}

static uint32_t write_ranges(Updater *updater, const AddressSite *site) {
    map_spans(updater, site);
    if (updater->ranges.count > site->span_count && !has_room(updater, LIST_RANGES)) {
        updater->ranges.count = 0;
    }
    for (uint32_t i = 0; i < updater->ranges.count; i++) {
        list_writer_add(&updater->lists[LIST_RANGES], updater->ranges.items[i], (Bytes){0});
    }
    return list_writer_end(&updater->lists[LIST_RANGES]);
}

// Returns whether anything is left of it.
static bool rewrite_location(Updater *updater, const ListSpan *span, uint32_t operand) {
    expression_rewrite(
        &(ExpressionContext){&updater->map, updater->unit, span->function, span->operand, operand},
        span->location, &updater->expression);
    return updater->expression.size != 0;
}

static uint32_t write_locations(Updater *updater, const AddressSite *site) {
    ListWriter *const writer = &updater->lists[LIST_LOCATIONS];
    for (uint32_t id = site->first_span; id < site->first_span + site->span_count; id++) {
        const ListSpan *const span = &updater->dwarf->spans.items[id];
        const OperandPlaces places = updater->map.operands[id];
        for (uint32_t i = 0; i < places.count && has_room(updater, LIST_LOCATIONS) &&
                             rewrite_location(updater, span, places.items[i].operand);
             i++) {
            list_writer_add(writer, places.items[i].range, buffer_bytes(&updater->expression));
        }
        updater->ranges.count = 0;
        if (places.count == 0 && rewrite_location(updater, span, NO_INDEX)) {
            address_map_range(&updater->map, span->function, span->range, &updater->ranges,
                              updater->scratch);
        }
        for (uint32_t i = 0; i < updater->ranges.count && has_room(updater, LIST_LOCATIONS); i++) {
            list_writer_add(writer, updater->ranges.items[i], buffer_bytes(&updater->expression));
        }
    }
    return list_writer_end(writer);
}

static void update_list(Updater *updater, const AddressSite *site) {
    const ListWriter *const writer = &updater->lists[site->kind];
    const uint32_t list =
        writer->kind == LIST_RANGES ? write_ranges(updater, site) : write_locations(updater, site);
    if (form_is_list_index(site->attribute.form)) {
        put_fixed(writer->section->data + writer->table + 4 * site->attribute.value,
                  list - writer->table, 4);
    } else {
        put_value(updater, site->attribute, list);
    }
}

// Its code need no longer be in one piece, so its abbreviation changes, for all that use it. An
// index may be shared, so `entry_pc` is then a constant: 0 is the start of the first range.
static void update_scope(Updater *updater, const AddressSite *site) {
    uint8_t *const specification = updater->sections[DEBUG_ABBREV].data + site->specification;
    specification[2] = DW_AT_ranges;
    specification[3] = updater->unit->version >= 4 ? DW_FORM_sec_offset : DW_FORM_data4;
    put_fixed(updater->entries + site->high.offset, write_ranges(updater, site), 4);
    if (site->kind == SITE_UNIT) {
        put_address(updater, site->attribute, 0);
        return;
    }
    specification[0] = DW_AT_entry_pc;
    if (site->attribute.form == DW_FORM_addr) {
        put_address(updater, site->attribute,
                    updater->ranges.count != 0 ? updater->ranges.items[0].start : TOMBSTONE);
    } else {
        specification[1] = DW_FORM_udata;
        put_padded(updater->entries + site->attribute.offset, 0, site->attribute.size);
    }
}

static void update_extent(Updater *updater, const AddressSite *site) {
    map_spans(updater, site);
    const AddressRanges ranges = updater->ranges;
    const uint64_t start = ranges.count != 0 ? ranges.items[0].start : TOMBSTONE;
    const uint64_t end = ranges.count != 0 ? VECTOR_LAST(ranges).end : TOMBSTONE;
    put_address(updater, site->attribute, start);
    if (form_is_address(site->high.form)) {
        put_address(updater, site->high, end);
    } else {
        put_value(updater, site->high, end - start);
    }
}

// Where the operand of an expression is, if that is the same throughout its scope; or NO_INDEX.
static uint32_t steady_operand(Updater *updater, const AddressSite *site) {
    uint32_t operand = NO_INDEX;
    uint32_t uncovered = 0;
    map_spans(updater, site);
    for (uint32_t i = 0; i < updater->ranges.count; i++) {
        uncovered += updater->ranges.items[i].end - updater->ranges.items[i].start;
    }
    for (uint32_t id = site->first_span; id < site->first_span + site->span_count; id++) {
        const OperandPlaces places = updater->map.operands[id];
        for (uint32_t i = 0; i < places.count; i++) {
            operand = operand != NO_INDEX ? operand : places.items[i].operand;
            uncovered -= places.items[i].operand == operand
                             ? places.items[i].range.end - places.items[i].range.start
                             : 0;
        }
    }
    return uncovered == 0 ? operand : NO_INDEX;
}

// A shorter expression is padded in its length. One that cannot be made to fit is given up.
static void update_expression(Updater *updater, const AddressSite *site) {
    const Attribute attribute = site->attribute;
    const Bytes old =
        attribute_block(updater->dwarf->sections[updater->unit->section].data, attribute);
    Buffer *const new = &updater->expression;
    const ListSpan whole = {.function = site->function,
                            .location = old,
                            .operand = site->span_count != 0
                                           ? updater->dwarf->spans.items[site->first_span].operand
                                           : NO_INDEX};
    rewrite_location(updater, &whole, steady_operand(updater, site));
    new->size = new->size <= old.size ? new->size : 0;
    uint8_t *const bytes = updater->entries + attribute.offset;
    const uint32_t length_size = attribute.size - (uint32_t) new->size;
    if (attribute.form == DW_FORM_exprloc && length_size <= MAX_LEB128_SIZE) {
        put_padded(bytes, new->size, length_size);
    } else {
        memset(bytes + attribute.size - old.size, DW_OP_nop, old.size);
    }
    if (new->size != 0) {
        memcpy(bytes + length_size, new->data, new->size);
    }
}

static uint32_t new_line_table(const Updater *updater, uint64_t offset) {
    const MovedTables tables = updater->line_tables;
    const uint32_t count = SORTED_COUNT_UP_TO(tables.items, tables.count, (uint32_t)offset);
    if (count == 0 || tables.items[count - 1].old_offset != offset) {
        fail(updater->scratch->failure, "a unit names a line table that there is not");
    }
    return tables.items[count - 1].offset;
}

static void update_macros(const Updater *updater, uint64_t offset) {
    enum { FLAGS_OFFSET = 2, HAS_LINE_TABLE = 2 };
    Reader reader = debug_section_reader(updater->dwarf, DEBUG_MACRO, offset + FLAGS_OFFSET);
    if ((read_byte(&reader) & HAS_LINE_TABLE) != 0) {
        const uint32_t table = new_line_table(updater, read_fixed(&reader, 4));
        put_fixed(updater->sections[DEBUG_MACRO].data + offset + FLAGS_OFFSET + 1, table, 4);
    }
}

static void update_site(Updater *updater, const AddressSite *site) {
    const ArenaMark mark = arena_mark(updater->temporary);
    switch (site->kind) {
    case SITE_SCOPE:
    case SITE_UNIT:
        update_scope(updater, site);
        break;
    case SITE_EXTENT:
        update_extent(updater, site);
        break;
    case SITE_BASE:
        put_address(updater, site->attribute, 0);
        break;
    case SITE_LABEL:
    case SITE_CALL:
    case SITE_RETURN:
        put_address(updater, site->attribute,
                    address_map_site(&updater->map, site, updater->temporary));
        break;
    case SITE_EXPRESSION:
        update_expression(updater, site);
        break;
    case SITE_LINES:
        put_value(updater, site->attribute, new_line_table(updater, site->attribute.value));
        break;
    case SITE_MACROS:
        update_macros(updater, site->attribute.value);
        break;
    default:
        update_list(updater, site);
    }
    arena_release(updater->temporary, mark);
}

// Sites may share an entry of `.debug_addr`, and then the one that must be exact comes last.
static bool is_exact(SiteKind kind) {
    return kind == SITE_CALL || kind == SITE_RETURN || kind == SITE_EXTENT;
}

static void update_unit(Updater *updater, const Unit *unit) {
    updater->unit = unit;
    updater->entries = updater->sections[unit->section].data;
    for (ListKind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        ListWriter *const writer = &updater->lists[kind];
        *writer = (ListWriter){unit, kind, .section = &updater->sections[list_section(unit, kind)]};
        if (unit->list_tables[kind].size != 0) {
            list_writer_open(writer);
            put_value(updater, unit->list_tables[kind], writer->table);
        }
    }
    const AddressSite *const sites = updater->dwarf->sites.items;
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = unit->first_site; i < unit->end_site; i++) {
            if (is_exact(sites[i].kind) == (round != 0)) {
                update_site(updater, &sites[i]);
            }
        }
    }
    for (ListKind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        if (unit->version >= 5 && updater->lists[kind].is_open) {
            finish_unit(updater->lists[kind].section, updater->lists[kind].header);
        }
    }
}

// The section may list data too, which only the start of a function tells from code.
static void update_address_ranges(Updater *updater) {
    enum { PADDED_HEADER_SIZE = 16, ADDRESS_SIZE_OFFSET = 10 };
    const Dwarf *const dwarf = updater->dwarf;
    Buffer *const output = &updater->sections[DEBUG_ARANGES];
    for (Reader sets = debug_section_reader(dwarf, DEBUG_ARANGES, 0); !reader_at_end(&sets);) {
        const uint8_t *const header = sets.next;
        const size_t offset = output->size;
        Reader reader = read_unit(&sets);
        read_bytes(&reader, PADDED_HEADER_SIZE - 4);
        const uint32_t size = header[ADDRESS_SIZE_OFFSET] == 8 ? 8 : 4;
        buffer_append(output, (Bytes){header, PADDED_HEADER_SIZE});
        while (reader_remaining(&reader) >= (size_t)2 * size) {
            const uint64_t start = read_fixed(&reader, size);
            uint64_t end = start + read_fixed(&reader, size);
            uint32_t i = old_function_at(dwarf, start);
            i = i != NO_INDEX && start <= dwarf->functions.items[i].body.start ? i : NO_INDEX;
            end = i != NO_INDEX && address_is_lost(end) ? dwarf->functions.items[i].body.end : end;
            for (; i < dwarf->functions.count && dwarf->functions.items[i].body.end <= end &&
                   bit_set_add(updater->is_listed, i);
                 i++) {
                const PlacedBody *const placed = updater->map.functions[i].placed;
                if (placed != NULL) {
                    write_fixed(output, placed->start, size);
                    write_fixed(output, placed->size, size);
                }
            }
        }
        write_fixed(output, 0, 2 * size);
        finish_unit(output, offset);
    }
}

static void update_sections(void *state) {
    Updater *const updater = state;
    const Dwarf *const dwarf = updater->dwarf;
    if (dwarf->failure != NULL) {
        fail_with(updater->scratch->failure, dwarf->failure);
    }
    updater->map = address_map_make(dwarf, updater->layout, updater->scratch);
    for (DebugSection section = 0; section < DEBUG_RANGES; section++) {
        buffer_append(&updater->sections[section], dwarf->sections[section]);
    }
    for (DebugSection section = DEBUG_RANGES; section < DEBUG_SECTION_COUNT; section++) {
        buffer_reserve(&updater->sections[section], 2 * dwarf->sections[section].size);
    }
    updater->line_tables =
        rewrite_line_tables(&updater->map, &updater->sections[DEBUG_LINE], updater->scratch);
    for (uint32_t i = 0; i < dwarf->units.count; i++) {
        update_unit(updater, &dwarf->units.items[i]);
    }
    if (dwarf->sections[DEBUG_ARANGES].size != 0) {
        updater->is_listed = bit_set_make(updater->scratch, dwarf->functions.count);
        update_address_ranges(updater);
    }
}

_Noreturn static void fail_naming_the_way_out(Failure *failure) {
    const Diagnostic cause = failure->diagnostic;
    if (cause.out_of_memory) {
        fail_out_of_memory(failure);
    }
    fail_at(failure, cause.offset, "cannot update the DWARF: %s (--strip-dwarf drops it)",
            cause.message);
}

CustomSections dwarf_update(const Dwarf *dwarf) {
    const Module *const module = dwarf->module;
    Worker *const worker = context_main_worker(module->context);
    const ArenaMark mark = arena_mark(&worker->scratch);
    Updater updater = {dwarf, binary_lay_out_code(module, &worker->scratch), &worker->scratch,
                       &worker->temporary, .expression.arena = &worker->scratch};
    for (DebugSection section = 0; section < DEBUG_SECTION_COUNT; section++) {
        updater.sections[section].arena = module->arena;
    }
    const bool is_needed = !updater.layout.is_copied && module_has_dwarf(module);
    if (is_needed && !failure_guard(&worker->failure, update_sections, &updater)) {
        fail_naming_the_way_out(&worker->failure);
    }
    arena_release(&worker->scratch, mark);

    CustomSections sections = {0};
    for (DebugSection section = 0; is_needed && section < DEBUG_SECTION_COUNT; section++) {
        if (updater.sections[section].size != 0 || dwarf->sections[section].data != NULL) {
            VECTOR_PUSH(module->arena, sections,
                        (CustomSection){bytes_of(debug_section_name(section)),
                                        .contents = buffer_bytes(&updater.sections[section])});
        }
    }
    for (uint32_t i = 0; is_needed && i < dwarf->lasting.count; i++) {
        VECTOR_PUSH(module->arena, sections, dwarf->lasting.items[i]);
    }
    return sections;
}
