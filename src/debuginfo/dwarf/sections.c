// Finds the sections and the functions, and reads and writes what the sections are made of.
#include "debuginfo/dwarf/model.h"
#include "support/sort.h"

enum { FREE_WORK = 1 << 20, WORK_PER_BYTE = 4 };

const char *debug_section_name(DebugSection section) {
    static const char *const names[DEBUG_SECTION_COUNT] = {
        ".debug_info",     ".debug_types",  ".debug_abbrev", ".debug_addr",
        ".debug_macro",    ".debug_ranges", ".debug_loc",    ".debug_rnglists",
        ".debug_loclists", ".debug_line",   ".debug_aranges"};
    return names[section];
}

Reader debug_section_reader(const Dwarf *dwarf, DebugSection section, uint64_t offset) {
    const Bytes bytes = dwarf->sections[section];
    if (bytes.data == NULL || offset > bytes.size) {
        fail(dwarf->arena->failure, "an offset lies outside %s", debug_section_name(section));
    }
    return (Reader){bytes.data + offset, bytes.data + bytes.size, dwarf->module->input.data,
                    dwarf->arena->failure};
}

Reader read_unit(Reader *reader) {
    const uint64_t length = read_fixed(reader, 4);
    if (length == UINT32_MAX) {
        READER_FAIL(reader, reader->next - 4, "the 64-bit format is not supported");
    }
    const Bytes contents = read_bytes(reader, (size_t)length);
    return (Reader){contents.data, reader->next, reader->origin, reader->failure};
}

uint64_t read_fixed(Reader *reader, uint32_t size) {
    const uint8_t *const bytes = read_bytes(reader, size).data;
    uint64_t value = 0;
    while (size-- > 0) {
        value = value << 8 | bytes[size];
    }
    return value;
}

void put_fixed(uint8_t *bytes, uint64_t value, uint32_t size) {
    for (uint32_t i = 0; i < size; i++, value >>= 8) {
        bytes[i] = (uint8_t)value;
    }
}

void write_fixed(Buffer *buffer, uint64_t value, uint32_t size) {
    put_fixed(buffer_reserve(buffer, size), value, size);
    buffer->size += size;
}

bool put_padded(uint8_t *bytes, uint64_t value, uint32_t size) {
    for (uint32_t i = 0; i < size; i++, value >>= 7) {
        bytes[i] = (uint8_t)((value & 0x7F) | (i + 1 < size ? 0x80 : 0));
    }
    return value == 0;
}

void finish_unit(Buffer *buffer, size_t offset) {
    put_fixed(buffer->data + offset, buffer->size - offset - 4, 4);
}

void spend_work(Dwarf *dwarf, const Reader *reader, size_t work) {
    if (work > dwarf->work_left) {
        READER_FAIL(reader, reader->next, "its tables and lists overlap too much");
    }
    dwarf->work_left -= work;
}

uint32_t old_function_at(const Dwarf *dwarf, uint64_t address) {
    const uint32_t count =
        SORTED_COUNT_UP_TO(dwarf->functions.items, dwarf->functions.count, (uint32_t)address);
    return count != 0 && address < dwarf->functions.items[count - 1].body.end ? count - 1
                                                                              : NO_INDEX;
}

static Bytes find_section(const Module *module, const char *name) {
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        if (bytes_is(module->custom_sections.items[i].name, name)) {
            return module->custom_sections.items[i].contents;
        }
    }
    return (Bytes){0};
}

bool module_has_dwarf(const Module *module) {
    return find_section(module, debug_section_name(DEBUG_INFO)).size != 0 ||
           find_section(module, debug_section_name(DEBUG_LINE)).size != 0;
}

// Any other section may hold addresses that we do not know of, and is dropped.
static void find_sections(Dwarf *dwarf) {
    static const char *const lasting[] = {
        ".debug_str",      ".debug_line_str",   ".debug_str_offsets",  ".debug_names",
        ".debug_pubnames", ".debug_pubtypes",   ".debug_gnu_pubnames", ".debug_gnu_pubtypes",
        ".debug_macinfo",  ".debug_gdb_scripts"};
    for (DebugSection section = 0; section < DEBUG_SECTION_COUNT; section++) {
        dwarf->sections[section] = find_section(dwarf->module, debug_section_name(section));
        dwarf->work_left += WORK_PER_BYTE * dwarf->sections[section].size;
    }
    for (size_t i = 0; i < COUNT_OF(lasting); i++) {
        const CustomSection section = {bytes_of(lasting[i]),
                                       .contents = find_section(dwarf->module, lasting[i])};
        if (section.contents.data != NULL) {
            VECTOR_PUSH(dwarf->arena, dwarf->lasting, section);
        }
    }
}

static void find_functions(Dwarf *dwarf) {
    const Module *const module = dwarf->module;
    if (module->input_code.size == 0) {
        return;
    }
    Reader reader = reader_make(module->input_code, dwarf->arena->failure);
    const uint32_t count = read_u32(&reader);
    dwarf->code_origin = (Origin)(module->input_code.data - module->input.data);
    dwarf->first_function = module->functions.count - count;
    VECTOR_RESERVE(dwarf->arena, dwarf->functions, count);
    for (FunctionId id = dwarf->first_function; id < module->functions.count; id++) {
        const uint32_t entry = (uint32_t)reader_offset(&reader);
        const uint32_t size = (uint32_t)read_sized_bytes(&reader).size;
        const uint32_t end = (uint32_t)reader_offset(&reader);
        VECTOR_PUSH(dwarf->arena, dwarf->functions,
                    (OldFunction){entry,
                                  {end - size, end},
                                  .provenance = module->functions.items[id].body.provenance});
    }
}

static void watch_variables(void *state, Worker *worker, FunctionId id) {
    Dwarf *const dwarf = state;
    const IndexVector locals = dwarf->functions.items[id - dwarf->first_function].locals;
    SortKey *const keys = ARENA_ARRAY(&worker->scratch, SortKey, locals.count);
    for (uint32_t i = 0; i < locals.count; i++) {
        keys[i] = locals.items[i];
    }
    sort_keys(keys, locals.count);
    VECTOR(WatchedLocal) watched = {0};
    for (uint32_t i = 0; i < locals.count; i++) {
        if (i == 0 || keys[i] != keys[i - 1]) {
            VECTOR_PUSH(&worker->lasting, watched,
                        (WatchedLocal){(uint32_t)keys[i], (uint32_t)keys[i]});
        }
    }
    Code *const body = &dwarf->module->functions.items[id].body;
    Provenance *const provenance = ARENA_COPY(&worker->lasting, Provenance, body->provenance, 1);
    provenance->watched = watched.items;
    provenance->watched_count = watched.count;
    body->provenance = provenance;
    operands_survey(dwarf, id - dwarf->first_function, worker);
}

static void read_all_sites(void *state) {
    Dwarf *const dwarf = state;
    Arena *const scratch = &context_main_worker(dwarf->module->context)->scratch;
    // About what LLVM's output needs, since an arena keeps every copy that growth leaves behind.
    const Bytes *const sections = dwarf->sections;
    VECTOR_RESERVE(dwarf->arena, dwarf->sites, sections[DEBUG_INFO].size / 32);
    VECTOR_RESERVE(dwarf->arena, dwarf->spans,
                   sections[DEBUG_INFO].size / 64 +
                       (sections[DEBUG_LOC].size + sections[DEBUG_LOCLISTS].size) / 12);
    read_sites(dwarf, DEBUG_INFO, scratch);
    read_sites(dwarf, DEBUG_TYPES, scratch);
}

const Dwarf *dwarf_read(Module *module, bool follows_variables) {
    Dwarf *const dwarf = ARENA_ARRAY(module->arena, Dwarf, 1);
    *dwarf = (Dwarf){.module = module,
                     .arena = module->arena,
                     .follows_variables = follows_variables,
                     .global_count = module->globals.count,
                     .work_left = FREE_WORK};
    find_sections(dwarf);
    find_functions(dwarf);

    Worker *const worker = context_main_worker(module->context);
    const ArenaMark mark = arena_mark(&worker->scratch);
    if (!failure_guard(&worker->failure, read_all_sites, dwarf)) {
        dwarf->failure = ARENA_COPY(module->arena, Diagnostic, &worker->failure.diagnostic, 1);
    } else if (follows_variables) {
        module_for_each_body(module, watch_variables, dwarf);
    }
    arena_release(&worker->scratch, mark);
    return dwarf;
}
