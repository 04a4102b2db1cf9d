#include "spec/script.h"

#include <stdio.h>

#include "binary/binary.h"
#include "eval/instance.h"
#include "eval/machine.h"
#include "eval/sample_values.h"
#include "spec/values.h"
#include "text/literals.h"
#include "text/text.h"
#include "wasm_opt_c.h"

enum { STEPS_PER_DIRECTIVE = 100000000 };

static const StoreLimits LIMITS = {
    .call_depth = 5000, .bytes = 1 << 30, .memory_size = (uint64_t)1 << 34};

static const char SPECTEST[] = "(func (export \"print\"))"
                               "(func (export \"print_i32\") (param i32))"
                               "(func (export \"print_i64\") (param i64))"
                               "(func (export \"print_f32\") (param f32))"
                               "(func (export \"print_f64\") (param f64))"
                               "(func (export \"print_i32_f32\") (param i32 f32))"
                               "(func (export \"print_f64_f64\") (param f64 f64))"
                               "(global (export \"global_i32\") i32 (i32.const 666))"
                               "(global (export \"global_i64\") i64 (i64.const 666))"
                               "(global (export \"global_f32\") f32 (f32.const 666.6))"
                               "(global (export \"global_f64\") f64 (f64.const 666.6))"
                               "(table (export \"table\") 10 20 funcref)"
                               "(table (export \"table64\") i64 10 20 funcref)"
                               "(memory (export \"memory\") 1 2)"
                               "(memory (export \"shared_memory\") 1 2 shared)";

static Failure *script_failure(const Script *script) {
    return script->arena->failure;
}

// Names.

// Empty if there is none.
static Bytes take_optional_name(Script *script) {
    return script->lexer.token.kind == TOKEN_IDENTIFIER
               ? take_identifier(&script->lexer, script->arena)
               : (Bytes){0};
}

// NULL if there is none.
static const Binding *find_binding(const Bindings *bindings, Bytes name) {
    for (uint32_t i = bindings->count; i-- > 0;) {
        if (bytes_equal(bindings->items[i].name, name)) {
            return &bindings->items[i];
        }
    }
    return NULL;
}

// With no name, the latest.
static Binding take_bound(Script *script, const Bindings *bindings) {
    const Bytes name = take_optional_name(script);
    const Binding *const binding = name.size == 0 && bindings->count != 0
                                       ? &VECTOR_LAST(*bindings)
                                       : find_binding(bindings, name);
    if (binding == NULL) {
        fail(script_failure(script), "there is no such module");
    }
    return *binding;
}

// Modules.

// The lexer stands after `(module` and any name, and ends after the closing parenthesis.
static Bytes take_module_bytes(Script *script) {
    Lexer *const lexer = &script->lexer;
    const bool is_binary = lexer_take_word(lexer, "binary");
    if (!is_binary && !lexer_take_word(lexer, "quote")) {
        const size_t fields = lexer_offset(lexer);
        lexer_skip_form(lexer);
        return text_assemble_fields(script->context, script->source, fields);
    }
    Buffer contents = {.arena = script->arena};
    take_strings(lexer, &contents);
    lexer_expect(lexer, TOKEN_CLOSE);
    return is_binary ? buffer_bytes(&contents)
                     : text_assemble(script->context, buffer_bytes(&contents));
}

static Module *read_module(const Script *script, Bytes bytes) {
    return binary_read(script->context, bytes, (FeatureFlags){.enabled = script->proposal});
}

static Bytes optimize(const Script *script, Bytes input) {
    char enable[64];
    snprintf(enable, sizeof enable, "--enable-%s", feature_name(script->proposal));
    const char *const arguments[] = {script->level, "--verify-each", "--jobs=1", enable};
    WasmOptCJob *const job =
        wasm_opt_c_create(arguments, COUNT_OF(arguments) - (script->proposal == FEATURE_MVP));
    const bool succeeded = wasm_opt_c_run(job, input.data, input.size);
    const WasmOptCBytes output = wasm_opt_c_output(job);
    Buffer kept = {.arena = script->arena};
    buffer_append(&kept,
                  succeeded ? (Bytes){output.data, output.size} : bytes_of(wasm_opt_c_error(job)));
    wasm_opt_c_destroy(job);
    if (!succeeded) {
        fail(script_failure(script), "%.*s", (int)kept.size - 1, (const char *)kept.data);
    }
    return buffer_bytes(&kept);
}

static Module *prepare_module(const Script *script, Bytes bytes) {
    return read_module(script, script->level == NULL ? bytes : optimize(script, bytes));
}

// Advances over `(module`, `definition` and a name, in an assertion.
static void take_module_head(Script *script) {
    if (!lexer_take_form(&script->lexer, "module")) {
        lexer_fail_expected(&script->lexer, "a module");
    }
    lexer_take_word(&script->lexer, "definition");
    take_optional_name(script);
}

// NULL if an import is missing or has the wrong type.
static Instance *link_module(Script *script, const Module *module) {
    Instance *const instance = instance_allocate(script->store, module);
    for (uint32_t i = 0; i < module->imports.count; i++) {
        const Import *const import = &module->imports.items[i];
        const Binding *const provider = find_binding(&script->registered, import->module);
        const Export *const export =
            provider != NULL ? module_find_export(provider->instance->module, import->name) : NULL;
        if (export == NULL || !instance_link(instance, import, provider->instance, export)) {
            return NULL;
        }
    }
    return instance;
}

static Outcome instantiate(Script *script, const Module *module, Instance **instance) {
    *instance = link_module(script, module);
    if (*instance == NULL) {
        fail(script_failure(script), "the module does not link");
    }
    const Outcome outcome = instance_initialize(*instance);
    return outcome == OUTCOME_OK && module->start != NO_INDEX
               ? machine_call((*instance)->functions[module->start], NULL)
               : outcome;
}

static void expect_outcome(const Script *script, Outcome outcome, Outcome expected) {
    if (outcome != expected) {
        fail(script_failure(script), "unexpected outcome: %s",
             outcome == OUTCOME_OK ? "success" : script->store->reason);
    }
}

static void add_instance(Script *script, Bytes name, const Module *module) {
    Binding binding = {.name = name};
    expect_outcome(script, instantiate(script, module, &binding.instance), OUTCOME_OK);
    VECTOR_PUSH(script->arena, script->instances, binding);
}

static void run_module(Script *script) {
    const bool is_instance = lexer_take_word(&script->lexer, "instance");
    const bool is_definition = lexer_take_word(&script->lexer, "definition");
    const Bytes name = take_optional_name(script);
    const Module *const module = is_instance ? take_bound(script, &script->definitions).module
                                             : prepare_module(script, take_module_bytes(script));
    if (!is_instance) {
        VECTOR_PUSH(script->arena, script->definitions, (Binding){name, module, NULL});
    }
    if (!is_definition) {
        add_instance(script, name, module);
    }
}

static void run_register(Script *script) {
    const Bytes name = take_string(&script->lexer, script->arena);
    Instance *const instance = take_bound(script, &script->instances).instance;
    VECTOR_PUSH(script->arena, script->registered, (Binding){name, NULL, instance});
}

// Actions.

typedef struct Results {
    Outcome outcome;
    TypeList types;
    const Value *values;
} Results;

// The lexer stands after `(invoke` or `(get`, and ends after the closing parenthesis.
static Results use_export(Script *script) {
    Lexer *const lexer = &script->lexer;
    const Instance *const instance = take_bound(script, &script->instances).instance;
    const Export *const export =
        module_find_export(instance->module, take_string(lexer, script->arena));
    if (export == NULL) {
        fail(script_failure(script), "there is no such export");
    }
    if (export->space == SPACE_GLOBAL) {
        const GlobalInstance *const global = instance->globals[export->id];
        lexer_expect(lexer, TOKEN_CLOSE);
        return (Results){OUTCOME_OK, {&global->type, 1}, &global->value};
    }
    FunctionInstance *const function = instance->functions[export->id];
    Value *const arguments =
        ARENA_ARRAY(script->arena, Value, function->signature->parameters.count);
    for (uint32_t i = 0; i < function->signature->parameters.count; i++) {
        arguments[i] = take_argument(lexer);
    }
    lexer_expect(lexer, TOKEN_CLOSE);
    const Outcome outcome = machine_call(function, arguments);
    return (Results){outcome, function->signature->results, machine_values(script->store)};
}

static Results take_action(Script *script) {
    if (lexer_take_form(&script->lexer, "invoke") || lexer_take_form(&script->lexer, "get")) {
        return use_export(script);
    }
    take_module_head(script);
    const Module *const module = prepare_module(script, take_module_bytes(script));
    Instance *instance = NULL;
    return (Results){.outcome = instantiate(script, module, &instance)};
}

static void run_action(Script *script) {
    expect_outcome(script, use_export(script).outcome, OUTCOME_OK);
}

// Assertions.

static bool starts_with(const char *text, Bytes prefix) {
    return strncmp(text, (const char *)prefix.data, prefix.size) == 0;
}

static void assert_return(Script *script) {
    const Results results = take_action(script);
    expect_outcome(script, results.outcome, OUTCOME_OK);
    for (uint32_t i = 0; i < results.types.count; i++) {
        const ValueType type = results.types.items[i];
        if (!take_result_pattern(&script->lexer, script->store, type, results.values[i])) {
            Buffer text = {.arena = script->arena};
            value_describe(script->store, &text, type, results.values[i], false);
            fail(script_failure(script), "unexpected result: %s", (const char *)text.data);
        }
    }
    lexer_expect(&script->lexer, TOKEN_CLOSE);
}

// Optimization may turn one trap into another. Scripts may shorten a message, or add a number.
static void assert_trap(Script *script) {
    expect_outcome(script, take_action(script).outcome, OUTCOME_TRAP);
    const Bytes expected = take_string(&script->lexer, script->arena);
    const char *const reason = script->store->reason;
    if (script->level == NULL && !bytes_start_with(expected, reason) &&
        !starts_with(reason, expected)) {
        fail(script_failure(script), "unexpected trap: %s", reason);
    }
}

static void assert_exception(Script *script) {
    expect_outcome(script, take_action(script).outcome, OUTCOME_EXCEPTION);
}

static void assert_exhaustion(Script *script) {
    expect_outcome(script, take_action(script).outcome, OUTCOME_OUT_OF_STACK);
}

// Optimization may remove the import that is at fault, so the module stays as it is.
static void assert_unlinkable(Script *script) {
    take_module_head(script);
    if (link_module(script, read_module(script, take_module_bytes(script))) != NULL) {
        fail(script_failure(script), "the module links");
    }
}

typedef struct Candidate {
    Script *script;
    bool is_assembled;
} Candidate;

static void read_candidate(void *state) {
    Candidate *const candidate = state;
    const Bytes bytes = take_module_bytes(candidate->script);
    candidate->is_assembled = true;
    read_module(candidate->script, bytes);
}

// Returns whether the module got as far as the validator.
static bool expect_refusal(Script *script) {
    Failure *const failure = script_failure(script);
    Candidate candidate = {.script = script};
    take_module_head(script);
    if (failure_guard(failure, read_candidate, &candidate)) {
        fail(failure, "the module is accepted");
    }
    if (failure->diagnostic.out_of_memory) {
        fail_out_of_memory(failure);
    }
    return candidate.is_assembled;
}

static void assert_malformed(Script *script) {
    expect_refusal(script);
}

// The assembler may refuse it only for the stated reason, or a fault there could hide one in the
// validator.
static void assert_invalid(Script *script) {
    if (!expect_refusal(script)) {
        const Diagnostic cause = script_failure(script)->diagnostic;
        if (!starts_with(cause.message, take_string(&script->lexer, script->arena))) {
            fail_with(script_failure(script), &cause);
        }
    }
}

typedef struct Directive {
    const char *name;
    void (*run)(Script *script);
} Directive;

static const Directive *find_directive(const Script *script) {
    static const Directive directives[] = {
        {"assert_return", assert_return},
        {"assert_trap", assert_trap},
        {"assert_exception", assert_exception},
        {"assert_suspension", assert_trap},
        {"assert_exhaustion", assert_exhaustion},
        {"assert_unlinkable", assert_unlinkable},
        {"assert_invalid", assert_invalid},
        {"assert_invalid_custom", assert_malformed},
        {"assert_malformed", assert_malformed},
        {"assert_malformed_custom", assert_malformed},
        {"module", run_module},
        {"register", run_register},
        {"invoke", run_action},
        {"get", run_action},
    };
    const Bytes name = lexer_form_name(&script->lexer);
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (bytes_is(name, directives[i].name)) {
            return &directives[i];
        }
    }
    return NULL;
}

bool script_at_directive(const Script *script) {
    return find_directive(script) != NULL;
}

void script_run_directive(Script *script) {
    const Directive *const directive = find_directive(script);
    if (directive == NULL) {
        lexer_fail_expected(&script->lexer, "a directive");
    }
    lexer_take_form(&script->lexer, directive->name);
    script->store->steps_left = STEPS_PER_DIRECTIVE;
    directive->run(script);
}

void script_run_fields(Script *script) {
    add_instance(script, (Bytes){0},
                 prepare_module(script, text_assemble(script->context, script->source)));
}

void script_begin(Script *script, Context *context, Bytes source, const char *level,
                  FeatureSet proposal) {
    Arena *const arena = &context_main_worker(context)->lasting;
    *script = (Script){.context = context,
                       .arena = arena,
                       .source = source,
                       .level = level,
                       .proposal = proposal,
                       .lexer = lexer_make(source, 0, arena->failure),
                       .store = store_create(arena, LIMITS)};
    script->store->steps_left = STEPS_PER_DIRECTIVE;
    add_instance(script, bytes_of("spectest"),
                 read_module(script, text_assemble(context, bytes_of(SPECTEST))));
    VECTOR_PUSH(arena, script->registered, VECTOR_POP(script->instances));
}
