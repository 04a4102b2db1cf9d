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
    const Opening *openings;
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
    case OP_GLOBAL_GET:
        return (Arity){0, 1};
    case OP_GLOBAL_SET:
    case OP_DROP:
        return (Arity){1, 0};
    case OP_SELECT:
        return (Arity){3, 1};
    case OP_CALL: {
        const DefinedType *const type = module_function_type(lister->module, instruction->index);
        return (Arity){type->parameters.count, type->results.count};
    }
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

static inline void write_opening(Lister *lister, Opcode opcode, Hints hints) {
    Buffer *const text = &lister->text;
    if (hints != NO_HINTS) {
        print_hints(text, hints);
    }
    const Opening *const opening = &lister->openings[opcode];
    uint8_t *const start = buffer_reserve(text, sizeof *opening);
    text->size += opening->size;
    memcpy(start, opening, sizeof *opening);
}

// Adds a node for the text from `start` on, as the root of a tree over as many of its operands as
// are at hand. The tree comes back without its results.
static inline Tree add_node(Lister *lister, Opcode opcode, size_t start, uint32_t wanted) {
    const uint32_t root = lister->nodes.count;
    const uint32_t size = (uint32_t)(lister->text.size - start);
    uint32_t first = root;
    uint32_t width = min_u32(size, TOO_WIDE) + 1;
    while (wanted != 0 && lister->trees.count > lister->base &&
           VECTOR_LAST(lister->trees).result_count <= wanted) {
        const Tree operand = VECTOR_POP(lister->trees);
        wanted -= operand.result_count;
        first = operand.first;
        width += 1 + operand.width;
    }
    width = min_u32(width, TOO_WIDE);
    VECTOR_PUSH(
        lister->arena, lister->nodes,
        (Node){(uint32_t)start, size, NO_INDEX, NO_INDEX, (uint16_t)opcode, (uint8_t)width, false});
    Node *const nodes = lister->nodes.items;
    nodes[root].inner = nodes[first].outermost;
    nodes[first].outermost = root;
    return (Tree){first, width, 0};
}

// For a node that begins an arm, whose text comes late. `label`, unless NULL, is the construct's.
static void write_arm_text(Lister *lister, Node *node, const Instruction *instruction, Hints hints,
                           const Label *label) {
    node->text = (uint32_t)lister->text.size;
    write_opening(lister, instruction->opcode, hints);
    if (label != NULL) {
        print_label_binder(&lister->text, label);
    }
    print_immediates(&lister->site, instruction);
    node->size = (uint32_t)(lister->text.size - node->text);
    node->width = (uint8_t)min_u32(node->width + min_u32(node->size, TOO_WIDE), TOO_WIDE);
}

// Nothing folds across a tree without results.
static inline void offer_tree(Lister *lister, Tree tree) {
    if (tree.result_count == 0) {
        lister->trees.count = lister->base;
    } else {
        VECTOR_PUSH(lister->arena, lister->trees, tree);
    }
}

static inline void fold_operator(Lister *lister, Opcode opcode, size_t start, Arity arity) {
    const Tree tree = add_node(lister, opcode, start, arity.operands);
    offer_tree(lister, (Tree){tree.first, tree.width, arity.results});
}

// Two instructions in five.
static inline void list_local(Lister *lister, const Instruction *instruction, Hints hints) {
    const Opcode opcode = instruction->opcode;
    const size_t start = lister->text.size;
    write_opening(lister, opcode, hints);
    print_reference(&lister->text, lister->site.locals, instruction->index);
    if (opcode == OP_LOCAL_GET) {
        fold_operator(lister, OP_LOCAL_GET, start, (Arity){0, 1});
    } else {
        fold_operator(lister, opcode, start, (Arity){1, opcode == OP_LOCAL_TEE});
    }
}

static inline void list_i32(Lister *lister, const Instruction *instruction, Hints hints) {
    const size_t start = lister->text.size;
    write_opening(lister, OP_I32_CONST, hints);
    buffer_append_byte(&lister->text, ' ');
    print_signed(&lister->text, sign_extend(instruction->bits, 32));
    fold_operator(lister, OP_I32_CONST, start, (Arity){0, 1});
}

static inline void list_operator(Lister *lister, const Instruction *instruction, Hints hints) {
    const Opcode opcode = instruction->opcode;
    const size_t start = lister->text.size;
    write_opening(lister, opcode, hints);
    if (instruction_table[opcode].immediate != IMMEDIATE_NONE) {
        print_immediates(&lister->site, instruction);
    }
    fold_operator(lister, opcode, start, arity_of(lister, instruction));
}

static void open_construct(Lister *lister, const Instruction *instruction, Hints hints) {
    const Opcode opcode = instruction->opcode;
    const TypeList parameters = block_parameters(lister->module, &instruction->block_type);
    const TypeList results = block_results(lister->module, &instruction->block_type);
    const uint32_t first = add_node(lister, opcode, lister->text.size, opcode == OP_IF).first;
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
    write_arm_text(lister, node, instruction, construct.hints, &label);
    VECTOR_LAST(lister->nodes).closes_arm = label.opcode == OP_IF || label.opcode == OP_TRY;
    lister->base = construct.outer_base;
    const TypeList results = block_results(lister->module, &instruction->block_type);
    offer_tree(lister, (Tree){construct.first, TOO_WIDE, results.count});
}

static void end_arm(Lister *lister, const Instruction *instruction) {
    VECTOR_PUSH(lister->arena, lister->nodes,
                (Node){.outermost = NO_INDEX, .opcode = (uint16_t)instruction->opcode});
    lister->trees.count = lister->base;
    if (instruction->opcode == OP_END || instruction->opcode == OP_DELEGATE) {
        close_construct(lister);
    }
    if (instruction->opcode != OP_END) {
        write_arm_text(lister, &VECTOR_LAST(lister->nodes), instruction, NO_HINTS, NULL);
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
        .openings = catalogue->openings,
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
        if (instruction.opcode == OP_LOCAL_GET || instruction.opcode == OP_LOCAL_SET ||
            instruction.opcode == OP_LOCAL_TEE) {
            list_local(&lister, &instruction, hints);
        } else if (instruction.opcode == OP_I32_CONST) {
            list_i32(&lister, &instruction, hints);
        } else if (opcode_opens_construct(instruction.opcode)) {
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
