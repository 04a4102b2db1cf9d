// Bulk memory lowering: `memory.copy(d, s, n)` becomes `__memory_copy(d, s, n)`, and likewise fill.
#include "passes/legalize/copy_and_fill.h"

#include "analysis/census.h"
#include "code/visitor.h"
#include "passes/registry.h"

#define PASS_NAME "llvm-memory-copy-fill-lowering"

// The locals of both helpers. The value to fill with is in the place of the source.
enum { DESTINATION, SOURCE, LENGTH, WORD };

enum { COPY_HELPER, FILL_HELPER, HELPER_COUNT };

// Whole words first, then the bytes that are left.
typedef struct Stride {
    uint32_t size;
    Opcode load;
    Opcode store;
} Stride;

static const Stride STRIDES[] = {{8, OP_I64_LOAD, OP_I64_STORE},
                                 {1, OP_I64_LOAD8_U, OP_I64_STORE8}};

static bool is_bulk(Opcode opcode) {
    return (instruction_table[opcode].features & (FEATURE_BULK_MEMORY | FEATURE_BULK_MEMORY_OPT)) !=
           0;
}

static void lower_instruction(Site *site) {
    const Instruction *const instruction = &site->instruction;
    const InstructionInfo *const info = &instruction_table[instruction->opcode];
    if (info->features == FEATURE_BULK_MEMORY) {
        fail(&site->worker->failure, PASS_NAME " cannot lower %s", info->text);
    }
    if (instruction->index != 0 || instruction->second != 0) {
        fail(&site->worker->failure, PASS_NAME " cannot lower %s on a second memory", info->text);
    }
    const FunctionId *const first_helper = site->state;
    const uint32_t helper = instruction->opcode == OP_MEMORY_COPY ? COPY_HELPER : FILL_HELPER;
    EMIT(site_instead(site), CALL(*first_helper + helper));
}

// Nothing is written unless all is in bounds. In 64 bits, only the sum of two i64 can wrap.
static void check_bounds(CodeWriter *body, const Memory *memory, uint32_t start) {
    const ValueType type = memory->limits.address_type;
    EMIT(body, GET(start), TO_I64(type), GET(LENGTH), TO_I64(type), OP(I64_ADD));
    EMIT(body, OP(MEMORY_SIZE), TO_I64(type), INTEGER(TYPE_I64, memory->page_size_log2),
         OP(I64_SHL), OP(I64_GT_U), TRAP_IF);
    if (type == TYPE_I64) {
        EMIT(body, GET(start), GET(LENGTH), OP(I64_ADD), GET(start), OP(I64_LT_U), TRAP_IF);
    }
}

// while (length >= size) { length -= size; ... }
static void open_loop(CodeWriter *body, ValueType type, const Stride *stride) {
    const Instruction size = INTEGER(type, stride->size);
    EMIT(body, OP_WITH(LOOP, TYPE_NONE), GET(LENGTH), size, INTEGER_OP(type, GE_U), IF);
    EMIT(body, GET(LENGTH), size, INTEGER_OP(type, SUB), SET(LENGTH));
}

static void close_loop(CodeWriter *body) {
    EMIT(body, OP_WITH(BR, 1), OP(END), OP(END));
}

// Copies upwards, unless that would overwrite what is yet to be read.
static void write_copy(CodeWriter *body, const Memory *memory) {
    const ValueType type = memory->limits.address_type;
    const Instruction add = INTEGER_OP(type, ADD);
    check_bounds(body, memory, SOURCE);
    EMIT(body, GET(DESTINATION), GET(SOURCE), INTEGER_OP(type, SUB), GET(LENGTH),
         INTEGER_OP(type, GE_U), IF);
    for (const Stride *stride = STRIDES; stride != STRIDES + COUNT_OF(STRIDES); stride++) {
        const Instruction size = INTEGER(type, stride->size);
        open_loop(body, type, stride);
        EMIT(body, GET(DESTINATION), GET(SOURCE), PLAIN(stride->load), PLAIN(stride->store));
        EMIT(body, GET(DESTINATION), size, add, SET(DESTINATION));
        EMIT(body, GET(SOURCE), size, add, SET(SOURCE));
        close_loop(body);
    }
    EMIT(body, OP(ELSE));
    for (const Stride *stride = STRIDES; stride != STRIDES + COUNT_OF(STRIDES); stride++) {
        open_loop(body, type, stride);
        EMIT(body, GET(DESTINATION), GET(LENGTH), add);
        EMIT(body, GET(SOURCE), GET(LENGTH), add, PLAIN(stride->load), PLAIN(stride->store));
        close_loop(body);
    }
    EMIT(body, OP(END));
}

static void write_fill(CodeWriter *body, const Memory *memory) {
    const ValueType type = memory->limits.address_type;
    EMIT(body, GET(SOURCE), INTEGER(TYPE_I32, 0xFF), OP(I32_AND), OP(I64_EXTEND_I32_U),
         INTEGER(TYPE_I64, 0x0101010101010101), OP(I64_MUL), SET(WORD));
    for (const Stride *stride = STRIDES; stride != STRIDES + COUNT_OF(STRIDES); stride++) {
        open_loop(body, type, stride);
        EMIT(body, GET(DESTINATION), GET(LENGTH), INTEGER_OP(type, ADD), GET(WORD),
             PLAIN(stride->store));
        close_loop(body);
    }
}

static void define_helper(Module *module, FunctionId id, bool is_copy) {
    const Memory *const memory = &module->memories.items[0];
    const ValueType type = memory->limits.address_type;
    CodeWriter body = body_start(module, is_copy ? NO_TYPES : TYPES(TYPE_I64));
    check_bounds(&body, memory, DESTINATION);
    (is_copy ? write_copy : write_fill)(&body, memory);
    const TypeId signature =
        module_intern_signature(module, TYPES(type, is_copy ? type : TYPE_I32, type), NO_TYPES);
    define_function(module, id, bytes_of(is_copy ? "__memory_copy" : "__memory_fill"), signature,
                    &body);
}

void lower_copy_and_fill(Module *module) {
    FunctionId first = reserve_functions(module, HELPER_COUNT);
    sites_visit_bodies(module, (SiteWalk){is_bulk, lower_instruction, .state = &first});
    const IndexVector helpers =
        census_used_functions(module, first, &context_main_worker(module->context)->scratch);
    for (uint32_t i = 0; i < helpers.count; i++) {
        define_helper(module, helpers.items[i], helpers.items[i] == first + COPY_HELPER);
    }
}

static void run(const PassRun *run, Module *module) {
    bool has_passive = false;
    for (DataId id = 0; id < module->data.count; id++) {
        const DataSegment *const segment = &module->data.items[id];
        has_passive |= segment->mode == SEGMENT_PASSIVE && !segment->entity.removed;
    }
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        has_passive |= segment->mode == SEGMENT_PASSIVE && !segment->entity.removed;
    }
    if (has_passive) {
        fail(&run->worker->failure, PASS_NAME " cannot lower a passive segment");
    }
    lower_copy_and_fill(module);
    disable_features(module, FEATURE_BULK_MEMORY | FEATURE_BULK_MEMORY_OPT);
}

const Pass llvm_memory_copy_fill_lowering_pass = {
    .name = PASS_NAME,
    .summary = "Replace memory.copy and memory.fill by loops, and disable bulk memory",
    .run_module = run,
};
