// Gives globals new initial values. One that was imported is then defined.
#include "code/constants.h"
#include "code/visitor.h"
#include "passes/registry.h"
#include "support/name_list.h"
#include "text/literals.h"
#include "wasm/names.h"

#define PASS_NAME "set-globals"

typedef struct Setting {
    Failure *failure;
    Bytes text;
    ValueType type;
    Instruction constant;
} Setting;

static void read_constant(void *state) {
    Setting *const setting = state;
    const ValueType type = setting->type;
    Lexer lexer = lexer_make(setting->text, 0, setting->failure);
    const uint32_t width = type == TYPE_I32 || type == TYPE_F32 ? 32 : 64;
    const uint64_t bits = (type >= TYPE_F32 ? take_float : take_integer)(&lexer, width);
    lexer_expect(&lexer, TOKEN_END);
    setting->constant = (Instruction){.opcode = number_opcode(type), .bits = bits};
}

_Noreturn static void fail_setting(const Module *module, Bytes entry, const char *problem) {
    Buffer text = {.arena = module->arena};
    buffer_append_escaped(&text, entry);
    fail(module->arena->failure, PASS_NAME ": %s: %.*s", problem, (int)text.size,
         (const char *)text.data);
}

// `values` gets the constant.
static void set_global(Module *module, const NameSet *names, Bytes entry, Instruction *values) {
    size_t split = entry.size;
    while (split != 0 && entry.data[split - 1] != '=') {
        split--;
    }
    if (split == 0) {
        fail_setting(module, entry, "expected NAME=VALUE");
    }
    const Bytes name = bytes_trim((Bytes){entry.data, split - 1});
    const GlobalId id = name_set_find(names, name);
    if (id == NO_INDEX || name.size == 0 || module->globals.items[id].entity.removed) {
        fail_setting(module, entry, "no global has this name in the name section");
    }
    Global *const global = &module->globals.items[id];
    Setting setting = {
        module->arena->failure, {entry.data + split, entry.size - split}, .type = global->type};
    if (global->type > TYPE_F64 || !failure_guard(setting.failure, read_constant, &setting)) {
        fail_setting(module, entry, "the value is not a number of the global's type");
    }
    values[id] = setting.constant;
    global->entity.imported = false;
    global->initializer = constant_expression(module, setting.constant);
}

static bool reads_global(Opcode opcode) {
    return opcode == OP_GLOBAL_GET;
}

// Before GC, a constant expression may read only imports.
static void replace_read(Site *site) {
    const Instruction *const values = site->state;
    const Instruction *const read = &site->instruction;
    if (values[read->index].opcode != OP_UNREACHABLE) {
        EMIT(site_instead(site), values[read->index]);
    }
}

static void run(const PassRun *run, Module *module) {
    Arena *const arena = &run->worker->temporary;
    if (run->argument == NULL) {
        fail(&run->worker->failure, PASS_NAME " needs a list, as in --" PASS_NAME "=x=1,y=2");
    }
    const NameSet names = name_set_make(arena, module_entity_names(module, SPACE_GLOBAL, arena));
    const Names entries = name_list_read_lines(arena, run->argument, (Names){0});
    Instruction *const values = ARENA_ARRAY(arena, Instruction, module->globals.count);
    for (GlobalId id = 0; id < module->globals.count; id++) {
        values[id] = OP(UNREACHABLE); // For none.
    }
    for (uint32_t i = 0; i < entries.count; i++) {
        set_global(module, &names, entries.items[i], values);
    }
    drop_cancelled_imports(module);
    sites_visit_expressions(module, (SiteWalk){reads_global, replace_read, .state = values});
}

const Pass set_globals_pass = {
    .name = PASS_NAME,
    .summary = "Give globals the initial values that the argument lists, as in x=1,y=2",
    .run_module = run,
    .changes_behaviour = true,
    .takes_argument = true,
    .takes_list = true,
};
