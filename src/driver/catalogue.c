#include "driver/catalogue.h"

#include "passes/registry.h"

static const char *const GROUP_TITLES[OPTION_GROUP_COUNT] = {
    [GROUP_OWN] = "Options of this tool",
    [GROUP_COMMON] = "Common options",
    [GROUP_SOURCE_MAPS] = "Source maps and names",
    [GROUP_PASSES] = "Choosing passes, which run from left to right with the -O flags",
    [GROUP_ASSUMPTIONS] = "What passes may assume",
    [GROUP_CONSTRUCTORS] = "Evaluating constructors",
    [GROUP_FEATURES] = "Features; with no flag, whatever the input uses is accepted",
    [GROUP_DEBUGGING] = "Debugging",
    [GROUP_OTHER] = "Other options",
};

typedef struct Compiler {
    Arena *arena;
    const Tool *tool;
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

// Leaves out a name that one of the tool's own options has taken.
static void add_option(Compiler *compiler, const Option *option) {
    if (tool_find_option(compiler->tool, option->name) != option) {
        return;
    }
    const bool has_short_name = option->short_name != NULL &&
                                tool_find_option(compiler->tool, option->short_name) == option;
    add(compiler,
        (Entry){ENTRY_FLAG, option->summary, option->name,
                has_short_name ? option->short_name : NULL, .value_name = option->value_name});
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
    const Tool *const tool = compiler->tool;
    add(compiler, (Entry){ENTRY_TITLE, .summary = GROUP_TITLES[group]});
    for (uint32_t i = 0; i < tool->option_count; i++) {
        if (tool->options[i].group == group) {
            add_option(compiler, &tool->options[i]);
        }
    }
    for (uint32_t i = 0; i < option_count; i++) {
        if (option_table[i].group == group && tool_lists(tool, &option_table[i])) {
            add_option(compiler, &option_table[i]);
        }
    }
    if (group == GROUP_FEATURES) {
        add_features(compiler);
    }
    if (VECTOR_LAST(compiler->catalogue).kind == ENTRY_TITLE) {
        compiler->catalogue.count--;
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

Catalogue catalogue_make(Arena *arena, const Tool *tool) {
    Compiler compiler = {.arena = arena, .tool = tool};
    for (OptionGroup group = GROUP_OWN; group < OPTION_GROUP_COUNT; group++) {
        add_group(&compiler, group);
    }
    if (tool->borrowed == NULL) {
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
