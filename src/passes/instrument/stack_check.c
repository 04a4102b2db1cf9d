// Stack overflow checks: for LLVM's stack pointer, `sp = x` becomes `sp = check(x)`, which tests
// the limits that the host sets.
#include "code/visitor.h"
#include "passes/registry.h"

typedef struct StackCheck {
    GlobalId pointer;
    FunctionId check; // Gives back the value that it checks.
} StackCheck;

static bool writes_global(Opcode opcode) {
    return opcode == OP_GLOBAL_SET;
}

static void check_write(Site *site) {
    const StackCheck *const stack = site->state;
    if (site->instruction.index == stack->pointer) {
        EMIT(site_before(site), CALL(stack->check));
    }
}

static Instruction on_overflow(const PassRun *run, Module *module, ValueType type) {
    const char *const handler = pass_shared_argument(run->options, "stack-check-handler");
    if (handler == NULL) {
        return OP(UNREACHABLE);
    }
    const TypeId signature = module_intern_signature(module, TYPES(type), NO_TYPES);
    return CALL(import_function(module, "env", handler, signature));
}

static void run(const PassRun *run, Module *module) {
    const bool guesses = pass_shared_argument(run->options, "stack-check-known-pointer") == NULL;
    StackCheck stack = {.pointer =
                            (guesses ? find_stack_pointer : find_known_stack_pointer)(module)};
    if (stack.pointer == NO_INDEX) {
        if (guesses && !run->options->quiet) {
            buffer_printf(run->log, "warning: stack-check found no stack pointer to check\n");
        }
        return;
    }
    const ValueType type = module->globals.items[stack.pointer].type;
    const Instruction zero = INTEGER(type, 0);
    const GlobalId base = add_global(module, bytes_of("__stack_base"), type, true, zero);
    const GlobalId limit = add_global(module, bytes_of("__stack_limit"), type, true, zero);

    // The stack grows down from its base.
    CodeWriter body = body_start(module, NO_TYPES);
    EMIT(&body, GET(0), OP_WITH(GLOBAL_GET, base), INTEGER_OP(type, GT_U));
    EMIT(&body, GET(0), OP_WITH(GLOBAL_GET, limit), INTEGER_OP(type, LT_U), OP(I32_OR));
    EMIT(&body, IF, GET(0), on_overflow(run, module, type), OP(END), GET(0));
    stack.check = add_function(module, bytes_of("__check_stack_pointer"),
                               module_intern_signature(module, TYPES(type), TYPES(type)), &body);
    sites_visit_bodies(module, (SiteWalk){writes_global, check_write, .state = &stack});

    static const char name[] = "__set_stack_limits";
    body = body_start(module, NO_TYPES);
    EMIT(&body, GET(0), OP_WITH(GLOBAL_SET, base), GET(1), OP_WITH(GLOBAL_SET, limit));
    const TypeId signature = module_intern_signature(module, TYPES(type, type), NO_TYPES);
    add_export(module, name, SPACE_FUNCTION,
               add_function(module, bytes_of(name), signature, &body));
}

const Pass stack_check_pass = {
    .name = "stack-check",
    .summary = "Keep __stack_pointer within the limits given to the export __set_stack_limits",
    .run_module = run,
    .changes_behaviour = true,
};
