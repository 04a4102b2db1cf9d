// Reads a module in three steps: find its sections, read the standard ones in order, and validate
// the bodies on the workers. What is long and no body depends on is left to the workers too.
#include <inttypes.h>

#include "binary/binary.h"
#include "binary/component.h"
#include "binary/custom_sections.h"
#include "binary/format.h"
#include "binary/read_sections.h"
#include "support/platform.h"
#include "wasm/limits.h"

typedef enum Keeping {
    KEEP_NOTHING_AND_SKIM, // The instructions of bodies are not even read.
    KEEP_NOTHING,
    KEEP_ALL_BUT_INNER_NAMES,
    KEEP_ALL,
} Keeping;

typedef struct ModuleReader {
    Module *module;
    Validation validation;
    Validator validator;
    Bytes sections[SECTION_ID_COUNT]; // The contents of each; `data` is NULL if it is absent.
    Bytes names;
    FunctionId first_defined_function;
    uint32_t body_count;
    uint32_t data_count;
    FeatureSet used_by_data;
} ModuleReader;

static void read_header(Reader *reader) {
    const size_t size = reader_remaining(reader);
    if (size == 0) {
        READER_FAIL(reader, reader->next, "unexpected end: the input is empty");
    }
    if (memcmp(reader->next, MODULE_HEADER, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0) {
        READER_FAIL(reader, reader->next, "magic header not detected: not a WebAssembly module");
    }
    if (size < MODULE_HEADER_SIZE) {
        READER_FAIL(reader, reader->end, "unexpected end: the input stops inside its header");
    }
    reader_check_limit(reader, reader->next, size, MAX_MODULE_SIZE, "bytes");

    const uint8_t *const header = read_bytes(reader, MODULE_HEADER_SIZE).data;
    const uint8_t *const version = header + MAGIC_SIZE;
    if (component_is_likely((Bytes){header, MODULE_HEADER_SIZE})) {
        READER_FAIL(reader, version, "unknown binary version: this is a component, not a module");
    }
    if (memcmp(header, MODULE_HEADER, MODULE_HEADER_SIZE) != 0) {
        READER_FAIL(reader, version, "unknown binary version: it is not 1");
    }
}

static void add_custom_section(ModuleReader *state, Reader contents, SectionId after) {
    Module *const module = state->module;
    const uint8_t *const start = contents.next;
    CustomSection section = {.name = read_name(&contents), .after = (uint8_t)after};
    section.contents = read_bytes(&contents, reader_remaining(&contents));
    if (bytes_is(section.name, "linking")) {
        READER_FAIL(&contents, start,
                    "this is a relocatable object file (it has a \"linking\" section), and "
                    "rewriting it would break its relocations: link it first");
    }
    if (bytes_is(section.name, NAME_SECTION)) {
        state->names = section.contents;
    } else if (!bytes_is(section.name, TARGET_FEATURES_SECTION) ||
               read_target_features(module, section.contents)) {
        VECTOR_PUSH(module->arena, module->custom_sections, section);
    }
}

static Reader read_section_contents(Reader *reader, SectionId id) {
    const uint8_t *const start = reader->next - 1;
    const uint32_t size = read_u32(reader);
    if (size > reader_remaining(reader)) {
        READER_FAIL(reader, start,
                    "unexpected end: the %s section claims %" PRIu32 " bytes, with %zu left",
                    section_name(id), size, reader_remaining(reader));
    }
    const Bytes contents = read_bytes(reader, size);
    return (Reader){contents.data, reader->next, reader->origin, reader->failure};
}

// This comes first, since `target_features` is the last section but decides what the others may
// use.
static void find_sections(ModuleReader *state, Reader *reader) {
    Module *const module = state->module;
    uint32_t position = 0;
    uint32_t first_trailing = 0;
    while (!reader_at_end(reader)) {
        const uint8_t *const start = reader->next;
        const uint8_t id = read_byte(reader);
        if (id >= SECTION_ID_COUNT) {
            reader_fail_unknown(reader, start, "malformed section id", id, FEATURE_MVP);
        }
        const Reader contents = read_section_contents(reader, id);
        if (id == SECTION_CUSTOM) {
            add_custom_section(state, contents, section_at(position));
            continue;
        }
        const SectionId previous = section_at(position);
        do {
            if (++position == SECTION_ID_COUNT) {
                READER_FAIL(reader, start,
                            "unexpected content after last section: the %s section may not follow "
                            "the %s section",
                            section_name(id), section_name(previous));
            }
        } while (section_at(position) != id);
        state->sections[id] = (Bytes){contents.next, reader_remaining(&contents)};
        first_trailing = module->custom_sections.count;
    }
    for (uint32_t i = first_trailing; i < module->custom_sections.count; i++) {
        module->custom_sections.items[i].after = SECTION_DATA;
    }
}

static void read_start(Validator *validator) {
    Module *const module = validator->module;
    module->start = read_id(validator, SPACE_FUNCTION);
    const DefinedType *const type = module_function_type(module, module->start);
    if (type->parameters.count != 0 || type->results.count != 0) {
        VALIDATOR_FAIL(validator, "start function must not have parameters or results");
    }
}

static void check_body_count(const ModuleReader *state) {
    const uint32_t defined = state->module->functions.count - state->first_defined_function;
    if (state->body_count != defined) {
        VALIDATOR_FAIL(&state->validator,
                       "function and code section have inconsistent lengths: %" PRIu32
                       " and %" PRIu32,
                       defined, state->body_count);
    }
}

static void find_bodies(ModuleReader *state) {
    Reader *const reader = &state->validator.reader;
    state->body_count = read_count(reader);
    check_body_count(state);
    for (uint32_t i = 0; i < state->body_count; i++) {
        Function *const function =
            &state->module->functions.items[state->first_defined_function + i];
        function->body.bytes = read_sized_bytes(reader);
        function->origin = (Origin)(function->body.bytes.data - reader->origin);
    }
}

// A section's count of entries, or 0 if its size could not hold that many.
static uint32_t claimed_count(const ModuleReader *state, SectionId id) {
    const Bytes section = state->sections[id];
    uint64_t count = 0;
    for (size_t i = 0; i < section.size && i < 5 && (i == 0 || section.data[i - 1] >= 0x80); i++) {
        count |= (uint64_t)(section.data[i] & 0x7F) << 7 * i;
    }
    return count <= section.size && count <= MAX_ENTITIES ? (uint32_t)count : 0;
}

// An arena keeps every copy that growth leaves behind, and room that is never touched costs
// nothing. So these have room for the imports, and for most of what the passes add.
static void reserve_entities(ModuleReader *state) {
    Module *const module = state->module;
    const uint32_t imports = claimed_count(state, SECTION_IMPORT);
    const uint32_t functions = claimed_count(state, SECTION_FUNCTION);
    const uint32_t globals = claimed_count(state, SECTION_GLOBAL);
    const uint32_t spare = state->validation.keeps_references ? 1 : 0;
    VECTOR_RESERVE(module->arena, module->functions, imports + functions + functions / 2 * spare);
    VECTOR_RESERVE(module->arena, module->globals, imports + globals + globals / 2 * spare);
}

// Sizes the other long vectors once.
static void reserve_entries(ModuleReader *state, SectionId id, uint32_t count) {
    Module *const module = state->module;
    Arena *const arena = module->arena;
    if (id == SECTION_TYPE) {
        module->type_groups = hash_table_make(arena, count);
        VECTOR_RESERVE(arena, module->types, count);
    } else if (id == SECTION_IMPORT) {
        VECTOR_RESERVE(arena, module->imports, count);
    } else if (id == SECTION_FUNCTION) {
        platform_expect_filling(module->functions.items, count * sizeof(Function));
    } else if (id == SECTION_GLOBAL) {
        platform_expect_filling(module->globals.items, count * sizeof(Global));
    } else if (id == SECTION_EXPORT) {
        VECTOR_RESERVE(arena, module->exports, count);
    } else if (id == SECTION_DATA) {
        VECTOR_RESERVE(arena, module->data, state->validation.keeps_references ? count : 0);
        module->data.count = count;
    }
}

static void read_entries(ModuleReader *state, SectionId id) {
    static void (*const read_entry[SECTION_ID_COUNT])(Validator * validator) = {
        [SECTION_TYPE] = read_type_group,         [SECTION_IMPORT] = read_import,
        [SECTION_FUNCTION] = read_function,       [SECTION_TABLE] = read_table,
        [SECTION_MEMORY] = read_memory,           [SECTION_TAG] = read_tag,
        [SECTION_GLOBAL] = read_global,           [SECTION_EXPORT] = read_export,
        [SECTION_ELEMENT] = read_element_segment, [SECTION_STRINGS] = read_string_literal,
    };
    Validator *const validator = &state->validator;
    if (id == SECTION_STRINGS &&
        (reader_remaining(&validator->reader) < 2 || read_byte(&validator->reader) != 0)) {
        VALIDATOR_FAIL(validator, "malformed section id 0x0e: this is not a strings section");
    }
    const uint32_t count = read_count(&validator->reader);
    reader_check_limit(&validator->reader, validator->at, count,
                       id == SECTION_TYPE ? MAX_TYPES : MAX_ENTITIES, "entries in one section");
    reserve_entries(state, id, count);
    for (uint32_t i = 0; id != SECTION_DATA && i < count; i++) {
        validator->at = validator->reader.next;
        read_entry[id](validator);
    }
}

static void enter_section(Validator *validator, Bytes contents) {
    validator->reader.next = validator->at = contents.data;
    validator->reader.end = contents.data + contents.size;
}

static void leave_section(const Reader *reader, SectionId id) {
    if (!reader_at_end(reader)) {
        READER_FAIL(reader, reader->next,
                    "section size mismatch: the %s section goes on after its last entry",
                    section_name(id));
    }
}

// Of the data section, this reads only the count.
static void read_section(ModuleReader *state, SectionId id) {
    Validator *const validator = &state->validator;
    Reader *const reader = &validator->reader;
    enter_section(validator, state->sections[id]);
    if (id == SECTION_START) {
        read_start(validator);
    } else if (id == SECTION_DATA_COUNT) {
        state->validation.has_data_count = true;
        state->data_count = read_u32(reader);
    } else if (id == SECTION_CODE) {
        find_bodies(state);
    } else {
        read_entries(state, id);
    }
    if (id != SECTION_DATA) {
        leave_section(reader, id);
    }
}

static void read_standard_sections(ModuleReader *state) {
    Module *const module = state->module;
    for (uint32_t position = 1; position < SECTION_ID_COUNT; position++) {
        const SectionId id = section_at(position);
        if (state->sections[id].data != NULL) {
            read_section(state, id);
        }
        if (id == SECTION_IMPORT) {
            state->first_defined_function = module->functions.count;
        } else if (id == SECTION_FUNCTION) {
            state->validation.declared_functions =
                bit_set_make(state->validator.scratch, module->functions.count);
        }
    }

    state->validator.at = module->input.data + module->input.size;
    check_body_count(state);
    if (state->validation.has_data_count && state->data_count != module->data.count) {
        VALIDATOR_FAIL(&state->validator,
                       "data count and data section have inconsistent lengths: %" PRIu32
                       " and %" PRIu32,
                       state->data_count, module->data.count);
    }
}

static void read_data_segments(Validator *validator) {
    const Module *const module = validator->module;
    for (DataId id = 0; id < module->data.count; id++) {
        validator->at = validator->reader.next;
        const DataSegment segment = read_data_segment(validator);
        if (validator->validation->keeps_references) {
            module->data.items[id] = segment;
        }
    }
}

static const SectionId LONG_SECTIONS[] = {SECTION_EXPORT, SECTION_DATA};

static void finish_long_section(void *argument, Worker *worker, uint32_t chore) {
    ModuleReader *const state = argument;
    const SectionId id = LONG_SECTIONS[chore];
    if (state->sections[id].data == NULL) {
        return;
    }
    // An invalid offset could declare a function, and the bodies are reading the shared set.
    Validation validation = state->validation;
    validation.declared_functions = bit_set_make(&worker->scratch, state->module->functions.count);
    Validator validator = {.validation = &validation,
                           .module = state->module,
                           .reader = reader_make(state->module->input, &worker->failure),
                           .scratch = &worker->scratch,
                           .lasting = &worker->lasting,
                           .measures = &validation.measures[worker->index]};
    enter_section(&validator, state->sections[id]);
    read_count(&validator.reader);
    if (id == SECTION_EXPORT) {
        check_export_names(&validator);
    } else {
        read_data_segments(&validator);
        state->used_by_data = validator.used;
    }
    leave_section(&validator.reader, id);
}

static void read_bodies(void *argument) {
    ModuleReader *const state = argument;
    state->validation.announced |= state->validator.used;
    validate_bodies(&state->validator,
                    (Chores){COUNT_OF(LONG_SECTIONS), finish_long_section, state});
}

_Noreturn static void fail_naming_function(const Module *module, Failure *failure,
                                           Diagnostic diagnostic) {
    if (diagnostic.function != NO_INDEX) {
        const Bytes name = module->functions.items[diagnostic.function].entity.name;
        diagnostic.function_name = name.data;
        diagnostic.function_name_size = name.size;
    }
    fail_with(failure, &diagnostic);
}

static void read_module(Module *module, Bytes input, FeatureFlags flags, Keeping keeping) {
    const bool keeps_module = keeping > KEEP_NOTHING;
    Worker *const worker = context_main_worker(module->context);
    const ArenaMark mark = arena_mark(&worker->temporary);
    module->input = input.size == 0 ? bytes_of("") : input;
    // Until they are known: `instruction_signature` gives the narrowest types only with their
    // features.
    module->used_features = FEATURES_ALL;

    ModuleReader state = {.module = module};
    Reader reader = reader_make(module->input, &worker->failure);
    read_header(&reader);
    find_sections(&state, &reader);
    module->input_code = state.sections[SECTION_CODE];

    state.validation = (Validation){.module = module,
                                    .accepted = features_accepted(module->declared_features, flags),
                                    .announced = flags.enabled | module->declared_features,
                                    .keeps_references = keeps_module,
                                    .skips_instructions = keeping == KEEP_NOTHING_AND_SKIM,
                                    .measures = ARENA_ZEROS(&worker->temporary, Measures,
                                                            context_worker_count(module->context))};
    state.validator = (Validator){.validation = &state.validation,
                                  .module = module,
                                  .reader = reader,
                                  .scratch = &worker->temporary,
                                  .lasting = module->arena,
                                  .measures = state.validation.measures};
    reserve_entities(&state);
    read_standard_sections(&state);
    const bool is_valid = failure_guard(&worker->failure, read_bodies, &state);
    const Diagnostic diagnostic = worker->failure.diagnostic;
    if (keeps_module && state.names.size != 0) {
        read_names(module, state.names, keeping == KEEP_ALL);
    }
    if (!is_valid) {
        fail_naming_function(module, &worker->failure, diagnostic);
    }
    if (keeps_module) {
        read_hints(module, &worker->temporary);
    }
    module_measure(module, state.validation.measures);

    FeatureSet used = state.validator.used | state.used_by_data;
    used |= (used & FEATURE_STRINGS) != 0 ? FEATURE_GC : 0; // For `(ref string)`.
    module->uses_legacy_exceptions = (used & USES_LEGACY_EXCEPTIONS) != 0;
    module->uses_exnref = (used & USES_EXNREF) != 0;
    module->used_features = (used & FEATURES_ALL) | features_with_implied(used & FEATURE_GC);
    module->allowed_features =
        features_allowed(module->used_features, module->declared_features, flags);
    arena_release(&worker->temporary, mark);
}

Module *binary_read(Context *context, Bytes input, FeatureFlags flags) {
    Module *const module = module_create(context);
    read_module(module, input, flags, KEEP_ALL);
    return module;
}

Module *binary_read_without_inner_names(Context *context, Bytes input, FeatureFlags flags) {
    Module *const module = module_create(context);
    read_module(module, input, flags, KEEP_ALL_BUT_INNER_NAMES);
    return module;
}

static Inspection inspect(Context *context, Bytes bytes, Keeping keeping) {
    Arena *const scratch = &context_main_worker(context)->scratch;
    const ArenaMark mark = arena_mark(scratch);
    Module *const module = module_create_in(context, scratch);
    read_module(module, bytes, ANY_FEATURES, keeping);
    const Inspection inspection = {module->used_features, module->measures};
    arena_release(scratch, mark);
    return inspection;
}

Inspection binary_validate(Context *context, Bytes bytes) {
    return inspect(context, bytes, KEEP_NOTHING);
}

Inspection binary_skim(Context *context, Bytes bytes) {
    return inspect(context, bytes, KEEP_NOTHING_AND_SKIM);
}
