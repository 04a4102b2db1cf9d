// Checks that the generated tables of the manual match the program, or rewrites them.
//
//   generated_pages [--refresh] DOCS_FOLDER
#include <stdio.h>
#include <stdlib.h>

#include "docs/tables.h"
#include "support/vector.h"

typedef struct Page {
    const char *path;
    const char *marker; // All that follows this text is generated.
    void (*write)(Buffer *page);
} Page;

static const Page PAGES[] = {
    {"reference/compatibility.md",
     "| Option or pass | Here | What it does |\n| --- | --- | --- |\n", write_compatibility_table},
    {"reference/levels.md", "### Without GC\n", write_level_tables},
};

typedef struct Check {
    Arena *arena;
    const char *folder;
    const Page *page;
    bool refreshes;
} Check;

static void check_page(void *state) {
    enum { LARGEST_PAGE = 1 << 20 };
    const Check *const check = state;
    Buffer path = {.arena = check->arena};
    buffer_printf(&path, "%s/%s", check->folder, check->page->path);
    char *const text = ARENA_ZEROS(check->arena, char, LARGEST_PAGE + 1);
    FILE *file = fopen((const char *)path.data, "r");
    if (file != NULL) {
        text[fread(text, 1, LARGEST_PAGE, file)] = '\0';
        fclose(file);
    }
    const char *const marker = strstr(text, check->page->marker);
    if (marker == NULL) {
        fail(check->arena->failure, "cannot find the table");
    }
    Buffer expected = {.arena = check->arena};
    buffer_printf(&expected, "%.*s%s", (int)(marker - text), text, check->page->marker);
    check->page->write(&expected);
    if (bytes_is(buffer_bytes(&expected), text)) {
        return;
    }
    if (!check->refreshes) {
        fail(check->arena->failure, "the table is out of date: build the target refresh-docs");
    }
    file = fopen((const char *)path.data, "w");
    const bool is_written = file != NULL && fputs((const char *)expected.data, file) != EOF;
    if (file == NULL || fclose(file) != 0 || !is_written) {
        fail(check->arena->failure, "cannot write it");
    }
}

int main(int count, char **arguments) {
    int status = EXIT_SUCCESS;
    for (const Page *page = PAGES; page != PAGES + COUNT_OF(PAGES); page++) {
        Failure failure = {0};
        Arena arena = {.failure = &failure};
        Check check = {&arena, arguments[count - 1], page,
                       count == 3 && strcmp(arguments[1], "--refresh") == 0};
        if (!failure_guard(&failure, check_page, &check)) {
            fprintf(stderr, "%s: %s\n", page->path, failure.diagnostic.message);
            status = EXIT_FAILURE;
        }
        arena_destroy(&arena);
    }
    return status;
}
