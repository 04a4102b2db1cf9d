#include "analysis/host_graph.h"

#include <stdlib.h>

#include "analysis/reachability.h"
#include "binary/encode.h"

// The nodes by some key. Those that share one form a chain, from the first.
typedef struct NodeIndex {
    NameSet keys;
    uint32_t *next; // Or NO_INDEX.
} NodeIndex;

struct JoinedGraph {
    HostGraph host;
    const Module *module;
    Arena *arena;
    NodeIndex by_name;
    NodeIndex by_import;
    NameSet exports;
    uint32_t *import_nodes[ENTITY_SPACE_COUNT]; // By id: the start of its chain, or NO_INDEX.

    Reachability *search;
    BitSet live_nodes;   // Only the first of each name is marked.
    BitSet live_imports; // By the start of their chain.
    BitSet live_exports;
    IndexVector pending;
};

static NodeIndex index_nodes(Names keys, Arena *arena) {
    const NodeIndex index = {name_set_make(arena, keys), ARENA_ONES(arena, uint32_t, keys.count)};
    for (uint32_t node = 0; node < keys.count; node++) {
        const uint32_t first = name_set_find(&index.keys, keys.items[node]);
        if (first != node) {
            index.next[node] = index.next[first];
            index.next[first] = node;
        }
    }
    return index;
}

// Never empty. Emscripten fills the global offset table from `env`.
static Bytes import_key(Bytes from, Bytes name, Arena *arena) {
    if (bytes_is(from, "GOT.func") || bytes_is(from, "GOT.mem")) {
        from = bytes_of("env");
    }
    Buffer key = {.arena = arena};
    write_unsigned(&key, from.size);
    buffer_append(&key, from);
    buffer_append(&key, name);
    return buffer_bytes(&key);
}

static void index_host(JoinedGraph *graph) {
    Arena *const arena = graph->arena;
    Names names = {0};
    Names imports = {0};
    for (uint32_t i = 0; i < graph->host.count; i++) {
        const HostNode *const node = &graph->host.items[i];
        const Bytes key = node->is_import
                              ? import_key(node->import_module, node->import_name, arena)
                              : (Bytes){0};
        VECTOR_PUSH(arena, names, node->name);
        VECTOR_PUSH(arena, imports, key);
    }
    graph->by_name = index_nodes(names, arena);
    graph->by_import = index_nodes(imports, arena);
}

static uint32_t find_import_nodes(const JoinedGraph *graph, const Import *import) {
    return name_set_find(&graph->by_import.keys,
                         import_key(import->module, import->name, graph->arena));
}

static void index_boundary(JoinedGraph *graph) {
    const Module *const module = graph->module;
    for (Space space = 0; space < ENTITY_SPACE_COUNT; space++) {
        graph->import_nodes[space] =
            ARENA_ONES(graph->arena, uint32_t, module_entity_count(module, space));
    }
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        graph->import_nodes[import->space][import->id] = find_import_nodes(graph, import);
    }
    Names exports = {0};
    for (uint32_t i = 0; i < module->exports.count; i++) {
        VECTOR_PUSH(graph->arena, exports, module->exports.items[i].name);
    }
    graph->exports = name_set_make(graph->arena, exports);
}

// Marking.

static void reach_node(JoinedGraph *graph, Bytes name) {
    const uint32_t node = name_set_find(&graph->by_name.keys, name);
    if (node != NO_INDEX && bit_set_add(graph->live_nodes, node)) {
        VECTOR_PUSH(graph->arena, graph->pending, node);
    }
}

static void notice_entity(void *state, Space space, uint32_t id) {
    JoinedGraph *const graph = state;
    uint32_t node = graph->import_nodes[space][id];
    if (node != NO_INDEX && bit_set_add(graph->live_imports, node)) {
        for (; node != NO_INDEX; node = graph->by_import.next[node]) {
            reach_node(graph, graph->host.items[node].name);
        }
    }
}

static void look_into(JoinedGraph *graph, const HostNode *node) {
    for (uint32_t i = 0; i < node->reaches.count; i++) {
        reach_node(graph, node->reaches.items[i]);
    }
    const uint32_t position =
        node->is_export ? name_set_find(&graph->exports, node->export_name) : NO_INDEX;
    if (position != NO_INDEX) {
        const Export *const export = &graph->module->exports.items[position];
        bit_set_add(graph->live_exports, position);
        reachability_add_root(graph->search, export->space, export->id);
    }
}

// Who can call into a table is not known until the exports are, so all that is put there counts.
static void add_roots(JoinedGraph *graph) {
    const Module *const module = graph->module;
    for (uint32_t i = 0; i < graph->host.count; i++) {
        if (graph->host.items[i].is_root) {
            reach_node(graph, graph->host.items[i].name);
        }
    }
    if (module->start != NO_INDEX) {
        reachability_add_root(graph->search, SPACE_FUNCTION, module->start);
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        if (module->elements.items[id].mode == SEGMENT_ACTIVE) {
            entity_visit_references(module, SPACE_ELEMENT, id, reachability_add_root,
                                    graph->search);
        }
    }
    for (DataId id = 0; id < module->data.count; id++) {
        if (module->data.items[id].mode == SEGMENT_ACTIVE) {
            reachability_add_root(graph->search, SPACE_DATA, id);
        }
    }
}

JoinedGraph *joined_graph_mark(HostGraph host, const Module *module, Arena *arena) {
    JoinedGraph *const graph = ARENA_ARRAY(arena, JoinedGraph, 1);
    *graph =
        (JoinedGraph){host,
                      module,
                      arena,
                      .search = reachability_start(
                          module, (ReachOptions){.notice = notice_entity, .state = graph}, arena),
                      .live_nodes = bit_set_make(arena, host.count),
                      .live_imports = bit_set_make(arena, host.count),
                      .live_exports = bit_set_make(arena, module->exports.count)};
    index_host(graph);
    index_boundary(graph);
    add_roots(graph);
    do {
        while (graph->pending.count != 0) {
            uint32_t node = graph->pending.items[--graph->pending.count];
            for (; node != NO_INDEX; node = graph->by_name.next[node]) {
                look_into(graph, &host.items[node]);
            }
        }
        reachability_follow(graph->search);
    } while (graph->pending.count != 0);
    return graph;
}

BitSet joined_graph_live_exports(const JoinedGraph *graph) {
    return graph->live_exports;
}

// Listing.

// What has become of the imports of each chain of nodes.
typedef struct ImportFates {
    BitSet remaining;
    BitSet removed_functions;
} ImportFates;

static ImportFates find_import_fates(const JoinedGraph *graph) {
    const Module *const module = graph->module;
    const ImportFates fates = {bit_set_make(graph->arena, graph->host.count),
                               bit_set_make(graph->arena, graph->host.count)};
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        const uint32_t chain = find_import_nodes(graph, import);
        const bool remains = !module_entity(module, import->space, import->id)->removed;
        if (chain != NO_INDEX && (remains || import->space == SPACE_FUNCTION)) {
            bit_set_add(remains ? fates.remaining : fates.removed_functions, chain);
        }
    }
    return fates;
}

static bool is_dead(const JoinedGraph *graph, ImportFates fates, uint32_t first) {
    bool has_lost_function = false;
    for (uint32_t node = first; node != NO_INDEX; node = graph->by_name.next[node]) {
        const NameSet *const imports = &graph->by_import.keys;
        const uint32_t chain = name_set_find(imports, imports->names.items[node]);
        const HostNode *const host = &graph->host.items[node];
        if (host->is_root || bit_set_has(fates.remaining, chain) ||
            (host->is_export && bit_set_has(graph->live_nodes, first))) {
            return false;
        }
        has_lost_function |= bit_set_has(fates.removed_functions, chain);
    }
    return has_lost_function || !bit_set_has(graph->live_nodes, first);
}

static int compare_names(const void *left, const void *right) {
    const Bytes *const a = left;
    const Bytes *const b = right;
    const size_t common = a->size < b->size ? a->size : b->size;
    const int order = common != 0 ? memcmp(a->data, b->data, common) : 0;
    return order != 0 ? order : (a->size > b->size) - (a->size < b->size);
}

Names joined_graph_dead_nodes(const JoinedGraph *graph) {
    const ImportFates fates = find_import_fates(graph);
    Names dead = {0};
    for (uint32_t node = 0; node < graph->host.count; node++) {
        const Bytes name = graph->host.items[node].name;
        if (name_set_find(&graph->by_name.keys, name) == node && is_dead(graph, fates, node)) {
            VECTOR_PUSH(graph->arena, dead, name);
        }
    }
    if (dead.count != 0) {
        qsort(dead.items, dead.count, sizeof *dead.items, compare_names);
    }
    return dead;
}
