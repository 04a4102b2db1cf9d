#include "link/resolution.h"

#include "wasm/subtyping.h"

typedef struct Offer {
    uint32_t input;
    const Export *export;
} Offer;

typedef struct Resolver {
    MergeInputs inputs;
    Arena *arena;
    Offer *offers; // With room for every export.
    uint32_t offer_count;
    HashTable by_name;
    Provider **providers;
    // By input, space and id: the position of the import of an entity that is one.
    IndexVector (*imports)[ENTITY_SPACE_COUNT];
} Resolver;

// In `Provider.input`, until it is known.
#define UNSEEN NO_INDEX
#define ON_PATH (NO_INDEX - 1)

// The first input of that name that has such an export; NULL leaves the probe at its place.
static const Offer *find_offer(Resolver *resolver, HashProbe *probe, const Import *wanted) {
    *probe = hash_table_probe(&resolver->by_name,
                              hash_bytes(hash_bytes(wanted->space, wanted->module), wanted->name));
    for (uint32_t i; hash_probe_next(probe, &i);) {
        const Offer *const offer = &resolver->offers[i];
        if (offer->export->space == wanted->space &&
            bytes_equal(offer->export->name, wanted->name) &&
            bytes_equal(resolver->inputs.items[offer->input].name, wanted->module)) {
            return offer;
        }
    }
    return NULL;
}

static void index_input(Resolver *resolver, uint32_t input) {
    const Module *const module = resolver->inputs.items[input].module;
    for (uint32_t i = 0; i < module->exports.count; i++) {
        const Export *const export = &module->exports.items[i];
        const Import wanted = {resolver->inputs.items[input].name, export->name, export->space, 0};
        HashProbe probe;
        if (find_offer(resolver, &probe, &wanted) == NULL) {
            hash_probe_insert(&probe, resolver->offer_count);
            resolver->offers[resolver->offer_count++] = (Offer){input, export};
        }
    }
    resolver->providers[input] = ARENA_ONES(resolver->arena, Provider, module->imports.count);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        VECTOR_PUSH(resolver->arena, resolver->imports[input][module->imports.items[i].space], i);
    }
}

typedef VECTOR(Provider *) Path;

// Lists the imports on the way that had no provider yet.
static Provider follow(Resolver *resolver, uint32_t input, uint32_t position, Path *path) {
    for (;;) {
        Provider *const provider = &resolver->providers[input][position];
        const Import *const import = &resolver->inputs.items[input].module->imports.items[position];
        if (provider->input == ON_PATH) {
            fail(resolver->arena->failure, "the import %.*s.%.*s leads back to itself",
                 PRINTF_BYTES(import->module), PRINTF_BYTES(import->name));
        }
        if (provider->input != UNSEEN) {
            return *provider;
        }
        provider->input = ON_PATH;
        VECTOR_PUSH(resolver->arena, *path, provider);
        HashProbe probe;
        const Offer *const offer = find_offer(resolver, &probe, import);
        if (offer == NULL) {
            return (Provider){input, import->id};
        }
        input = offer->input;
        const IndexVector imports = resolver->imports[input][import->space];
        if (offer->export->id >= imports.count) {
            return (Provider){input, offer->export->id};
        }
        position = imports.items[offer->export->id];
    }
}

const Provider *const *resolve_imports(MergeInputs inputs, Arena *arena) {
    size_t export_count = 0;
    for (uint32_t input = 0; input < inputs.count; input++) {
        export_count += inputs.items[input].module->exports.count;
    }
    Resolver resolver = {.inputs = inputs,
                         .offers = ARENA_ARRAY(arena, Offer, export_count),
                         .arena = arena,
                         .by_name = hash_table_make(arena, export_count),
                         .providers = ARENA_ARRAY(arena, Provider *, inputs.count)};
    resolver.imports = arena_allocate_filled(arena, inputs.count, sizeof *resolver.imports, 0);
    for (uint32_t input = 0; input < inputs.count; input++) {
        index_input(&resolver, input);
    }
    Path path = {0};
    for (uint32_t input = 0; input < inputs.count; input++) {
        for (uint32_t i = 0; i < inputs.items[input].module->imports.count; i++) {
            const Provider provider = follow(&resolver, input, i, &path);
            while (path.count != 0) {
                *VECTOR_POP(path) = provider;
            }
        }
    }
    return (const Provider *const *)resolver.providers;
}

// Checking

// All that matching asks about an entity, with its type as the merged module spells it.
typedef struct ExternalType {
    ValueType type;
    bool is_covariant;
    Limits limits;
    uint32_t flags; // These must be equal.
} ExternalType;

static ExternalType external_type(const Copier *copier, Space space, uint32_t id) {
    const Module *const module = copier->from;
    ExternalType external = {0};
    if (space == SPACE_FUNCTION) {
        const Function *const function = &module->functions.items[id];
        external.type = function_is_exact(function) ? type_exactly(function->type)
                                                    : type_reference(function->type, false);
        external.is_covariant = true;
    } else if (space == SPACE_TABLE) {
        external.type = module->tables.items[id].element_type;
        external.limits = module->tables.items[id].limits;
    } else if (space == SPACE_MEMORY) {
        const Memory *const memory = &module->memories.items[id];
        external.limits = memory->limits;
        external.flags = (uint32_t)memory->page_size_log2 << 1 | memory->is_shared;
    } else if (space == SPACE_GLOBAL) {
        external.type = module->globals.items[id].type;
        external.flags = module->globals.items[id].is_mutable;
        external.is_covariant = !module->globals.items[id].is_mutable;
    } else {
        external.type = type_reference(module->tags.items[id].type, false);
    }
    external.type = copier_value_type(copier, external.type);
    return external;
}

// What differs, or NULL.
static const char *mismatch(const Module *module, Space space, ExternalType given,
                            ExternalType wanted) {
    if (given.flags != wanted.flags) {
        return space == SPACE_GLOBAL ? "mutability" : "sharing or page size";
    }
    if (given.limits.address_type != wanted.limits.address_type) {
        return "address type";
    }
    if (!limits_match(given.limits, wanted.limits)) {
        return "limits";
    }
    const bool matches = wanted.is_covariant ? type_is_subtype(module, given.type, wanted.type)
                                             : given.type == wanted.type;
    return matches ? NULL : "type";
}

void check_resolved_types(MergeInputs inputs, const Provider *const *providers,
                          const Copier *copiers) {
    const Module *const merged = copiers->to;
    for (uint32_t input = 0; input < inputs.count; input++) {
        const Module *const module = inputs.items[input].module;
        for (uint32_t i = 0; i < module->imports.count; i++) {
            const Import *const import = &module->imports.items[i];
            const Provider provider = providers[input][i];
            const char *const difference =
                mismatch(merged, import->space,
                         external_type(&copiers[provider.input], import->space, provider.id),
                         external_type(&copiers[input], import->space, import->id));
            if (difference != NULL) {
                fail(merged->arena->failure,
                     "the %s %.*s.%.*s, which '%.*s' imports, does not match the export in its %s",
                     space_name(import->space), PRINTF_BYTES(import->module),
                     PRINTF_BYTES(import->name), PRINTF_BYTES(inputs.items[input].name),
                     difference);
            }
        }
    }
}
