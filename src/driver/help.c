#include "driver/help.h"

#include <stdlib.h>

#include "driver/option_table.h"
#include "passes/registry.h"
#include "wasm_opt_c.h"

enum { INDENT = 2, SUMMARY_COLUMN = 36, LINE_WIDTH = 100 };

// The release of wasm-opt whose command line this one follows.
static const char WASM_OPT_RELEASE[] = "132";

static const char *const GROUP_TITLES[OPTION_GROUP_COUNT] = {
    [GROUP_COMMON] = "Options",
    [GROUP_PASSES] = "Choosing passes, which run from left to right with the -O flags",
    [GROUP_ASSUMPTIONS] = "What passes may assume",
    [GROUP_CONSTRUCTORS] = "Evaluating constructors",
    [GROUP_FEATURES] = "Features; with no flag, whatever the input uses is accepted",
    [GROUP_DEBUGGING] = "Debugging",
};

typedef struct Page {
    Buffer *output;
    size_t line_start;
} Page;

static void end_line(Page *page) {
    buffer_append_byte(page->output, '\n');
    page->line_start = page->output->size;
}

static size_t column(const Page *page) {
    return page->output->size - page->line_start;
}

// Goes to the next line if this one has no room for a space before `target`.
static void move_to(Page *page, size_t target) {
    if (column(page) >= target) {
        end_line(page);
    }
    buffer_printf(page->output, "%*s", (int)(target - column(page)), "");
}

static void print_title(Page *page, const char *title) {
    buffer_printf(page->output, "\n%s:", title);
    end_line(page);
}

// Makes way for a word of `length`, in text that wraps to the column `margin`.
static void start_word(Page *page, size_t margin, size_t length) {
    const bool fits = column(page) + 1 + length <= LINE_WIDTH;
    move_to(page, fits && column(page) >= margin ? column(page) + 1 : margin);
}

static void print_word(Page *page, size_t margin, const char *prefix, const char *word) {
    start_word(page, margin, strlen(prefix) + strlen(word));
    buffer_printf(page->output, "%s%s", prefix, word);
}

static void print_summary(Page *page, const char *summary) {
    if (column(page) >= SUMMARY_COLUMN) {
        end_line(page);
    }
    while (*summary != '\0') {
        const size_t length = strcspn(summary, " ");
        start_word(page, SUMMARY_COLUMN, length);
        buffer_append(page->output, (Bytes){(const uint8_t *)summary, length});
        summary += length + strspn(summary + length, " ");
    }
    end_line(page);
}

static void print_option(Page *page, const Option *option) {
    move_to(page, INDENT);
    if (option->short_name != NULL) {
        buffer_printf(page->output, "%s, ", option->short_name);
    }
    buffer_append(page->output, bytes_of(option->name));
    if (option->value_name != NULL) {
        buffer_printf(page->output, " %s", option->value_name);
    }
    print_summary(page, option->summary);
}

static void print_features(Page *page) {
    print_word(page, INDENT, "", "--enable-X, --disable-X");
    print_word(page, SUMMARY_COLUMN, "", "X is one of:");
    for (FeatureSet feature = 1; feature < FEATURES_ALL; feature <<= 1) {
        print_word(page, SUMMARY_COLUMN, "", feature_name(feature));
    }
    end_line(page);
}

// Lists the names that have this meaning and pass, if any, after `label`.
static void print_names(Page *page, size_t margin, const char *label, NameMeaning meaning,
                        const Pass *pass) {
    for (uint32_t i = 0; i < registry_name_count(); i++) {
        const PassName entry = registry_name(i);
        if (entry.meaning == meaning && entry.pass == pass) {
            print_word(page, margin, column(page) == 0 ? label : "--", entry.name);
        }
    }
    if (column(page) != 0) {
        end_line(page);
    }
}

static void print_passes(Page *page) {
    print_title(page, "Passes");
    for (uint32_t i = 0; i < registry_name_count(); i++) {
        const PassName entry = registry_name(i);
        if (entry.meaning == NAME_OWN && !entry.pass->hidden) {
            print_word(page, INDENT, "--", entry.name);
            if (entry.pass->takes_argument) {
                buffer_append(page->output, bytes_of("[=ARGUMENT]"));
            }
            print_summary(page, entry.pass->summary);
            print_names(page, SUMMARY_COLUMN, "Also selected by --", NAME_ALIAS, entry.pass);
        }
    }
    print_title(page, "Names that arrange wasm-opt's own IR, and have nothing to do here");
    print_names(page, INDENT, "--", NAME_IDLE, NULL);
}

static void print_group(Page *page, OptionGroup group) {
    print_title(page, GROUP_TITLES[group]);
    for (uint32_t i = 0; i < option_count; i++) {
        if (option_table[i].group == group) {
            print_option(page, &option_table[i]);
        }
    }
    if (group == GROUP_FEATURES) {
        print_features(page);
    }
}

static void print_ctor_eval_help(Page *page) {
    buffer_printf(page->output,
                  "Usage: wasm-ctor-eval [INPUT] --ctors=A,B [OPTION...] -o OUTPUT\n\n"
                  "Runs a module's start-up code now, and writes the module as that leaves it.\n");
    print_group(page, GROUP_CONSTRUCTORS);
    print_option(page, &ctors_option);
    print_group(page, GROUP_COMMON);
    print_group(page, GROUP_FEATURES);
}

void help_print(Buffer *output, Tool tool) {
    Page page = {output, 0};
    if (tool == TOOL_CTOR_EVAL) {
        print_ctor_eval_help(&page);
        return;
    }
    buffer_printf(output, "Usage: wasm-opt-c [INPUT] [OPTION...] -o OUTPUT\n\n"
                          "Optimizes a WebAssembly module. With no INPUT, or -, reads standard "
                          "input.\n");
    for (OptionGroup group = GROUP_COMMON; group < OPTION_GROUP_COUNT; group++) {
        print_group(&page, group);
    }
    print_passes(&page);
}

// Build tools read the third word, and some insist on the release that they pinned.
void help_print_version(Buffer *output, Tool tool) {
    const char *const pinned = getenv("WASM_OPT_C_VERSION");
    buffer_printf(output, "%s version %s (wasm-opt-c %s)\n",
                  tool == TOOL_CTOR_EVAL ? "wasm-ctor-eval" : "wasm-opt",
                  pinned != NULL && pinned[0] != '\0' ? pinned : WASM_OPT_RELEASE,
                  WASM_OPT_C_VERSION);
}
