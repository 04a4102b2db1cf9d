#include "code/visitor.h"

#include "binary/decode.h"
#include "binary/format.h"
#include "code/expression.h"
#include "code/locals.h"
#include "support/bits.h"
#include "wasm/limits.h"
#include "wasm/signature.h"

typedef struct StackEffect {
    uint32_t taken;
    bool gives;
} StackEffect;

// How to pass over the instruction that starts with some byte.
typedef struct Shortcut {
    uint8_t size;      // At least; 0 if there is no shortcut.
    uint8_t continues; // Set in its last byte, this bit adds another.
    uint8_t unusual;   // Set in its second byte, any of these bits means that it must be decoded.
    StackEffect effect;
} Shortcut;

typedef struct Walker {
    Module *module;
    SiteWalk walk;
    const Shortcut *shortcuts; // By first byte, or NULL.
} Walker;

// The role of a local for spilling is the depth of its operand.
enum { VISITOR_ROLE = MAX_PARAMETERS + 1 };

static uint32_t local_for_role(Site *site, ValueType type, uint32_t role) {
    uint32_t i = 0;
    while (i < site->scratch_types.count &&
           (site->scratch_types.items[i] != type || site->scratch_roles.items[i] != role)) {
        i++;
    }
    if (i == site->scratch_types.count) {
        VECTOR_PUSH(&site->worker->scratch, site->scratch_types, type);
        VECTOR_PUSH(&site->worker->scratch, site->scratch_roles, role);
    }
    return site->local_count + i;
}

uint32_t site_scratch_local(Site *site, ValueType type) {
    return local_for_role(site, type, VISITOR_ROLE);
}

uint32_t site_second_scratch_local(Site *site, ValueType type) {
    return local_for_role(site, type, VISITOR_ROLE + 1);
}

ValueType site_local_type(Site *site, uint32_t local) {
    if (site->local_types.items == NULL) {
        site->local_types = locals_read(site->module, site->function, &site->worker->scratch);
    }
    return site->local_types.items[local];
}

// The latest edit is the one that spilled them, or goes on from it.
static void reload_operands(Site *site, uint32_t depth) {
    while (site->spilled.count > depth) {
        encode_local_access(&site->splice.replacements, OP_LOCAL_GET, VECTOR_POP(site->spilled));
    }
}

static CodeWriter *edit(Site *site, uint32_t start, uint32_t end) {
    reload_operands(site, 0);
    return splice_replace(&site->splice, start, end);
}

CodeWriter *site_before(Site *site) {
    return edit(site, site->start, site->start);
}

CodeWriter *site_instead(Site *site) {
    return edit(site, site->start, site->end);
}

CodeWriter *site_after(Site *site) {
    return edit(site, site->end, site->end);
}

CodeWriter *site_at_operand(Site *site, uint32_t depth) {
    if (site->spilled.count != 0) {
        reload_operands(site, depth);
        return &site->splice.replacements;
    }
    if (depth != 0 && depth < site->tops.count) {
        const uint32_t offset = site->tops.items[site->tops.count - 1 - depth];
        return edit(site, offset, offset);
    }
    CodeWriter *const writer = site_before(site);
    if (depth != 0) {
        Signature signature;
        instruction_signature(site->module, &site->instruction, TYPE_NONE, &signature);
        const uint32_t last = signature_operand_count(&signature) - 1;
        for (uint32_t i = 0; i < depth; i++) {
            const uint32_t local = local_for_role(site, signature_operand(&signature, last - i), i);
            encode_local_access(writer, OP_LOCAL_SET, local);
            VECTOR_PUSH(&site->worker->scratch, site->spilled, local);
        }
    }
    return writer;
}

// What is not listed counts as taking the whole stack, so no edit moves across control flow.
static StackEffect opcode_stack_effect(Opcode opcode) {
    const InstructionInfo *const info = &instruction_table[opcode];
    if (info->result != TYPE_DERIVED) {
        return (StackEffect){info->operand_count, info->result != TYPE_NONE};
    }
    switch (opcode) {
    case OP_LOCAL_GET:
    case OP_GLOBAL_GET:
        return (StackEffect){0, true};
    case OP_LOCAL_SET:
    case OP_GLOBAL_SET:
    case OP_DROP:
        return (StackEffect){1, false};
    case OP_LOCAL_TEE:
        return (StackEffect){1, true};
    case OP_SELECT:
        return (StackEffect){3, true};
    default:
        return (StackEffect){UINT32_MAX, false};
    }
}

// Of several results only the last is ever on top, and the list must have no gaps.
static StackEffect stack_effect(const Module *module, const Instruction *instruction) {
    if (instruction->opcode == OP_CALL) {
        const DefinedType *const callee = module_function_type(module, instruction->index);
        if (callee->results.count <= 1) {
            return (StackEffect){callee->parameters.count, callee->results.count != 0};
        }
    }
    return opcode_stack_effect(instruction->opcode);
}

// Whatever is on top after the instruction, it can be edited at `end`.
static inline void track_operands(IndexVector *tops, StackEffect effect, size_t end) {
    const uint32_t left = tops->count - min_u32(tops->count, effect.taken);
    tops->count = max_u32(left + effect.gives, 1);
    VECTOR_LAST(*tops) = (uint32_t)end;
}

static Shortcut shortcut_make(Opcode opcode, const SiteWalk *walk) {
    static const Shortcut by_shape[] = {
        [IMMEDIATE_NONE] = {.size = 1},
        [IMMEDIATE_INDEX] = {.size = 2, .continues = 0x80},
        [IMMEDIATE_ACCESS] = {.size = 3, .continues = 0x80, .unusual = 0x80 | ACCESS_FLAG_MEMORY},
        [IMMEDIATE_I32] = {.size = 2, .continues = 0x80},
        [IMMEDIATE_I64] = {.size = 2, .continues = 0x80},
        [IMMEDIATE_BLOCK_TYPE] = {.size = 2, .unusual = (uint8_t)~BYTE_EMPTY_BLOCK}};
    const Immediate shape = instruction_table[opcode].immediate;
    if (shape >= COUNT_OF(by_shape) || walk->wants(opcode) ||
        (opcode == OP_CALL && walk->edits_operands_early)) {
        return (Shortcut){0};
    }
    Shortcut shortcut = by_shape[shape];
    shortcut.effect = opcode_stack_effect(opcode);
    return shortcut;
}

// Passes over unwanted instructions without decoding them. It stops at the last `end`, if not
// sooner.
static inline void take_shortcuts(const Walker *walker, IndexVector *tops, Reader *reader) {
    IndexVector tracked = *tops;
    const uint8_t *next = reader->next;
    while (next != reader->end - 1) {
        const Shortcut *const shortcut = &walker->shortcuts[next[0]];
        if (shortcut->size == 0 || (next[1] & shortcut->unusual) != 0) {
            break;
        }
        next += shortcut->size;
        while ((next[-1] & shortcut->continues) != 0) {
            next++;
        }
        if (tracked.items != NULL) {
            track_operands(&tracked, shortcut->effect, (size_t)(next - reader->origin));
        }
    }
    reader->next = next;
    tops->count = tracked.count;
}

static void visit_instructions(const Walker *walker, Site *site, Reader *reader) {
    if (walker->walk.edits_operands_early) {
        VECTOR_RESERVE(&site->worker->scratch, site->tops, reader_remaining(reader));
    }
    while (!reader_at_end(reader)) {
        if (walker->shortcuts != NULL) {
            take_shortcuts(walker, &site->tops, reader);
        }
        site->start = (uint32_t)reader_offset(reader);
        decode_instruction(reader, &site->instruction);
        site->end = (uint32_t)reader_offset(reader);
        if (walker->walk.wants(site->instruction.opcode)) {
            walker->walk.visit(site);
            reload_operands(site, 0);
        }
        if (site->tops.items != NULL) {
            track_operands(&site->tops, stack_effect(site->module, &site->instruction), site->end);
        }
    }
}

static bool is_of_interest(const Walker *walker, const Code *code) {
    return walker->walk.uses == 0 || code_has_use(code, walker->walk.uses);
}

static Site site_make(const Walker *walker, Worker *worker, Splice splice) {
    return (Site){.module = walker->module,
                  .state = walker->walk.state,
                  .worker = worker,
                  .function = splice.function,
                  .splice = splice};
}

static void visit_body(void *state, Worker *worker, FunctionId id) {
    const Walker *const walker = state;
    Function *const function = &walker->module->functions.items[id];
    if (!is_of_interest(walker, &function->body)) {
        return;
    }
    Site site = site_make(walker, worker, splice_body(walker->module, id, worker));
    Reader reader = reader_make(function->body.bytes, &worker->failure);
    site.local_count =
        module_function_type(walker->module, id)->parameters.count + decode_local_count(&reader);
    if (walker->walk.visits_entry) {
        site.instruction = OP(NOP);
        site.start = site.end = (uint32_t)reader_offset(&reader);
        walker->walk.visit(&site);
    }
    visit_instructions(walker, &site, &reader);
    if (site.scratch_types.count != 0) {
        splice_add_locals(&site.splice,
                          (TypeList){site.scratch_types.items, site.scratch_types.count});
    }
    if (site.splice.edits.count != 0 && !walker->walk.keeps_labels) {
        function->label_names = (InnerNames){NULL, 0};
    }
    splice_finish(&site.splice);
}

void sites_visit_bodies(Module *module, SiteWalk walk) {
    Shortcut shortcuts[UINT8_MAX + 1] = {0};
    for (uint32_t byte = 0; byte < COUNT_OF(shortcuts); byte++) {
        if (opcodes_by_encoding[0][byte] != 0) {
            shortcuts[byte] = shortcut_make(opcodes_by_encoding[0][byte] - 1U, &walk);
        }
    }
    Walker walker = {module, walk, shortcuts};
    if (!walk.is_in_order) {
        module_for_each_body(module, visit_body, &walker);
        return;
    }
    Worker *const worker = context_main_worker(module->context);
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (function_has_body(&module->functions.items[id])) {
            const ArenaMark mark = arena_mark(&worker->scratch);
            visit_body(&walker, worker, id);
            arena_release(&worker->scratch, mark);
        }
    }
}

static void visit_expression(void *state, Code *code, GlobalId global) {
    (void)global;
    const Walker *const walker = state;
    if (!is_of_interest(walker, code)) {
        return;
    }
    Worker *const worker = context_main_worker(walker->module->context);
    const ArenaMark mark = arena_mark(&worker->scratch);
    Site site =
        site_make(walker, worker, splice_expression(walker->module, code, &worker->scratch));
    Reader reader = reader_make(code->bytes, &worker->failure);
    visit_instructions(walker, &site, &reader);
    splice_finish(&site.splice);
    arena_release(&worker->scratch, mark);
}

void sites_visit_expression(Module *module, Code *code, SiteWalk walk) {
    visit_expression(&(Walker){module, walk, NULL}, code, NO_INDEX);
}

void sites_visit_expressions(Module *module, SiteWalk walk) {
    Walker walker = {module, walk, NULL};
    module_visit_expressions(module, visit_expression, &walker);
    module_visit_offsets(module, visit_expression, &walker);
}
