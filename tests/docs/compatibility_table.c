// Holds the table that ends docs/reference/compatibility.md to the option table and the registry.
//
//   compatibility_table [--refresh] PAGE
#include <stdio.h>
#include <stdlib.h>

#include "driver/option_table.h"
#include "passes/registry.h"

static const char HEADING[] = "| Option or pass | Here | What it does |\n| --- | --- | --- |\n";

typedef struct Check {
    Arena *arena;
    const char *path;
    bool refreshes;
} Check;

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

static void check_page(void *state) {
    enum { LARGEST_PAGE = 1 << 20 };
    const Check *const check = state;
    char *const page = ARENA_ZEROS(check->arena, char, LARGEST_PAGE + 1);
    FILE *file = fopen(check->path, "r");
    if (file != NULL) {
        page[fread(page, 1, LARGEST_PAGE, file)] = '\0';
        fclose(file);
    }
    const char *const heading = strstr(page, HEADING);
    if (heading == NULL) {
        fail(check->arena->failure, "cannot find the table");
    }
    Buffer expected = {.arena = check->arena};
    buffer_printf(&expected, "%.*s%s", (int)(heading - page), page, HEADING);
    add_options(&expected);
    add_passes(&expected);
    if (bytes_is(buffer_bytes(&expected), page)) {
        return;
    }
    if (!check->refreshes) {
        fail(check->arena->failure, "the table is out of date: build the target refresh-docs");
    }
    file = fopen(check->path, "w");
    const bool is_written = file != NULL && fputs((const char *)expected.data, file) != EOF;
    if (file == NULL || fclose(file) != 0 || !is_written) {
        fail(check->arena->failure, "cannot write it");
    }
}

int main(int count, char **arguments) {
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    Check check = {&arena, arguments[count - 1],
                   count == 3 && strcmp(arguments[1], "--refresh") == 0};
    const bool holds = failure_guard(&failure, check_page, &check);
    if (!holds) {
        fprintf(stderr, "%s: %s\n", check.path, failure.diagnostic.message);
    }
    arena_destroy(&arena);
    return holds ? EXIT_SUCCESS : EXIT_FAILURE;
}
