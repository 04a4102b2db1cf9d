#include "cli/transaction.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"

typedef struct Transaction {
    Output *outputs;
    size_t count;
    Writing writing; // Of the file that is open.
    SignalHold hold;
    bool is_interruptible; // Signals are held, and all can still be undone.
    WriteFailure failure;  // A step sets the cause only if `errno` does not tell it.
} Transaction;

// Text comes in pieces of any size, and a kernel takes a third less time over aligned blocks. Only
// one file is open at a time.
static bool begin_writing(Transaction *transaction, FILE *stream) {
    static char block[128 * 1024];
    transaction->writing = (Writing){.stream = stream};
    if (stream != NULL && stream != stdout) {
        setvbuf(stream, block, _IOFBF, sizeof block);
    }
    return stream != NULL;
}

static bool end_rewriting(Writing *writing, const Output *output) {
    writing_flush(writing);
    writing_require(writing, !writing->has_failed && platform_end_file(writing->stream) &&
                                 (!output->was_input || platform_make_last(writing->stream)));
    return writing_close(writing);
}

static WasmOptCBytes old_contents(const Output *output) {
    return (WasmOptCBytes){output->old.data, output->old.size};
}

// Undoing

static void remove_temporary(Output *output) {
    if (output->temporary[0] != '\0') {
        platform_remove_file(output->temporary);
        output->temporary[0] = '\0';
    }
}

static bool restore(Transaction *transaction, const Output *output) {
    if (!begin_writing(transaction, platform_open_in_place(output->place.path))) {
        return false;
    }
    writing_add(&transaction->writing, old_contents(output));
    return end_rewriting(&transaction->writing, output);
}

// Staged files go first, which makes room on a full disk.
static void undo(Transaction *transaction) {
    writing_close(&transaction->writing);
    for (size_t i = 0; i < transaction->count; i++) {
        if (!transaction->outputs[i].is_rewritten) {
            remove_temporary(&transaction->outputs[i]);
        }
    }
    for (size_t i = transaction->count; i-- > 0;) {
        Output *const output = &transaction->outputs[i];
        if (output->is_rewritten && restore(transaction, output)) {
            remove_temporary(output);
        }
    }
}

static void heed_signals(Transaction *transaction) {
    if (transaction->is_interruptible && platform_is_interrupted(transaction->hold)) {
        undo(transaction);
        platform_release_signals(transaction->hold);
        _Exit(EXIT_FAILURE); // The signal does not end the first process of a container.
    }
}

// Writing

static void write_piece(void *state, WasmOptCBytes piece) {
    Transaction *const transaction = state;
    writing_add(&transaction->writing, piece);
    heed_signals(transaction);
}

static void write_contents(Transaction *transaction, Output *output) {
    if (output->job == NULL) {
        write_piece(transaction, output->contents);
    } else if (!wasm_opt_c_stream_output(output->job, write_piece, transaction)) {
        errno = ENOMEM;
        writing_require(&transaction->writing, false);
    }
    output->size = transaction->writing.size;
}

// Creates a file in `folder`, or beside the output if that is NULL.
static bool begin_temporary(Transaction *transaction, Output *output, const char *folder,
                            const char *extension) {
    const char *const start = folder != NULL ? folder : output->place.target;
    const size_t length = folder != NULL ? strlen(folder) : (size_t)(file_name(start) - start);
    const bool is_private = output->place.status.kind != FILE_KIND_ABSENT;
    FILE *stream = NULL;
    errno = EEXIST;
    // Each output starts at a number of its own, as many may be staged in one folder.
    for (unsigned number = (unsigned)(output - transaction->outputs);
         stream == NULL && errno == EEXIST; number++) {
        errno = ENAMETOOLONG;
        if (snprintf(output->temporary, PATH_SIZE, "%.*s%s.wasm-opt-c.%u.%s", (int)length, start,
                     folder != NULL ? "/" : "", number, extension) < PATH_SIZE) {
            stream = platform_create_file(output->temporary, is_private);
        }
    }
    if (stream == NULL) {
        output->temporary[0] = '\0';
    }
    return begin_writing(transaction, stream);
}

// Beside the file, or else among the temporary files. If neither folder may be written there is no
// backup, and only the copy in memory; but one that has no room for it is a failure.
static bool back_up(Transaction *transaction, Output *output) {
    const char *const folders[] = {NULL, platform_temporary_folder()};
    int cause = 0;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (!begin_temporary(transaction, output, folders[i], "old")) {
            cause = errno == ENOSPC ? ENOSPC : cause;
            continue;
        }
        Writing *const writing = &transaction->writing;
        write_piece(transaction, old_contents(output));
        writing_flush(writing);
        writing_require(writing, !output->was_input || platform_make_last(writing->stream));
        if (writing_close(writing)) {
            return true;
        }
        cause = errno;
        remove_temporary(output);
    }
    errno = cause;
    return cause == 0;
}

static bool rewrite(Transaction *transaction, Output *output) {
    if (output->place.status.size != 0) {
        transaction->failure.cause = file_read(output->place.path, &output->old);
        if (transaction->failure.cause != NULL || !back_up(transaction, output)) {
            return false;
        }
    }
    output->is_rewritten = begin_writing(transaction, platform_open_in_place(output->place.path));
    if (!output->is_rewritten) {
        return false;
    }
    write_contents(transaction, output);
    return end_rewriting(&transaction->writing, output);
}

// The steps. Each is taken for every output before the next begins.

static bool is_file(const Output *output) {
    const FileKind kind = output->place.status.kind;
    return !place_is_standard_stream(&output->place) &&
           (kind == FILE_KIND_REGULAR || kind == FILE_KIND_ABSENT);
}

static bool write_stream(Transaction *transaction, Output *output) {
    if (is_file(output)) {
        return true;
    }
    const Place *const place = &output->place;
    if (!begin_writing(transaction, place_is_standard_stream(place)
                                        ? stdout
                                        : platform_open_in_place(place->path))) {
        return false;
    }
    write_contents(transaction, output);
    return writing_close(&transaction->writing);
}

// An empty file has nothing to lose, and was most likely made to be filled.
static bool stage(Transaction *transaction, Output *output) {
    const Place *const place = &output->place;
    const bool exists = place->status.kind == FILE_KIND_REGULAR;
    if (!is_file(output) ||
        (exists && (place->status.size == 0 || !platform_is_replaceable(place->target)))) {
        return true;
    }
    if (!begin_temporary(transaction, output, NULL, "tmp")) {
        return exists;
    }
    if (exists && !platform_succeed_file(transaction->writing.stream, place->target)) {
        writing_close(&transaction->writing);
        remove_temporary(output);
        return true;
    }
    output->is_staged = true;
    write_contents(transaction, output);
    return writing_close(&transaction->writing);
}

static bool rewrite_unstaged(Transaction *transaction, Output *output) {
    return !is_file(output) || output->is_staged || rewrite(transaction, output);
}

// Not every system tells beforehand that a file is mounted.
static bool rename_staged(Transaction *transaction, Output *output) {
    if (!output->is_staged) {
        return true;
    }
    if (platform_replace_file(output->temporary, output->place.target, output->was_input)) {
        output->temporary[0] = '\0';
        return true;
    }
    if (output->place.status.kind == FILE_KIND_ABSENT) {
        return false;
    }
    remove_temporary(output);
    return rewrite(transaction, output);
}

typedef bool Step(Transaction *transaction, Output *output);

static bool take_step(Transaction *transaction, Step *step) {
    for (size_t i = 0; i < transaction->count; i++) {
        if (!step(transaction, &transaction->outputs[i])) {
            WriteFailure *const failure = &transaction->failure;
            failure->output = &transaction->outputs[i];
            failure->cause = failure->cause != NULL ? failure->cause : describe_cause(errno);
            return false;
        }
    }
    return true;
}

WriteFailure transaction_run(Output *outputs, size_t count) {
    Transaction transaction = {.outputs = outputs, .count = count};
    // A pipe can keep its writer waiting for ever, so no signal may be held yet.
    if (!take_step(&transaction, write_stream)) {
        return transaction.failure;
    }
    transaction.hold = platform_hold_signals();
    transaction.is_interruptible = true;
    const bool is_written =
        take_step(&transaction, stage) && take_step(&transaction, rewrite_unstaged);
    transaction.is_interruptible = false;
    const bool succeeded = is_written && take_step(&transaction, rename_staged);
    if (!succeeded) {
        undo(&transaction);
    }
    for (size_t i = 0; i < count; i++) {
        if (succeeded) {
            remove_temporary(&outputs[i]);
        }
        free(outputs[i].old.data);
    }
    platform_release_signals(transaction.hold);
    return transaction.failure;
}
