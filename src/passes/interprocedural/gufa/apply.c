// One walk in the order of the graph. Uses are rewritten and definitions stay, so effects stay too,
// and `graph_tidy` removes what is left unused.
#include "passes/interprocedural/gufa/apply.h"

#include "analysis/contents/spell.h"
#include "code/prices.h"
#include "ir/edit.h"
#include "ir/effects.h"
#include "support/bits.h"
#include "wasm/subtyping.h"

// A read is also charged half of the global's own entry, which goes when its last read does.
enum { GLOBAL_READ_SIZE = PRICE_GLOBAL_READ + PRICE_GLOBAL / 2 };

typedef struct Applier {
    const PassRun *run;
    Graph *graph;
    const Hierarchy *hierarchy;
    uint32_t known_count; // The values that the analysis saw. The next four are by value.
    const Contents *contents;
    const CallFact **calls; // Or NULL.
    BitSet replaced;        // Every use is to be replaced, and not only those that then fold.
    ValueId *casts;         // What takes the value's place, or NO_VALUE.
    BitSet dead_landings;
    bool casts_all;
    bool changed;
    BlockId block;
    ValueVector listed; // The nodes of that block so far.
    ValueVector uncast; // Those of them, and of its parameters, that wait for their cast.
    Origin origin;      // Of the node at hand, for the casts and traps that stand for it.
} Applier;

static bool is_cast(Opcode opcode) {
    return opcode == OP_REF_CAST || opcode == OP_REF_CAST_NULL;
}

bool facts_are_useful(const FunctionFacts *facts, bool casts_all) {
    bool is_useful = facts->calls.count != 0 || facts->dead_landings.count != 0;
    for (uint32_t i = 0; !is_useful && i < facts->values.count; i++) {
        const ValueFact *const fact = &facts->values.items[i];
        is_useful = fact->contents.kind <= CONTENTS_LITERAL ||
                    (fact->contents.kind == CONTENTS_GLOBAL && fact->opcode != OP_GLOBAL_GET) ||
                    (fact->has_narrower_type && (casts_all || is_cast(fact->opcode)));
    }
    return is_useful;
}

static bool may_change(Applier *applier) {
    const bool may = pass_may_rewrite(applier->run);
    applier->changed |= may;
    return may;
}

static bool may_add_casts(const Applier *applier) {
    const Module *const module = applier->graph->module;
    return (module->used_features & module->allowed_features & FEATURE_GC) != 0;
}

static ValueId emit(Applier *applier, Instruction instruction, ValueType type, ValueId operand) {
    const ValueId value = graph_add_node(applier->graph, applier->block, instruction, type,
                                         &operand, operand != NO_VALUE);
    graph_attribute(applier->graph, value, applier->origin);
    VECTOR_PUSH(applier->graph->temporary, applier->listed, value);
    return value;
}

static ValueId emit_cast(Applier *applier, ValueId value, ValueType type) {
    const ValueType non_null = type_as_non_null(graph_node(applier->graph, value)->type);
    if (type_is_subtype(applier->graph->module, non_null, type)) {
        return emit(applier, (Instruction){.opcode = OP_REF_AS_NON_NULL}, non_null, value);
    }
    const Opcode opcode = type_is_nullable(type) ? OP_REF_CAST_NULL : OP_REF_CAST;
    return emit(applier, (Instruction){.opcode = opcode, .named_type = type}, type, value);
}

// Single values

// Whether a constant or a global can stand for the value. A global has its declared type.
static bool is_spellable(const Applier *applier, ValueId value) {
    const Module *const module = applier->graph->module;
    const Node *const node = graph_node(applier->graph, value);
    const Contents contents = applier->contents[value];
    if (contents_are_function(contents) && type_is_exact(node->type) &&
        !function_is_exact(&module->functions.items[contents.value.low])) {
        return false;
    }
    if (contents.kind != CONTENTS_GLOBAL) {
        return contents.kind == CONTENTS_LITERAL && !node_is_constant(node);
    }
    return node->opcode != OP_GLOBAL_GET &&
           type_is_subtype(module, module->globals.items[contents.value.low].type, node->type);
}

// Without GC, null has no type but that of the value.
static ValueId spell(Applier *applier, ValueId value) {
    Graph *const graph = applier->graph;
    const Contents contents = applier->contents[value];
    if (contents.kind == CONTENTS_LITERAL && type_is_nullable(contents.type) &&
        (graph->module->used_features & FEATURE_GC) == 0) {
        return graph_default_value(graph, graph_node(graph, value)->type);
    }
    const ValueId spelled = contents_spell(graph, contents, applier->block);
    if (contents.kind == CONTENTS_GLOBAL) {
        VECTOR_PUSH(graph->temporary, applier->listed, spelled);
    }
    return spelled;
}

static bool is_operator(const Node *node) {
    const InstructionInfo *const info = &instruction_table[node->opcode];
    return info->result != TYPE_DERIVED && info->operand_count != 0 &&
           (info->traits & EFFECTS & ~(Traits)TRAPS) == 0;
}

// Whether the node is known not to trap, though its operands' types would let it.
static bool is_harmless(const Applier *applier, ValueId value) {
    const Node *const node = graph_node(applier->graph, value);
    if (is_operator(node)) {
        return applier->contents[value].kind == CONTENTS_LITERAL;
    }
    const bool checks_type = is_cast(node->opcode) || node->opcode == OP_REF_AS_NON_NULL;
    if (!checks_type && !opcode_is(node->opcode, FAMILY_FIELD_READ)) {
        return false;
    }
    const Contents operand = applier->contents[node->operands[0]];
    return checks_type ? contents_have_type(applier->hierarchy, operand, node->type)
                       : !type_is_nullable(operand.type);
}

// About the bytes that go if nothing uses the value any more.
static uint32_t size_of_definition(const Applier *applier, ValueId value) {
    const Node *const node = graph_node(applier->graph, value);
    if (node->opcode == OP_PARAMETER) {
        const Block *const block = graph_block(applier->graph, node->block);
        return PRICE_LOCAL_ACCESS * (block->kind == BLOCK_PLAIN ? block->incoming_count : 1);
    }
    if (node->opcode == OP_GLOBAL_GET) {
        return GLOBAL_READ_SIZE;
    }
    if (node->opcode != OP_PROJECTION &&
        (node_is_removable(applier->graph, node) || is_harmless(applier, value))) {
        return (is_operator(node) ? 1U : PRICE_FIELD_ACCESS) +
               (uint32_t)node->operand_count * PRICE_LOCAL_ACCESS;
    }
    return opcode_is(node->opcode, FAMILY_FIELD_READ) ? PRICE_FIELD_ACCESS - 1 : 0;
}

// A value with one use waits on the stack, and any other in a local.
static bool replacing_pays(const Applier *applier, ValueId value) {
    const uint64_t uses = graph_use_count(applier->graph, value);
    const uint64_t accesses = uses > 1 ? uses * PRICE_LOCAL_ACCESS : 0;
    const uint32_t definition = graph_node(applier->graph, value)->block == ENTRY_BLOCK &&
                                        graph_node(applier->graph, value)->opcode == OP_PARAMETER &&
                                        uses > 1
                                    ? 0
                                    : size_of_definition(applier, value);
    return uses * contents_spelled_size(applier->contents[value]) <= accesses + definition;
}

// Whether the user folds away once this operand is a literal.
static bool folds_with(const Applier *applier, const Node *user, uint32_t index) {
    if (user->opcode == OP_BR_IF || user->opcode == OP_BR_TABLE || user->opcode == OP_SELECT) {
        return index + 1 == user->operand_count;
    }
    bool folds = is_operator(user);
    for (uint32_t i = 0; folds && i < user->operand_count; i++) {
        const ValueId operand = user->operands[i];
        folds = operand < applier->known_count
                    ? applier->contents[operand].kind == CONTENTS_LITERAL
                    : node_is_constant(graph_node(applier->graph, operand));
    }
    return folds;
}

// What to use in place of a value.
static ValueId rewrite_use(Applier *applier, ValueId value, bool folds) {
    if (bit_set_has(applier->replaced, value) ||
        (folds && applier->contents[value].kind == CONTENTS_LITERAL &&
         is_spellable(applier, value) && may_change(applier))) {
        return spell(applier, value);
    }
    return applier->casts[value] != NO_VALUE ? applier->casts[value] : value;
}

static void rewrite_operands(Applier *applier, ValueId user) {
    const Node node = *graph_node(applier->graph, user);
    for (uint32_t i = 0; i < node.operand_count; i++) {
        node.operands[i] = rewrite_use(applier, node.operands[i], folds_with(applier, &node, i));
    }
}

// Definitions

// What a cast could make of the value's type; TYPE_NONE if nothing narrower.
static ValueType narrower_type(const Applier *applier, ValueId value) {
    const Module *const module = applier->graph->module;
    const ValueType own = graph_node(applier->graph, value)->type;
    const ValueType known = applier->contents[value].type;
    if (!may_add_casts(applier) || !type_is_reference(known) ||
        heap_top(module, type_heap(known)) == HEAP_CONT || type_is_subtype(module, own, known)) {
        return TYPE_NONE;
    }
    return type_meet(module, known, own);
}

static void plan_uses(Applier *applier, ValueId value) {
    if (graph_use_count(applier->graph, value) == 0) {
        return;
    }
    if (is_spellable(applier, value) && replacing_pays(applier, value) && may_change(applier)) {
        bit_set_add(applier->replaced, value);
    } else if (applier->casts_all) {
        VECTOR_PUSH(applier->graph->temporary, applier->uncast, value);
    }
}

static void add_waiting_casts(Applier *applier) {
    for (uint32_t i = 0; i < applier->uncast.count; i++) {
        const ValueId value = applier->uncast.items[i];
        const ValueType type = narrower_type(applier, value);
        if (type != TYPE_NONE && may_change(applier)) {
            applier->casts[value] = emit_cast(applier, value, type);
        }
    }
    applier->uncast.count = 0;
}

static void cut_block(Applier *applier) {
    graph_terminate(applier->graph, applier->block, (Instruction){.opcode = OP_UNREACHABLE}, NULL,
                    0, 0);
    graph_attribute(applier->graph, graph_block(applier->graph, applier->block)->terminator,
                    applier->origin);
}

static void make_direct(Applier *applier, const CallFact *fact) {
    const Node call = *graph_node(applier->graph, fact->call);
    if (fact->may_miss) {
        const ValueId callee = call.operands[call.operand_count - 1];
        emit_cast(applier, callee, type_as_non_null(graph_node(applier->graph, callee)->type));
    }
    call_make_direct(graph_node(applier->graph, fact->call), fact->target);
}

// Returns false if the call can only trap. No instruction checks just an entry of a table, so a
// `call_indirect` that may miss stays.
static bool rewrite_call(Applier *applier, ValueId value) {
    const CallFact *const fact = applier->calls[value];
    if (fact == NULL) {
        return true;
    }
    if (fact->target == NO_INDEX) {
        return !may_change(applier);
    }
    const Opcode opcode = graph_node(applier->graph, value)->opcode;
    if ((!fact->may_miss || opcode == OP_CALL_REF || opcode == OP_RETURN_CALL_REF) &&
        may_change(applier)) {
        make_direct(applier, fact);
    }
    return true;
}

// Cuts a node that no longer has uses down to its effect. Returns false if it has none.
static bool keep_effect(Applier *applier, ValueId value, bool was_harmless) {
    const Node *const node = graph_node(applier->graph, value);
    if (was_harmless) {
        return !bit_set_has(applier->replaced, value) && !may_change(applier);
    }
    if (opcode_is(node->opcode, FAMILY_FIELD_READ) && bit_set_has(applier->replaced, value)) {
        graph_keep_null_check(applier->graph, value);
    }
    return true;
}

static void refine_cast(Applier *applier, ValueId value) {
    Node *const node = graph_node(applier->graph, value);
    const ValueType type = is_cast(node->opcode) ? narrower_type(applier, value) : TYPE_NONE;
    if (type != TYPE_NONE && may_change(applier)) {
        node->type = node->named_type = type;
        node->opcode = type_is_nullable(node->type) ? OP_REF_CAST_NULL : OP_REF_CAST;
    }
}

// Returns false if nothing after the node runs.
static bool rewrite_node(Applier *applier, ValueId value) {
    Graph *const graph = applier->graph;
    const bool is_projection = graph_node(graph, value)->opcode == OP_PROJECTION;
    applier->origin = graph_origin(graph, value);
    if (!is_projection) {
        add_waiting_casts(applier);
    }
    const bool ends_flow = applier->contents[value].kind == CONTENTS_NONE && may_change(applier);
    if (ends_flow && (node_traits(graph_node(graph, value)) & WRITES_STORE) == 0) {
        return false;
    }
    const bool was_harmless = is_harmless(applier, value);
    plan_uses(applier, value);
    rewrite_operands(applier, value);
    if (!rewrite_call(applier, value)) {
        return false;
    }
    if (graph_use_count(graph, value) != 0 && !bit_set_has(applier->replaced, value)) {
        refine_cast(applier, value);
    } else if (!keep_effect(applier, value, was_harmless)) {
        return true;
    }
    VECTOR_PUSH(graph->temporary, applier->listed, value);
    return !ends_flow;
}

// Branches

// The side that is left may need a cast to get the type that the branch gave it.
static void decide_reference_branch(Applier *applier, uint32_t taken) {
    Graph *const graph = applier->graph;
    if (graph_decide_branch(graph, applier->block, taken)) {
        return;
    }
    const Block *const landing =
        graph_block(graph, graph_block(graph, applier->block)->edges[taken].to);
    ValueId *const reference = graph_terminator(graph, applier->block)->operands;
    *reference =
        emit_cast(applier, *reference, graph_node(graph, landing->parameters.items[0])->type);
    graph_decide_branch(graph, applier->block, taken);
}

// Returns false if the terminator can only trap.
static bool rewrite_terminator(Applier *applier) {
    Graph *const graph = applier->graph;
    const Block *const block = graph_block(graph, applier->block);
    applier->origin = graph_origin(graph, block->terminator) & ~ORIGIN_INVERTED;
    add_waiting_casts(applier);
    rewrite_operands(applier, block->terminator);
    if (!rewrite_call(applier, block->terminator)) {
        return false;
    }
    for (uint32_t e = 0; e < block->edge_count; e++) {
        const Edge *const edge = &block->edges[e];
        for (uint32_t i = 0; i < edge_argument_count(graph, edge); i++) {
            edge->arguments[i] = rewrite_use(applier, edge->arguments[i], false);
        }
    }
    const Node *const terminator = graph_node(graph, block->terminator);
    if (block->edge_count != 2 || node_opens_scope(terminator)) {
        return true;
    }
    const Node *const operand = graph_node(graph, terminator->operands[0]);
    const bool is_first_dead = bit_set_has(applier->dead_landings, block->edges[0].to);
    if (terminator->opcode == OP_BR_IF && node_is_constant(operand) && may_change(applier)) {
        graph_decide_branch(graph, applier->block, operand->bits == 0);
    } else if (is_first_dead != bit_set_has(applier->dead_landings, block->edges[1].to) &&
               may_change(applier)) {
        decide_reference_branch(applier, is_first_dead);
    }
    return true;
}

// Returns false if control never reaches the end of the block.
static bool rewrite_block(Applier *applier) {
    const Block *const block = graph_block(applier->graph, applier->block);
    if (bit_set_has(applier->dead_landings, applier->block) && may_change(applier)) {
        return false;
    }
    for (uint32_t i = 0; i < block->parameters.count; i++) {
        const ValueId parameter = block->parameters.items[i];
        if (applier->contents[parameter].kind == CONTENTS_NONE && may_change(applier)) {
            return false;
        }
        plan_uses(applier, parameter);
    }
    for (uint32_t i = 0; i < block->nodes.count; i++) {
        if (!rewrite_node(applier, block->nodes.items[i])) {
            return false;
        }
    }
    return rewrite_terminator(applier);
}

bool apply_contents(const PassRun *run, const PossibleContents *analysis, Graph *graph,
                    bool casts_all) {
    Arena *const arena = graph->temporary;
    const FunctionFacts *const facts = possible_contents_facts(analysis, graph->function);
    Applier applier = {.run = run,
                       .graph = graph,
                       .hierarchy = possible_contents_hierarchy(analysis),
                       .known_count = graph->nodes.count,
                       .contents = possible_contents_of_values(analysis, graph, arena),
                       // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
                       .calls = ARENA_ZEROS(arena, const CallFact *, graph->nodes.count),
                       .replaced = bit_set_make(arena, graph->nodes.count),
                       .casts = ARENA_ONES(arena, ValueId, graph->nodes.count),
                       .dead_landings = bit_set_make(arena, graph->blocks.count),
                       .casts_all = casts_all};
    for (uint32_t i = 0; i < facts->calls.count; i++) {
        applier.calls[facts->calls.items[i].call] = &facts->calls.items[i];
    }
    for (uint32_t i = 0; i < facts->dead_landings.count; i++) {
        bit_set_add(applier.dead_landings, facts->dead_landings.items[i]);
    }
    const BitSet entered = bit_set_make(arena, graph->blocks.count);
    bit_set_add(entered, ENTRY_BLOCK);
    for (uint32_t position = 0; position < graph->order.count; position++) {
        applier.block = graph->order.items[position];
        if (applier.block == EXIT_BLOCK || !bit_set_has(entered, applier.block)) {
            continue;
        }
        applier.listed.count = applier.uncast.count = 0;
        applier.origin = NO_ORIGIN;
        if (!rewrite_block(&applier)) {
            cut_block(&applier);
        }
        graph_set_nodes(graph, applier.block, applier.listed);
        const Block *const block = graph_block(graph, applier.block);
        for (uint32_t e = 0; e < block->edge_count; e++) {
            bit_set_add(entered, block->edges[e].to);
        }
    }
    return applier.changed;
}
