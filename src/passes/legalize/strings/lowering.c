// String lowering: `string.concat(a, b)` becomes a call of the `wasm:js-string` builtin `concat`,
// `string` becomes `extern`, and literals become imports. See docs/guide/strings.md.
#include "analysis/census.h"
#include "binary/format.h"
#include "code/visitor.h"
#include "passes/legalize/retyping.h"
#include "passes/legalize/strings/builtins.h"
#include "passes/legalize/strings/gathering.h"
#include "passes/registry.h"
#include "support/json_string.h"
#include "support/utf8.h"

#define TEXTS_SECTION "string.consts"

static bool names_string(ValueType type) {
    return type_as_non_null(type) == type_as_non_null(TYPE_STRINGREF);
}

static HeapType lower_heap(HeapType heap) {
    return heap == HEAP_STRING ? HEAP_EXTERN : heap;
}

// Instructions

typedef struct Lowering {
    FunctionId first_builtin;
    bool casts_succeed;
    bool has_unit_array;
} Lowering;

static Instruction call_builtin(const Site *site, Opcode opcode) {
    const Lowering *const lowering = site->state;
    for (uint32_t i = 0; i < BUILTIN_COUNT; i++) {
        if (string_builtins[i].opcode == opcode) {
            return CALL(lowering->first_builtin + i);
        }
    }
    fail(&site->worker->failure, "cannot lower %s: wasm:js-string has no builtin for it",
         instruction_table[opcode].text);
}

static Instruction assert_unless_nullable(ValueType type) {
    return type_is_nullable(type) ? OP(NOP) : OP(REF_AS_NON_NULL);
}

// Leaves whether the reference in the local has the type.
static void emit_test(const Site *site, CodeWriter *writer, uint32_t local, ValueType type) {
    EMIT(writer, GET(local), call_builtin(site, OP_STRING_TEST));
    if (type_is_nullable(type)) {
        EMIT(writer, GET(local), OP(REF_IS_NULL), OP(I32_OR));
    }
}

// `br_if` can carry only a nullable reference from the local, so another goes by `br_on_non_null`.
static void emit_branch(const Site *site, CodeWriter *writer, uint32_t local) {
    const Instruction *const branch = &site->instruction;
    const ValueType target = branch->cast.target;
    const ValueType rest =
        type_is_nullable(target) ? type_as_non_null(branch->cast.source) : branch->cast.source;
    const bool on_success = branch->opcode == OP_BR_ON_CAST;
    const bool carries_null = type_is_nullable(on_success ? target : rest);
    EMIT(writer, GET(local), carries_null ? OP(NOP) : OP_WITH(REF_NULL, TYPE_EXTERNREF));
    emit_test(site, writer, local, target);
    EMIT(writer, on_success ? OP(NOP) : OP(I32_EQZ));
    if (carries_null) {
        EMIT(writer, OP_WITH(BR_IF, branch->index), OP(DROP));
    } else {
        EMIT(writer, OP_WITH(SELECT_TYPED, TYPE_EXTERNREF), OP_WITH(BR_ON_NON_NULL, branch->index));
    }
    EMIT(writer, GET(local), assert_unless_nullable(on_success ? rest : target));
}

// A cast to `extern` would let every external reference pass.
static void lower_cast(Site *site) {
    const Instruction *const cast = &site->instruction;
    CodeWriter *const writer = site_instead(site);
    const uint32_t local = site_scratch_local(site, TYPE_EXTERNREF);
    EMIT(writer, SET(local));
    if (instruction_table[cast->opcode].immediate == IMMEDIATE_BRANCH_CAST) {
        emit_branch(site, writer, local);
        return;
    }
    emit_test(site, writer, local, cast->named_type);
    if ((instruction_table[cast->opcode].traits & TRAPS) != 0) {
        EMIT(writer, OP(I32_EQZ), TRAP_IF, GET(local), assert_unless_nullable(cast->named_type));
    }
}

static bool tells_strings_apart(const Lowering *lowering, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_REF_CAST:
    case OP_REF_CAST_NULL:
        return !lowering->casts_succeed && names_string(instruction->named_type);
    case OP_REF_TEST:
    case OP_REF_TEST_NULL:
        return names_string(instruction->named_type);
    case OP_BR_ON_CAST:
    case OP_BR_ON_CAST_FAIL:
        return names_string(instruction->cast.target) && !names_string(instruction->cast.source);
    default:
        return false;
    }
}

static bool is_gc_or_strings(Opcode opcode) {
    return (instruction_table[opcode].features & (FEATURE_GC | FEATURE_STRINGS)) != 0;
}

static void lower_instruction(Site *site) {
    const Lowering *const lowering = site->state;
    const Opcode opcode = site->instruction.opcode;
    const InstructionInfo *const info = &instruction_table[opcode];
    if (tells_strings_apart(lowering, &site->instruction)) {
        lower_cast(site);
    } else if (opcode == OP_STRING_AS_WTF16) {
        EMIT(site_instead(site), OP(REF_AS_NON_NULL));
    } else if ((opcode == OP_STRING_NEW_WTF16 || opcode == OP_STRING_ENCODE_WTF16) &&
               !lowering->has_unit_array) {
        EMIT(site_instead(site), OP(UNREACHABLE)); // It can only be given null.
    } else if (info->features == FEATURE_STRINGS) {
        const Opcode meant = opcode == OP_STRING_LENGTH ? OP_STRING_MEASURE_WTF16 : opcode;
        EMIT(site_instead(site), call_builtin(site, meant));
    }
}

static void import_builtin(Module *module, FunctionId id, const Builtin *builtin) {
    Signature signature;
    builtin_signature(module, builtin, &signature);
    const TypeId type = module_intern_signature(
        module, (TypeList){signature.tail, signature.tail_count}, signature.results);
    define_import(module, id, bytes_of(BUILTINS_MODULE), bytes_of(builtin->name), type);
}

// Constants

typedef enum Naming { BY_NUMBER, BY_TEXT_IF_POSSIBLE, BY_TEXT } Naming;

static void add_texts_section(Module *module, Buffer *texts) {
    for (uint32_t i = 0; i < module->custom_sections.count; i++) {
        if (bytes_is(module->custom_sections.items[i].name, TEXTS_SECTION)) {
            fail(module->arena->failure,
                 "cannot lower the strings: the module already has a " TEXTS_SECTION " section");
        }
    }
    buffer_append_byte(texts, ']');
    VECTOR_PUSH(module->arena, module->custom_sections,
                (CustomSection){bytes_of(TEXTS_SECTION), buffer_bytes(texts), SECTION_DATA});
}

static void import_constants(const PassRun *run, Module *module, Naming naming) {
    Arena *const temporary = &run->worker->temporary;
    const Bytes from = string_constants_module(run->options);
    const GatheredStrings gathered = strings_gather(module, temporary);
    Buffer texts = {.arena = module->arena};
    uint32_t count = 0;
    for (uint32_t i = 0; i < gathered.count; i++) {
        StringLiteral *const literal = &module->strings.items[gathered.items[i].literal];
        Import import = {from, literal->text, SPACE_GLOBAL, gathered.items[i].global};
        if (naming == BY_NUMBER || !bytes_are_utf8(literal->text)) {
            buffer_append_byte(&texts, count == 0 ? '[' : ',');
            buffer_append_json_wtf8(&texts, literal->text);
            if (naming == BY_TEXT) {
                fail(temporary->failure, "cannot import a string with a lone surrogate: %.*s",
                     (int)texts.size - 1, (const char *)texts.data + 1);
            }
            Buffer number = {.arena = module->arena};
            buffer_printf(&number, "%u", (unsigned)count++);
            import.module = bytes_of("string.const");
            import.name = buffer_bytes(&number);
        }
        VECTOR_PUSH(module->arena, module->imports, import);
        module->globals.items[import.id].entity.imported = true;
        module->globals.items[import.id].initializer = (Code){0};
        literal->entity.removed = true;
    }
    if (count != 0) {
        add_texts_section(module, &texts);
    }
}

static void lower_strings(const PassRun *run, Module *module, Naming naming) {
    if ((module->used_features & FEATURE_STRINGS) != 0) {
        Arena *const temporary = &run->worker->temporary;
        const PublicTypes public_types =
            public_types_find(module, run->options->closed_world, temporary);
        import_constants(run, module, naming);
        Lowering lowering = {reserve_functions(module, BUILTIN_COUNT),
                             pass_may_drop_traps(run->options),
                             module_find_string_array(module, TYPE_I16) != NO_INDEX};
        sites_visit_bodies(
            module,
            (SiteWalk){.wants = is_gc_or_strings, .visit = lower_instruction, .state = &lowering});
        module_retype(module, lower_heap, &public_types, temporary);
        const IndexVector used = census_used_functions(
            module, lowering.first_builtin, &context_main_worker(module->context)->scratch);
        for (uint32_t i = 0; i < used.count; i++) {
            import_builtin(module, used.items[i],
                           &string_builtins[used.items[i] - lowering.first_builtin]);
        }
    }
    disable_features(module, FEATURE_STRINGS);
}

static void lower_by_number(const PassRun *run, Module *module) {
    lower_strings(run, module, BY_NUMBER);
}

static void lower_by_text_if_possible(const PassRun *run, Module *module) {
    lower_strings(run, module, BY_TEXT_IF_POSSIBLE);
}

static void lower_by_text(const PassRun *run, Module *module) {
    lower_strings(run, module, BY_TEXT);
}

const Pass string_lowering_pass = {
    .name = "string-lowering",
    .summary = "Turn strings into externref and wasm:js-string imports",
    .run_module = lower_by_number,
    .changes_behaviour = true,
};

const Pass string_lowering_magic_imports_pass = {
    .name = "string-lowering-magic-imports",
    .summary = "Lower strings, importing each constant by its text",
    .run_module = lower_by_text_if_possible,
    .changes_behaviour = true,
};

const Pass string_lowering_magic_imports_assert_pass = {
    .name = "string-lowering-magic-imports-assert",
    .summary = "Likewise, and fail on a text that cannot be a name",
    .run_module = lower_by_text,
    .changes_behaviour = true,
};
