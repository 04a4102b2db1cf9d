#include "text/print/listing.h"

#include "support/bits.h"
#include "text/print/immediates.h"
#include "wasm/signature.h"

// Places in the text take 32 bits. Room is made for one run of code with forms at a time.
enum {
    LONGEST_TEXT = INT32_MAX,
    LONGEST_RUN = 64,
    LONGEST_RUN_TEXT = LONGEST_RUN * sizeof(Fragment) * 2
};

// A tree whose results nothing has taken yet.
typedef struct Tree {
    uint64_t start;    // The lister's `extent` before it.
    uint32_t previous; // The node before it, which leads to its root.
    uint32_t result_count;
} Tree;

// A construct that has not ended. Its text waits until then, to learn whether it needs a label.
typedef struct Construct {
    Instruction instruction;
    uint32_t node;
    Tree tree;
    uint32_t outer_base;
    Hints hints;
} Construct;

typedef struct Lister {
    ImmediateContext site;
    Arena *arena;
    const Module *module;
    const Opening *openings;
    const Fragment *rows[ROW_COUNT];
    Buffer text;
    uint64_t extent; // How wide it would all be on one line.
    uint32_t last;   // The node that ends the text.
    VECTOR(Node) nodes;
    VECTOR(Tree) trees;
    VECTOR(Construct) constructs;
    uint32_t base;  // The trees below this are outside the current construct.
    uint32_t floor; // Those from this on are inside it, and have one result each.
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
    case OP_LOCAL_TEE:
    case OP_STRUCT_GET:
        return (Arity){1, 1};
    case OP_LOCAL_SET:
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
    case OP_BR_ON_CAST_FAIL:
    case OP_BR_ON_CAST_DESC_EQ:
    case OP_BR_ON_CAST_DESC_EQ_FAIL: {
        const uint32_t carried = label_arity(lister, instruction->index);
        return (Arity){carried + branch_extra_operands(instruction->opcode),
                       branch_result_count(instruction->opcode, carried)};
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

static inline uint32_t width_of(uint64_t extent) {
    return extent <= TOO_WIDE ? (uint32_t)extent - 1 : TOO_WIDE;
}

// Links a node in as the root of a tree, which is empty or else ends the text.
static inline void link_root(Node *nodes, uint32_t root, Tree tree, Node node) {
    node.next = nodes[tree.previous].next;
    nodes[root] = node;
    nodes[tree.previous].next = root;
}

// Adds a node for the text from `start` on, as the root of a tree over as many of its operands as
// are at hand. The tree is left open, and comes back without its results.
static inline Tree add_node(Lister *lister, size_t start, uint32_t wanted) {
    const uint32_t root = lister->nodes.count;
    const uint32_t size = (uint32_t)(lister->text.size - start);
    Tree tree = {lister->extent, lister->last, 0};
    while (wanted != 0 && lister->trees.count > lister->base &&
           VECTOR_LAST(lister->trees).result_count <= wanted) {
        tree = VECTOR_POP(lister->trees);
        wanted -= tree.result_count;
    }
    lister->floor = min_u32(lister->floor, lister->trees.count);
    lister->last = tree.previous == lister->last ? root : lister->last;
    lister->extent += size + 2ULL;
    VECTOR_RESERVE(lister->arena, lister->nodes, 1);
    link_root(lister->nodes.items, lister->nodes.count++, tree,
              (Node){(uint32_t)start, size, .width = width_of(lister->extent - tree.start)});
    return tree;
}

static inline void clear_trees(Lister *lister) {
    lister->trees.count = lister->floor = lister->base;
}

// Nothing folds across a tree without results.
static inline void close_tree(Lister *lister, Tree tree, uint32_t result_count) {
    lister->nodes.items[lister->last].closes++;
    tree.result_count = result_count;
    if (result_count == 0) {
        clear_trees(lister);
        return;
    }
    VECTOR_PUSH(lister->arena, lister->trees, tree);
    lister->floor = result_count == 1 ? lister->floor : lister->trees.count;
}

// Does what `list_operator` does, for as long as the instructions have forms and their operands are
// plainly there. The state is in variables, which a store of text cannot change.
static inline void list_by_forms(Lister *lister, Reader *code) {
    uint8_t *const text = buffer_reserve(&lister->text, LONGEST_RUN_TEXT) - lister->text.size;
    Node *const nodes = VECTOR_RESERVE(lister->arena, lister->nodes, LONGEST_RUN);
    Tree *const trees = VECTOR_RESERVE(lister->arena, lister->trees, LONGEST_RUN + 1);
    const Form *const forms = lister->site.printer.catalogue->forms->by_byte;
    const uint8_t *next = code->next;
    const size_t left = reader_remaining(code);
    const uint8_t *const stop =
        next + (left > LONGEST_RUN + 2 ? LONGEST_RUN : left - (left > 2 ? 2 : left));
    const uint32_t base = lister->base;
    uint32_t start = (uint32_t)lister->text.size;
    uint32_t root = lister->nodes.count;
    uint32_t top = lister->trees.count;
    uint32_t floor = lister->floor;
    uint32_t last = lister->last;
    uint64_t extent = lister->extent;
    for (; next < stop; root++) {
        const Form *const form = &forms[next[0]];
        if (((next[1] | next[2] << 8) & form->mask) != form->expected) {
            break;
        }
        const Fragment *const number =
            &lister->rows[form->row][next[form->size - 1] & form->number_mask];
        const uint32_t size = (uint32_t)form->opening.size + number->size;
        const uint32_t operands = form->operands;
        if (top - floor < operands || size > 2 * sizeof(Fragment)) {
            break;
        }
        trees[top] = (Tree){extent, last, 1};
        top -= operands;
        extent += size + 2;
        link_root(nodes, root, trees[top],
                  (Node){start, size, .width = width_of(extent - trees[top].start)});
        last = operands == 0 ? root : last;
        nodes[last].closes++;
        // Arithmetic, since a compiler would branch.
        top = base + form->results * (top + 1 - base);
        floor = base + form->results * (floor - base);
        next += form->size;
        memcpy(text + start, &form->opening, sizeof(Fragment));
        memcpy(text + start + form->opening.size, number, sizeof(Fragment));
        start += size;
    }
    code->next = next;
    lister->text.size = start;
    lister->nodes.count = root;
    lister->trees.count = top;
    lister->floor = floor;
    lister->last = last;
    lister->extent = extent;
}

static inline void list_operator(Lister *lister, const Instruction *instruction, Hints hints) {
    const size_t start = lister->text.size;
    write_opening(lister, instruction->opcode, hints);
    if (instruction->opcode == OP_I32_CONST) {
        buffer_append_byte(&lister->text, ' ');
        print_signed(&lister->text, sign_extend(instruction->bits, 32));
    } else {
        print_immediates(&lister->site, instruction);
    }
    const Arity arity = arity_of(lister, instruction);
    close_tree(lister, add_node(lister, start, arity.operands), arity.results);
}

// For the text from `start` on. It takes a line of its own.
static void open_arm(Lister *lister, size_t start) {
    add_node(lister, start, 0);
    VECTOR_LAST(lister->nodes).width = TOO_WIDE;
}

static void open_construct(Lister *lister, const Instruction *instruction, Hints hints) {
    const Opcode opcode = instruction->opcode;
    const TypeList parameters = block_parameters(lister->module, &instruction->block_type);
    const TypeList results = block_results(lister->module, &instruction->block_type);
    const size_t start = lister->text.size;
    const Tree tree = add_node(lister, start, opcode == OP_IF);
    if (parameters.count != 0) {
        clear_trees(lister);
    }
    VECTOR_PUSH(lister->arena, lister->constructs,
                (Construct){*instruction, lister->nodes.count - 1, tree, lister->base, hints});
    lister->base = lister->floor = lister->trees.count;
    lister->extent += TOO_WIDE;
    labels_push(&lister->site.labels, opcode, opcode == OP_LOOP ? parameters.count : results.count);
    if (opcode == OP_IF || opcode == OP_TRY) {
        print_text(&lister->text, opcode == OP_IF ? "(then" : "(do");
        open_arm(lister, start);
    } else {
        VECTOR_LAST(lister->nodes).width = TOO_WIDE;
    }
}

static void close_construct(Lister *lister, const Label *label) {
    const Construct construct = VECTOR_POP(lister->constructs);
    const Instruction *const instruction = &construct.instruction;
    Node *const node = &lister->nodes.items[construct.node];
    node->text = (uint32_t)lister->text.size;
    write_opening(lister, instruction->opcode, construct.hints);
    print_label_binder(&lister->text, label);
    print_immediates(&lister->site, instruction);
    node->size = (uint32_t)(lister->text.size - node->text);
    node->width = min_u32(node->width + min_u32(node->size, TOO_WIDE), TOO_WIDE);
    lister->base = construct.outer_base;
    close_tree(lister, construct.tree,
               block_results(lister->module, &instruction->block_type).count);
}

// The label of `delegate` counts from outside its `try`.
static void end_arm(Lister *lister, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const Opcode opener = VECTOR_LAST(lister->constructs).instruction.opcode;
    const bool is_last = opcode_closes_construct(opcode);
    const Label label = is_last ? labels_pop(&lister->site.labels) : (Label){0};
    lister->nodes.items[lister->last].closes += opener == OP_IF || opener == OP_TRY;
    clear_trees(lister);
    if (opcode != OP_END) {
        const size_t start = lister->text.size;
        write_opening(lister, opcode, NO_HINTS);
        print_immediates(&lister->site, instruction);
        open_arm(lister, start);
        VECTOR_LAST(lister->nodes).closes = is_last;
    }
    if (is_last) {
        close_construct(lister, &label);
    }
}

static void list_instruction(Lister *lister, Reader *code) {
    const size_t offset = reader_offset(code);
    Instruction instruction;
    decode_instruction(code, &instruction);
    lister->site.code = *code;
    const Hints hints =
        lister->has_hints ? take_hints(lister, instruction.opcode, offset) : NO_HINTS;
    if (opcode_opens_construct(instruction.opcode)) {
        open_construct(lister, &instruction, hints);
    } else if (opcode_ends_arm(instruction.opcode)) {
        end_arm(lister, &instruction);
    } else {
        list_operator(lister, &instruction, hints);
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
        .rows = {catalogue->forms->rows[ROW_OFFSET], catalogue->forms->rows[ROW_INTEGER],
                 forms_for_locals(printer->arena, catalogue->forms, locals)},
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
    buffer_reserve(&lister.text, 8 * reader_remaining(&code) + LONGEST_RUN_TEXT);
    VECTOR_RESERVE(lister.arena, lister.nodes,
                   reader_remaining(&code) / 8 * 5 + 2 * (size_t)LONGEST_RUN);
    lister.nodes.items[lister.nodes.count++] = (Node){0};

    while (reader_remaining(&code) > 1 && lister.text.size < LONGEST_TEXT) {
        if (!lister.has_hints) {
            list_by_forms(&lister, &code);
        }
        if (reader_remaining(&code) > 1) {
            list_instruction(&lister, &code);
        }
    }
    if (lister.text.size >= LONGEST_TEXT) {
        fail(code.failure, "a function's text would be over 2 GiB");
    }
    buffer_reserve(&lister.text, LISTING_PADDING);
    return (Listing){lister.nodes.items, lister.nodes.count, lister.text.data};
}
