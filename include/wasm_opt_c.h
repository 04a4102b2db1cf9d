// The WebAssembly optimizer as a library: arguments and bytes in; bytes, text and an error out.
//
//     const char *arguments[] = {"-O2"};
//     WasmOptCJob *job = wasm_opt_c_create(arguments, 1);
//     if (wasm_opt_c_run(job, input, input_size)) {
//         use(wasm_opt_c_output(job));
//     } else {
//         fputs(wasm_opt_c_error(job), stderr);
//     }
//     wasm_opt_c_destroy(job);
//
// The library never prints, exits or opens a file. Jobs share nothing, so any number of threads may
// each run their own. A job owns all that these functions return, until it is destroyed.
#ifndef WASM_OPT_C_H
#define WASM_OPT_C_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WASM_OPT_C_VERSION "0.1.0"

// A larger input is refused.
#define WASM_OPT_C_MAX_INPUT_SIZE ((size_t)INT32_MAX)

// One command line, applied to one module. Every function takes NULL for a job that failed for
// lack of memory.
typedef struct WasmOptCJob WasmOptCJob;

// Not terminated. `data` may be NULL when `size` is 0.
typedef struct WasmOptCBytes {
    const uint8_t *data;
    size_t size;
} WasmOptCBytes;

// Parses the program's arguments, without its name, and copies what it keeps of them. Bad ones
// give a job with an error. The environment variables of the program apply here too.
WasmOptCJob *wasm_opt_c_create(const char *const *arguments, size_t count);

// Likewise for the arguments of any tool, such as "wasm-ctor-eval". Its first input is that of the
// run, and the others are side inputs. What `-o` names is the output, and the rest side outputs.
WasmOptCJob *wasm_opt_c_create_tool(const char *tool, const char *const *arguments, size_t count);

// The names of the tools, from "wasm-opt" at index 0 up to the first NULL.
const char *wasm_opt_c_tool_name(size_t index);

// The same as the tool "wasm-ctor-eval".
WasmOptCJob *wasm_opt_c_create_ctor_eval(const char *const *arguments, size_t count);

void wasm_opt_c_destroy(WasmOptCJob *job);

// Under BINARYEN_PASS_DEBUG=3, the run gives the module after each pass to `sink`, with names, and
// even if the pass has broken it. The bytes last only for the call, which is on the running thread.
typedef void WasmOptCSnapshotSink(void *state, const char *pass, WasmOptCBytes module);
void wasm_opt_c_set_snapshot_sink(WasmOptCJob *job, WasmOptCSnapshotSink *sink, void *state);

// The run tells `sink`, on the running thread, when it starts a pass that follows `done` of its
// `count`, and with a NULL pass when it has finished them. Passes that run as a group are announced
// by the first. The count starts again for each round of `--converge` and each module of a
// component.
typedef void WasmOptCProgressSink(void *state, const char *pass, size_t done, size_t count);
void wasm_opt_c_set_progress_sink(WasmOptCJob *job, WasmOptCProgressSink *sink, void *state);

// Takes bytes in pieces, on the calling thread. A piece lasts only for the call.
typedef void WasmOptCSink(void *state, WasmOptCBytes piece);

// The run gives `sink` the text of each `--print` as it is made, after all that was printed before
// it. `wasm_opt_c_printed` then has only the rest.
void wasm_opt_c_set_print_sink(WasmOptCJob *job, WasmOptCSink *sink, void *state);

// Before the run: the input will last, unchanged, until the job is destroyed. The output then needs
// no copy of it: text is printed from it, and large data is streamed from it.
void wasm_opt_c_promise_lasting_input(WasmOptCJob *job);

// Reads, optimizes, writes and checks the module; call it once. Returns false if the job has an
// error. The input must not change during the call, and is not needed afterwards.
bool wasm_opt_c_run(WasmOptCJob *job, const void *input, size_t size);

// The optimized module. Empty unless the run succeeded. Text is printed, and such data copied, at
// the first call, which gives the job an error if memory runs out.
WasmOptCBytes wasm_opt_c_output(WasmOptCJob *job);

// The same in pieces. Text is some ten times the size of its module, and this way is never in
// memory at once. Returns false if the job has an error.
bool wasm_opt_c_stream_output(WasmOptCJob *job, WasmOptCSink *sink, void *state);

// What belongs on standard output: `--help`, `--version` and what passes print.
WasmOptCBytes wasm_opt_c_printed(const WasmOptCJob *job);

// What belongs on standard error, before any error: warnings, dumps and timings.
WasmOptCBytes wasm_opt_c_log(const WasmOptCJob *job);

// The one error, safe for a terminal and ending in a newline; or NULL if there is none.
const char *wasm_opt_c_error(const WasmOptCJob *job);

// What the arguments said about files, for a client that deals in them.
typedef struct WasmOptCFiles {
    const char *input;   // "-" for standard input. NULL if the job needs no run, as with `--help`.
    const char *output;  // "-" for standard output. NULL if none was named.
    bool is_quiet;       // `-q` was given.
    bool expects_output; // Naming none deserves a warning: the job is not quiet, and has no other
                         // result.
} WasmOptCFiles;

WasmOptCFiles wasm_opt_c_files(const WasmOptCJob *job);

// The arguments may name other files to read, such as a source map or a list. These are their
// paths, from index 0 up to the first NULL. Supply each before the run; the job copies it.
const char *wasm_opt_c_side_input(const WasmOptCJob *job, size_t index);
void wasm_opt_c_supply(WasmOptCJob *job, size_t index, const void *contents, size_t size);

// After a successful run: the other files to write, from index 0 up to the first without a path.
typedef struct WasmOptCSideOutput {
    const char *path;
    WasmOptCBytes contents;
    const char *updates; // The side input that this is a new version of, or NULL.
} WasmOptCSideOutput;

WasmOptCSideOutput wasm_opt_c_side_output(const WasmOptCJob *job, size_t index);

// After `--check` has found a difference: a module that shows it, under the path that the error's
// command line names. Otherwise, or if none was found, it has no path.
WasmOptCSideOutput wasm_opt_c_reproducer(const WasmOptCJob *job);

#ifdef __cplusplus
}
#endif

#endif
