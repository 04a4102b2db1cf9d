#include "link/merge.h"

#include "binary/binary.h"
#include "code/entities.h"
#include "debuginfo/source_map.h"
#include "link/initializers.h"
#include "link/labels.h"
#include "link/resolution.h"
#include "wasm/limits.h"

typedef struct Merger {
    MergeInputs inputs;
    Module *module;
    Arena *arena;
    Copier *copiers; // By input.
    const Provider *const *providers;
} Merger;

// Origins are as if the inputs lay end to end.
static void start_copiers(const Merger *merger) {
    const SourceMap **const maps =
        ARENA_ARRAY(merger->arena, const SourceMap *, merger->inputs.count);
    Origin *const shifts = ARENA_ARRAY(merger->arena, Origin, merger->inputs.count);
    size_t size = 0;
    size_t function_count = 0;
    for (uint32_t input = 0; input < merger->inputs.count; input++) {
        Module *const from = merger->inputs.items[input].module;
        maps[input] = from->source_map;
        shifts[input] = (Origin)size;
        size += from->input.size;
        function_count += from->functions.count;
        if (size > MAX_MODULE_SIZE) {
            fail(merger->arena->failure,
                 "the inputs are too large: together they must be under 2 GiB");
        }
        merger->copiers[input] = copier_make(from);
        copier_start(&merger->copiers[input], merger->module, shifts[input]);
    }
    VECTOR_RESERVE(merger->arena, merger->module->functions, function_count + 1);
    merger->module->source_map =
        source_maps_join(maps, shifts, merger->inputs.count, merger->arena);
}

static bool provides_itself(const Merger *merger, uint32_t input, uint32_t position) {
    const Provider provider = merger->providers[input][position];
    return provider.input == input &&
           provider.id == merger->inputs.items[input].module->imports.items[position].id;
}

static void copy_imports(const Merger *merger, uint32_t input) {
    const Module *const from = merger->inputs.items[input].module;
    for (uint32_t i = 0; i < from->imports.count; i++) {
        const Import *const import = &from->imports.items[i];
        if (provides_itself(merger, input, i) &&
            !module_entity(from, import->space, import->id)->removed) {
            copier_import(&merger->copiers[input], import->space, import->id, import->module,
                          import->name);
        }
    }
}

// Even an import that has been removed needs its type, to be checked.
static void copy_definitions(Copier *copier) {
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        const uint32_t count = module_entity_count(copier->from, space);
        for (uint32_t id = 0; id < count; id++) {
            const Entity *const entity = module_entity(copier->from, space, id);
            if (space == SPACE_TYPE || (!entity->imported && !entity->removed)) {
                copier_copy(copier, space, id);
            }
        }
    }
}

static void bind_imports(const Merger *merger, uint32_t input) {
    const Module *const from = merger->inputs.items[input].module;
    for (uint32_t i = 0; i < from->imports.count; i++) {
        const Import *const import = &from->imports.items[i];
        const Provider provider = merger->providers[input][i];
        if (!provides_itself(merger, input, i) &&
            !module_entity(from, import->space, import->id)->removed) {
            copier_bind(&merger->copiers[input], import->space, import->id,
                        merger->copiers[provider.input].ids[import->space][provider.id]);
        }
    }
}

// All the imports come first, so the memory with id 0 is the one that is written first.
static const FunctionId *copy_entities(const Merger *merger) {
    const uint32_t count = merger->inputs.count;
    FunctionId *const first_functions = ARENA_ARRAY(merger->arena, FunctionId, count + 1);
    for (uint32_t input = 0; input < count; input++) {
        copy_imports(merger, input);
    }
    for (uint32_t input = 0; input < count; input++) {
        first_functions[input] = merger->module->functions.count;
        copy_definitions(&merger->copiers[input]);
    }
    first_functions[count] = merger->module->functions.count;
    for (uint32_t input = 0; input < count; input++) {
        bind_imports(merger, input);
    }
    copiers_finish(merger->copiers, count);
    return first_functions;
}

// With all their clashes. Returns the input of each.
static IndexVector gather_exports(const Merger *merger) {
    IndexVector owners = {0};
    for (uint32_t input = 0; input < merger->inputs.count; input++) {
        const Module *const from = merger->inputs.items[input].module;
        for (uint32_t i = 0; i < from->exports.count; i++) {
            Export export = from->exports.items[i];
            export.id = merger->copiers[input].ids[export.space][export.id];
            VECTOR_PUSH(merger->arena, merger->module->exports, export);
            VECTOR_PUSH(merger->arena, owners, input);
        }
    }
    return owners;
}

// No new name takes one that a later input exports.
static void join_exports(const Merger *merger, ExportClash clash) {
    Module *const module = merger->module;
    const IndexVector owners = gather_exports(merger);
    UniqueNames names =
        unique_names_make(merger->arena, module_export_names(module, merger->arena));
    module->exports.count = 0;
    for (uint32_t i = 0; i < owners.count; i++) {
        Export export = module->exports.items[i];
        const uint32_t first = name_set_find(&names.taken, export.name);
        if (first != i && clash == CLASH_FAILS) {
            const Bytes earlier = merger->inputs.items[owners.items[first]].name;
            const Bytes later = merger->inputs.items[owners.items[i]].name;
            fail(merger->arena->failure,
                 "both '%.*s' and '%.*s' export '%.*s': pass --rename-export-conflicts or "
                 "--skip-export-conflicts",
                 PRINTF_BYTES(earlier), PRINTF_BYTES(later), PRINTF_BYTES(export.name));
        }
        if (first == i || clash == CLASH_RENAMES) {
            export.name = first == i ? export.name : unique_names_claim(&names, export.name);
            module->exports.items[module->exports.count++] = export;
        }
    }
}

static void join_starts(const Merger *merger) {
    Module *const module = merger->module;
    CodeWriter body = body_start(module, NO_TYPES);
    uint32_t count = 0;
    for (uint32_t input = 0; input < merger->inputs.count; input++) {
        const FunctionId start = merger->inputs.items[input].module->start;
        if (start != NO_INDEX) {
            module->start = merger->copiers[input].ids[SPACE_FUNCTION][start];
            EMIT(&body, CALL(module->start));
            count++;
        }
    }
    if (count > 1) {
        module->start = add_function(module, bytes_of("merged.start"),
                                     module_intern_signature(module, NO_TYPES, NO_TYPES), &body);
    }
}

// The copiers have joined the hints, and the source map is a new one.
static void take_custom_sections(Module *module, const Module *first) {
    module->name = first->name;
    for (uint32_t i = 0; i < first->custom_sections.count; i++) {
        const CustomSection section = first->custom_sections.items[i];
        if (hint_kind_named(section.name) == HINT_KIND_COUNT &&
            offsets_described(section.name) != OFFSETS_SOURCE_MAP) {
            VECTOR_PUSH(module->arena, module->custom_sections, section);
        }
    }
    for (uint32_t i = 0; i < first->other_features.count; i++) {
        VECTOR_PUSH(module->arena, module->other_features, first->other_features.items[i]);
    }
}

Merge modules_merge(MergeInputs inputs, ExportClash clash) {
    Module *const module = module_create(inputs.items[0].module->context);
    const Merger merger = {inputs, module, module->arena,
                           ARENA_ARRAY(module->arena, Copier, inputs.count),
                           resolve_imports(inputs, module->arena)};
    start_copiers(&merger);
    const FunctionId *const first_functions = copy_entities(&merger);
    check_resolved_types(inputs, merger.providers, merger.copiers);
    join_exports(&merger, clash);
    join_starts(&merger);
    settle_initializers(module);
    take_custom_sections(module, inputs.items[0].module);
    return (Merge){inputs, module, first_functions};
}

void merge_separate_names(Module *module) {
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        Names all = module_entity_names(module, space, module->arena);
        const uint32_t count = all.count;
        for (uint32_t id = 0; id < count; id++) {
            all.items[id] = module_entity(module, space, id)->removed ? (Bytes){0} : all.items[id];
        }
        UniqueNames names = unique_names_make(module->arena, all);
        for (uint32_t id = 0; id < count; id++) {
            const Bytes name = names.taken.names.items[id];
            if (name.size != 0 && name_set_find(&names.taken, name) != id) {
                module_entity(module, space, id)->name = unique_names_claim(&names, name);
            }
        }
    }
}

Manifest merge_manifest(const Merge *merge) {
    const Module *const module = merge->module;
    Manifest manifest = {.items = ARENA_ZEROS(module->arena, ManifestSection, merge->inputs.count)};
    NameSet modules = name_set_make(module->arena, (Names){0});
    for (uint32_t input = 1; input < merge->inputs.count; input++) {
        const Bytes name = merge->inputs.items[input].name;
        if (name_set_add(&modules, name)) {
            manifest.items[manifest.count++].module = name;
        }
        Names *const functions = &manifest.items[name_set_find(&modules, name)].functions;
        for (FunctionId id = merge->first_functions[input]; id < merge->first_functions[input + 1];
             id++) {
            if (function_has_body(&module->functions.items[id])) {
                VECTOR_PUSH(module->arena, *functions, module->functions.items[id].entity.name);
            }
        }
    }
    return manifest;
}
