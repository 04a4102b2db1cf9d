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
        (trial->is_text ? text_read : binary_read)(trial->context, trial->input, (FeatureFlags){0});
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
    const Bytes rewritten = write_with_names(text_read(trial->context, text, (FeatureFlags){0}));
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
    static const char *const arguments[] = {"-O2", "--verify-each", "--jobs=1"};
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
