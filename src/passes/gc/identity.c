// Goes by the types of operands alone, so only the few bodies that compare or convert are lifted.
#include "passes/gc/identity.h"

#include "analysis/contents/hierarchy.h"
#include "analysis/exposure.h"
#include "code/cursor.h"
#include "code/expression.h"
#include "ir/lift.h"
#include "types/public_types.h"
#include "wasm/subtyping.h"

typedef struct Search {
    const Module *module;
    BitSet *observed; // By worker: the heap types, by number, at the tips of the cones.
} Search;

static void observe(const Module *module, BitSet observed, ValueType type) {
    if (type_is_reference(type) && !heap_is_empty(type_heap(type))) {
        bit_set_add(observed, heap_number(type_heap(type_canonical(module, type))));
    }
}

static void observe_all(const Module *module, BitSet observed, TypeList types) {
    for (uint32_t i = 0; i < types.count; i++) {
        observe(module, observed, types.items[i]);
    }
}

static bool shows_identity(Opcode opcode) {
    return opcode == OP_REF_EQ || opcode == OP_EXTERN_CONVERT_ANY;
}

static bool contains_test(Cursor cursor) {
    while (cursor_next(&cursor)) {
        if (shows_identity(cursor.instruction.opcode)) {
            return true;
        }
    }
    return false;
}

// Only an object that has the types of both operands can be equal to itself.
static void search_body(void *state, Worker *worker, FunctionId function) {
    const Search *const search = state;
    const Module *const module = search->module;
    if (!contains_test(cursor_at_body(&module->functions.items[function].body, &worker->failure))) {
        return;
    }
    const Graph *const graph = graph_lift(module, function, worker, false);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const ValueVector nodes = graph_block_at(graph, position)->nodes;
        for (uint32_t i = 0; i < nodes.count; i++) {
            const Node *const node = graph_node(graph, nodes.items[i]);
            if (shows_identity(node->opcode)) {
                const ValueType a = graph_node(graph, node->operands[0])->type;
                const ValueType b =
                    graph_node(graph, node->operands[node->operand_count - 1])->type;
                observe(module, search->observed[worker->index],
                        heap_is_subtype(module, type_heap(a), type_heap(b)) ? a : b);
            }
        }
    }
}

static void observe_entity(const Module *module, BitSet observed, Space space, uint32_t id) {
    if (space == SPACE_GLOBAL) {
        observe(module, observed, module->globals.items[id].type);
    } else if (space == SPACE_TABLE) {
        observe(module, observed, module->tables.items[id].element_type);
    }
}

// Public types cover the signatures of the functions and tags that are shared.
static void observe_boundary(const Module *module, const PublicTypes *public_types,
                             BitSet observed) {
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        if (type_is_public(public_types, id) && !type->entity.removed) {
            observe_all(module, observed, type->parameters);
            observe_all(module, observed, type->results);
            observe_all(module, observed, type->fields);
        }
    }
    const Boundary boundary = *boundary_of(module);
    for (uint32_t i = 0; i < boundary.count; i++) {
        observe_entity(module, observed, boundary.items[i].space, boundary.items[i].id);
    }
}

static void search_expression(void *state, Code *code, GlobalId global) {
    (void)global;
    const Search *const search = state;
    if (contains_test(cursor_at(code, 0, search->module->arena->failure))) {
        bit_set_add(*search->observed, heap_number(HEAP_ANY));
    }
}

BitSet types_with_identity(const Module *module, bool closed_world, Arena *arena) {
    const uint32_t worker_count = context_worker_count(module->context);
    Search search = {module, ARENA_ARRAY(arena, BitSet, worker_count)};
    for (uint32_t i = 0; i < worker_count; i++) {
        search.observed[i] = bit_set_make(arena, heap_number(module->types.count));
    }
    module_for_each_body(module, search_body, &search);
    module_visit_expressions(module, search_expression, &search);
    const PublicTypes public_types = public_types_find(module, closed_world, arena);
    observe_boundary(module, &public_types, *search.observed);
    if (module_has_js_callees(module)) {
        bit_set_add(*search.observed, heap_number(HEAP_ANY));
    }

    const Hierarchy hierarchy = hierarchy_make(module, arena);
    const BitSet types = bit_set_make(arena, module->types.count);
    for (uint32_t rank = 0, end = 0; rank < hierarchy.count; rank++) {
        const HeapType heap = hierarchy.by_rank[rank];
        for (uint32_t i = 0; i < worker_count; i++) {
            if (bit_set_has(search.observed[i], heap_number(heap))) {
                end = max_u32(end, rank + hierarchy_place(&hierarchy, heap)->size);
            }
        }
        // Casts compare descriptors.
        if (heap_is_defined(heap) &&
            (rank < end || module->types.items[heap].described != TYPE_NONE)) {
            bit_set_add(types, heap);
        }
    }
    return types;
}
