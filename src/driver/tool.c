#include "driver/tool.h"

#include <stdlib.h>

#include "driver/spelling.h"

static const Tool *const TOOLS[] = {
#define TOOL(name) &name##_tool,
#include "driver/tools.def"
#undef TOOL
};

// Every tool has these options, and those of features.
static const char UNIVERSAL[] = "--jobs --quiet --version --help --generate";

const Tool *tool_at(size_t index) {
    return index < COUNT_OF(TOOLS) ? TOOLS[index] : NULL;
}

const Tool *tool_find(Arena *arena, const char *name) {
    Speller speller = speller_make(bytes_of(name));
    for (size_t i = 0; i < COUNT_OF(TOOLS); i++) {
        if (strcmp(name, TOOLS[i]->name) == 0) {
            return TOOLS[i];
        }
        speller_offer(&speller, "", TOOLS[i]->name);
    }
    fail(arena->failure, "unknown tool '%s'%s", name, speller_hint(&speller, arena));
}

const char *tools_release(void) {
    const char *const pinned = getenv("WASM_OPT_C_VERSION");
    return pinned != NULL && pinned[0] != '\0' ? pinned : "132";
}

const char *tool_command(const Tool *tool) {
    return tool == &opt_tool ? "wasm-opt-c" : tool->name;
}

static bool has_word(const char *text, const char *word) {
    for (size_t length; *text != '\0'; text += length + (text[length] == ' ')) {
        length = strcspn(text, " ");
        if (bytes_equal((Bytes){(const uint8_t *)text, length}, bytes_of(word))) {
            return true;
        }
    }
    return false;
}

bool tool_lists(const Tool *tool, const Option *option) {
    return option->group != GROUP_UNLISTED &&
           (tool->borrowed == NULL || option->group == GROUP_FEATURES ||
            has_word(UNIVERSAL, option->name) || has_word(tool->borrowed, option->name));
}

static const Option *find_in(const Option *options, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(name, options[i].name) == 0 ||
            (options[i].short_name != NULL && strcmp(name, options[i].short_name) == 0)) {
            return &options[i];
        }
    }
    return NULL;
}

const Option *tool_find_option(const Tool *tool, const char *name) {
    const Option *const own = find_in(tool->options, tool->option_count, name);
    if (own != NULL) {
        return own;
    }
    const Option *const common = find_in(option_table, option_count, name);
    const bool is_taken =
        common != NULL &&
        (tool->takes_everything || common->kind == OPTION_IDLE || tool_lists(tool, common));
    return is_taken ? common : NULL;
}
