// The library's interface. Each entry point guards its work, so that a failure on any thread ends
// here as the job's error.
#include "wasm_opt_c.h"

#include <stdlib.h>

#include "binary/component.h"
#include "driver/error.h"
#include "driver/generate.h"
#include "driver/help.h"
#include "driver/list_files.h"
#include "driver/optimize_component.h"
#include "driver/tool.h"
#include "text/text.h"

static const char OUT_OF_MEMORY[] = "error: out of memory\n";

struct WasmOptCJob {
    Failure failure; // Until the run has a worker with its own.
    Arena arena;     // For the options and all text.
    Options options;
    Run run; // Its context is NULL until the job runs.
    Buffer printed;
    Buffer log;
    const char *error;
    Reproducer reproducer;
    WasmOptCSnapshotSink *snapshot_sink;
    void *snapshot_state;
    WasmOptCSink *print_sink;
    void *print_state;
    bool has_used_print_sink;
};

typedef struct Creation {
    WasmOptCJob *job;
    const char *tool;
    const char *const *arguments;
    size_t count;
} Creation;

static WasmOptCBytes public_bytes(Bytes bytes) {
    return (WasmOptCBytes){bytes.data, bytes.size};
}

static void describe_failure(void *state) {
    WasmOptCJob *const job = state;
    Buffer message = {.arena = &job->arena};
    error_format(&message, &job->arena.failure->diagnostic,
                 job->run.context != NULL ? &job->run : NULL);
    if (job->reproducer.note != NULL) {
        buffer_printf(&message, "%s", job->reproducer.note);
    }
    job->error = (const char *)message.data;
}

static void attempt(WasmOptCJob *job, void (*body)(void *state), void *state) {
    if (!failure_guard(job->arena.failure, body, state) &&
        !failure_guard(job->arena.failure, describe_failure, job)) {
        job->error = OUT_OF_MEMORY;
    }
}

static void read_arguments(void *state) {
    const Creation *const creation = state;
    WasmOptCJob *const job = creation->job;
    job->options = options_parse(&job->arena, tool_find(&job->arena, creation->tool),
                                 creation->arguments, creation->count, &job->log);
    if (job->options.help) {
        help_print(&job->printed, job->options.tool);
    } else if (job->options.version) {
        help_print_version(&job->printed, job->options.tool);
    } else if (job->options.document != NULL) {
        generate_document(&job->printed, job->options.tool, job->options.document);
    }
}

const char *wasm_opt_c_tool_name(size_t index) {
    return tool_at(index) != NULL ? tool_at(index)->name : NULL;
}

WasmOptCJob *wasm_opt_c_create_tool(const char *tool, const char *const *arguments, size_t count) {
    WasmOptCJob *const job = malloc(sizeof *job);
    if (job != NULL) {
        *job = (WasmOptCJob){.failure.function = NO_INDEX,
                             .arena.failure = &job->failure,
                             .printed.arena = &job->arena,
                             .log.arena = &job->arena};
        attempt(job, read_arguments, &(Creation){job, tool, arguments, count});
    }
    return job;
}

WasmOptCJob *wasm_opt_c_create(const char *const *arguments, size_t count) {
    return wasm_opt_c_create_tool(opt_tool.name, arguments, count);
}

WasmOptCJob *wasm_opt_c_create_ctor_eval(const char *const *arguments, size_t count) {
    return wasm_opt_c_create_tool(ctor_eval_tool.name, arguments, count);
}

void wasm_opt_c_destroy(WasmOptCJob *job) {
    if (job == NULL) {
        return;
    }
    if (job->run.context != NULL) {
        context_destroy(job->run.context);
    }
    arena_destroy(&job->arena);
    free(job);
}

static bool needs_run(const WasmOptCJob *job) {
    return wasm_opt_c_error(job) == NULL && !options_want_only_text(&job->options);
}

static void write_report(const Run *run) {
    const Options *const options = run->options;
    const ReportedFile files[SIDE_COUNT] = {{options->input_path, run->input.size},
                                            {options->output_path, run->output.size}};
    side_files_write(options->pass.files, options->report_path,
                     report_write(run->report, report_format(options->report_path), files));
}

static void print_piece(void *state, Bytes piece) {
    WasmOptCJob *const job = state;
    if (job->print_sink == NULL) {
        buffer_append(&job->printed, piece);
        return;
    }
    if (job->printed.size != 0) {
        job->print_sink(job->print_state, public_bytes(buffer_bytes(&job->printed)));
        job->printed.size = 0;
    }
    job->print_sink(job->print_state, public_bytes(piece));
    job->has_used_print_sink = true;
}

void wasm_opt_c_set_print_sink(WasmOptCJob *job, WasmOptCSink *sink, void *state) {
    if (job != NULL) {
        job->print_sink = sink;
        job->print_state = state;
    }
}

static void run_job(void *state) {
    WasmOptCJob *const job = state;
    if (job->run.input.size > WASM_OPT_C_MAX_INPUT_SIZE) {
        fail(job->arena.failure, "the input is too large: it must be under 2 GiB");
    }
    list_files_substitute(&job->options);
    job->options.pass.files->standard_output = (TextSink){print_piece, job};
    job->run.report = job->options.report_path != NULL ? report_create(&job->arena) : NULL;
    if (job->options.tool->run != NULL) {
        job->options.tool->run(&job->run);
    } else {
        job->run.is_final = !component_is_likely(job->run.input);
        (job->run.is_final ? optimize : optimize_component)(&job->run);
    }
    if (job->run.report != NULL) {
        write_report(&job->run);
    }
}

void wasm_opt_c_promise_lasting_input(WasmOptCJob *job) {
    if (job != NULL) {
        job->run.input_lasts = true;
    }
}

bool wasm_opt_c_run(WasmOptCJob *job, const void *input, size_t size) {
    if (!needs_run(job)) {
        return wasm_opt_c_error(job) == NULL;
    }
    if (job->run.context != NULL) {
        job->error = "error: a job runs only once\n";
        return false;
    }
    job->run = (Run){.options = &job->options,
                     .input_lasts = job->run.input_lasts,
                     .context = context_create(job->options.worker_count),
                     .input = {input, size},
                     .printed = &job->printed,
                     .log = &job->log,
                     .reproducer = &job->reproducer};
    if (job->run.context == NULL) {
        job->error = OUT_OF_MEMORY;
        return false;
    }
    if (job->options.debug.time_passes) {
        context_measure(job->run.context);
    }
    job->arena.failure = &context_main_worker(job->run.context)->failure;
    attempt(job, run_job, job);
    return job->error == NULL;
}

static void pass_snapshot(void *state, const char *pass, Bytes module) {
    const WasmOptCJob *const job = state;
    job->snapshot_sink(job->snapshot_state, pass, public_bytes(module));
}

void wasm_opt_c_set_snapshot_sink(WasmOptCJob *job, WasmOptCSnapshotSink *sink, void *state) {
    if (job != NULL) {
        job->snapshot_sink = sink;
        job->snapshot_state = state;
        job->options.debug.snapshots = (SnapshotSink){sink != NULL ? pass_snapshot : NULL, job};
    }
}

void wasm_opt_c_set_progress_sink(WasmOptCJob *job, WasmOptCProgressSink *sink, void *state) {
    if (job != NULL) {
        job->options.debug.announcer = (Announcer){sink, state};
    }
}

// Whether the output is yet to be printed or filled.
static bool output_is_pending(const Run *run) {
    return run->to_print != NULL || run->hollow.module != NULL;
}

static void produce_output(const Run *run, TextSink sink) {
    if (run->to_print != NULL) {
        text_stream(run->to_print, sink);
    } else {
        hollow_fill(&run->hollow, run->output, sink.take, sink.state);
    }
}

typedef struct Streaming {
    const Run *run;
    WasmOptCSink *sink;
    void *state;
} Streaming;

static void pass_piece(void *state, Bytes piece) {
    const Streaming *const streaming = state;
    streaming->sink(streaming->state, public_bytes(piece));
}

static void stream_output(void *state) {
    const Streaming *const streaming = state;
    produce_output(streaming->run, (TextSink){pass_piece, state});
}

bool wasm_opt_c_stream_output(WasmOptCJob *job, WasmOptCSink *sink, void *state) {
    if (wasm_opt_c_error(job) != NULL) {
        return false;
    }
    if (output_is_pending(&job->run)) {
        attempt(job, stream_output, &(Streaming){&job->run, sink, state});
    } else {
        sink(state, public_bytes(job->run.output));
    }
    return job->error == NULL;
}

static void gather_output(void *state) {
    Run *const run = state;
    Buffer whole = {.arena = &context_main_worker(run->context)->lasting};
    buffer_reserve(&whole, run->output.size + run->hollow.missing);
    produce_output(run, text_sink_into(&whole));
    run->output = buffer_bytes(&whole);
    run->to_print = NULL;
    run->hollow = (Hollow){0};
}

WasmOptCBytes wasm_opt_c_output(WasmOptCJob *job) {
    if (wasm_opt_c_error(job) == NULL && output_is_pending(&job->run)) {
        attempt(job, gather_output, &job->run);
    }
    return public_bytes(wasm_opt_c_error(job) == NULL ? job->run.output : (Bytes){0});
}

WasmOptCBytes wasm_opt_c_printed(const WasmOptCJob *job) {
    return public_bytes(job != NULL ? buffer_bytes(&job->printed) : (Bytes){0});
}

WasmOptCBytes wasm_opt_c_log(const WasmOptCJob *job) {
    return public_bytes(job != NULL ? buffer_bytes(&job->log) : (Bytes){0});
}

const char *wasm_opt_c_error(const WasmOptCJob *job) {
    return job != NULL ? job->error : OUT_OF_MEMORY;
}

WasmOptCSideOutput wasm_opt_c_reproducer(const WasmOptCJob *job) {
    if (job == NULL || job->reproducer.note == NULL) {
        return (WasmOptCSideOutput){0};
    }
    return (WasmOptCSideOutput){job->reproducer.file.path,
                                public_bytes(job->reproducer.file.contents), NULL};
}

const char *wasm_opt_c_side_input(const WasmOptCJob *job, size_t index) {
    return needs_run(job) && index < job->options.pass.files->inputs.count
               ? job->options.pass.files->inputs.items[index].path
               : NULL;
}

typedef struct Supply {
    SideFiles *files;
    size_t index;
    Bytes contents;
} Supply;

static void copy_side_input(void *state) {
    const Supply *const supply = state;
    supply->files->inputs.items[supply->index].contents =
        (Bytes){arena_copy(supply->files->arena, supply->contents.data, supply->contents.size),
                supply->contents.size};
}

void wasm_opt_c_supply(WasmOptCJob *job, size_t index, const void *contents, size_t size) {
    if (wasm_opt_c_side_input(job, index) != NULL) {
        attempt(job, copy_side_input, &(Supply){job->options.pass.files, index, {contents, size}});
    }
}

WasmOptCSideOutput wasm_opt_c_side_output(const WasmOptCJob *job, size_t index) {
    if (!needs_run(job) || index >= job->options.pass.files->outputs.count) {
        return (WasmOptCSideOutput){0};
    }
    const SideFile *const file = &job->options.pass.files->outputs.items[index];
    const bool is_source_map = file->path == job->options.output_source_map;
    return (WasmOptCSideOutput){file->path, public_bytes(file->contents),
                                is_source_map ? job->options.input_source_map : NULL};
}

WasmOptCFiles wasm_opt_c_files(const WasmOptCJob *job) {
    if (!needs_run(job)) {
        return (WasmOptCFiles){0};
    }
    const Options *const options = &job->options;
    return (WasmOptCFiles){.input = options->input_path != NULL ? options->input_path : "-",
                           .output = options->output_path,
                           .is_quiet = options->quiet,
                           .expects_output = !options->quiet && job->printed.size == 0 &&
                                             !job->has_used_print_sink &&
                                             options->report_path == NULL};
}
