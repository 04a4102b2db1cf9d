#include "passes/interprocedural/inlining/callee.h"

#include "binary/encode.h"
#include "code/cursor.h"
#include "code/locals.h"
#include "code/prices.h"
#include "support/bits.h"

// Costs are in quarters of a byte, since some are averages.
enum {
    BYTE = 4,
    ACCESS = PRICE_LOCAL_ACCESS * BYTE,
    // An argument that is not used first, and only then, may need a local.
    LATE_PARAMETER = 3,
    EARLY_RETURN = 4 * BYTE,
    DEFINITION = PRICE_FUNCTION * BYTE,
    CALLS_FOR_SHORT_INDEX = 32,
    // Where it is close, copies win: they compress better than calls, and run faster.
    BENEFIT_OF_DOUBT = 5 * BYTE,
    // What a copy goes on to save where there are casts to decide and objects to take apart.
    GAIN_WITH_GC = 3 * BYTE,
};

// A few bytes can declare thousands, and each copy would have its own.
enum { MOST_COPIED_LOCALS = 256 };

// A tail call inside a `try` escapes its handlers, which an ordinary call in its place would not.
bool callee_may_be_inlined(const Function *function) {
    return !function->never_inline &&
           !(function->body.has_try && code_has_use(&function->body, USES_TAIL_CALL));
}

static bool favours_speed(const PassOptions *options) {
    return options->optimize_level >= 3 && options->shrink_level == 0;
}

uint64_t callee_size_allowance(const PassOptions *options) {
    const InliningOptions *const limits = &options->inlining;
    return favours_speed(options) && limits->flexible_size > limits->always_size
               ? limits->flexible_size
               : limits->always_size;
}

typedef struct Shape {
    int64_t size; // Of the instructions, without the last `end`.
    uint32_t instruction_count;
    uint32_t leading_parameters; // Read at the start, in order: the arguments are in place already.
    uint32_t parameter_reads;
    bool has_call;
    bool has_loop;
    bool returns_early;
} Shape;

static Shape measure(const Module *module, FunctionId id) {
    const uint32_t parameter_count = module_function_type(module, id)->parameters.count;
    const Code *const body = &module->functions.items[id].body;
    Cursor cursor = cursor_at_body(body, module->arena->failure);
    Shape shape = {.size = BYTE * ((int64_t)body->bytes.size - cursor.end - 1)};
    for (; cursor.end + 1 < body->bytes.size; shape.instruction_count++) {
        const Instruction instruction = cursor_read(&cursor);
        if (instruction.opcode == OP_LOCAL_GET && instruction.index < parameter_count) {
            shape.parameter_reads++;
            shape.leading_parameters += instruction.index == shape.instruction_count &&
                                        instruction.index == shape.leading_parameters;
        }
        shape.has_call |= (instruction_table[instruction.opcode].traits & CALLS) == CALLS;
        shape.has_loop |= instruction.opcode == OP_LOOP;
        shape.returns_early |= instruction.opcode == OP_RETURN;
    }
    return shape;
}

// In quarters of a byte: what copies in the place of all the calls add, less what the function
// took.
static int64_t growth_of(const Module *module, FunctionId id, Shape shape, uint32_t calls,
                         bool stays) {
    // Each argument takes the place of one read of its parameter, or else goes.
    const int64_t parameter_count = module_function_type(module, id)->parameters.count;
    const int64_t late = (int64_t)shape.parameter_reads - shape.leading_parameters;
    const int64_t copy = shape.size - ACCESS * parameter_count +
                         LATE_PARAMETER * (late < parameter_count ? late : parameter_count) +
                         (shape.returns_early ? EARLY_RETURN : 0);
    const bool has_short_index = module->functions.count <= 128 || calls >= CALLS_FOR_SHORT_INDEX;
    const int64_t call = has_short_index ? 2 * BYTE : 3 * BYTE;
    const int64_t gain = (module->used_features & FEATURE_GC) != 0 ? GAIN_WITH_GC : 0;
    return calls * (copy - call - gain) - (stays ? 0 : shape.size + DEFINITION + BENEFIT_OF_DOUBT);
}

// A call of it takes longer than all that it does, and a copy is next to free once compressed.
static bool is_accessor(Shape shape) {
    enum { MOST_INSTRUCTIONS = 3, MOST_BYTES = 8 };
    return !shape.has_call && shape.instruction_count <= MOST_INSTRUCTIONS &&
           shape.size <= (int64_t)MOST_BYTES * BYTE;
}

static Judgement for_speed(Extent extent, int64_t growth) {
    return (Judgement){extent, growth > 0 ? (uint64_t)growth / BYTE : 0};
}

Judgement callee_judge(const Module *module, FunctionId id, uint32_t calls, bool escapes,
                       const PassOptions *options) {
    const Shape shape = measure(module, id);
    if (locals_count(&module->functions.items[id].body, module->arena->failure) >
        MOST_COPIED_LOCALS) {
        return (Judgement){INLINE_NOWHERE, 0};
    }
    const InliningOptions *const limits = &options->inlining;
    if (module->functions.items[id].always_inline || is_accessor(shape) ||
        shape.instruction_count <= limits->always_size) {
        return (Judgement){INLINE_EVERYWHERE, 0};
    }
    const int64_t growth = growth_of(module, id, shape, calls, escapes);
    const bool is_leaf = !shape.has_call && (!shape.has_loop || limits->with_loops);
    if (is_leaf && shape.instruction_count <= callee_size_allowance(options)) {
        return for_speed(INLINE_EVERYWHERE, growth);
    }
    if (growth < 0 &&
        (calls != 1 || escapes || shape.instruction_count <= limits->one_caller_size)) {
        return (Judgement){INLINE_EVERYWHERE, 0};
    }
    if (favours_speed(options) && !shape.has_call && !shape.has_loop &&
        shape.instruction_count / 2 <= limits->flexible_size) {
        return for_speed(INLINE_IN_LOOPS, growth_of(module, id, shape, calls, true));
    }
    return (Judgement){INLINE_NOWHERE, 0};
}

// Partial inlining

// Whether it has no effect, and reads nothing that the skipped code could have written to a local.
static bool is_guard_instruction(const Instruction *instruction, uint32_t parameter_count) {
    switch (instruction->opcode) {
    case OP_LOCAL_GET:
        return instruction->index < parameter_count;
    case OP_GLOBAL_GET:
    case OP_I32_CONST:
    case OP_REF_NULL:
    case OP_I32_EQZ:
    case OP_REF_IS_NULL:
    case OP_DROP:
    case OP_BLOCK:
    case OP_IF:
    case OP_ELSE:
    case OP_END:
    case OP_BR:
    case OP_BR_IF:
    case OP_RETURN:
        return true;
    default:
        return false;
    }
}

// Until the first instruction that is not a guard's, nothing has happened: so from there the
// function can just be called, to start again.
const Code *callee_guards(const Module *module, FunctionId id, const PassOptions *options,
                          Arena *arena) {
    if (options->inlining.partial_guards == 0 || !favours_speed(options) ||
        module->functions.items[id].never_split) {
        return NULL;
    }
    const uint32_t parameter_count = module_function_type(module, id)->parameters.count;
    CodeWriter writer = code_writer_make(arena);
    write_unsigned(&writer.buffer, 0);
    uint32_t guards = 0;
    uint32_t calls = 0;
    const Code *const body = &module->functions.items[id].body;
    for (Cursor cursor = cursor_at_body(body, arena->failure); cursor_next(&cursor);) {
        code_writer_mark(&writer, provenance_origin_at(body->provenance, cursor.start));
        const Instruction *const instruction = &cursor.instruction;
        if (!is_guard_instruction(instruction, parameter_count)) {
            if (guards == 0 || ++calls > 1) {
                return NULL;
            }
            for (uint32_t i = 0; i < parameter_count; i++) {
                encode_instruction(&writer, &(Instruction){.opcode = OP_LOCAL_GET, .index = i});
            }
            // The lifter keeps this a tail call only where it inlines at one.
            encode_indexed(&writer, OP_RETURN_CALL, id);
            cursor_skip_arm(&cursor);
        }
        guards += instruction->opcode == OP_IF || instruction->opcode == OP_BR_IF;
        encode_instruction(&writer, instruction);
    }
    if (calls != 1 || guards > options->inlining.partial_guards) {
        return NULL;
    }
    const Code code = code_writer_finish(&writer, arena);
    return ARENA_COPY(arena, Code, &code, 1);
}
