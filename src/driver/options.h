// The command line, parsed.
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "pipeline/runner.h"

// Whose command line it is.
typedef enum Tool { TOOL_WASM_OPT, TOOL_CTOR_EVAL } Tool;

typedef struct Options {
    Tool tool;
    const char *input_path;       // Or NULL.
    const char *output_path;      // Or NULL.
    const char *report_path;      // Or NULL.
    const char *document;         // From `--generate`, or NULL.
    const char *constructors;     // From wasm-ctor-eval's `--ctors`, or NULL.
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
    bool converge;
    bool emit_exnref;
    bool no_validation;
    bool fuzz_exec;
    bool quiet;
    bool help;
    bool version;
} Options;

// Reads the arguments and the environment. A bad argument fails the arena's thread; warnings go to
// `log`. The result lives in the arena.
Options options_parse(Arena *arena, Tool tool, const char *const *arguments, size_t count,
                      Buffer *log);

static inline Request options_request(const Options *options) {
    return (Request){options->steps, options->skipped, &options->pass, options->emit_exnref};
}

#endif
