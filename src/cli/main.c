// The program: it moves bytes between files and the library.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/delivery.h"
#include "cli/files.h"
#include "cli/messages.h"
#include "cli/status.h"
#include "support/platform_process.h"
#include "wasm_opt_c.h"

typedef struct Program {
    WasmOptCJob *job;
    Status status;
    FileContents input;
    Writing printing; // To standard output.
    unsigned snapshot_count;
    bool has_lost_snapshot;
} Program;

static bool read_file(Program *program, const char *path, FileContents *contents) {
    const char *const cause = file_read(path, contents);
    if (cause != NULL) {
        status_hide(&program->status);
        message_cannot_read(path, cause);
    }
    return cause == NULL;
}

static void write_snapshot(void *state, const char *pass, WasmOptCBytes module) {
    Program *const program = state;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "pass-%03u-%s.wasm", ++program->snapshot_count, pass);
    program->has_lost_snapshot = program->has_lost_snapshot ||
                                 !deliver_snapshot(program->job, &program->status, path, module);
}

static void print_piece(void *state, WasmOptCBytes piece) {
    Program *const program = state;
    status_hide(&program->status);
    writing_add(&program->printing, piece);
}

static void show_progress(void *state, const char *pass, size_t done, size_t count) {
    status_show(state, pass != NULL ? pass : "encoding", done, pass != NULL ? count : 0);
}

static bool supply_side_inputs(Program *program) {
    bool is_read = true;
    for (size_t i = 0; is_read && wasm_opt_c_side_input(program->job, i) != NULL; i++) {
        const char *const path = wasm_opt_c_side_input(program->job, i);
        FileContents contents;
        is_read = read_file(program, path, &contents);
        if (is_read) {
            wasm_opt_c_supply(program->job, i, contents.data, contents.size);
        }
        free(contents.data);
    }
    return is_read;
}

static bool run_on_file(Program *program, const char *path) {
    wasm_opt_c_set_snapshot_sink(program->job, write_snapshot, program);
    wasm_opt_c_set_progress_sink(program->job, show_progress, &program->status);
    wasm_opt_c_set_print_sink(program->job, print_piece, program);
    wasm_opt_c_promise_lasting_input(program->job);
    status_show(&program->status, "reading", 0, 0);
    const bool is_read = read_file(program, path, &program->input);
    if (is_read) {
        wasm_opt_c_run(program->job, program->input.data, program->input.size);
    }
    return is_read && !program->has_lost_snapshot;
}

static bool deliver_text(Program *program) {
    status_hide(&program->status);
    const WasmOptCBytes log = wasm_opt_c_log(program->job);
    if (log.size != 0) {
        fwrite(log.data, 1, log.size, stderr);
    }
    writing_add(&program->printing, wasm_opt_c_printed(program->job));
    if (program->printing.has_failed) {
        message_cannot_write("-", describe_cause(program->printing.cause), NULL);
        return false;
    }
    const char *const error = wasm_opt_c_error(program->job);
    if (error != NULL) {
        fputs(error, stderr);
    }
    const WasmOptCSideOutput reproducer = wasm_opt_c_reproducer(program->job);
    if (reproducer.path != NULL) {
        deliver_snapshot(program->job, &program->status, reproducer.path, reproducer.contents);
    }
    return error == NULL;
}

static bool deliver_files(Program *program, WasmOptCFiles files) {
    status_show(&program->status, "writing", 0, 0);
    size_t output_size = 0;
    if (!deliver_outputs(program->job, &program->status, program->printing.size != 0,
                         &output_size)) {
        return false;
    }
    status_hide(&program->status);
    if (files.output != NULL) {
        status_conclude(&program->status, files.output, program->input.size, output_size);
    } else if (wasm_opt_c_files(program->job).expects_output) {
        fputs("warning: no output file specified, not emitting output\n", stderr);
    }
    return true;
}

// A module on a standard stream is in a pipeline, or shares the screen.
static bool wants_status(WasmOptCFiles files) {
    return !files.is_quiet && files.input != NULL && strcmp(files.input, "-") != 0 &&
           (files.output == NULL || strcmp(files.output, "-") != 0);
}

// Whether a file has the tool's name, perhaps within more: `wasm-as.exe`, `x86_64-wasm-as-132`.
static bool is_named_for(const char *file, const char *tool) {
    const char *const found = strstr(file, tool);
    return found != NULL && !isalpha((unsigned char)found[strlen(tool)]);
}

// Under the name of a tool, the program takes that tool's command line.
static WasmOptCJob *create_job(const char *const *arguments, size_t count) {
    if (count == 0) {
        return wasm_opt_c_create(arguments, 0);
    }
    const char *const file = file_name(arguments[0]);
    const char *chosen = strstr(file, "ctor-eval") != NULL ? "wasm-ctor-eval" : "wasm-opt";
    const char *tool;
    for (size_t i = 1; (tool = wasm_opt_c_tool_name(i)) != NULL; i++) {
        chosen = is_named_for(file, tool) ? tool : chosen;
    }
    return wasm_opt_c_create_tool(chosen, arguments + 1, count - 1);
}

int main(int count, char **arguments) {
    // A message leaves in one piece, so that those of parallel runs do not mix.
    static char message_buffer[BUFSIZ];
    setvbuf(stderr, message_buffer, _IOLBF, sizeof message_buffer);
    platform_prepare_process();
    Program program = {.job = create_job((const char *const *)arguments, (size_t)count),
                       .printing.stream = stdout};
    const WasmOptCFiles files = wasm_opt_c_files(program.job);
    if (wants_status(files)) {
        status_start(&program.status);
    }
    const bool succeeded = (files.input == NULL ||
                            (supply_side_inputs(&program) && run_on_file(&program, files.input))) &&
                           deliver_text(&program) && deliver_files(&program, files);
    status_stop(&program.status);
    wasm_opt_c_destroy(program.job);
    free(program.input.data);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
