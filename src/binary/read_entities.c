// Functions, tables, memories, tags and globals, and their imports and exports.
#include <inttypes.h>

#include "binary/format.h"
#include "binary/read_sections.h"
#include "wasm/limits.h"

uint32_t read_id(Validator *validator, Space space) {
    const uint32_t id = read_u32(&validator->reader);
    check_id(validator, space, id);
    return id;
}

static TypeId read_signature(Validator *validator) {
    const TypeId id = read_u32(&validator->reader);
    check_defined_type(validator, id, KIND_FUNCTION);
    return id;
}

static void add_function(Validator *validator, bool imported, bool is_exact) {
    const Function function = {
        .entity.imported = imported, .type = read_signature(validator), .is_inexact = !is_exact};
    VECTOR_PUSH(validator->lasting, validator->module->functions, function);
}

static Limits read_limits(Validator *validator, uint8_t known_flags) {
    Reader *const reader = &validator->reader;
    const uint8_t flags = read_byte(reader);
    if ((flags & ~known_flags) != 0) {
        reader_fail_unknown(reader, reader->next - 1, "malformed limits flags", flags,
                            (flags & ~known_flags) == LIMITS_SHARED ? FEATURE_SHARED_EVERYTHING
                                                                    : FEATURE_MVP);
    }
    Limits limits = {.minimum = read_unsigned(reader, 64),
                     .has_maximum = (flags & LIMITS_MAXIMUM) != 0,
                     .address_type = (flags & LIMITS_64) != 0 ? TYPE_I64 : TYPE_I32};
    if (limits.has_maximum) {
        limits.maximum = read_unsigned(reader, 64);
        if (limits.minimum > limits.maximum) {
            VALIDATOR_FAIL(validator, "size minimum must not be greater than maximum");
        }
    }
    if (limits.address_type == TYPE_I64) {
        validator_use(validator, FEATURE_MEMORY64, "a 64-bit memory or table");
    }
    return limits;
}

// Units of `1 << unit_log2` bytes or slots must be addressable, and their number an address.
static void check_extent(const Validator *validator, Limits limits, uint32_t unit_log2,
                         const char *thing, const char *units) {
    const uint32_t width = limits.address_type == TYPE_I64 ? 64 : 32;
    const uint64_t most = low_bits(width - unit_log2) + (unit_log2 != 0);
    if (limits.minimum > most || limits.maximum > most) {
        VALIDATOR_FAIL(validator, "%s size must be at most %" PRIu64 " %s", thing, most, units);
    }
}

static void add_table(Validator *validator, bool imported, bool has_initializer) {
    Table table = {.entity.imported = imported, .element_type = read_reference_type(validator)};
    table.limits = read_limits(validator, LIMITS_MAXIMUM | LIMITS_64);
    check_extent(validator, table.limits, 0, "table", "elements");
    if (has_initializer) {
        validator_use(validator, FEATURE_GC, "a table with an initial value");
        table.initializer = validate_constant(validator, table.element_type);
    } else if (!imported && !type_is_defaultable(table.element_type)) {
        VALIDATOR_FAIL(validator, "type mismatch: a table without nulls needs an initial value");
    }
    if (validator->module->tables.count != 0) {
        validator_use(validator, FEATURE_REFERENCE_TYPES, "a second table");
    }
    VECTOR_PUSH(validator->lasting, validator->module->tables, table);
}

static void add_memory(Validator *validator, bool imported) {
    Module *const module = validator->module;
    const uint8_t flags = peek_byte(&validator->reader);
    const Limits limits =
        read_limits(validator, LIMITS_MAXIMUM | LIMITS_SHARED | LIMITS_64 | LIMITS_PAGE_SIZE);
    const uint32_t page_size_log2 =
        (flags & LIMITS_PAGE_SIZE) != 0 ? read_u32(&validator->reader) : DEFAULT_PAGE_SIZE_LOG2;
    if (page_size_log2 != DEFAULT_PAGE_SIZE_LOG2) {
        if (page_size_log2 != 0) {
            VALIDATOR_FAIL(validator, "invalid custom page size: it must be 1 or 65536");
        }
        validator_use(validator, FEATURE_CUSTOM_PAGE_SIZES, "a page size of 1");
    }
    check_extent(validator, limits, page_size_log2, "memory", "pages");

    const bool is_shared = (flags & LIMITS_SHARED) != 0;
    if (is_shared) {
        validator_use(validator, FEATURE_THREADS, "a shared memory");
        if (!limits.has_maximum) {
            VALIDATOR_FAIL(validator, "shared memory must have maximum");
        }
    }
    if (module->memories.count != 0) {
        validator_use(validator, FEATURE_MULTIMEMORY, "a second memory");
    }
    reader_check_limit(&validator->reader, validator->at, module->memories.count + 1, MAX_MEMORIES,
                       "memories");
    VECTOR_PUSH(validator->lasting, module->memories,
                (Memory){{.imported = imported}, limits, is_shared, (uint8_t)page_size_log2});
}

static void add_tag(Validator *validator, bool imported) {
    Reader *const reader = &validator->reader;
    validator_use(validator, FEATURE_EXCEPTION_HANDLING, "a tag");
    const uint8_t attribute = read_byte(reader);
    if (attribute != 0) {
        reader_fail_unknown(reader, reader->next - 1, "malformed tag attribute", attribute,
                            FEATURE_MVP);
    }
    const Tag tag = {.entity.imported = imported, .type = read_signature(validator)};
    if (validator->module->types.items[tag.type].results.count != 0) {
        validator_relax(validator, FEATURE_STACK_SWITCHING, "non-empty tag result type");
    }
    VECTOR_PUSH(validator->lasting, validator->module->tags, tag);
}

static void add_global(Validator *validator, bool imported) {
    Global global = {.entity.imported = imported, .type = read_checked_type(validator)};
    global.is_mutable = read_mutability(&validator->reader);
    if (!imported) {
        global.initializer = validate_constant(validator, global.type);
    } else if (global.is_mutable) {
        validator_use(validator, FEATURE_MUTABLE_GLOBALS, "importing a mutable global");
    }
    VECTOR_PUSH(validator->lasting, validator->module->globals, global);
}

void read_function(Validator *validator) {
    add_function(validator, false, true);
}

void read_table(Validator *validator) {
    Reader *const reader = &validator->reader;
    const bool has_initializer = peek_byte(reader) == BYTE_TABLE_INITIALIZER;
    if (has_initializer && read_bytes(reader, 2).data[1] != 0) {
        READER_FAIL(reader, reader->next - 1, "zero byte expected");
    }
    add_table(validator, false, has_initializer);
}

void read_memory(Validator *validator) {
    add_memory(validator, false);
}

void read_tag(Validator *validator) {
    add_tag(validator, false);
}

void read_global(Validator *validator) {
    add_global(validator, false);
}

static Space read_external_kind(Reader *reader, bool imported) {
    const uint8_t kind = read_byte(reader);
    if (kind < EXTERNAL_KIND_COUNT) {
        return (Space)(FIRST_EXTERNAL_SPACE + kind);
    }
    if (imported && kind == BYTE_EXACT_FUNCTION) {
        return SPACE_FUNCTION;
    }
    reader_fail_unknown(reader, reader->next - 1,
                        imported ? "malformed import kind" : "malformed export kind", kind,
                        FEATURE_MVP);
}

// Reads the kind and the type.
static void add_import(Validator *validator, Bytes from, Bytes name) {
    Reader *const reader = &validator->reader;
    reader_check_limit(reader, validator->at, validator->module->imports.count + 1, MAX_ENTITIES,
                       "imports");
    Import import = {.module = from, .name = name};
    const bool is_exact = peek_byte(reader) == BYTE_EXACT_FUNCTION;
    validator_use(validator, is_exact ? FEATURE_CUSTOM_DESCRIPTORS | FEATURE_GC : FEATURE_MVP,
                  "an exact import");
    import.space = read_external_kind(reader, true);
    import.id = module_entity_count(validator->module, import.space);
    switch (import.space) {
    case SPACE_FUNCTION:
        add_function(validator, true, is_exact);
        break;
    case SPACE_TABLE:
        add_table(validator, true, false);
        break;
    case SPACE_MEMORY:
        add_memory(validator, true);
        break;
    case SPACE_GLOBAL:
        add_global(validator, true);
        break;
    default:
        add_tag(validator, true);
        break;
    }
    VECTOR_PUSH(validator->lasting, validator->module->imports, import);
}

// Checks a kind and a type against a module that has nothing but the types, and is then forgotten.
static void skip_import_type(Validator *validator) {
    Module types_only = {.types = validator->module->types};
    Validator trial = *validator;
    trial.module = &types_only;
    trial.lasting = trial.scratch;
    add_import(&trial, (Bytes){NULL, 0}, (Bytes){NULL, 0});
    validator->reader = trial.reader;
    validator->used = trial.used;
}

// The one type is read again for each name.
static void read_import_names(Validator *validator, Bytes from) {
    const Reader type = validator->reader;
    skip_import_type(validator);
    Reader names = validator->reader;
    for (uint32_t left = read_count(&names); left > 0; left--) {
        validator->reader = type;
        add_import(validator, from, read_name(&names));
    }
    validator->reader = names;
}

void read_import(Validator *validator) {
    Reader *const reader = &validator->reader;
    const Bytes from = read_name(reader);
    const Bytes name = read_name(reader);
    const uint8_t form = name.size == 0 ? peek_byte(reader) : 0;
    if (form != BYTE_COMPACT_IMPORTS && form != BYTE_COMPACT_IMPORT_NAMES) {
        add_import(validator, from, name);
        return;
    }
    read_byte(reader);
    validator_use(validator, FEATURE_COMPACT_IMPORTS, "a group of imports");
    if (form == BYTE_COMPACT_IMPORT_NAMES) {
        read_import_names(validator, from);
        return;
    }
    for (uint32_t left = read_count(reader); left > 0; left--) {
        validator->at = reader->next;
        add_import(validator, from, read_name(reader));
    }
}

void read_export(Validator *validator) {
    Module *const module = validator->module;
    Export export = {.name = read_sized_bytes(&validator->reader)};
    export.space = read_external_kind(&validator->reader, false);
    export.id = read_id(validator, export.space);
    if (export.space == SPACE_FUNCTION) {
        bit_set_add(validator->validation->declared_functions, export.id);
    } else if (export.space == SPACE_GLOBAL && module->globals.items[export.id].is_mutable) {
        validator_use(validator, FEATURE_MUTABLE_GLOBALS, "exporting a mutable global");
    }
    VECTOR_PUSH(validator->lasting, module->exports, export);
}

void check_export_names(Validator *validator) {
    const Module *const module = validator->module;
    HashTable seen = hash_table_make(validator->scratch, module->exports.count);
    for (uint32_t i = 0; i < module->exports.count; i++) {
        validator->at = validator->reader.next;
        const Bytes name = read_name(&validator->reader);
        HashProbe probe = hash_table_probe(&seen, hash_bytes(0, name));
        for (uint32_t other; hash_probe_next(&probe, &other);) {
            if (bytes_equal(module->exports.items[other].name, name)) {
                VALIDATOR_FAIL(validator,
                               "duplicate export name, in exports %" PRIu32 " and %" PRIu32, other,
                               i);
            }
        }
        hash_probe_insert(&probe, i);
        read_byte(&validator->reader);
        read_u32(&validator->reader);
    }
}
