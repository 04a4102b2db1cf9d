// Intrinsic lowering: `call.without.effects(x, f)` becomes `f(x)`.
#include "analysis/census.h"
#include "analysis/exposure.h"
#include "code/cursor.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "support/bits.h"
#include "wasm/subtyping.h"

// Validation does not check this, and a call that does not fit traps.
static bool can_call(const Module *module, FunctionId intrinsic, TypeId type) {
    const DefinedType *const own = module_function_type(module, intrinsic);
    const DefinedType *const callee = &module->types.items[type];
    const TypeList arguments = {own->parameters.items, own->parameters.count - 1};
    return callee->kind == KIND_FUNCTION &&
           lists_are_subtypes(module, arguments, callee->parameters) &&
           lists_are_subtypes(module, callee->results, own->results);
}

static bool is_function_value(Opcode opcode) {
    return opcode == OP_REF_FUNC;
}

// ref.func f; call intrinsic  =>  call f
static void call_directly(Site *site) {
    const BitSet *const is_intrinsic = site->state;
    Cursor next = cursor_at(site->splice.code, site->end, &site->worker->failure);
    Instruction call = cursor_read(&next);
    const FunctionId target = site->instruction.index;
    if ((call.opcode == OP_CALL || call.opcode == OP_RETURN_CALL) &&
        bit_set_has(*is_intrinsic, call.index) &&
        can_call(site->module, call.index, site->module->functions.items[target].type)) {
        call.index = target;
        EMIT(site_instead(site), OP(NOP));
        splice_put(&site->splice, next.start, next.end, call);
    }
}

// For all other uses, the import becomes a function that tries each type that fits.
static Code write_dispatch(Module *module, FunctionId intrinsic) {
    if (!module_allows(module, FEATURE_GC)) {
        fail(module->arena->failure, "intrinsic-lowering needs the feature gc, since the target of "
                                     "a call.without.effects is not a ref.func that fits");
    }
    const bool has_tail_calls = (module->used_features & FEATURE_TAIL_CALL) != 0;
    const uint32_t target = module_function_type(module, intrinsic)->parameters.count - 1;
    CodeWriter body = body_start(module, NO_TYPES);
    for (TypeId id = 0; id < module->types.count; id++) {
        const DefinedType *const type = &module->types.items[id];
        if (type->entity.removed || !can_call(module, intrinsic, id) ||
            (type->supertype != NO_INDEX && can_call(module, intrinsic, type->supertype))) {
            continue;
        }
        EMIT(&body, GET(target), OP_WITH(REF_TEST, type_reference(id, false)), IF);
        for (uint32_t i = 0; i <= target; i++) {
            EMIT(&body, GET(i));
        }
        EMIT(&body, OP_WITH(REF_CAST, type_reference(id, false)));
        encode_indexed(&body, has_tail_calls ? OP_RETURN_CALL_REF : OP_CALL_REF, id);
        EMIT(&body, OP(RETURN), OP(END));
    }
    EMIT(&body, OP(UNREACHABLE));
    module->used_features |= FEATURE_GC;
    return body_finish(module, &body);
}

static void run(const PassRun *run, Module *module) {
    BitSet is_intrinsic = call_intrinsics(module, &run->worker->temporary);
    bool has_any = false;
    for (FunctionId id = 0; id < module->functions.count; id++) {
        if (bit_set_has(is_intrinsic, id)) {
            has_any = true;
            module->functions.items[id].entity.imported = false;
            module->functions.items[id].entity.removed = true;
        }
    }
    if (!has_any) {
        return;
    }
    drop_cancelled_imports(module);
    sites_visit_bodies(module,
                       (SiteWalk){is_function_value, call_directly, .state = &is_intrinsic});
    const IndexVector used =
        census_used_functions(module, 0, &context_main_worker(module->context)->scratch);
    for (uint32_t i = 0; i < used.count; i++) {
        if (bit_set_has(is_intrinsic, used.items[i])) {
            Function *const function = &module->functions.items[used.items[i]];
            module_edit_body(module, used.items[i], write_dispatch(module, used.items[i]));
            function->entity.removed = false;
        }
    }
}

const Pass intrinsic_lowering_pass = {
    .name = "intrinsic-lowering",
    .summary = "Make each call.without.effects a call of its target",
    .run_module = run,
};
