// Dominators of random reducible graphs, against their definition.
#include "ir/cfg.h"

#include "unit/binary_fixture.h"
#include "unit/random.h"

enum { GRAPH_COUNT = 300, MOST_BLOCKS = 64, MOST_EDGES = 3 };

// Sets of blocks are bit masks.
typedef struct Sketch {
    uint32_t count;
    BlockId order[MOST_BLOCKS];
    uint64_t successors[MOST_BLOCKS];
} Sketch;

static uint64_t only(BlockId block) {
    return UINT64_C(1) << block;
}

// What the entry reaches without crossing `avoided`.
static uint64_t reach(const Sketch *sketch, uint64_t avoided) {
    uint64_t reached = only(ENTRY_BLOCK) & ~avoided;
    for (uint64_t before = 0; before != reached;) {
        before = reached;
        for (BlockId id = 0; id < sketch->count; id++) {
            reached |= (reached & only(id)) != 0 ? sketch->successors[id] & ~avoided : 0;
        }
    }
    return reached;
}

static uint64_t dominated_by(const Sketch *sketch, BlockId above) {
    return reach(sketch, 0) & ~reach(sketch, only(above));
}

// Short edges make deep trees, and long ones make wide trees and unreachable blocks. An edge back
// to a dominator keeps the graph reducible.
static Sketch sketch_make(uint64_t *random) {
    Sketch sketch = {.count = 3 + random_below(random, MOST_BLOCKS - 2)};
    const uint32_t last = sketch.count - 1;
    for (uint32_t position = 1; position <= last; position++) {
        sketch.order[position] = position == last ? EXIT_BLOCK : position + 1;
    }
    const uint32_t longest = 1 + random_below(random, 6);
    for (uint32_t position = 0; position < last; position++) {
        for (uint32_t left = 1 + random_below(random, MOST_EDGES); left > 0; left--) {
            const uint32_t target = position + 1 + random_below(random, longest);
            sketch.successors[sketch.order[position]] |=
                only(sketch.order[target < last ? target : last]);
        }
    }
    for (uint32_t left = sketch.count; left > 0; left--) {
        const BlockId from = 2 + random_below(random, sketch.count - 2);
        const BlockId to = 2 + random_below(random, sketch.count - 2);
        sketch.successors[from] |= (dominated_by(&sketch, to) & only(from)) != 0 ? only(to) : 0;
    }
    return sketch;
}

static Graph *build(const Sketch *sketch, const Module *module, Worker *worker) {
    Graph *const graph = graph_create(module, 0, 0, &worker->scratch, &worker->temporary);
    while (graph->blocks.count < sketch->count) {
        graph_add_block(graph, BLOCK_PLAIN, ROOT_SCOPE);
    }
    for (uint32_t position = 0; position < sketch->count; position++) {
        const BlockId id = sketch->order[position];
        VECTOR_PUSH(graph->arena, graph->order, id);
        BlockId targets[MOST_BLOCKS];
        uint32_t count = 0;
        for (BlockId to = 0; to < sketch->count; to++) {
            targets[count] = to;
            count += (sketch->successors[id] & only(to)) != 0;
        }
        if (count != 0) {
            Edge *const edges =
                graph_terminate(graph, id, (Instruction){.opcode = OP_BR_TABLE}, NULL, 0, count);
            for (uint32_t i = 0; i < count; i++) {
                edges[i] = (Edge){id, targets[i], NULL};
            }
        }
    }
    return graph;
}

// The common dominator dominates both, and every other block that does dominates it.
static void check_pair(const Graph *graph, const uint64_t *dominated, BlockId a, BlockId b) {
    assert_int_equal(cfg_dominates(graph, a, b), (dominated[a] & only(b)) != 0);
    const uint64_t both = only(a) | only(b);
    const BlockId nearest = cfg_common_dominator(graph, a, b);
    for (BlockId id = 0; id < graph->blocks.count; id++) {
        assert_int_equal((dominated[id] & both) == both, (dominated[id] & only(nearest)) != 0);
    }
}

static void check_graph(const Sketch *sketch, const Graph *graph) {
    uint64_t dominated[MOST_BLOCKS] = {0};
    for (BlockId id = 0; id < sketch->count; id++) {
        dominated[id] = dominated_by(sketch, id);
        assert_int_equal(graph_block(graph, id)->position == NO_INDEX, dominated[id] == 0);
    }
    for (uint32_t i = 0; i < graph->order.count; i++) {
        const BlockId a = graph->order.items[i];
        bool heads_loop = false;
        for (uint32_t j = 0; j < graph->order.count; j++) {
            const BlockId b = graph->order.items[j];
            check_pair(graph, dominated, a, b);
            heads_loop |= (dominated[a] & only(b)) != 0 && (sketch->successors[b] & only(a)) != 0;
        }
        assert_int_equal(cfg_is_loop_header(graph, a), heads_loop);
    }
}

static void dominators_obey_their_definition(Context *context) {
    const Module *const module = text_read(context, LITERAL("(func)"), (FeatureFlags){0});
    uint64_t random = 1;
    for (uint32_t i = 0; i < GRAPH_COUNT; i++) {
        const Sketch sketch = sketch_make(&random);
        Graph *const graph = build(&sketch, module, context_main_worker(context));
        cfg_analyze(graph);
        check_graph(&sketch, graph);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(dominators_obey_their_definition)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
