// Avoids reinterpreting what was loaded, which is slow once the module is compiled to JavaScript.
//
//     (f32.reinterpret_i32 (i32.load P))   =>  (f32.load P)
//
//     (local.set $x (i32.load P))          =>  (local.set $twin (f32.load P))
//                                              (local.set $x (i32.load P))
//     (f32.reinterpret_i32 (local.get $x)) =>  (local.get $twin)
//
// A local gets a twin only if every write of it is such a load. Both start as zero, so they always
// have the same bits, whatever the control flow.
#include "code/cursor.h"
#include "code/emit.h"
#include "code/locals.h"
#include "code/splice.h"
#include "passes/registry.h"

typedef struct Local {
    bool is_reinterpreted;
    bool has_other_value; // Than zero, or what a load gives that may be done twice.
    uint32_t twin;        // Or 0.
} Local;

static bool reinterprets(Opcode opcode) {
    return opcode == OP_I32_REINTERPRET_F32 || opcode == OP_I64_REINTERPRET_F64 ||
           opcode == OP_F32_REINTERPRET_I32 || opcode == OP_F64_REINTERPRET_I64;
}

static ValueType twin_type(ValueType type) {
    static const ValueType twins[] = {
        [TYPE_I32] = TYPE_F32, [TYPE_I64] = TYPE_F64, [TYPE_F32] = TYPE_I32, [TYPE_F64] = TYPE_I64};
    return twins[type];
}

static const Opcode LOADS[] = {[TYPE_I32] = OP_I32_LOAD,
                               [TYPE_I64] = OP_I64_LOAD,
                               [TYPE_F32] = OP_F32_LOAD,
                               [TYPE_F64] = OP_F64_LOAD};

static bool loads_whole(Opcode opcode) {
    return opcode_is(opcode, FAMILY_LOAD) && opcode == LOADS[instruction_table[opcode].result];
}

static Instruction twin_load(Instruction load) {
    load.opcode = LOADS[twin_type(instruction_table[load.opcode].result)];
    return load;
}

static bool writes_local(Opcode opcode) {
    return opcode == OP_LOCAL_SET || opcode == OP_LOCAL_TEE;
}

static bool gives_local(Opcode opcode) {
    return opcode == OP_LOCAL_GET || opcode == OP_LOCAL_TEE;
}

// Another thread could write between two loads of a shared memory.
static void survey_locals(const Splice *splice, Local *locals, Failure *failure) {
    Instruction last = OP(NOP);
    for (Cursor cursor = cursor_at_body(splice->code, failure); cursor_next(&cursor);
         last = cursor.instruction) {
        if (writes_local(cursor.instruction.opcode)) {
            locals[cursor.instruction.index].has_other_value |=
                !loads_whole(last.opcode) ||
                splice->module->memories.items[last.access.memory].is_shared;
        } else if (reinterprets(cursor.instruction.opcode) && gives_local(last.opcode)) {
            locals[last.index].is_reinterpreted = true;
        }
    }
}

// `addresses` are the scratch locals for an i32 and an i64.
static void rewrite_pair(Splice *splice, const Local *locals, const uint32_t *addresses,
                         const Cursor *first, const Cursor *second) {
    const Instruction given = first->instruction;
    const Instruction user = second->instruction;
    if (reinterprets(user.opcode) && loads_whole(given.opcode)) {
        splice_put(splice, first->start, first->end, twin_load(given));
        splice_replace(splice, second->start, second->end);
    } else if (reinterprets(user.opcode) && gives_local(given.opcode) &&
               locals[given.index].twin != 0) {
        EMIT(splice_replace(splice, first->start, second->end),
             given.opcode == OP_LOCAL_TEE ? SET(given.index) : OP(NOP),
             GET(locals[given.index].twin));
    } else if (writes_local(user.opcode) && locals[user.index].twin != 0) {
        const ValueType type =
            splice->module->memories.items[given.access.memory].limits.address_type;
        const uint32_t address = addresses[type == TYPE_I64];
        EMIT(splice_replace(splice, first->start, first->end), TEE(address), twin_load(given),
             SET(locals[user.index].twin), GET(address), given);
    }
}

static void avoid_in_body(void *state, Worker *worker, FunctionId function) {
    Module *const module = state;
    Arena *const arena = &worker->scratch;
    Splice splice = splice_body(module, function, worker);
    const TypeList types = locals_read(module, function, arena);
    Local *const locals = ARENA_ZEROS(arena, Local, types.count);
    survey_locals(&splice, locals, &worker->failure);

    const uint32_t parameter_count = module_function_type(module, function)->parameters.count;
    const uint32_t limit = parameter_count + module_local_limit(module, parameter_count);
    const uint32_t addresses[] = {types.count, types.count + 1};
    IndexVector added = {0};
    VECTOR_PUSH(arena, added, TYPE_I32);
    if ((module->used_features & FEATURE_MEMORY64) != 0) {
        VECTOR_PUSH(arena, added, TYPE_I64);
    }
    const uint32_t address_count = added.count;
    for (uint32_t i = parameter_count; i < types.count && types.count + added.count < limit; i++) {
        if (locals[i].is_reinterpreted && !locals[i].has_other_value) {
            locals[i].twin = types.count + added.count;
            VECTOR_PUSH(arena, added, twin_type(types.items[i]));
        }
    }
    if (added.count != address_count) {
        splice_add_locals(&splice, (TypeList){added.items, added.count});
    }
    Cursor cursor = cursor_at_body(splice.code, &worker->failure);
    for (Cursor last = cursor; cursor_next(&cursor); last = cursor) {
        rewrite_pair(&splice, locals, addresses, &last, &cursor);
    }
    splice_finish(&splice);
}

static void avoid_reinterprets(const PassRun *run, Module *module) {
    (void)run;
    module_for_each_body(module, avoid_in_body, module);
}

const Pass avoid_reinterprets_pass = {
    .name = "avoid-reinterprets",
    .summary = "Load a value as the other type too, in place of reinterpreting it",
    .run_module = avoid_reinterprets,
};
