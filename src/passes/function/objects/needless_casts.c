// Redundant cast elimination: removes a cast or null check whose type no use needs, if traps never
// happen or a following use makes the same check. Casts tell the analyses much, so this runs late.
//
//     struct.get $t 0 (ref.as_non_null p)  =>  struct.get $t 0 (p)
//
// A null check takes one byte, less than a local to hold its result. So one that stays is shared
// only if that spares the local of its operand.
#include "ir/demands.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "ir/tidy.h"
#include "passes/registry.h"
#include "wasm/subtyping.h"

enum { LONGEST_SEARCH = 12 };

// A field that a supertype has too, with the same type, is the same field.
static void generalize_access(const Module *module, Node *access) {
    const DefinedType *const types = module->types.items;
    const uint64_t field = access->second;
    for (TypeId above = types[access->index].supertype;
         above != NO_INDEX && field < types[above].fields.count &&
         types[above].fields.items[field] == types[access->index].fields.items[field];
         above = types[above].supertype) {
        access->index = above;
    }
}

// Whether the user traps on every value that fails the check.
static bool repeats_check(const Graph *graph, const Node *check, ValueId value, const Node *user) {
    const bool checks_null_only = type_is_subtype(
        graph->module, type_as_non_null(graph_node(graph, check->operands[0])->type), check->type);
    for (uint32_t i = 0; i < user->operand_count; i++) {
        if (user->operands[i] == value &&
            ((checks_null_only && operand_is_dereferenced(user, i)) ||
             (node_is_cast(user) && type_is_subtype(graph->module, user->type, check->type)))) {
            return true;
        }
    }
    return false;
}

static bool is_trap_covered(const Graph *graph, ValueVector nodes, uint32_t index) {
    const Node *const check = graph_node(graph, nodes.items[index]);
    for (uint32_t i = index + 1; i < nodes.count && i <= index + LONGEST_SEARCH; i++) {
        const Node *const node = graph_node(graph, nodes.items[i]);
        if (repeats_check(graph, check, nodes.items[index], node)) {
            return true;
        }
        if (!nodes_may_swap(graph, check, node)) {
            break;
        }
    }
    return false;
}

// Users come first, so the demand on a cast is complete when it is reached.
static bool remove_from_block(const PassRun *run, Graph *graph, const Block *block,
                              ValueType *demands) {
    const Module *const module = graph->module;
    demands_add_arguments(graph, block, demands);
    demands_add_operands(graph, graph_node(graph, block->terminator), demands);
    bool changed = false;
    for (uint32_t i = block->nodes.count; i-- > 0;) {
        const ValueId value = block->nodes.items[i];
        Node *const node = graph_node(graph, value);
        if (opcode_is(node->opcode, FAMILIES_FIELD_ACCESS)) {
            generalize_access(module, node);
        }
        const ValueId operand = node_is_cast(node) ? node->operands[0] : NO_VALUE;
        if (operand != NO_VALUE && demands[value] != TYPE_NONE &&
            type_is_subtype(module, graph_node(graph, operand)->type, demands[value]) &&
            (graph->may_drop_traps || is_trap_covered(graph, block->nodes, i)) &&
            pass_may_rewrite(run)) {
            demands[operand] = demands_combine(module, demands[operand], demands[value]);
            graph_forward(graph, value, operand);
            changed = true;
        } else {
            demands_add_operands(graph, node, demands);
        }
    }
    return changed;
}

typedef struct Unsharer {
    Graph *graph;
    bool *is_shared; // By value: a null check whose result and operand both need a local.
    bool *is_used;   // Likewise: whether its first use has been seen.
    ValueVector listed;
} Unsharer;

// Each use of a shared null check gets a check of its own, or none if it accepts null. The first
// use keeps the original for its trap, unless traps may be dropped.
static void unshare_operands(Unsharer *unsharer, ValueId user) {
    Graph *const graph = unsharer->graph;
    for (uint32_t i = 0; i < graph_node(graph, user)->operand_count; i++) {
        const Node *const node = graph_node(graph, user);
        const ValueId value = node->operands[i];
        if (!unsharer->is_shared[value]) {
            continue;
        }
        const Node check = *graph_node(graph, value);
        const bool is_first = !unsharer->is_used[value] && check.block == node->block;
        unsharer->is_used[value] = true;
        if (type_is_nullable(operand_demand(graph, node, i))) {
            node->operands[i] = is_first && !graph->may_drop_traps ? value : check.operands[0];
        } else if (!is_first) {
            ValueId *const slot = &node->operands[i];
            *slot = graph_add_node(graph, node->block, node_instruction(&check), check.type,
                                   check.operands, 1);
            graph_set_origin(graph, *slot, graph_origin(graph, value));
            VECTOR_PUSH(graph->temporary, unsharer->listed, *slot);
        }
    }
}

static bool unshare_null_checks(const PassRun *run, Graph *graph) {
    enum { MOST_USES = 8 };
    Unsharer unsharer = {.graph = graph,
                         .is_shared = ARENA_ZEROS(graph->temporary, bool, graph->nodes.count),
                         .is_used = ARENA_ZEROS(graph->temporary, bool, graph->nodes.count)};
    bool changed = false;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const BlockId id = graph->order.items[position];
        const ValueVector nodes = graph_block(graph, id)->nodes;
        unsharer.listed.count = 0;
        for (uint32_t i = 0; i < nodes.count; i++) {
            const ValueId value = nodes.items[i];
            unshare_operands(&unsharer, value);
            VECTOR_PUSH(graph->temporary, unsharer.listed, value);
            const Node *const node = graph_node(graph, value);
            const uint32_t uses = graph_use_count(graph, value);
            if (node->opcode == OP_REF_AS_NON_NULL && uses > 1 && uses <= MOST_USES &&
                (graph_use_count(graph, node->operands[0]) > 1 ||
                 graph_node(graph, node->operands[0])->block != id) &&
                pass_may_rewrite(run)) {
                changed = unsharer.is_shared[value] = true;
            }
        }
        unshare_operands(&unsharer, graph_block(graph, id)->terminator);
        graph_set_nodes(graph, id, unsharer.listed);
    }
    return changed;
}

static bool remove_needless_casts(const PassRun *run, Graph *graph) {
    ValueType *const demands = ARENA_ZEROS(graph->temporary, ValueType, graph->nodes.count);
    bool changed = false;
    for (uint32_t position = graph->order.count; position-- > 0;) {
        const Block *const block = graph_block_at(graph, position);
        changed |= remove_from_block(run, graph, block, demands);
    }
    if (changed) {
        graph_tidy(graph);
    }
    return unshare_null_checks(run, graph) || changed;
}

const Pass remove_needless_casts_pass = {
    .name = "remove-needless-casts",
    .summary = "Remove casts and null checks whose type no use needs",
    .run_function = remove_needless_casts,
    .spares_unchanged = true,
};
