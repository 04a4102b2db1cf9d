// Tarjan's algorithm, on the call graph with a vertex for each type between the indirect calls and
// their targets.
#include "analysis/recursion.h"

#include "analysis/cache.h"
#include "analysis/call_graph.h"
#include "analysis/exposure.h"

// A recursion through a cycle of more vertices than this is spread over many frames.
enum { SMALL_CYCLE = 32 };

// The functions, and then the types.
typedef uint32_t Vertex;

typedef struct Visit {
    Vertex vertex;
    uint32_t next_edge;
    uint32_t number;
    bool calls_itself;
} Visit;

typedef struct Membership {
    CycleId cycle;
    bool is_tight;
} Membership;

// Indirect calls tend to join everything into one large cycle, so one search leaves them out.
enum { DIRECT_CALLS, ALL_CALLS, SEARCH_COUNT };

typedef struct Search {
    const Module *module;
    const CallGraph *graph;
    Membership *memberships; // By function.
    Arena *arena;
    // By vertex, to list the targets of each type: its functions, and its subtypes. NULL if
    // indirect calls are left out.
    Vertex *first_targets;
    Vertex *next_targets;
    // By vertex: the lowest number that it is known to reach; 0 before its visit, NO_INDEX once its
    // component is complete.
    uint32_t *lowest;
    uint32_t visit_count;
    CycleId cycle_count;
    VECTOR(Visit) path;
    IndexVector open; // The vertices whose components are not complete.
} Search;

static Vertex type_vertex(const Module *module, TypeId type) {
    return module->functions.count + module->types.items[type].canonical;
}

static void add_target(const Search *search, TypeId type, Vertex target) {
    Vertex *const list = &search->first_targets[type_vertex(search->module, type)];
    search->next_targets[target] = *list;
    *list = target;
}

static size_t vertex_count(const Module *module) {
    return (size_t)module->functions.count + module->types.count;
}

static void list_targets(Search *search, Arena *arena) {
    const Module *const module = search->module;
    const BitSet values = referenced_functions(module, arena);
    search->first_targets = ARENA_ONES(arena, Vertex, vertex_count(module));
    search->next_targets = ARENA_ARRAY(arena, Vertex, vertex_count(module));
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id]) && bit_set_has(values, id)) {
            add_target(search, module->functions.items[id].type, id);
        }
    }
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        if (type->canonical == id && type->kind == KIND_FUNCTION && type->supertype != NO_INDEX) {
            add_target(search, type->supertype, type_vertex(module, id));
        }
    }
}

// Notes the edge, and returns true, unless its target has yet to be visited.
static inline bool pass_edge(const Search *search, Visit *visit, Vertex target) {
    const uint32_t reached = search->lowest[target];
    if (reached == 0) {
        return false;
    }
    visit->calls_itself |= target == visit->vertex;
    search->lowest[visit->vertex] = min_u32(search->lowest[visit->vertex], reached);
    return true;
}

// Follows edges up to one whose target has yet to be visited, and returns that; or NO_INDEX.
static Vertex next_new_successor(const Search *search, Visit *visit) {
    if (visit->vertex >= search->module->functions.count) {
        Vertex *const list = &search->first_targets[visit->vertex];
        while (*list != NO_INDEX && pass_edge(search, visit, *list)) {
            *list = search->next_targets[*list];
        }
        return *list;
    }
    const Callees callees = search->graph->callees[visit->vertex];
    const uint32_t end = callees.count + (search->first_targets != NULL ? callees.type_count : 0);
    for (uint32_t edge = visit->next_edge; edge < end; edge++) {
        const Vertex target = edge < callees.count
                                  ? callees.items[edge]
                                  : type_vertex(search->module, callees.items[edge]);
        if (!pass_edge(search, visit, target)) {
            visit->next_edge = edge;
            return target;
        }
    }
    return NO_INDEX;
}

static void enter(Search *search, Vertex vertex) {
    search->lowest[vertex] = ++search->visit_count;
    VECTOR_PUSH(search->arena, search->path, (Visit){vertex, .number = search->visit_count});
    VECTOR_PUSH(search->arena, search->open, vertex);
}

static void close_component(Search *search, const Visit *root) {
    uint32_t size = 1;
    while (search->open.items[search->open.count - size] != root->vertex) {
        size++;
    }
    const CycleId cycle = size > 1 || root->calls_itself ? ++search->cycle_count : NO_CYCLE;
    for (uint32_t i = 0; i < size; i++) {
        const Vertex member = VECTOR_POP(search->open);
        search->lowest[member] = NO_INDEX;
        if (member < search->module->functions.count) {
            search->memberships[member].cycle = cycle;
            search->memberships[member].is_tight |= size > 1 && size <= SMALL_CYCLE;
        }
    }
}

static void search_from(Search *search, Vertex root) {
    for (enter(search, root); search->path.count != 0;) {
        const Vertex reached = next_new_successor(search, &VECTOR_LAST(search->path));
        if (reached != NO_INDEX) {
            enter(search, reached);
            continue;
        }
        const Visit done = VECTOR_POP(search->path);
        if (done.calls_itself) {
            search->memberships[done.vertex].is_tight = true;
        }
        if (search->lowest[done.vertex] == done.number) {
            close_component(search, &done);
        }
    }
}

static void run_search(void *searches, Worker *worker, uint32_t index) {
    Search search = ((const Search *)searches)[index];
    search.arena = &worker->scratch;
    search.lowest = ARENA_ZEROS(search.arena, uint32_t, vertex_count(search.module));
    for (FunctionId id = 0; id < search.module->functions.count; id++) {
        if (search.lowest[id] == 0) {
            search_from(&search, id);
        }
    }
}

static const void *find_memberships(const Module *module, Question question, Arena *arena,
                                    Arena *temporary) {
    (void)question;
    const uint32_t count = module->functions.count;
    const CallGraph *const graph = call_graph_of(module);
    Membership *const direct = ARENA_ZEROS(temporary, Membership, count);
    Membership *const all = ARENA_ZEROS(arena, Membership, count);
    Search searches[SEARCH_COUNT] = {[DIRECT_CALLS] = {module, graph, .memberships = direct},
                                     [ALL_CALLS] = {module, graph, .memberships = all}};
    list_targets(&searches[ALL_CALLS], temporary);
    context_run(module->context, SEARCH_COUNT, NULL, run_search, searches);
    for (FunctionId id = 0; id < count; id++) {
        all[id].is_tight |= direct[id].is_tight;
    }
    return all;
}

void recursion_find_cycles(Module *module) {
    const Membership *const found = analysis_answer(module, QUESTION_CYCLES, find_memberships);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].cycle = found[id].cycle;
        module->functions.items[id].recurs_tightly = found[id].is_tight;
    }
    module->knows_cycles = true;
}

void recursion_ensure_cycles(Module *module) {
    if (!module->knows_cycles) {
        recursion_find_cycles(module);
    }
}
