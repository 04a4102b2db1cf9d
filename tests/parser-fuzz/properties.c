#include "parser-fuzz/properties.h"

#include <stdio.h>
#include <stdlib.h>

#include "binary/binary.h"
#include "binary/component.h"
#include "binary/format.h"
#include "binary/reader.h"
#include "text/text.h"
#include "wasm_opt_c.h"

typedef struct Trial {
    Context *context;
    Worker *worker;
    Bytes input;
    bool is_text;
    Module *module;
    const char *step;
} Trial;

_Noreturn static void report_breach(const char *step, const char *cause) {
    fprintf(stderr, "while %s: %s\n", step, cause);
    abort();
}

static void read_input(void *state) {
    Trial *const trial = state;
    trial->module =
        (trial->is_text ? text_read : binary_read)(trial->context, trial->input, ANY_FEATURES);
}

static Bytes write_with_names(const Module *module) {
    return binary_write(module, (WriteOptions){.keep_names = true});
}

static Bytes text_of(const Trial *trial, Bytes binary) {
    Buffer text = {.arena = &trial->worker->lasting};
    text_print_binary(trial->context, binary, &text);
    return buffer_bytes(&text);
}

static Bytes standard_sections(const Trial *trial, Bytes binary) {
    Buffer kept = {.arena = &trial->worker->lasting};
    Reader reader = reader_make(binary, &trial->worker->failure);
    for (read_bytes(&reader, MODULE_HEADER_SIZE); !reader_at_end(&reader);) {
        const uint8_t id = read_byte(&reader);
        const Bytes contents = read_sized_bytes(&reader);
        if (id != SECTION_CUSTOM) {
            buffer_append_byte(&kept, id);
            buffer_append(&kept, contents);
        }
    }
    return buffer_bytes(&kept);
}

static void go_round(void *state) {
    Trial *const trial = state;
    trial->step = "writing the module and printing that";
    const Bytes written = write_with_names(trial->module);
    const Bytes text = text_of(trial, written);

    trial->step = "assembling its text";
    const Bytes rewritten = write_with_names(text_read(trial->context, text, ANY_FEATURES));
    if (!bytes_equal(text, text_of(trial, rewritten))) {
        report_breach(trial->step, "the result has another text");
    }
    // A binary input may have encodings that no text gives, such as padded numbers.
    if (trial->is_text &&
        !bytes_equal(standard_sections(trial, written), standard_sections(trial, rewritten))) {
        report_breach(trial->step, "the result has other bytes");
    }
}

static void show_error(void *state) {
    const Trial *const trial = state;
    const size_t offset = trial->worker->failure.diagnostic.offset;
    if (offset > trial->input.size) {
        report_breach("placing this error", trial->worker->failure.diagnostic.message);
    }
    Buffer line = {.arena = &trial->worker->lasting};
    text_quote_line(trial->input, offset, &line);
    size_t breaks = 0;
    for (size_t i = 0; i < line.size; i++) {
        breaks += line.data[i] < ' ';
    }
    if (breaks != 2 || text_place(trial->input, offset).line == 0) {
        report_breach(trial->step, "it is not two lines of plain text");
    }
}

static void optimize(Bytes binary) {
    static const char *const arguments[] = {"-O2", "--verify-each", "--jobs=1",
                                            "--enable-stack-switching",
                                            "--enable-custom-descriptors"};
    WasmOptCJob *const job = wasm_opt_c_create(arguments, COUNT_OF(arguments));
    if (!wasm_opt_c_run(job, binary.data, binary.size)) {
        report_breach("optimizing", wasm_opt_c_error(job));
    }
    wasm_opt_c_destroy(job);
}

static Trial trial_make(Bytes input, bool is_text) {
    Context *const context = context_create(1);
    if (context == NULL) {
        report_breach("starting", "out of memory");
    }
    return (Trial){context, context_main_worker(context), input, .is_text = is_text};
}

static bool check(Bytes input, bool is_text) {
    Trial trial = trial_make(input, is_text);
    Failure *const failure = &trial.worker->failure;
    const bool is_accepted = failure_guard(failure, read_input, &trial);
    trial.step = "showing the error";
    if ((is_accepted || is_text) &&
        !failure_guard(failure, is_accepted ? go_round : show_error, &trial)) {
        report_breach(trial.step, failure->diagnostic.message);
    }
    if (is_accepted) {
        optimize(trial.module->input);
    }
    context_destroy(trial.context);
    return is_accepted;
}

bool check_binary(Bytes input) {
    return check(input, false);
}

bool check_text(Bytes input) {
    return check(input, true);
}

static void copy_component(void *state) {
    const Trial *const trial = state;
    const Component component = component_read(trial->input, &trial->worker->lasting);
    if (!bytes_equal(component_write(&component, &trial->worker->lasting), trial->input)) {
        report_breach("copying a component", "the result has other bytes");
    }
}

static bool is_well_framed(Bytes input) {
    Trial trial = trial_make(input, false);
    const bool is_accepted = failure_guard(&trial.worker->failure, copy_component, &trial);
    if (!is_accepted && trial.worker->failure.diagnostic.offset > input.size) {
        report_breach("placing this error", trial.worker->failure.diagnostic.message);
    }
    context_destroy(trial.context);
    return is_accepted;
}

bool check_component(Bytes input) {
    static const char *const arguments[] = {"--roundtrip", "--jobs=1"};
    if (!is_well_framed(input)) {
        return false;
    }
    WasmOptCJob *const job = wasm_opt_c_create(arguments, COUNT_OF(arguments));
    const bool is_accepted = wasm_opt_c_run(job, input.data, input.size);
    const WasmOptCBytes output = wasm_opt_c_output(job);
    if (is_accepted ? !is_well_framed((Bytes){output.data, output.size})
                    : strncmp(wasm_opt_c_error(job), "<input>:0x", strlen("<input>:0x")) != 0) {
        report_breach("optimizing a component", is_accepted ? "it broke" : wasm_opt_c_error(job));
    }
    wasm_opt_c_destroy(job);
    return is_accepted;
}

static WasmOptCJob *run_with_map(const char *option, Bytes module, Bytes map) {
    const char *const arguments[] = {"-O1", "-ism=map", option, "--jobs=1"};
    WasmOptCJob *const job = wasm_opt_c_create(arguments, COUNT_OF(arguments));
    wasm_opt_c_supply(job, 0, map.data, map.size);
    wasm_opt_c_run(job, module.data, module.size);
    return job;
}

static Bytes private_bytes(WasmOptCBytes bytes) {
    return (Bytes){bytes.data, bytes.size};
}

bool check_source_map(Bytes input) {
    // An exported function that calls itself if its parameter is not 0, from offset 30 on.
    static const char bytes[] = MODULE_HEADER "\1\5\1\x60\1\x7F\0\3\2\1\0\7\4\1\0\0\0\n\x10\1\x0E\0"
                                              "\x20\0\4\x40\x20\0\x41\1\x6B\x10\0\x0B\x0B";
    const Bytes module = {(const uint8_t *)bytes, sizeof bytes - 1};
    WasmOptCJob *const job = run_with_map("-osm=new", module, input);
    const char *const error = wasm_opt_c_error(job);
    if (error != NULL && strncmp(error, "map:", strlen("map:")) != 0) {
        report_breach("reading a source map", error);
    }
    if (error == NULL) {
        WasmOptCJob *const again =
            run_with_map("-S", private_bytes(wasm_opt_c_output(job)),
                         private_bytes(wasm_opt_c_side_output(job, 0).contents));
        WasmOptCJob *const last =
            run_with_map("-osm=new", private_bytes(wasm_opt_c_output(again)), input);
        if (wasm_opt_c_error(last) != NULL) {
            report_breach("reading the new source map, and its text",
                          wasm_opt_c_error(wasm_opt_c_error(again) != NULL ? again : last));
        }
        wasm_opt_c_destroy(last);
        wasm_opt_c_destroy(again);
    }
    wasm_opt_c_destroy(job);
    return error == NULL;
}

// Returns whether it could be done.
static bool update_dwarf(WasmOptCJob **job, Bytes module) {
    static const char *const arguments[] = {"-O2", "-g", "--jobs=1"};
    *job = wasm_opt_c_create(arguments, COUNT_OF(arguments));
    const bool is_done = wasm_opt_c_run(*job, module.data, module.size);
    if (!is_done && strstr(wasm_opt_c_error(*job), "--strip-dwarf") == NULL) {
        report_breach("updating DWARF", wasm_opt_c_error(*job));
    }
    return is_done;
}

bool check_dwarf(Bytes input) {
    Trial trial = trial_make(input, false);
    const bool is_valid = failure_guard(&trial.worker->failure, read_input, &trial);
    context_destroy(trial.context);
    WasmOptCJob *first = NULL;
    WasmOptCJob *second = NULL;
    const bool is_accepted = is_valid && update_dwarf(&first, input);
    if (is_accepted) {
        update_dwarf(&second, private_bytes(wasm_opt_c_output(first)));
    }
    wasm_opt_c_destroy(second);
    wasm_opt_c_destroy(first);
    return is_accepted;
}

bool check_graph(Bytes input) {
    static const char *const arguments[] = {"--graph-file=graph", "--jobs=1"};
    static const char module[] = "(import \"env\" \"f\" (func)) (import \"env\" \"g\" (global i32))"
                                 "(func (export \"a\") call 0) (export \"b\" (global 0))"
                                 "(memory (export \"c\") 1)";
    WasmOptCJob *const job = wasm_opt_c_create_tool("wasm-metadce", arguments, COUNT_OF(arguments));
    wasm_opt_c_supply(job, 0, input.data, input.size);
    const bool is_accepted = wasm_opt_c_run(job, module, sizeof module - 1);
    const char *const error = wasm_opt_c_error(job);
    if (!is_accepted &&
        (!bytes_start_with(bytes_of(error), "graph:") || error[strlen("graph:")] == ' ')) {
        report_breach("reading a graph", error);
    }
    wasm_opt_c_destroy(job);
    return is_accepted;
}

// The functions of tests/samples/split. `file` is the name of the one side input.
static bool split_with(const char *const *arguments, size_t count, const char *file, Bytes input) {
    static const char module[] = "(table 1 funcref) (elem (i32.const 0) $pointed) (func $rare)"
                                 "(func $common) (func $main (export \"a\") call $rare) (start 1)"
                                 "(func $pointed call $rare) (func $exported (export \"b\"))";
    WasmOptCJob *const job = wasm_opt_c_create_tool("wasm-split", arguments, count);
    wasm_opt_c_supply(job, 0, input.data, input.size);
    const bool is_accepted = wasm_opt_c_run(job, module, sizeof module - 1);
    if (!is_accepted && !bytes_start_with(bytes_of(wasm_opt_c_error(job)), file)) {
        report_breach("splitting", wasm_opt_c_error(job));
    }
    wasm_opt_c_destroy(job);
    return is_accepted;
}

bool check_manifest(Bytes input) {
    static const char *const arguments[] = {"--multi-split", "--manifest=manifest", "-o=out",
                                            "-j1"};
    return split_with(arguments, COUNT_OF(arguments), "manifest:", input);
}

bool check_profile(Bytes input) {
    static const char *const splitting[] = {"--profile=profile", "-o1=a", "-o2=b", "-j1"};
    static const char *const merging[] = {"--merge-profiles", "first", "second", "-j1"};
    split_with(splitting, COUNT_OF(splitting), "profile:", input);
    WasmOptCJob *const job = wasm_opt_c_create_tool("wasm-split", merging, COUNT_OF(merging));
    wasm_opt_c_supply(job, 0, input.data, input.size);
    const bool is_accepted = wasm_opt_c_run(job, input.data, input.size);
    if (is_accepted && !bytes_equal(private_bytes(wasm_opt_c_output(job)), input)) {
        report_breach("merging a profile with itself", "it has changed");
    }
    wasm_opt_c_destroy(job);
    return is_accepted;
}
