#include "cli/delivery.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"
#include "cli/transaction.h"

typedef struct Delivery {
    const WasmOptCJob *job;
    Status *status;
    bool has_printed;
    Output *outputs;
    size_t count;
} Delivery;

static bool refuse(const Delivery *delivery, const char *path, const char *cause,
                   const char *other) {
    status_hide(delivery->status);
    message_cannot_write(path, cause, other);
    return false;
}

// The module, then the side inputs, then NULL.
static const char *input_path(const WasmOptCJob *job, size_t index) {
    return index == 0 ? wasm_opt_c_files(job).input : wasm_opt_c_side_input(job, index - 1);
}

static bool overwrites(const Output *output, const char *path, FILE *standard_stream) {
    Place other;
    return output->place.status.kind == FILE_KIND_REGULAR &&
           place_find(&other, path, standard_stream) && places_are_same(&output->place, &other);
}

// `updates` is the path of the one input that the output may replace, or NULL.
static bool spares_inputs(const Delivery *delivery, Output *output, const char *updates) {
    const char *path;
    for (size_t i = 0; (path = input_path(delivery->job, i)) != NULL; i++) {
        if (overwrites(output, path, stdin)) {
            if (updates == NULL || strcmp(path, updates) != 0) {
                return refuse(delivery, output->place.path, "it would destroy the input", path);
            }
            output->was_input = true;
        }
    }
    return true;
}

static bool spares_outputs(const Delivery *delivery, const Output *output) {
    const Place *const place = &output->place;
    for (const Output *other = delivery->outputs; other != output; other++) {
        if (place->status.kind != FILE_KIND_DEVICE && places_are_same(place, &other->place)) {
            return refuse(delivery, place->path, "another output goes to the same file,",
                          other->place.path);
        }
    }
    if (delivery->has_printed && !place_is_standard_stream(place) &&
        overwrites(output, "-", stdout)) {
        return refuse(delivery, place->path, "printed text has gone to the same file", NULL);
    }
    return true;
}

// `job` is not NULL for its module, and then stands for the contents.
static bool add_output(Delivery *delivery, WasmOptCSideOutput file, WasmOptCJob *job) {
    Output *const output = &delivery->outputs[delivery->count++];
    output->contents = file.contents;
    output->job = job;
    if (!place_find(&output->place, file.path, stdout)) {
        return refuse(delivery, file.path, describe_cause(errno), NULL);
    }
    return spares_inputs(delivery, output, file.updates) && spares_outputs(delivery, output);
}

static bool write_outputs(const Delivery *delivery) {
    const WriteFailure failure = transaction_run(delivery->outputs, delivery->count);
    if (failure.output == NULL) {
        return true;
    }
    refuse(delivery, failure.output->place.path, failure.cause, NULL);
    for (size_t i = 0; i < delivery->count; i++) {
        const Output *const output = &delivery->outputs[i];
        if (output->temporary[0] != '\0') {
            refuse(delivery, output->place.path, "its old contents are in", output->temporary);
        }
    }
    return false;
}

bool deliver_outputs(WasmOptCJob *job, Status *status, bool has_printed, size_t *module_size) {
    const WasmOptCFiles files = wasm_opt_c_files(job);
    size_t side_count = 0;
    while (wasm_opt_c_side_output(job, side_count).path != NULL) {
        side_count++;
    }
    Delivery delivery = {job, status, has_printed, calloc(side_count + 1, sizeof(Output)), 0};
    if (delivery.outputs == NULL) {
        return refuse(&delivery, files.output != NULL ? files.output : "-", describe_cause(ENOMEM),
                      NULL);
    }
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < side_count; i++) {
        succeeded = add_output(&delivery, wasm_opt_c_side_output(job, i), NULL);
    }
    const WasmOptCSideOutput module = {.path = files.output, .updates = files.input};
    succeeded = succeeded && (module.path == NULL || add_output(&delivery, module, job)) &&
                write_outputs(&delivery);
    *module_size = delivery.outputs[side_count].size;
    free(delivery.outputs);
    return succeeded;
}

bool deliver_snapshot(const WasmOptCJob *job, Status *status, const char *path,
                      WasmOptCBytes module) {
    Output output = {0};
    Delivery delivery = {job, status, false, &output, 0};
    return add_output(&delivery, (WasmOptCSideOutput){path, module, NULL}, NULL) &&
           write_outputs(&delivery);
}
