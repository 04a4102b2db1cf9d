// Function pointer cast emulation: lets C call through a pointer of the wrong type, as native code
// can. Every indirect call passes the same number of i64 and gets one back, and a reference to a
// function becomes one to a thunk of that type.
//
//     call_indirect(x)  =>  wrap(call_indirect(extend(x), 0, 0, ...))
//
// A signature with a vector, a reference or several results has no such form. Calls and functions
// that have one stay as they are, and so still match each other.
#include <inttypes.h>

#include "analysis/census.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "support/number.h"
#include "wasm/limits.h"

enum { DEFAULT_PARAMETER_COUNT = 16 };

typedef struct Emulation {
    uint32_t parameter_count;
    TypeId type;
    FunctionId first_thunk; // That of function 0, and the others follow.
} Emulation;

// By type: the steps to an i64, and back.
static const Opcode TO_WORD[][2] = {[TYPE_I32] = {OP_NOP, OP_I64_EXTEND_I32_U},
                                    [TYPE_I64] = {OP_NOP, OP_NOP},
                                    [TYPE_F32] = {OP_I32_REINTERPRET_F32, OP_I64_EXTEND_I32_U},
                                    [TYPE_F64] = {OP_NOP, OP_I64_REINTERPRET_F64}};
static const Opcode FROM_WORD[][2] = {[TYPE_NONE] = {OP_NOP, OP_DROP},
                                      [TYPE_I32] = {OP_I32_WRAP_I64, OP_NOP},
                                      [TYPE_I64] = {OP_NOP, OP_NOP},
                                      [TYPE_F32] = {OP_I32_WRAP_I64, OP_F32_REINTERPRET_I32},
                                      [TYPE_F64] = {OP_NOP, OP_F64_REINTERPRET_I64}};

static void convert(CodeWriter *writer, const Opcode steps[2]) {
    EMIT(writer, PLAIN(steps[0]), PLAIN(steps[1]));
}

static ValueType result_of(const DefinedType *signature) {
    return signature->results.count == 0 ? TYPE_NONE : signature->results.items[0];
}

static bool is_emulated(const Emulation *emulation, const DefinedType *signature,
                        Failure *failure) {
    bool is_plain = signature->results.count <= 1 && result_of(signature) <= TYPE_F64;
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        is_plain &= signature->parameters.items[i] <= TYPE_F64;
    }
    if (is_plain && signature->parameters.count > emulation->parameter_count) {
        fail(failure, "fpcast-emu: max-func-params needs to be at least %" PRIu32,
             signature->parameters.count);
    }
    return is_plain;
}

static void convert_arguments(Site *site, TypeList parameters) {
    const Emulation *const emulation = site->state;
    for (uint32_t i = 0; i < parameters.count; i++) {
        if (parameters.items[i] != TYPE_I64) {
            convert(site_at_operand(site, parameters.count - i), TO_WORD[parameters.items[i]]);
        }
    }
    if (parameters.count < emulation->parameter_count) {
        CodeWriter *const padding = site_at_operand(site, 1); // Just below the table's index.
        for (uint32_t i = parameters.count; i < emulation->parameter_count; i++) {
            EMIT(padding, INTEGER(TYPE_I64, 0));
        }
    }
}

static void emulate_call(Site *site, const DefinedType *signature) {
    const Emulation *const emulation = site->state;
    Instruction call = site->instruction;
    call.index = emulation->type;
    // A result that needs converting must come back here first.
    const bool must_return =
        call.opcode == OP_RETURN_CALL_INDIRECT && result_of(signature) != TYPE_I64;
    if (must_return) {
        if (site->splice.code->has_try) {
            fail(&site->worker->failure,
                 "fpcast-emu cannot convert an indirect tail call in a function with a try");
        }
        call.opcode = OP_CALL_INDIRECT;
    }
    convert_arguments(site, signature->parameters);
    CodeWriter *const writer = site_instead(site);
    EMIT(writer, call);
    convert(writer, FROM_WORD[result_of(signature)]);
    EMIT(writer, must_return ? OP(RETURN) : OP(NOP));
}

static FunctionId stand_in(const Emulation *emulation, const Module *module, FunctionId function,
                           Failure *failure) {
    return is_emulated(emulation, module_function_type(module, function), failure)
               ? emulation->first_thunk + function
               : function;
}

static bool uses_function_pointer(Opcode opcode) {
    return opcode == OP_REF_FUNC || opcode == OP_CALL_INDIRECT || opcode == OP_RETURN_CALL_INDIRECT;
}

static void emulate_instruction(Site *site) {
    const uint32_t index = site->instruction.index;
    Failure *const failure = &site->worker->failure;
    if (site->instruction.opcode == OP_REF_FUNC) {
        encode_indexed(site_instead(site), OP_REF_FUNC,
                       stand_in(site->state, site->module, index, failure));
    } else if (is_emulated(site->state, &site->module->types.items[index], failure)) {
        emulate_call(site, &site->module->types.items[index]);
    }
}

static void define_thunk(const Emulation *emulation, Module *module, FunctionId thunk) {
    const FunctionId target = thunk - emulation->first_thunk;
    const DefinedType *const signature = module_function_type(module, target);
    CodeWriter body = body_start(module, NO_TYPES);
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        EMIT(&body, GET(i));
        convert(&body, FROM_WORD[signature->parameters.items[i]]);
    }
    const ValueType result = result_of(signature);
    const bool may_leave = result == TYPE_I64 && (module->used_features & FEATURE_TAIL_CALL) != 0;
    encode_indexed(&body, may_leave ? OP_RETURN_CALL : OP_CALL, target);
    if (result == TYPE_NONE) {
        EMIT(&body, INTEGER(TYPE_I64, 0));
    } else {
        convert(&body, TO_WORD[result]);
    }
    const Bytes name = module->functions.items[target].entity.name;
    define_function(module, thunk, prefixed_name(module, "byn$fpcast-emu$", name), emulation->type,
                    &body);
}

static uint32_t choose_parameter_count(const PassRun *run) {
    const char *const text = pass_shared_argument(run->options, "max-func-params");
    if (text == NULL) {
        return DEFAULT_PARAMETER_COUNT;
    }
    return (uint32_t)number_parse(&run->worker->failure, "max-func-params", text, 0,
                                  ENGINE_MAX_PARAMETERS);
}

static void run(const PassRun *run, Module *module) {
    Failure *const failure = &run->worker->failure;
    if ((module->used_features & FEATURE_GC) != 0) {
        fail(failure, "fpcast-emu cannot change the functions of a module with typed references");
    }
    Emulation emulation = {.parameter_count = choose_parameter_count(run)};
    ValueType words[ENGINE_MAX_PARAMETERS];
    for (uint32_t i = 0; i < emulation.parameter_count; i++) {
        words[i] = TYPE_I64;
    }
    emulation.type = module_intern_signature(module, (TypeList){words, emulation.parameter_count},
                                             TYPES(TYPE_I64));
    emulation.first_thunk = reserve_functions(module, module->functions.count);

    const SiteWalk walk = {uses_function_pointer, emulate_instruction, &emulation,
                           .edits_operands_early = true};
    sites_visit_bodies(module, walk);
    sites_visit_expressions(module, walk);
    for (ElementId id = 0; id < module->elements.count; id++) {
        const ElementSegment *const segment = &module->elements.items[id];
        for (uint32_t i = 0; !segment->entity.removed && i < segment->items.count; i++) {
            ElementItem *const item = &segment->items.items[i];
            if (item->expression == NULL && segment->mode != SEGMENT_DECLARATIVE) {
                item->function = stand_in(&emulation, module, item->function, failure);
            }
        }
    }
    const IndexVector thunks = census_used_functions(
        module, emulation.first_thunk, &context_main_worker(module->context)->scratch);
    for (uint32_t i = 0; i < thunks.count; i++) {
        define_thunk(&emulation, module, thunks.items[i]);
    }
}

const Pass fpcast_emu_pass = {
    .name = "fpcast-emu",
    .summary = "Give all indirect calls one signature, so that cast function pointers work",
    .run_module = run,
    .changes_behaviour = true,
};
