// Pointer spilling, for a conservative collector. Each pointer-sized local that is live across a
// call gets a slot on the linear stack, and every write to the local goes there too. That takes
// less code than storing them all at each call.
//
//     p = f(); g(); use(p);  =>  p = f(); frame[0] = p; g(); use(p);
#include "code/entities.h"
#include "ir/blocks.h"
#include "ir/variables.h"
#include "passes/registry.h"

enum { STACK_ALIGNMENT = 16 };

typedef struct Spiller {
    Graph *graph;
    GlobalId stack_pointer;
    ValueType type;    // Of a pointer.
    uint32_t *offsets; // In the frame, by variable; NO_INDEX if it has no slot.
    uint32_t frame_size;
    ValueId frame;
} Spiller;

static Preparation prepare(const PassRun *run, Module *module) {
    const GlobalId id = find_stack_pointer(module);
    if (id == NO_INDEX || module->memories.count == 0 || module->memories.items[0].entity.removed ||
        module->memories.items[0].limits.address_type != module->globals.items[id].type) {
        fail(&run->worker->failure, "--spill-pointers needs a memory, and its __stack_pointer");
    }
    return (Preparation){.state = ARENA_COPY(&run->worker->scratch, GlobalId, &id, 1)};
}

// Returns the blocks that follow the calls.
static BlockVector split_after_calls(Graph *graph) {
    BlockInserter inserter = {.graph = graph};
    BlockVector blocks = {0};
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const ValueVector nodes = graph_block(graph, id)->nodes;
        for (uint32_t end = nodes.count; end != 0; end--) {
            if (node_is_returning_call(graph_node(graph, nodes.items[end - 1]))) {
                const BlockId after = blocks_split(&inserter, id, end);
                VECTOR_PUSH(graph->temporary, blocks, after);
            }
        }
    }
    blocks_finish(&inserter);
    return blocks;
}

static void lay_out_frame(Spiller *spiller) {
    Graph *const graph = spiller->graph;
    variables_carry_over_calls(graph, spiller->type);
    const Liveness liveness = variables_find_live(graph, split_after_calls(graph));
    spiller->offsets = ARENA_ONES(graph->temporary, uint32_t, graph->variables.count);
    uint32_t size = 0;
    for (VariableId id = 0; id < graph->variables.count; id++) {
        if (liveness.is_live[id] && graph->variables.items[id] == spiller->type) {
            spiller->offsets[id] = size;
            size += spiller->type == TYPE_I64 ? 8 : 4;
        }
    }
    spiller->frame_size = (size + STACK_ALIGNMENT - 1) / STACK_ALIGNMENT * STACK_ALIGNMENT;
}

static void spill(const Spiller *spiller, BlockId block, VariableId variable) {
    if (spiller->offsets[variable] != NO_INDEX) {
        Instruction store = INTEGER_OP(spiller->type, STORE);
        store.access.alignment = spiller->type == TYPE_I64 ? 3 : 2;
        store.offset = spiller->offsets[variable];
        const ValueId operands[] = {spiller->frame, variable_read(spiller->graph, block, variable)};
        graph_append(spiller->graph, block, store, TYPE_NONE, operands, 2);
    }
}

// Sets the stack pointer to `base` plus or minus the size of the frame, and returns that.
static ValueId move_stack_pointer(const Spiller *spiller, BlockId block, ValueId base,
                                  Instruction operation) {
    Graph *const graph = spiller->graph;
    const ValueId operands[] = {base, graph_number(graph, spiller->type, spiller->frame_size)};
    const ValueId moved = graph_append(graph, block, operation, spiller->type, operands, 2);
    graph_append(graph, block, OP_WITH(GLOBAL_SET, spiller->stack_pointer), TYPE_NONE, &moved, 1);
    return moved;
}

static void open_frame(Spiller *spiller) {
    Graph *const graph = spiller->graph;
    const ValueId top = graph_append(
        graph, ENTRY_BLOCK, OP_WITH(GLOBAL_GET, spiller->stack_pointer), spiller->type, NULL, 0);
    spiller->frame = move_stack_pointer(spiller, ENTRY_BLOCK, top, INTEGER_OP(spiller->type, SUB));
    for (VariableId id = 0; id < graph_block(graph, ENTRY_BLOCK)->parameters.count; id++) {
        spill(spiller, ENTRY_BLOCK, id);
    }
}

// The exit holds no code, so its edges go to a new block that closes the frame.
static void add_epilogue(Graph *graph) {
    const Block exit = *graph_block(graph, EXIT_BLOCK);
    const BlockId block = graph_add_block(graph, BLOCK_PLAIN, ROOT_SCOPE);
    for (uint32_t i = 0; i < exit.parameters.count; i++) {
        graph_add_parameter(graph, block, graph_node(graph, exit.parameters.items[i])->type);
    }
    for (uint32_t i = 0; i < exit.incoming_count; i++) {
        exit.incoming[i]->to = block;
    }
    const ValueVector results = graph_block(graph, block)->parameters;
    graph_terminate_with_jump(
        graph, block,
        (Edge){block, EXIT_BLOCK, ARENA_COPY(graph->arena, ValueId, results.items, results.count)});
    VECTOR_LAST(graph->order) = block;
    VECTOR_PUSH(graph->arena, graph->order, EXIT_BLOCK);
}

// An exception leaves the frame open, as it does any other: the catcher resets the stack pointer.
static bool spill_pointers(const PassRun *run, Graph *graph) {
    const GlobalId stack_pointer = *(const GlobalId *)run->preparation;
    Spiller spiller = {graph, stack_pointer,
                       .type = graph->module->globals.items[stack_pointer].type};
    lay_out_frame(&spiller);
    if (spiller.frame_size == 0) {
        return true;
    }
    const BlockId epilogue = graph->blocks.count;
    if (VECTOR_LAST(graph->order) == EXIT_BLOCK) {
        add_epilogue(graph);
    }
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const ValueVector nodes = take_nodes(graph, id);
        if (id == ENTRY_BLOCK) {
            open_frame(&spiller);
        }
        for (uint32_t i = 0; i < nodes.count; i++) {
            relist_node(graph, id, nodes.items[i]);
            if (graph_node(graph, nodes.items[i])->opcode == OP_LOCAL_SET) {
                spill(&spiller, id, graph_node(graph, nodes.items[i])->index);
            }
        }
        if (id == epilogue || node_is_tail_call(graph_terminator(graph, id))) {
            move_stack_pointer(&spiller, id, spiller.frame, INTEGER_OP(spiller.type, ADD));
        }
    }
    return true;
}

const Pass spill_pointers_pass = {
    .name = "spill-pointers",
    .summary = "Keep a copy on the linear stack of each pointer that is live across a call",
    .prepare = prepare,
    .run_function = spill_pointers,
    .keeps_locals = true,
    .is_required = true,
    .changes_behaviour = true,
};
