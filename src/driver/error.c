#include "driver/error.h"

#include <inttypes.h>

#include "text/characters.h"
#include "text/text.h"

enum { LONGEST_NAME = 200 };

// The file that a failure's offset is in.
static SideFile file_at_fault(const Run *run) {
    return run->blamed.path != NULL ? run->blamed
                                    : (SideFile){run->options->input_path, run->input};
}

static bool is_in_text(const Run *run, size_t offset) {
    return (run->blamed.path != NULL || text_is_likely(run->input)) &&
           offset <= file_at_fault(run).contents.size;
}

static void append_place(Buffer *output, const Run *run, size_t offset) {
    const char *const path = file_at_fault(run).path;
    buffer_append_shown(output,
                        bytes_of(path == NULL || strcmp(path, "-") == 0 ? "<input>" : path));
    buffer_append_byte(output, ':');
    if (is_in_text(run, offset)) {
        const TextPlace place = text_place(file_at_fault(run).contents, offset);
        buffer_printf(output, "%zu:%zu:", place.line, place.column);
    } else if (offset != NO_OFFSET) {
        buffer_printf(output, "0x%zx:", offset);
    }
    buffer_append_byte(output, ' ');
}

static void append_function(Buffer *output, const Module *module, const Diagnostic *diagnostic) {
    const FunctionId function = diagnostic->function;
    buffer_printf(output, "in function %" PRIu32, function);
    const Bytes name = module != NULL && function < module->functions.count
                           ? module->functions.items[function].entity.name
                           : (Bytes){diagnostic->function_name, diagnostic->function_name_size};
    if (name.size != 0) {
        const bool is_long = name.size > LONGEST_NAME;
        buffer_printf(output, " (");
        buffer_append_escaped(output, (Bytes){name.data, is_long ? LONGEST_NAME : name.size});
        buffer_printf(output, "%s)", is_long ? "..." : "");
    }
    buffer_printf(output, ": ");
}

void error_format(Buffer *output, const Diagnostic *diagnostic, const Run *run) {
    if (run != NULL) {
        append_place(output, run, diagnostic->offset);
    }
    buffer_printf(output, "error: ");
    if (run != NULL && diagnostic->function != NO_INDEX) {
        append_function(output, run->module, diagnostic);
    }
    buffer_append_escaped(output, bytes_of(diagnostic->message));
    buffer_printf(output, "\n");
    if (run != NULL && is_in_text(run, diagnostic->offset)) {
        text_quote_line(file_at_fault(run).contents, diagnostic->offset, output);
    }
}
