// Type splitting by allocation site: gives each allocation in a body its own subtype, so that
// analyses by type can tell the objects apart. `type-merging` undoes the splits that gain nothing.
//
//     new Box(1); new Box(2);  =>  new Box1(1); new Box2(2);
//
// Globals need no such help, since possible contents know them one by one.
#include "passes/gc/types/editing.h"
#include "passes/gc/types/type_uses.h"
#include "passes/registry.h"
#include "wasm/limits.h"

// A type that is allocated all over is a box or a list, whose objects mingle anyway.
enum { MOST_SITES = 16 };

typedef struct Splitting {
    const Editing *editing;
    uint32_t *site_counts; // By canonical id.
    BitSet exact;          // Likewise: those for which a subtype would not do.
} Splitting;

static void count_site(Site *site) {
    const Splitting *const splitting = site->state;
    const DefinedType *const types = splitting->editing->module->types.items;
    splitting->site_counts[types[site->instruction.index].canonical]++;
}

static void split_site(Site *site) {
    const Splitting *const splitting = site->state;
    Module *const module = splitting->editing->module;
    if (site->function == NO_INDEX || module->types.count >= ENGINE_MAX_ENTITIES) {
        return;
    }
    const TypeId id = module->types.items[site->instruction.index].canonical;
    DefinedType subtype = module->types.items[id];
    if (is_editable(splitting->editing, id) && splitting->site_counts[id] > 1 &&
        splitting->site_counts[id] <= MOST_SITES && subtype.fields.count != 0 &&
        !bit_set_has(splitting->exact, id) && !definition_is_paired(&subtype) &&
        subtype.depth < ENGINE_MAX_SUBTYPE_DEPTH) {
        subtype.entity = (Entity){0};
        subtype.supertype = id;
        site->instruction.index = types_add(module, subtype);
        encode_instruction(site_instead(site), &site->instruction);
    }
}

static bool split_types(const Editing *editing) {
    Module *const module = editing->module;
    const uint32_t count = module->types.count;
    Splitting splitting = {editing, ARENA_ZEROS(editing->arena, uint32_t, count),
                           types_named_exactly(module, editing->arena)};
    types_visit_sites(
        module, (SiteWalk){opcode_allocates_type, count_site, &splitting, .is_in_order = true});
    types_visit_sites(
        module, (SiteWalk){opcode_allocates_type, split_site, &splitting, .is_in_order = true});
    return module->types.count != count;
}

static void type_ssa(const PassRun *run, Module *module) {
    edit_types(run, module, split_types);
}

const Pass type_ssa_pass = {
    .name = "type-ssa",
    .summary = "Give allocations subtypes of their own, for analyses to tell apart",
    .run_module = type_ssa,
};
