#include "driver/reproducer.h"

#include <inttypes.h>

#include "binary/binary.h"
#include "driver/option_table.h"
#include "driver/tool.h"
#include "passes/registry.h"
#include "text/characters.h"

#define CHECK_PREFIX "--check: "

typedef VECTOR(const char *) Words;

static const char *word_of(Arena *arena, const char *start, const char *rest) {
    Buffer word = {.arena = arena};
    buffer_printf(&word, "%s%s", start, rest);
    return (const char *)word.data;
}

// The options that passes read, where they differ from the defaults.
static void spell_settings(Words *words, const Options *given, const PassOptions *settings,
                           Arena *arena) {
    const Options set = {.pass = *settings};
    const Options usual = {.pass.inlining = DEFAULT_INLINING};
    for (const Option *option = option_table; option != option_table + option_count; option++) {
        const char *const field = (const char *)&set + option->field;
        const size_t size = option->kind == OPTION_LIMIT ? sizeof(uint64_t) : 1;
        if ((option->kind != OPTION_FLAG && option->kind != OPTION_LEVEL &&
             option->kind != OPTION_LIMIT) ||
            option->group == GROUP_COMMON ||
            memcmp(field, (const char *)&usual + option->field, size) == 0) {
            continue;
        }
        uint64_t number = (uint8_t)*field;
        if (option->kind == OPTION_LIMIT) {
            memcpy(&number, field, size);
        }
        Buffer word = {.arena = arena};
        buffer_printf(&word, "%s", option->name);
        if (option->kind != OPTION_FLAG) {
            buffer_printf(&word, "=%" PRIu64, number);
        }
        VECTOR_PUSH(arena, *words, (const char *)word.data);
    }
    if (given->features.enabled == FEATURES_ALL) {
        VECTOR_PUSH(arena, *words, "--all-features");
    }
    if (settings->goal == GOAL_DOWNLOAD) {
        VECTOR_PUSH(arena, *words, "--optimize-for=download");
    }
    if (settings->host_table_calls != NULL) {
        VECTOR_PUSH(arena, *words,
                    word_of(arena, "--host-table-calls=", settings->host_table_calls));
    }
    if (settings->uses_callee_effects) {
        VECTOR_PUSH(arena, *words, word_of(arena, "--", generate_global_effects_pass.name));
    }
}

// Running again

typedef struct Rerun {
    Words words;
    Run run;
} Rerun;

static void rerun_in_context(void *state) {
    Rerun *const rerun = state;
    Arena *const arena = &context_main_worker(rerun->run.context)->lasting;
    Buffer log = {.arena = arena};
    Options options = options_parse(arena, &opt_tool, rerun->words.items, rerun->words.count, &log);
    options.pass.files->standard_output = text_sink_into(&log);
    Run run = rerun->run;
    run.options = &options;
    run.printed = &log;
    run.log = &log;
    optimize(&run);
    rerun->run.output = run.output;
}

typedef enum Ending { ENDS_WELL, ENDS_IN_DIFFERENCE, ENDS_OTHERWISE } Ending;

// Unless it is NULL, `output` gets the result, if it has room: it must not fail meanwhile.
static Ending rerun(const Run *outer, Words words, Bytes input, Buffer *output) {
    Rerun rerun = {words,
                   {.context = context_create(outer->options->worker_count), .input = input}};
    if (rerun.run.context == NULL) {
        return ENDS_OTHERWISE;
    }
    Failure *const failure = &context_main_worker(rerun.run.context)->failure;
    Ending ending = ENDS_WELL;
    if (!failure_guard(failure, rerun_in_context, &rerun)) {
        ending = bytes_start_with(bytes_of(failure->diagnostic.message), CHECK_PREFIX)
                     ? ENDS_IN_DIFFERENCE
                     : ENDS_OTHERWISE;
    } else if (output != NULL && rerun.run.output.size < output->capacity) {
        buffer_append(output, rerun.run.output);
    }
    context_destroy(rerun.run.context);
    return ending;
}

typedef struct Reduction {
    const Run *run;
    const Difference *difference;
    Arena *arena;
    Bytes module;
    Words words;         // The last that showed a difference.
    const char *culprit; // Or NULL.
} Reduction;

static bool shows_difference(Reduction *reduction, const PlannedPass *passes, uint32_t count) {
    Arena *const arena = reduction->arena;
    Words words = {0};
    spell_settings(&words, reduction->run->options, &reduction->difference->passes->options, arena);
    for (uint32_t i = 0; i < count; i++) {
        const char *word = word_of(arena, "--", passes[i].pass->name);
        if (passes[i].argument != NULL) {
            word = word_of(arena, word_of(arena, word, "="), passes[i].argument);
        }
        VECTOR_PUSH(arena, words, word);
    }
    VECTOR_PUSH(arena, words, "--check");
    if (rerun(reduction->run, words, reduction->module, NULL) != ENDS_IN_DIFFERENCE) {
        return false;
    }
    reduction->words = words;
    return true;
}

// Finds the fewest passes from the start that show the difference, and tries the last of them
// alone.
static void blame(Reduction *reduction, Bytes module) {
    const PlannedPass *const passes = reduction->difference->passes;
    uint32_t enough = reduction->difference->pass_count;
    reduction->module = module;
    if (reduction->culprit != NULL || !shows_difference(reduction, passes, enough)) {
        return;
    }
    if (passes->pass->run_function != NULL &&
        shows_difference(reduction, &(PlannedPass){.pass = &roundtrip_pass}, 1)) {
        reduction->culprit = "the lifter or the back end (roundtrip)";
        return;
    }
    for (uint32_t too_few = 0; too_few + 1 < enough;) {
        const uint32_t middle = (too_few + enough) / 2;
        *(shows_difference(reduction, passes, middle) ? &enough : &too_few) = middle;
    }
    if (enough > 1) {
        shows_difference(reduction, &passes[enough - 1], 1);
    }
    reduction->culprit = passes[enough - 1].pass->name;
}

static void try_excerpt(void *state) {
    Reduction *const reduction = state;
    const Bytes loose =
        binary_write(reduction->difference->excerpt, (WriteOptions){.keep_names = true});
    Buffer tight = {.arena = reduction->arena};
    buffer_reserve(&tight, loose.size);
    Words words = {0};
    VECTOR_PUSH(reduction->arena, words, "--debuginfo");
    VECTOR_PUSH(reduction->arena, words,
                word_of(reduction->arena, "--", remove_unused_module_elements_pass.name));
    rerun(reduction->run, words, loose, &tight);
    blame(reduction, tight.size != 0 ? buffer_bytes(&tight) : loose);
}

static void try_whole(void *state) {
    Reduction *const reduction = state;
    const Difference *const difference = reduction->difference;
    blame(reduction, difference->before != NULL
                         ? binary_write(difference->before, (WriteOptions){.keep_names = true})
                         : difference->whole);
}

static void offer(const Reduction *reduction) {
    const Options *const options = reduction->run->options;
    Reproducer *const reproducer = reduction->run->reproducer;
    Arena *const arena = options->pass.files->arena;
    const char *const output = options->output_path;
    const bool is_file =
        output != NULL && strcmp(output, "-") != 0 && !bytes_start_with(bytes_of(output), "/dev/");
    const Bytes module = reduction->module;
    reproducer->file = (SideFile){word_of(arena, is_file ? output : "check", ".reproducer.wasm"),
                                  {arena_copy(arena, module.data, module.size), module.size}};
    Buffer note = {.arena = arena};
    buffer_printf(&note,
                  "note: this is a bug in wasm-opt-c. A module of %zu bytes shows it:\n"
                  "    wasm-opt-c ",
                  module.size);
    buffer_append_shown(&note, bytes_of(reproducer->file.path));
    for (uint32_t i = 0; i < reduction->words.count; i++) {
        buffer_append_byte(&note, ' ');
        buffer_append_shown(&note, bytes_of(reduction->words.items[i]));
    }
    buffer_printf(&note, "\n");
    reproducer->note = (const char *)note.data;
}

void fail_with_reproducer(const Run *run, const Difference *difference) {
    Failure *const failure = &context_main_worker(run->context)->failure;
    if (difference->cause.out_of_memory) {
        fail_out_of_memory(failure);
    }
    Reduction reduction = {run, difference, .arena = run->module->arena};
    if (run->reproducer != NULL && difference->excerpt != NULL) {
        failure_guard(failure, try_excerpt, &reduction);
    }
    if (run->reproducer != NULL && reduction.culprit == NULL) {
        failure_guard(failure, try_whole, &reduction);
    }
    Buffer culprit = {.arena = reduction.arena};
    const char *const first = difference->passes[0].pass->name;
    if (reduction.culprit != NULL) {
        offer(&reduction);
        buffer_printf(&culprit, "%s", reduction.culprit);
    } else if (difference->pass_count == 1) {
        buffer_printf(&culprit, "%s", first);
    } else {
        buffer_printf(&culprit, "one of the passes from %s to %s", first,
                      difference->passes[difference->pass_count - 1].pass->name);
    }
    failure->function = difference->cause.function;
    fail(failure, CHECK_PREFIX "%s changes behaviour: %s", (const char *)culprit.data,
         difference->cause.message);
}
