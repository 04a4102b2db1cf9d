// A tool is one of the command lines that the program takes, such as wasm-opt's or wasm-as's. Its
// parser, help, manual page and completions all come from this description.
#ifndef DRIVER_TOOL_H
#define DRIVER_TOOL_H

#include "driver/optimize.h"
#include "driver/option_table.h"

struct Tool {
    const char *name;
    const char *purpose;     // For the title of the manual page: "optimize a WebAssembly module".
    const char *synopsis;    // What follows the name.
    const char *description; // Whole sentences.
    const char *example;     // What follows the name.

    // Its own options, which hide any name or short name that they share with the common table.
    const Option *options;
    uint32_t option_count;
    // The names, between spaces, of the options that it takes from the common table, beyond those
    // that every tool has. NULL for all of them.
    const char *borrowed;
    // It takes passes and every common option, though its help lists only the borrowed ones.
    bool takes_everything;
    size_t settings_size; // Of `Options.settings`, which starts as zeros.

    // Each of these may be NULL, and may fail the arena's thread.

    // Before the arguments are parsed.
    void (*prepare)(Arena *arena, Options *options);
    // For each argument that is no option, in place of the rule that there is one input. The text
    // lives in the arena. The first input goes in `input_path`; any other is a side file.
    void (*take_operand)(Arena *arena, Options *options, const char *operand);
    // After the arguments, unless they ask only for a text such as the help: checks them, adds
    // steps and requests side files.
    void (*settle)(Arena *arena, Options *options);
    // In place of `optimize`. It leaves what `-o` names in `run->output`; any other output is a
    // side file.
    void (*run)(Run *run);
};

#define TOOL(name) extern const Tool name##_tool;
#include "driver/tools.def"
#undef TOOL

// NULL past the last.
const Tool *tool_at(size_t index);

// Fails if there is none.
const Tool *tool_find(Arena *arena, const char *name);

// The release of Binaryen whose command lines the tools follow, or the one that the user has
// pinned.
const char *tools_release(void);

// What users type to run it.
const char *tool_command(const Tool *tool);

// The option that has this name or short name on the tool's command line, or NULL.
const Option *tool_find_option(const Tool *tool, const char *name);

// Whether the tool's help shows this row of the common table.
bool tool_lists(const Tool *tool, const Option *option);

#endif
