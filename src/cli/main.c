// The program: it moves bytes between files and the library.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/files.h"
#include "support/platform.h"
#include "wasm_opt_c.h"

static bool report_file_error(const char *verb, const char *path, const char *standard_stream) {
    fprintf(stderr, "%s: error: cannot %s: %s\n", strcmp(path, "-") == 0 ? standard_stream : path,
            verb, errno == ENOMEM ? "out of memory" : strerror(errno));
    return false;
}

typedef struct Snapshots {
    unsigned count;
    bool has_failed;
} Snapshots;

static void write_snapshot(void *state, const char *pass, WasmOptCBytes module) {
    Snapshots *const snapshots = state;
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "pass-%03u-%s.wasm", ++snapshots->count, pass);
    if (!snapshots->has_failed && !file_write(path, module)) {
        report_file_error("write", path, "<output>");
        snapshots->has_failed = true;
    }
}

static bool supply_side_inputs(WasmOptCJob *job) {
    bool is_read = true;
    for (size_t i = 0; is_read && wasm_opt_c_side_input(job, i) != NULL; i++) {
        const char *const path = wasm_opt_c_side_input(job, i);
        FileContents contents;
        is_read = file_read(path, &contents) || report_file_error("read", path, "<input>");
        if (is_read) {
            wasm_opt_c_supply(job, i, contents.data, contents.size);
        }
        free(contents.data);
    }
    return is_read;
}

static bool run_on_file(WasmOptCJob *job, const char *path) {
    Snapshots snapshots = {0};
    wasm_opt_c_set_snapshot_sink(job, write_snapshot, &snapshots);
    FileContents input;
    const bool is_read = file_read(path, &input) || report_file_error("read", path, "<input>");
    if (is_read) {
        wasm_opt_c_run(job, input.data, input.size);
    }
    free(input.data);
    return is_read && !snapshots.has_failed;
}

static bool deliver_results(WasmOptCJob *job) {
    const WasmOptCBytes log = wasm_opt_c_log(job);
    if (log.size != 0) {
        fwrite(log.data, 1, log.size, stderr);
    }
    if (!file_write_bytes(stdout, wasm_opt_c_printed(job))) {
        return report_file_error("write", "-", "<output>");
    }
    const char *const error = wasm_opt_c_error(job);
    if (error != NULL) {
        fputs(error, stderr);
        return false;
    }
    const char *const unwritten = file_write_outputs(job);
    if (unwritten != NULL) {
        return report_file_error("write", unwritten, "<output>");
    }
    const WasmOptCFiles files = wasm_opt_c_files(job);
    if (files.output == NULL && files.expects_output) {
        fputs("warning: no output file specified, not emitting output\n", stderr);
    }
    return true;
}

// The program is also installed as wasm-ctor-eval, and then takes that tool's command line.
static WasmOptCJob *create_job(const char *const *arguments, size_t count) {
    if (count == 0) {
        return wasm_opt_c_create(arguments, 0);
    }
    const char *const slash = strrchr(arguments[0], '/');
    return strstr(slash != NULL ? slash : arguments[0], "ctor-eval") != NULL
               ? wasm_opt_c_create_ctor_eval(arguments + 1, count - 1)
               : wasm_opt_c_create(arguments + 1, count - 1);
}

int main(int count, char **arguments) {
    platform_prepare_process();
    WasmOptCJob *const job = create_job((const char *const *)arguments, (size_t)count);
    const char *const input = wasm_opt_c_files(job).input;
    const bool succeeded =
        (input == NULL || (supply_side_inputs(job) && run_on_file(job, input))) &&
        deliver_results(job);
    wasm_opt_c_destroy(job);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
