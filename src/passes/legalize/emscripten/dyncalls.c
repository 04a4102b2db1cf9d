// Lets JavaScript call a function pointer without the table: the export `dynCall_SIGNATURE(slot,
// ...)` calls that slot. Being an export, it can be legalized, and Asyncify can rewind into it.
#include "code/entities.h"
#include "passes/legalize/emscripten/invokes.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "support/name_set.h"

#define PREFIX "dynCall_"

static const char LETTERS[] = {[TYPE_NONE] = 'v', [TYPE_I32] = 'i', [TYPE_I64] = 'j',
                               [TYPE_F32] = 'f',  [TYPE_F64] = 'd', [TYPE_V128] = 'V'};

typedef struct Generator {
    Module *module;
    Arena *arena;
    bool wants_only_i64;
    // The names that are taken, and then those of the signatures. Only the first of each counts.
    Names names;
    IndexVector signatures;
} Generator;

static bool has_i64(TypeList types) {
    for (uint32_t i = 0; i < types.count; i++) {
        if (types.items[i] == TYPE_I64) {
            return true;
        }
    }
    return false;
}

// Returns false for a reference, which has none.
static bool append_letters(Buffer *name, TypeList types) {
    for (uint32_t i = 0; i < types.count; i++) {
        if (type_is_reference(types.items[i])) {
            return false;
        }
        buffer_append_byte(name, (uint8_t)LETTERS[types.items[i]]);
    }
    return true;
}

static void consider_signature(Generator *generator, TypeId id) {
    const Module *const module = generator->module;
    const DefinedType *const type = &module->types.items[id];
    if (generator->wants_only_i64 && !has_i64(type->parameters) && !has_i64(type->results)) {
        return;
    }
    if (type->results.count > 1) {
        fail(module->arena->failure,
             "a dynCall cannot be generated for a function with several results");
    }
    Buffer name = {.arena = module->arena};
    buffer_printf(&name, PREFIX);
    if (append_letters(&name, type->results.count != 0 ? type->results : TYPES(TYPE_NONE)) &&
        append_letters(&name, type->parameters)) {
        VECTOR_PUSH(generator->arena, generator->names, buffer_bytes(&name));
        VECTOR_PUSH(generator->arena, generator->signatures, id);
    }
}

static void note_taken(Generator *generator, Bytes name) {
    if (bytes_start_with(name, PREFIX)) {
        VECTOR_PUSH(generator->arena, generator->names, name);
    }
}

static void collect_taken_names(Generator *generator) {
    const Module *const module = generator->module;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        note_taken(generator, module->exports.items[i].name);
    }
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (!module->functions.items[id].entity.removed) {
            note_taken(generator, module->functions.items[id].entity.name);
        }
    }
}

// The linker puts every function whose address is taken in a table's first segment.
static void collect_from_tables(Generator *generator) {
    const Module *const module = generator->module;
    const BitSet seen_tables = bit_set_make(generator->arena, module->tables.count);
    const BitSet seen_types = bit_set_make(generator->arena, module->types.count);
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        if (segment->entity.removed || segment->mode != SEGMENT_ACTIVE ||
            !bit_set_add(seen_tables, segment->table)) {
            continue;
        }
        for (uint32_t i = 0; i < segment->items.count; i++) {
            const ElementItem item = segment->items.items[i];
            if (item.expression == NULL &&
                bit_set_add(seen_types, module->functions.items[item.function].type)) {
                consider_signature(generator, module->functions.items[item.function].type);
            }
        }
    }
}

static void collect_from_invokes(Generator *generator) {
    Module *const module = generator->module;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        if (!import_is_invoke(import) || module->functions.items[import->id].entity.removed) {
            continue;
        }
        const DefinedType type = *module_function_type(module, import->id);
        if (type.parameters.count != 0) {
            const TypeList arguments = {type.parameters.items + 1, type.parameters.count - 1};
            consider_signature(generator, module_intern_signature(module, arguments, type.results));
        }
    }
}

static TableId import_table(Module *module) {
    const Bytes name = bytes_of("__indirect_function_table");
    const ValueType address_type =
        module->memories.count != 0 ? module->memories.items[0].limits.address_type : TYPE_I32;
    const TableId id = module->tables.count;
    VECTOR_PUSH(module->arena, module->tables,
                (Table){.entity = {.name = name, .imported = true},
                        .element_type = TYPE_FUNCREF,
                        .limits.address_type = address_type});
    VECTOR_PUSH(module->arena, module->imports, (Import){bytes_of("env"), name, SPACE_TABLE, id});
    return id;
}

static TableId find_table(Module *module) {
    for (TableId id = 0; id < module->tables.count; id++) {
        const Table *const table = &module->tables.items[id];
        if (table->entity.removed) {
            continue;
        }
        if (!type_is_subtype(module, table->element_type, TYPE_FUNCREF)) {
            fail(module->arena->failure, "a dynCall needs the first table to hold functions");
        }
        return id;
    }
    return import_table(module);
}

static void add_dyncall(const Generator *generator, Bytes name, TypeId signature) {
    Module *const module = generator->module;
    const TableId table = find_table(module);
    const DefinedType callee = module->types.items[signature];
    const uint32_t count = callee.parameters.count;
    ValueType *const parameters = ARENA_ARRAY(generator->arena, ValueType, (size_t)count + 1);
    parameters[0] = module->tables.items[table].limits.address_type;
    CodeWriter body = body_start(module, NO_TYPES);
    for (uint32_t i = 0; i < count; i++) {
        parameters[i + 1] = callee.parameters.items[i];
        EMIT(&body, GET(i + 1));
    }
    EMIT(&body, GET(0), {OP_CALL_INDIRECT, .index = signature, .second = table});
    const TypeId type =
        module_intern_signature(module, (TypeList){parameters, count + 1}, callee.results);
    const Export export = {name, SPACE_FUNCTION, add_function(module, name, type, &body)};
    VECTOR_PUSH(module->arena, module->exports, export);
}

static void generate(const PassRun *run, Module *module, bool wants_only_i64) {
    Generator generator = {module, &run->worker->temporary, .wants_only_i64 = wants_only_i64};
    collect_taken_names(&generator);
    const uint32_t taken = generator.names.count;
    collect_from_tables(&generator);
    collect_from_invokes(&generator);
    const NameSet names = name_set_make(generator.arena, generator.names);
    for (uint32_t i = taken; i < generator.names.count; i++) {
        if (name_set_find(&names, generator.names.items[i]) == i) {
            add_dyncall(&generator, generator.names.items[i],
                        generator.signatures.items[i - taken]);
        }
    }
}

static void generate_all(const PassRun *run, Module *module) {
    generate(run, module, false);
}

static void generate_for_i64(const PassRun *run, Module *module) {
    generate(run, module, true);
}

const Pass generate_dyncalls_pass = {
    .name = "generate-dyncalls",
    .summary = "Export a dynCall function for each signature in the table or of an invoke",
    .run_module = generate_all,
    .changes_behaviour = true,
};

const Pass generate_i64_dyncalls_pass = {
    .name = "generate-i64-dyncalls",
    .summary = "Likewise, but only for signatures with an i64",
    .run_module = generate_for_i64,
    .changes_behaviour = true,
};
