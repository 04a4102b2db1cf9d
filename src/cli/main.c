// The program: it moves bytes between files and the library.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/files.h"
#include "cli/status.h"
#include "support/platform.h"
#include "wasm_opt_c.h"

typedef struct Program {
    WasmOptCJob *job;
    Status status;
    FileContents input;
    unsigned snapshot_count;
    bool has_lost_snapshot;
} Program;

static bool report_file_error(Program *program, const char *verb, const char *path) {
    const char *const standard_stream = strcmp(verb, "read") == 0 ? "<input>" : "<output>";
    status_hide(&program->status);
    fprintf(stderr, "%s: error: cannot %s: %s\n", strcmp(path, "-") == 0 ? standard_stream : path,
            verb, errno == ENOMEM ? "out of memory" : strerror(errno));
    return false;
}

static void write_snapshot(void *state, const char *pass, WasmOptCBytes module) {
    Program *const program = state;
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "pass-%03u-%s.wasm", ++program->snapshot_count, pass);
    if (!program->has_lost_snapshot && !file_write(path, module)) {
        report_file_error(program, "write", path);
        program->has_lost_snapshot = true;
    }
}

static void show_progress(void *state, const char *pass, size_t done, size_t count) {
    status_show(state, pass != NULL ? pass : "encoding", done, pass != NULL ? count : 0);
}

static bool supply_side_inputs(Program *program) {
    bool is_read = true;
    for (size_t i = 0; is_read && wasm_opt_c_side_input(program->job, i) != NULL; i++) {
        const char *const path = wasm_opt_c_side_input(program->job, i);
        FileContents contents;
        is_read = file_read(path, &contents) || report_file_error(program, "read", path);
        if (is_read) {
            wasm_opt_c_supply(program->job, i, contents.data, contents.size);
        }
        file_release(contents);
    }
    return is_read;
}

static bool run_on_file(Program *program, const char *path) {
    wasm_opt_c_set_snapshot_sink(program->job, write_snapshot, program);
    wasm_opt_c_set_progress_sink(program->job, show_progress, &program->status);
    status_show(&program->status, "reading", 0, 0);
    // An output that is written in place may be the very file that the input is mapped from.
    const char *const output = wasm_opt_c_files(program->job).output;
    char target[FILENAME_MAX];
    if (output == NULL || platform_find_replaceable(output, target)) {
        wasm_opt_c_promise_lasting_input(program->job);
    }
    const bool is_read =
        file_read(path, &program->input) || report_file_error(program, "read", path);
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
    if (!file_write_bytes(stdout, wasm_opt_c_printed(program->job))) {
        return report_file_error(program, "write", "-");
    }
    const char *const error = wasm_opt_c_error(program->job);
    if (error != NULL) {
        fputs(error, stderr);
    }
    return error == NULL;
}

static bool deliver_files(Program *program, WasmOptCFiles files) {
    status_show(&program->status, "writing", 0, 0);
    size_t output_size = 0;
    const char *const unwritten = file_write_outputs(program->job, &output_size);
    if (unwritten != NULL) {
        return report_file_error(program, "write", unwritten);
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

// The program is also installed as wasm-ctor-eval, and then takes that tool's command line.
static WasmOptCJob *create_job(const char *const *arguments, size_t count) {
    if (count == 0) {
        return wasm_opt_c_create(arguments, 0);
    }
    return strstr(file_name(arguments[0]), "ctor-eval") != NULL
               ? wasm_opt_c_create_ctor_eval(arguments + 1, count - 1)
               : wasm_opt_c_create(arguments + 1, count - 1);
}

int main(int count, char **arguments) {
    platform_prepare_process();
    Program program = {.job = create_job((const char *const *)arguments, (size_t)count)};
    const WasmOptCFiles files = wasm_opt_c_files(program.job);
    if (wants_status(files)) {
        status_start(&program.status);
    }
    const bool succeeded = (files.input == NULL ||
                            (supply_side_inputs(&program) && run_on_file(&program, files.input))) &&
                           deliver_text(&program) && deliver_files(&program, files);
    status_stop(&program.status);
    wasm_opt_c_destroy(program.job);
    file_release(program.input);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
