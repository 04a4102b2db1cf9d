#include "driver/catalogue.h"

#include "driver/option_table.h"
#include "passes/registry.h"

static const char *const GROUP_TITLES[OPTION_GROUP_COUNT] = {
    [GROUP_COMMON] = "Common options",
    [GROUP_SOURCE_MAPS] = "Source maps",
    [GROUP_PASSES] = "Choosing passes, which run from left to right with the -O flags",
    [GROUP_ASSUMPTIONS] = "What passes may assume",
    [GROUP_CONSTRUCTORS] = "Evaluating constructors",
    [GROUP_FEATURES] = "Features; with no flag, whatever the input uses is accepted",
    [GROUP_DEBUGGING] = "Debugging",
    [GROUP_OTHER] = "Other options",
};

typedef struct Compiler {
    Arena *arena;
    Catalogue catalogue;
} Compiler;

static void add(Compiler *compiler, Entry entry) {
    VECTOR_PUSH(compiler->arena, compiler->catalogue, entry);
}

static const char *join(Arena *arena, const char *start, const char *end) {
    Buffer text = {.arena = arena};
    buffer_printf(&text, "%s%s", start, end);
    return (const char *)text.data;
}

static void add_of_family(Compiler *compiler, const char *prefix, const char *name,
                          const char *summary) {
    add(compiler, (Entry){ENTRY_OF_FAMILY, summary, .name = join(compiler->arena, prefix, name)});
}

static void add_option(Compiler *compiler, const Option *option) {
    add(compiler, (Entry){ENTRY_FLAG, option->summary, option->name, option->short_name,
                          .value_name = option->value_name});
}

static void add_features(Compiler *compiler) {
    Buffer summary = {.arena = compiler->arena};
    buffer_printf(&summary, "X is one of:");
    for (FeatureSet feature = 1; feature < FEATURES_ALL; feature <<= 1) {
        buffer_printf(&summary, " %s", feature_name(feature));
        add_of_family(compiler, "--enable-", feature_name(feature), "Enable this feature");
        add_of_family(compiler, "--disable-", feature_name(feature), "Disable this feature");
    }
    add(compiler,
        (Entry){ENTRY_FAMILY, (const char *)summary.data, .name = "--enable-X, --disable-X"});
}

static void add_group(Compiler *compiler, OptionGroup group) {
    add(compiler, (Entry){ENTRY_TITLE, .summary = GROUP_TITLES[group]});
    for (uint32_t i = 0; i < option_count; i++) {
        if (option_table[i].group == group) {
            add_option(compiler, &option_table[i]);
        }
    }
    if (group == GROUP_FEATURES) {
        add_features(compiler);
    }
}

// Adds the aliases of a pass, or the idle names if it is NULL. Returns them, each after a space.
static const char *add_other_names(Compiler *compiler, const Pass *pass) {
    Buffer names = {.arena = compiler->arena};
    for (uint32_t i = 0; i < registry_name_count(); i++) {
        const PassName other = registry_name(i);
        if (other.meaning == (pass != NULL ? NAME_ALIAS : NAME_IDLE) && other.pass == pass) {
            buffer_printf(&names, " --%s", other.name);
            add_of_family(compiler, "--", other.name,
                          pass != NULL ? pass->summary : "Has nothing to do here");
        }
    }
    return (const char *)names.data;
}

static void add_pass(Compiler *compiler, const Pass *pass) {
    Arena *const arena = compiler->arena;
    add(compiler, (Entry){ENTRY_FLAG, pass->summary, join(arena, "--", pass->name),
                          .takes_argument = pass->takes_argument});
    const char *const aliases = add_other_names(compiler, pass);
    if (aliases != NULL) {
        add(compiler, (Entry){ENTRY_FAMILY, .summary = join(arena, "Also selected by", aliases)});
    }
}

static void add_passes(Compiler *compiler) {
    add(compiler, (Entry){ENTRY_TITLE, .summary = "Passes"});
    for (uint32_t i = 0; i < registry_name_count(); i++) {
        const PassName name = registry_name(i);
        if (name.meaning == NAME_OWN && !name.pass->hidden) {
            add_pass(compiler, name.pass);
        }
    }
    add(compiler,
        (Entry){ENTRY_TITLE,
                .summary = "Names that arrange wasm-opt's own IR, and have nothing to do here"});
    add(compiler, (Entry){ENTRY_FAMILY, .summary = add_other_names(compiler, NULL)});
}

Catalogue catalogue_make(Arena *arena, Tool tool) {
    Compiler compiler = {.arena = arena};
    if (tool == TOOL_CTOR_EVAL) {
        add_group(&compiler, GROUP_CONSTRUCTORS);
        add_option(&compiler, &ctors_option);
        add_group(&compiler, GROUP_COMMON);
        add_group(&compiler, GROUP_SOURCE_MAPS);
        add_group(&compiler, GROUP_FEATURES);
    } else {
        for (OptionGroup group = GROUP_COMMON; group < OPTION_GROUP_COUNT; group++) {
            add_group(&compiler, group);
        }
        add_passes(&compiler);
    }
    return compiler.catalogue;
}

void entry_print_forms(Buffer *output, const Entry *entry) {
    if (entry->short_name != NULL) {
        buffer_printf(output, "%s, ", entry->short_name);
    }
    buffer_printf(output, "%s%s", entry->name != NULL ? entry->name : "",
                  entry->takes_argument ? "[=ARGUMENT]" : "");
    if (entry->value_name != NULL) {
        buffer_printf(output, " %s", entry->value_name);
    }
}
