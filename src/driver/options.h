// The command line, parsed.
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "pipeline/runner.h"

typedef struct Tool Tool;

typedef struct Options {
    const Tool *tool;             // Whose command line it is.
    void *settings;               // What only that tool reads.
    const char *input_path;       // Or NULL.
    const char *output_path;      // Or NULL.
    const char *report_path;      // Or NULL.
    const char *document;         // From `--generate`, or NULL.
    const char *input_source_map; // These three may be NULL too.
    const char *output_source_map;
    const char *source_map_url;
    Steps steps;
    Passes skipped;
    PassOptions pass; // With the levels in force at the end of the line.
    DebugOptions debug;
    FeatureFlags features;
    uint32_t worker_count;
    bool names_passes; // Even if they have nothing to do.
    bool emit_text;
    bool emit_module_names;
    bool converge;
    bool emit_exnref;
    bool no_validation;
    bool fuzz_exec;
    bool check;
    bool fuzz_exec_briefly;
    bool quiet;
    bool help;
    bool version;
} Options;

// Reads the arguments and the environment. A bad argument fails the arena's thread; warnings go to
// `log`. The result lives in the arena.
Options options_parse(Arena *arena, const Tool *tool, const char *const *arguments, size_t count,
                      Buffer *log);

// For a tool: runs a pass after the steps so far. `argument` may be NULL.
void options_add_step(Arena *arena, Options *options, const Pass *pass, const char *argument);

// Whether they ask for a text, such as the help, and so for no run.
static inline bool options_want_only_text(const Options *options) {
    return options->help || options->version || options->document != NULL;
}

static inline Request options_request(const Options *options) {
    return (Request){options->steps, options->skipped, &options->pass, options->emit_exnref};
}

#endif
