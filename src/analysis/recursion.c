// Tarjan's algorithm, on the call graph with a vertex for each type between the indirect calls and
// their targets.
#include "analysis/recursion.h"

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

typedef struct Search {
    Module *module;
    const CallGraph *graph;
    Arena *arena;
    // By vertex, to list the targets of each type: its functions, and its subtypes.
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

static void list_targets(const Search *search) {
    const Module *const module = search->module;
    const BitSet values = referenced_functions(module, search->arena);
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

// NO_INDEX after the last.
static Vertex next_successor(const Search *search, Visit *visit) {
    if (visit->vertex >= search->module->functions.count) {
        Vertex *const list = &search->first_targets[visit->vertex];
        const Vertex target = *list;
        *list = target != NO_INDEX ? search->next_targets[target] : NO_INDEX;
        return target;
    }
    const Callees callees = search->graph->callees[visit->vertex];
    const uint32_t edge = visit->next_edge++;
    if (edge < callees.count) {
        return callees.items[edge];
    }
    return edge - callees.count < callees.type_count
               ? type_vertex(search->module, callees.items[edge])
               : NO_INDEX;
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
            Function *const function = &search->module->functions.items[member];
            function->cycle = cycle;
            function->recurs_tightly |= size > 1 && size <= SMALL_CYCLE;
        }
    }
}

static void search_from(Search *search, Vertex root) {
    uint32_t *const lowest = search->lowest;
    for (enter(search, root); search->path.count != 0;) {
        Vertex reached = next_successor(search, &VECTOR_LAST(search->path));
        if (reached == NO_INDEX) {
            const Visit done = VECTOR_POP(search->path);
            reached = done.vertex;
            if (lowest[reached] == done.number) {
                close_component(search, &done);
                continue;
            }
        } else if (lowest[reached] == 0) {
            enter(search, reached);
            continue;
        }
        Visit *const visit = &VECTOR_LAST(search->path);
        if (reached == visit->vertex) {
            visit->calls_itself = search->module->functions.items[reached].recurs_tightly = true;
        }
        lowest[visit->vertex] = min_u32(lowest[visit->vertex], lowest[reached]);
    }
}

static void search_all(Search *search, size_t vertex_count) {
    search->lowest = ARENA_ZEROS(search->arena, uint32_t, vertex_count);
    for (FunctionId id = 0; id < search->module->functions.count; id++) {
        if (search->lowest[id] == 0) {
            search_from(search, id);
        }
    }
}

// Indirect calls tend to join everything into one large cycle, so the first search leaves them out.
void recursion_find_cycles(Module *module, Arena *arena) {
    const ArenaMark mark = arena_mark(arena);
    const size_t count = (size_t)module->functions.count + module->types.count;
    Search search = {module, call_graph_of(module), arena, ARENA_ONES(arena, Vertex, count),
                     .next_targets = ARENA_ARRAY(arena, Vertex, count)};
    for (FunctionId id = 0; id < module->functions.count; id++) {
        module->functions.items[id].recurs_tightly = false;
    }
    search_all(&search, count);
    list_targets(&search);
    search_all(&search, count);
    module->knows_cycles = true;
    arena_release(arena, mark);
}

void recursion_ensure_cycles(Module *module, Arena *arena) {
    if (!module->knows_cycles) {
        recursion_find_cycles(module, arena);
    }
}
