#include "analysis/contents/network.h"

#include "support/budget.h"
#include "wasm/subtyping.h"

// A deeper cone is served by the hub for all the subtypes, which bounds the hubs of one cell.
enum { DEEPEST_HUB = BUDGET(8, 1) };

// Cells

static Cell *make_cells(const Network *network, Arena *arena, uint32_t leading, TypeList first,
                        TypeList second) {
    Cell *const cells = ARENA_ZEROS(arena, Cell, leading + first.count + second.count);
    for (uint32_t i = 0; i < first.count + second.count; i++) {
        const ValueType type = i < first.count ? first.items[i] : second.items[i - first.count];
        cells[leading + i].type = type_canonical(network->module, type);
    }
    return cells;
}

static void fix(Cell *cell, Contents contents) {
    cell->contents = contents;
    cell->is_fixed = true;
}

static void make_heap_cells(const Network *network, Arena *arena) {
    static const DefinedType no_members = {.kind = KIND_STRUCT};
    const Hierarchy *const hierarchy = &network->hierarchy;
    for (uint32_t rank = 0; rank < hierarchy->count; rank++) {
        const HeapType heap = hierarchy->by_rank[rank];
        const DefinedType *const type =
            heap_is_defined(heap) ? &network->module->types.items[heap] : &no_members;
        const bool is_signature = type->kind == KIND_FUNCTION;
        Cell *const cells =
            make_cells(network, arena, HEAP_MEMBERS, is_signature ? type->parameters : type->fields,
                       type->results);
        if (!is_signature) {
            fix(&cells[HEAP_INSTANCE], contents_cone(hierarchy, type_reference(heap, false), 0));
        }
        network->heaps[heap_number(heap)] = cells;
    }
}

static void make_entity_cells(const Network *network, Arena *arena) {
    const Module *const module = network->module;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (!module->functions.items[id].entity.removed) {
            const DefinedType *const type = module_function_type(module, id);
            network->functions[id] =
                make_cells(network, arena, FUNCTION_PARAMETERS, type->parameters, type->results);
            fix(&network->functions[id][FUNCTION_REFERENCE],
                contents_function(&network->hierarchy, id));
        }
    }
    for (TagId id = 0; id < module->tags.count; id++) {
        network->tags[id] = make_cells(network, arena, TAG_PAYLOAD, module_tag_payload(module, id),
                                       (TypeList){NULL, 0});
    }
    for (GlobalId id = 0; id < module->globals.count; id++) {
        network->globals[id].type = type_canonical(module, module->globals.items[id].type);
    }
    for (TableId id = 0; id < module->tables.count; id++) {
        network->tables[id].type = type_canonical(module, module->tables.items[id].element_type);
    }
}

// NOLINTBEGIN(bugprone-sizeof-expression): arrays of pointers
Network *network_create(const Module *module, Assumptions assumptions, Arena *lasting,
                        Arena *arena) {
    Network *const network = ARENA_ZEROS(lasting, Network, 1);
    network->module = module;
    network->assumptions = assumptions;
    network->hierarchy = hierarchy_make(module, lasting);
    network->functions = ARENA_ZEROS(lasting, Cell *, module->functions.count);
    network->heaps = ARENA_ZEROS(lasting, Cell *, heap_number(module->types.count));
    network->tags = ARENA_ZEROS(lasting, Cell *, module->tags.count);
    network->globals = ARENA_ZEROS(lasting, Cell, module->globals.count);
    network->tables = ARENA_ZEROS(lasting, Cell, module->tables.count);
    network->elements = ARENA_ZEROS(lasting, Cell, module->elements.count);
    fix(&network->many, MANY_CONTENTS);
    make_heap_cells(network, lasting);
    make_entity_cells(network, lasting);

    network->arena = arena;
    network->summaries = ARENA_ZEROS(arena, Summary, module->functions.count);
    network->global_fields = ARENA_ZEROS(arena, const Contents *, module->globals.count);
    network->table_images = ARENA_ZEROS(arena, const TableImage *, module->tables.count);
    network->cleared = bit_set_make(arena, module->types.count);
    network->blurred = bit_set_make(arena, module->functions.count);
    network->exposed = bit_set_make(arena, module->functions.count);
    network->hub_numbers = hash_table_make(arena, module->types.count);
    return network;
}
// NOLINTEND(bugprone-sizeof-expression)

// Flow

void network_add_rule(Network *network, Rule rule) {
    Rule *const added = ARENA_COPY(network->arena, Rule, &rule, 1);
    VECTOR_PUSH(network->arena, network->fresh, added);
}

void network_blur(Network *network, FunctionId function) {
    if (bit_set_add(network->blurred, function)) {
        network_add_rule(network,
                         (Rule){.kind = RULE_BLUR, .source = &network->many, .index = function});
    }
}

static void blur_if_merged(Network *network, Contents part, Contents whole) {
    if (contents_are_function(part) && whole.kind != CONTENTS_LITERAL) {
        network_blur(network, (FunctionId)part.value.low);
    }
}

// Most of what arrives at a cell is there already. A function may still have to be blurred.
static inline bool is_old_news(const Network *network, const Cell *cell, Contents contents) {
    return contents.kind == CONTENTS_NONE || contents_equal(contents, cell->contents) ||
           (!contents_are_function(contents) &&
            (cell_is_many(cell) ||
             contents_lie_in_cone(&network->hierarchy, contents, cell->contents)));
}

static void add_contents(Network *network, Cell *cell, Contents contents) {
    if (cell->type != TYPE_NONE) {
        contents = contents_filter(&network->hierarchy, contents, cell->type);
    }
    const Contents joined = contents_join(&network->hierarchy, cell->contents, contents);
    blur_if_merged(network, contents, joined);
    if (contents_equal(joined, cell->contents)) {
        return;
    }
    blur_if_merged(network, cell->contents, joined);
    cell->contents = joined;
    if (!cell->is_queued && cell->watchers != NULL) {
        cell->is_queued = true;
        VECTOR_PUSH(network->arena, network->changed, cell);
    }
}

void network_pour(Network *network, Cell *cell, Contents contents) {
    if (!is_old_news(network, cell, contents)) {
        add_contents(network, cell, contents);
    }
}

void network_connect(Network *network, Cell *source, Cell *target) {
    if (!cell_is_final(source) && !cell_is_many(target)) {
        const Rule copy = {
            .next = source->watchers, .kind = RULE_COPY, .source = source, .target = target};
        source->watchers = ARENA_COPY(network->arena, Rule, &copy, 1);
    }
    network_pour(network, target, source->contents);
}

void network_clear(Network *network, TypeId type) {
    if (!bit_set_add(network->cleared, type)) {
        return;
    }
    Cell *const members = network_heap(network, type) + HEAP_MEMBERS;
    for (uint32_t i = 0; i < network->module->types.items[type].fields.count; i++) {
        network_pour(network, &members[i], contents_default(&network->hierarchy, members[i].type));
    }
}

// Hubs

static Cell *find_hub(Network *network, Hub wanted) {
    const uint16_t height = hierarchy_place(&network->hierarchy, wanted.heap)->height;
    if (wanted.depth > height || wanted.depth > DEEPEST_HUB) {
        wanted.depth = height;
    }
    if (wanted.depth == 0) {
        return &network_heap(network, wanted.heap)[wanted.slot];
    }
    const uint64_t shape = (uint64_t)wanted.slot << 32 | (uint64_t)wanted.depth << 1;
    HashProbe probe = hash_table_probe(
        &network->hub_numbers, hash_mix(hash_mix(0, wanted.heap), shape | wanted.is_written));
    for (uint32_t number; hash_probe_next(&probe, &number);) {
        const Hub *const hub = &network->hubs.items[number];
        if (hub->heap == wanted.heap && hub->slot == wanted.slot && hub->depth == wanted.depth &&
            hub->is_written == wanted.is_written) {
            return hub->cell;
        }
    }
    const uint32_t number = network->hubs.count;
    wanted.cell = ARENA_ZEROS(network->arena, Cell, 1);
    VECTOR_PUSH(network->arena, network->hubs, wanted);
    hash_probe_insert(&probe, number);
    network_add_rule(network,
                     (Rule){.kind = RULE_GATHER, .source = &network->many, .index = number});
    return wanted.cell;
}

Cell *network_hub(Network *network, Contents objects, uint32_t slot, bool is_written) {
    return find_hub(network, (Hub){.heap = type_heap(objects.type),
                                   .slot = slot,
                                   .depth = objects.depth,
                                   .is_written = is_written});
}

static void attach_to_hub(Network *network, const Hub *hub, Cell *part) {
    network_connect(network, hub->is_written ? hub->cell : part,
                    hub->is_written ? part : hub->cell);
}

void network_gather(Network *network, uint32_t hub_number) {
    const Hierarchy *const hierarchy = &network->hierarchy;
    const Hub hub = network->hubs.items[hub_number];
    const HeapPlace *const place = hierarchy_place(hierarchy, hub.heap);
    attach_to_hub(network, &hub, &network_heap(network, hub.heap)[hub.slot]);
    Hub child = hub;
    child.depth--;
    for (uint32_t rank = place->rank + 1; rank < place->rank + place->size;
         rank += hierarchy_place(hierarchy, child.heap)->size) {
        child.heap = hierarchy->by_rank[rank];
        attach_to_hub(network, &hub, find_hub(network, child));
    }
}
