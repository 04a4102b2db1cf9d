#include "driver/help.h"

#include "driver/catalogue.h"
#include "wasm_opt_c.h"

enum { INDENT = 2, SUMMARY_COLUMN = 32, LINE_WIDTH = 80 };

// Ends a line that has `column` characters so far with text that wraps to the column `margin`.
static void print_wrapped(Buffer *output, size_t column, size_t margin, const char *text) {
    bool must_break = column != 0 && column >= margin;
    for (text += strspn(text, " "); *text != '\0'; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        if (must_break || column + 1 + length > LINE_WIDTH) {
            buffer_append_byte(output, '\n');
            column = 0;
            must_break = false;
        }
        const size_t gap = column < margin ? margin - column : (size_t)(column != 0);
        buffer_printf(output, "%*s%.*s", (int)gap, "", (int)length, text);
        column += gap + length;
        text += length;
    }
    buffer_append_byte(output, '\n');
}

void help_print(Buffer *output, const Tool *tool) {
    const Catalogue catalogue = catalogue_make(output->arena, tool);
    buffer_printf(output, "Usage: %s %s\n\n", tool_command(tool), tool->synopsis);
    print_wrapped(output, 0, 0, tool->description);
    buffer_printf(output, "For example: %s %s\n", tool_command(tool), tool->example);
    for (uint32_t i = 0; i < catalogue.count; i++) {
        const Entry *const entry = &catalogue.items[i];
        if (entry->kind == ENTRY_TITLE) {
            buffer_printf(output, "\n%s:\n", entry->summary);
        } else if (entry->kind != ENTRY_OF_FAMILY) {
            const size_t start = output->size;
            buffer_printf(output, "%*s", INDENT, "");
            entry_print_forms(output, entry);
            print_wrapped(output, output->size - start, SUMMARY_COLUMN, entry->summary);
        }
    }
}

// Build tools read the third word, and some insist on the release that they pinned.
void help_print_version(Buffer *output, const Tool *tool) {
    buffer_printf(output, "%s version %s (wasm-opt-c %s)\n", tool->name, tools_release(),
                  WASM_OPT_C_VERSION);
}
