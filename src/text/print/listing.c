#include "text/print/listing.h"

#include "support/bits.h"
#include "text/print/immediates.h"
#include "wasm/signature.h"

// A tree whose results nothing has taken yet.
typedef struct Tree {
    uint32_t first;
    uint32_t width;
    uint32_t result_count;
} Tree;

// A construct that has not ended. Its text waits until then, to learn whether it needs a label.
typedef struct Construct {
    Instruction instruction;
    uint32_t node;
    uint32_t first; // Of its tree.
    uint32_t outer_base;
    Hints hints;
} Construct;

typedef struct Lister {
    Site site;
    Arena *arena;
    const Module *module;
    Buffer text;
    VECTOR(Node) nodes;
    VECTOR(Tree) trees;
    VECTOR(Construct) constructs;
    uint32_t base; // The trees below this are outside the current construct.
    HintCursor hints[HINT_KIND_COUNT];
    bool has_hints;
} Lister;

typedef struct Arity {
    uint32_t operands;
    uint32_t results;
} Arity;

static uint32_t label_arity(const Lister *lister, uint32_t depth) {
    return labels_at(&lister->site.labels, depth)->arity;
}

static Arity derived_arity(const Lister *lister, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_LOCAL_GET:
    case OP_GLOBAL_GET:
        return (Arity){0, 1};
    case OP_LOCAL_SET:
    case OP_DROP:
        return (Arity){1, 0};
    case OP_LOCAL_TEE:
        return (Arity){1, 1};
    case OP_SELECT:
        return (Arity){3, 1};
    case OP_UNREACHABLE:
    case OP_RETHROW:
        return (Arity){0, 0};
    case OP_RETURN:
        return (Arity){lister->site.labels.stack.items[0].arity, 0};
    case OP_BR:
        return (Arity){label_arity(lister, instruction->index), 0};
    case OP_BR_TABLE: {
        Reader table = reader_at(&lister->site.code, instruction->bytes);
        read_u32(&table);
        return (Arity){label_arity(lister, read_u32(&table)) + 1, 0};
    }
    case OP_BR_IF:
    case OP_BR_ON_NULL:
    case OP_BR_ON_NON_NULL:
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL: {
        const Opcode opcode = instruction->opcode;
        const uint32_t operands = label_arity(lister, instruction->index) +
                                  (opcode == OP_BR_IF || opcode == OP_BR_ON_NULL);
        return (Arity){operands, operands - (opcode == OP_BR_IF || opcode == OP_BR_ON_NON_NULL)};
    }
    default: {
        Signature signature;
        instruction_signature(lister->module, instruction, TYPE_EXTERNREF, &signature);
        const bool returns = (instruction_table[instruction->opcode].traits & ENDS_FLOW) == 0;
        return (Arity){signature_operand_count(&signature), returns ? signature.results.count : 0};
    }
    }
}

static inline Arity arity_of(const Lister *lister, const Instruction *instruction) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    return info->result == TYPE_DERIVED ? derived_arity(lister, instruction)
                                        : (Arity){info->operand_count, info->result != TYPE_NONE};
}

// A branch hint on an instruction that takes none is passed over.
static Hints take_hints(Lister *lister, Opcode opcode, size_t offset) {
    Hints hints = NO_HINTS;
    for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        if (kind != HINT_BRANCH || opcode_takes_branch_hint(opcode)) {
            hints = hints_with(hints, kind, hint_cursor_take(&lister->hints[kind], offset));
        }
    }
    return hints;
}

static inline Node *add_node(Lister *lister, Opcode opcode) {
    const uint32_t index = lister->nodes.count;
    VECTOR_PUSH(lister->arena, lister->nodes,
                (Node){.outermost = NO_INDEX, .opcode = (uint16_t)opcode});
    return &lister->nodes.items[index];
}

// `label`, unless NULL, is that of the construct.
static inline void write_text(Lister *lister, Node *node, const Instruction *instruction,
                              Hints hints, const Label *label) {
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    Buffer *const text = &lister->text;
    node->text = (uint32_t)text->size;
    if (hints != NO_HINTS) {
        print_hints(text, hints);
    }
    const Opening *const opening = &lister->site.printer.catalogue->openings[instruction->opcode];
    memcpy(buffer_reserve(text, sizeof *opening), opening, sizeof *opening);
    text->size += opening->size;
    if (label != NULL) {
        print_label_binder(text, label);
    }
    if (instruction_names(instruction->opcode, SPACE_LOCAL)) { // Two instructions in five.
        print_reference(text, lister->site.locals, instruction->index);
    } else if (info->immediate != IMMEDIATE_NONE) {
        print_immediates(&lister->site, instruction);
    }
    node->size = (uint32_t)(text->size - node->text);
    node->width = (uint8_t)min_u32(node->width + min_u32(node->size, TOO_WIDE) + 1, TOO_WIDE);
}

// Makes the newest node the root of a tree over as many of its operands as are at hand. Returns the
// tree's first node.
static inline uint32_t fold_operands(Lister *lister, Node *node, uint32_t wanted) {
    const uint32_t root = lister->nodes.count - 1;
    uint32_t first = root;
    uint32_t width = 0;
    while (wanted != 0 && lister->trees.count > lister->base &&
           VECTOR_LAST(lister->trees).result_count <= wanted) {
        const Tree operand = VECTOR_POP(lister->trees);
        wanted -= operand.result_count;
        first = operand.first;
        width += 1 + operand.width;
    }
    node->width = (uint8_t)min_u32(width, TOO_WIDE);
    node->inner = lister->nodes.items[first].outermost;
    lister->nodes.items[first].outermost = root;
    return first;
}

// Nothing folds across a tree without results.
static inline void offer_tree(Lister *lister, Tree tree) {
    if (tree.result_count == 0) {
        lister->trees.count = lister->base;
    } else {
        VECTOR_PUSH(lister->arena, lister->trees, tree);
    }
}

static inline void list_operator(Lister *lister, const Instruction *instruction, Hints hints) {
    const Arity arity = arity_of(lister, instruction);
    Node *const node = add_node(lister, instruction->opcode);
    const uint32_t first = fold_operands(lister, node, arity.operands);
    write_text(lister, node, instruction, hints, NULL);
    offer_tree(lister, (Tree){first, node->width, arity.results});
}

static void open_construct(Lister *lister, const Instruction *instruction, Hints hints) {
    const Opcode opcode = instruction->opcode;
    const TypeList parameters = block_parameters(lister->module, &instruction->block_type);
    const TypeList results = block_results(lister->module, &instruction->block_type);
    const uint32_t first = fold_operands(lister, add_node(lister, opcode), opcode == OP_IF);
    if (parameters.count != 0) {
        lister->trees.count = lister->base;
    }
    VECTOR_PUSH(lister->arena, lister->constructs,
                (Construct){*instruction, lister->nodes.count - 1, first, lister->base, hints});
    lister->base = lister->trees.count;
    labels_push(&lister->site.labels, opcode, opcode == OP_LOOP ? parameters.count : results.count);
}

static void close_construct(Lister *lister) {
    const Construct construct = VECTOR_POP(lister->constructs);
    const Instruction *const instruction = &construct.instruction;
    const Label label = labels_pop(&lister->site.labels);
    Node *const node = &lister->nodes.items[construct.node];
    write_text(lister, node, instruction, construct.hints, &label);
    VECTOR_LAST(lister->nodes).closes_arm = label.opcode == OP_IF || label.opcode == OP_TRY;
    lister->base = construct.outer_base;
    const TypeList results = block_results(lister->module, &instruction->block_type);
    offer_tree(lister, (Tree){construct.first, TOO_WIDE, results.count});
}

static void end_arm(Lister *lister, const Instruction *instruction) {
    Node *const node = add_node(lister, instruction->opcode);
    lister->trees.count = lister->base;
    if (instruction->opcode == OP_END || instruction->opcode == OP_DELEGATE) {
        close_construct(lister);
    }
    if (instruction->opcode != OP_END) {
        write_text(lister, node, instruction, NO_HINTS, NULL);
    }
}

Listing listing_make(const Printer *printer, FunctionId function, const Identifiers *locals,
                     Reader code) {
    const Catalogue *const catalogue = printer->catalogue;
    const Module *const module = catalogue->module;
    Lister lister = {
        .site = {.printer = *printer, .locals = locals, .code = code},
        .arena = printer->arena,
        .module = module,
        .text = {.arena = printer->arena},
    };
    lister.site.printer.output = &lister.text;
    if (function != NO_INDEX) {
        lister.site.labels =
            labels_make(lister.arena, module->functions.items[function].label_names,
                        module_function_type(module, function)->results.count);
        for (HintKind kind = 0; kind < HINT_KIND_COUNT; kind++) {
            lister.hints[kind] = hint_cursor_make(module, &catalogue->hints[kind], function);
            lister.has_hints |= !reader_at_end(&lister.hints[kind].items);
        }
    }
    // About what most code needs, so that neither is often copied to grow.
    buffer_reserve(&lister.text, 8 * reader_remaining(&code));
    VECTOR_RESERVE(lister.arena, lister.nodes, reader_remaining(&code) / 8 * 5);

    while (reader_remaining(&code) > 1) {
        const size_t offset = reader_offset(&code);
        Instruction instruction;
        decode_instruction(&code, &instruction);
        const Hints hints =
            lister.has_hints ? take_hints(&lister, instruction.opcode, offset) : NO_HINTS;
        if (opcode_opens_construct(instruction.opcode)) {
            open_construct(&lister, &instruction, hints);
        } else if (opcode_ends_arm(instruction.opcode)) {
            end_arm(&lister, &instruction);
        } else {
            list_operator(&lister, &instruction, hints);
        }
    }
    if (lister.text.size >= UINT32_MAX) {
        fail(code.failure, "a function's text would be over 4 GiB");
    }
    buffer_reserve(&lister.text, LISTING_PADDING);
    return (Listing){lister.nodes.items, lister.nodes.count, lister.text.data};
}
