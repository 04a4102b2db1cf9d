// Heap checking: tests each access to memory 0 against the heap of an Emscripten program, so
// `i32.load offset=8 (p)` becomes a call `helper(p, 8)`.
#include "analysis/call_graph.h"
#include "analysis/census.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "support/bits.h"

// An alignment is a logarithm, of 16 bytes at most.
enum { ALIGNMENT_COUNT = 5, LOW_MEMORY_SIZE = 1024 };

typedef struct SafeHeap {
    FunctionId get_break_pointer;
    FunctionId segfault;
    FunctionId alignfault;
    uint32_t lowest_address;
    BitSet is_exempt;
    FunctionId first_helper; // There is one for each opcode and alignment.
} SafeHeap;

// Waiting and waking use an address as a name. An access to a lane would need a helper for each.
static bool is_checked(Opcode opcode) {
    return instruction_table[opcode].immediate == IMMEDIATE_ACCESS &&
           opcode != OP_MEMORY_ATOMIC_NOTIFY && opcode != OP_MEMORY_ATOMIC_WAIT32 &&
           opcode != OP_MEMORY_ATOMIC_WAIT64;
}

static void check_access(Site *site) {
    const SafeHeap *const heap = site->state;
    const Instruction *const access = &site->instruction;
    if (access->access.memory == 0 && !bit_set_has(heap->is_exempt, site->function)) {
        const ValueType type = site->module->memories.items[0].limits.address_type;
        EMIT(
            site_instead(site), INTEGER(type, access->offset),
            CALL(heap->first_helper + access->opcode * ALIGNMENT_COUNT + access->access.alignment));
    }
}

static void write_checks(const SafeHeap *heap, CodeWriter *body, ValueType type,
                         const Instruction *access, uint32_t address) {
    const Instruction extent = INTEGER(type, instruction_table[access->opcode].extent);
    const Instruction add = INTEGER_OP(type, ADD);
    const Instruction is_below = INTEGER_OP(type, LT_U);
    const Instruction load_pointer = instruction_for_width(type, OP_I32_LOAD, OP_I64_LOAD, 0);
    // The address wraps, or is low, or its end wraps, or is past the break.
    EMIT(body, GET(0), GET(address), add, TEE(address), GET(0), is_below);
    EMIT(body, GET(address), INTEGER(type, heap->lowest_address), is_below, OP(I32_OR));
    EMIT(body, GET(address), extent, add, GET(address), is_below, OP(I32_OR));
    EMIT(body, CALL(heap->get_break_pointer), load_pointer, GET(address), extent, add, is_below,
         OP(I32_OR));
    EMIT(body, IF, CALL(heap->segfault), OP(UNREACHABLE), OP(END));
    if (access->access.alignment != 0) {
        EMIT(body, GET(address), TO_I32(type),
             INTEGER(TYPE_I32, (1U << access->access.alignment) - 1), OP(I32_AND), IF,
             CALL(heap->alignfault), OP(END));
    }
}

static void define_helper(const SafeHeap *heap, Module *module, FunctionId id) {
    const uint32_t key = id - heap->first_helper;
    const Instruction access = {.opcode = key / ALIGNMENT_COUNT,
                                .access.alignment = (uint8_t)(key % ALIGNMENT_COUNT)};
    const InstructionInfo *const info = &instruction_table[access.opcode];
    const ValueType type = module->memories.items[0].limits.address_type;
    const uint32_t address = info->operand_count; // The parameter that starts as the offset.
    ValueType parameters[] = {type, type, type, type};

    CodeWriter body = body_start(module, NO_TYPES);
    write_checks(heap, &body, type, &access, address);
    EMIT(&body, GET(address));
    for (uint32_t i = 1; i < info->operand_count; i++) {
        parameters[i] = info->operands[i];
        EMIT(&body, GET(i));
    }
    EMIT(&body, access);

    Buffer name = {.arena = module->arena};
    buffer_printf(&name, "SAFE_HEAP_%s_%u", info->text, 1U << access.access.alignment);
    const ValueType result = info->result;
    const TypeId signature = module_intern_signature(module, (TypeList){parameters, address + 1},
                                                     (TypeList){&result, result != TYPE_NONE});
    define_function(module, id, buffer_bytes(&name), signature, &body);
}

// Start-up code runs before the break is set, and finding the break must not check itself.
static BitSet find_exempt(const Module *module, FunctionId get_break_pointer, Arena *arena) {
    const BitSet is_exempt = bit_set_make(arena, module->functions.count);
    const Callees *const callees = call_graph_of(module)->callees;
    IndexVector pending = {0};
    VECTOR_PUSH(arena, pending, get_break_pointer);
    if (module->start != NO_INDEX) {
        VECTOR_PUSH(arena, pending, module->start);
    }
    while (pending.count != 0) {
        const FunctionId id = VECTOR_POP(pending);
        for (uint32_t i = bit_set_add(is_exempt, id) ? callees[id].count : 0; i-- > 0;) {
            VECTOR_PUSH(arena, pending, callees[id].items[i]);
        }
    }
    return is_exempt;
}

// A side module imports it from the main one.
static FunctionId find_break_pointer(Module *module) {
    static const char name[] = "emscripten_get_sbrk_ptr";
    const ValueType pointer = module->memories.items[0].limits.address_type;
    const TypeId type = module_intern_signature(module, NO_TYPES, TYPES(pointer));
    const FunctionId exported = find_exported(module, SPACE_FUNCTION, name);
    if (exported == NO_INDEX) {
        return import_function(module, "env", name, type);
    }
    if (!function_fits(module, exported, type)) {
        fail(module->arena->failure, "safe-heap: %s must take nothing and give a pointer", name);
    }
    return exported;
}

static void run(const PassRun *run, Module *module) {
    if (module->memories.count == 0 || module->memories.items[0].entity.removed) {
        return;
    }
    SafeHeap heap = {.get_break_pointer = find_break_pointer(module),
                     .lowest_address = run->options->low_memory_unused ? LOW_MEMORY_SIZE : 1};
    const TypeId fault_type = module_intern_signature(module, NO_TYPES, NO_TYPES);
    heap.segfault = import_function(module, "env", "segfault", fault_type);
    heap.alignfault = import_function(module, "env", "alignfault", fault_type);
    heap.is_exempt = find_exempt(module, heap.get_break_pointer, &run->worker->temporary);
    heap.first_helper = reserve_functions(module, OPCODE_COUNT * ALIGNMENT_COUNT);
    sites_visit_bodies(module, (SiteWalk){is_checked, check_access, .state = &heap});
    const IndexVector helpers = census_used_functions(
        module, heap.first_helper, &context_main_worker(module->context)->scratch);
    for (uint32_t i = 0; i < helpers.count; i++) {
        define_helper(&heap, module, helpers.items[i]);
    }
}

const Pass safe_heap_pass = {
    .name = "safe-heap",
    .summary = "Call env.segfault or env.alignfault before a bad access to memory",
    .run_module = run,
    .changes_behaviour = true,
};
