// The table of names, from the option table and the registry.
#include "docs/tables.h"
#include "driver/option_table.h"
#include "passes/registry.h"

static void add_name(Buffer *names, const char *dashes, const char *name) {
    buffer_printf(names, "%s`%s%s`", names->size != 0 ? ", " : "", dashes, name);
}

// Empties `names`. There is no row without them.
static void add_row(Buffer *table, Buffer *names, const char *status, const char *summary) {
    if (names->size != 0) {
        buffer_printf(table, "| %s | %s | ", (const char *)names->data, status);
        for (; *summary != '\0'; summary++) {
            buffer_printf(table, "%s%c", strchr("*_|<", *summary) != NULL ? "\\" : "", *summary);
        }
        buffer_printf(table, " |\n");
    }
    names->size = 0;
}

static void add_option_names(Buffer *names, const Option *option) {
    add_name(names, "", option->name);
    if (option->short_name != NULL) {
        add_name(names, "", option->short_name);
    }
}

static void add_options(Buffer *table) {
    Buffer names = {.arena = table->arena};
    Buffer idle = names;
    Buffer missing = names;
    for (const Option *option = option_table; option != option_table + option_count; option++) {
        if (option->kind == OPTION_IDLE || option->kind == OPTION_MISSING) {
            add_option_names(option->kind == OPTION_IDLE ? &idle : &missing, option);
        } else {
            add_option_names(&names, option);
            add_row(table, &names, "option", option->summary != NULL ? option->summary : "");
        }
    }
    add_row(table, &idle, "accepted", "Nothing, as in wasm-opt");
    add_row(table, &missing, "refused option", "");
}

static void add_pass_names(Buffer *names, NameMeaning meaning, const Pass *pass) {
    for (uint32_t i = 0; i < registry_name_count(); i++) {
        if (registry_name(i).meaning == meaning && registry_name(i).pass == pass) {
            add_name(names, "--", registry_name(i).name);
        }
    }
}

static void add_passes(Buffer *table) {
    Buffer names = {.arena = table->arena};
    for (uint32_t i = 0; i < registry_name_count(); i++) {
        const PassName entry = registry_name(i);
        if (entry.meaning == NAME_OWN && !entry.pass->hidden) {
            add_name(&names, "--", entry.name);
            add_row(table, &names, "own pass", entry.pass->summary);
            Buffer status = {.arena = table->arena};
            buffer_printf(&status, "served by `--%s`", entry.name);
            add_pass_names(&names, NAME_ALIAS, entry.pass);
            add_row(table, &names, (const char *)status.data, "");
        }
    }
    add_pass_names(&names, NAME_IDLE, NULL);
    add_row(table, &names, "accepted", "Nothing: they arrange wasm-opt's own IR");
    add_pass_names(&names, NAME_MISSING, NULL);
    add_row(table, &names, "refused pass", "");
}

void write_compatibility_table(Buffer *page) {
    add_options(page);
    add_passes(page);
}
