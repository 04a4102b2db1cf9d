#include "backend/backend.h"

#include "backend/lowering.h"
#include "ir/watched.h"
#include "support/bits.h"
#include "wasm/subtyping.h"

static void add_handler_type(Module *module, IndexVector *added, TypeList results) {
    const TypeList none = {NULL, 0};
    if (results.count > 1 && module_find_signature(module, none, results) == NO_INDEX) {
        VECTOR_PUSH(module->arena, *added, module_intern_signature(module, none, results));
    }
}

static void add_if_suspension(Module *module, IndexVector *added, TypeList types) {
    const ValueType last = types.count != 0 ? types.items[types.count - 1] : TYPE_NONE;
    if (type_names_id(last) && heap_top(module, type_heap(last)) == HEAP_CONT) {
        add_handler_type(module, added, types);
    }
}

IndexVector backend_add_handler_types(Module *module, const Module *lifted) {
    IndexVector added = {0};
    const uint32_t count = module_uses(module, FEATURE_STACK_SWITCHING) ? lifted->types.count : 0;
    for (TypeId id = 0; id < count; id++) {
        const DefinedType type = lifted->types.items[id];
        if (!type.entity.removed) {
            add_if_suspension(module, &added, type.parameters);
            add_if_suspension(module, &added, type.results);
        }
    }
    for (TagId tag = 0; module_allows(module, FEATURE_MULTIVALUE) && tag < module->tags.count;
         tag++) {
        if (module->tags.items[tag].entity.removed) {
            continue;
        }
        const TypeList payload = module_tag_payload(module, tag);
        ValueType *const types = ARENA_ARRAY(module->arena, ValueType, payload.count + 1);
        for (uint32_t i = 0; i < payload.count; i++) {
            types[i] = payload.items[i];
        }
        types[payload.count] = caught_exception_type(module);
        add_handler_type(module, &added, payload);
        add_handler_type(module, &added, (TypeList){types, payload.count + 1});
    }
    return added;
}

void backend_remove_unused_handler_types(Module *module, IndexVector types) {
    if (types.count == 0) {
        return;
    }
    const BitSet used = bit_set_make(module->arena, module->types.count);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        const Function *const function = &module->functions.items[id];
        if (!function->entity.removed) {
            bit_set_add(used, function->type); // It may be new.
        }
        for (uint32_t i = 0; function_has_body(function) && i < function->body.reference_count;
             i++) {
            if (reference_space(function->body.references[i]) == SPACE_TYPE) {
                bit_set_add(used, function->body.references[i].id);
            }
        }
    }
    for (uint32_t i = 0; i < types.count; i++) {
        module->types.items[types.items[i]].entity.removed = !bit_set_has(used, types.items[i]);
    }
}

BlockType stacked_block_type(const Lowering *lowering, BlockId block) {
    const Graph *const graph = lowering->graph;
    const Placement *const placement = &lowering->placements[block];
    const uint32_t count = placement->stacked_count;
    const ValueId *const parameters = graph_block(graph, block)->parameters.items;
    if (count <= 1) {
        return count == 0 ? TYPE_NONE
                          : graph_node(graph, parameters[placement->first_stacked])->type;
    }
    ValueType *const types = ARENA_ARRAY(lowering->arena, ValueType, count);
    for (uint32_t i = 0; i < count; i++) {
        types[i] = graph_node(graph, parameters[i])->type;
    }
    const TypeId type =
        module_find_signature(graph->module, (TypeList){NULL, 0}, (TypeList){types, count});
    return type == NO_INDEX ? NO_INDEX : BLOCK_SIGNATURE | type;
}

static FrameSize measure_frame(const Lowering *lowering) {
    const Graph *const graph = lowering->graph;
    FrameSize frame = {lowering->locals.count, FRAME_HEADER_WORDS + lowering->most_waiting};
    const ValueVector parameters = graph_block(graph, ENTRY_BLOCK)->parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        frame.words += frame_words(graph_node(graph, parameters.items[i])->type);
    }
    for (uint32_t i = 0; i < lowering->locals.count; i++) {
        frame.words += frame_words(lowering->locals.items[i]);
    }
    return frame;
}

Lowered backend_lower(Graph *graph, Care care, Arena *arena) {
    Lowering lowering = {.graph = graph,
                         .arena = graph->arena,
                         .shortens_constants = care >= CARE_SHORT_CONSTANTS,
                         .has_fast_loops = care >= CARE_FAST_LOOPS};
    if (graph->trace.shared_reads != NULL) {
        graph_split_watched_reads(graph);
    }
    lowering_prepare(&lowering);
    lowering_structure(&lowering);
    lowering_stackify(&lowering);
    lowering_coalesce(&lowering, lowering_find_ranges(&lowering));
    lowering_spell_moves(&lowering);
    lowering_polish(&lowering);
    lowering_colour(&lowering);
    lowering_drop_initial_zeros(&lowering);
    if (care >= CARE_THOROUGH) {
        lowering_abandon_dropped_values(&lowering);
    }
    Lowered lowered = {lowering_emit(&lowering, arena), .frame = measure_frame(&lowering)};
    if (graph->trace.local_names.count != 0) {
        lowered.local_names = lowering_local_names(&lowering, arena);
    }
    return lowered;
}
