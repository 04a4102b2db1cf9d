// Fails the allocations of a job in turn. Each time, the job must either say that memory ran out
// or give its usual results, and must free all that it took.
//
// A job of many allocations has only some of them failed, evenly spread, unless the program is
// given the argument `all`.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "wasm_opt_c.h"

enum { MOST_ARGUMENTS = 10, MOST_BYTES = 1 << 16, USUAL_TRIALS = 500 };

static atomic_size_t allocations;
static atomic_size_t live;
static size_t first_failing = SIZE_MAX;
static size_t last_failing;
static size_t most_trials = USUAL_TRIALS;

static bool may_allocate(void) {
    const size_t number = allocations++;
    const bool succeeds = number < first_failing || number > last_failing;
    live += succeeds;
    return succeeds;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void __real_free(void *memory);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *memory);

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void __wrap_free(void *memory) {
    live -= memory != NULL;
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)

typedef struct Contents {
    size_t size;
    uint8_t data[MOST_BYTES];
} Contents;

static void append(Contents *contents, const void *data, size_t size) {
    assert_true(size <= MOST_BYTES - contents->size);
    if (size != 0) {
        memcpy(contents->data + contents->size, data, size);
        contents->size += size;
    }
}

// What a job takes or gives.
typedef struct Files {
    Contents module;
    Contents side_file;
    Contents text; // What it printed, and its error.
} Files;

typedef struct Scenario {
    const char *name;
    const char *path;
    const char *arguments[MOST_ARGUMENTS];
    const char *preparation[MOST_ARGUMENTS]; // Of a job that makes the input from that file.
    bool is_component;                       // The input is wrapped in one.
    bool has_no_output;
} Scenario;

// Returns false if memory ran out.
static bool run(const char *const *arguments, const Files *input, Files *results) {
    size_t count = 0;
    while (arguments[count] != NULL) {
        count++;
    }
    WasmOptCJob *const job = wasm_opt_c_create(arguments, count);
    wasm_opt_c_supply(job, 0, input->side_file.data, input->side_file.size);
    wasm_opt_c_run(job, input->module.data, input->module.size);
    const WasmOptCBytes output = wasm_opt_c_output(job);
    const WasmOptCBytes side_output = wasm_opt_c_side_output(job, 0).contents;
    const char *const error = wasm_opt_c_error(job);
    const bool had_memory = error == NULL || strstr(error, "error: out of memory\n") == NULL;
    assert_true(error == NULL || output.size + side_output.size == 0);

    results->module.size = results->side_file.size = results->text.size = 0;
    append(&results->module, output.data, output.size);
    append(&results->side_file, side_output.data, side_output.size);
    append(&results->text, wasm_opt_c_printed(job).data, wasm_opt_c_printed(job).size);
    append(&results->text, error, error != NULL ? strlen(error) : 0);
    wasm_opt_c_destroy(job);
    assert_int_equal(live, 0);
    return had_memory;
}

static void load_input(const Scenario *scenario, Files *input) {
    static Files source;
    FILE *const file = fopen(scenario->path, "rb");
    assert_non_null(file);
    source.module.size = fread(source.module.data, 1, MOST_BYTES, file);
    fclose(file);
    *input = source;
    if (scenario->preparation[0] != NULL) {
        run(scenario->preparation, &source, input);
    }
    if (scenario->is_component) {
        const size_t size = input->module.size;
        const uint8_t start[] = {
            0, 'a', 's', 'm', 13, 0, 1, 0, 1, (uint8_t)(size | 0x80), (uint8_t)(size >> 7)};
        source.module = input->module;
        input->module.size = 0;
        append(&input->module, start, sizeof start);
        append(&input->module, source.module.data, size);
    }
}

static void assert_same(const Contents *a, const Contents *b) {
    assert_int_equal(a->size, b->size);
    assert_memory_equal(a->data, b->data, a->size);
}

static void survives_each_failure(void **state) {
    const Scenario *const scenario = *state;
    static Files input;
    static Files expected;
    static Files results;
    first_failing = SIZE_MAX;
    live = 0;
    load_input(scenario, &input);
    allocations = 0;
    assert_true(run(scenario->arguments, &input, &expected));
    assert_int_equal(expected.module.size == 0, scenario->has_no_output);

    // Memory comes back after one failure, or never does. A long job takes the two in turn.
    const size_t count = allocations;
    const size_t step = 2 * count <= most_trials ? 1 : 2 * count / most_trials | 1;
    size_t shortages = 0;
    for (size_t trial = 0; trial < 2 * count; trial += step) {
        allocations = 0;
        first_failing = trial / 2;
        last_failing = trial % 2 == 0 ? first_failing : SIZE_MAX;
        if (run(scenario->arguments, &input, &results)) {
            assert_same(&results.module, &expected.module);
            assert_same(&results.side_file, &expected.side_file);
            assert_same(&results.text, &expected.text);
        } else {
            shortages++;
        }
    }
    print_message("%zu allocations; memory ran out in %zu trials\n", count, shortages);
    assert_true(shortages != 0);
}

#define PLAIN "tests/samples/checksum.wat"
#define OBJECTS "tests/allocation/objects.wat"

static Scenario scenarios[] = {
    {"binary", PLAIN, .preparation = {"-g"}, .arguments = {"-O2", "-j", "1"}},
    {"threads", PLAIN, .arguments = {"-O3", "-j", "3"}},
    {"text", OBJECTS, .arguments = {"-S", "--print", "--metrics", "-j", "1"}},
    {"objects", OBJECTS, .arguments = {"--closed-world", "--gufa", "-Oz", "-j", "1"}},
    {"source map", OBJECTS, .preparation = {"-g", "-osm", "in.map"},
     .arguments = {"-g", "-O2", "-ism", "in.map", "-osm", "out.map", "-j", "1"}},
    {"DWARF", "tests/allocation/dwarf.wasm", .arguments = {"-g", "-O2", "-j", "1"}},
    {"component", PLAIN, .preparation = {"-g"}, .is_component = true,
     .arguments = {"-O1", "--report=sizes.json", "-j", "1"}},
    {"report", PLAIN, .arguments = {"-O1", "--converge", "--report=sizes.html", "-j", "1"}},
    {"asyncify", PLAIN, .arguments = {"--log-execution", "--asyncify", "-O1", "-j", "1"}},
    {"interpreter", OBJECTS, .arguments = {"--eval-ctors=setup", "--fuzz-exec", "-j", "1"}},
    {"verifier", PLAIN, .arguments = {"-O1", "--debug", "--dump-after=lift"}},
    {"invalid input", OBJECTS, .arguments = {"--disable-gc", "-j", "1"}, .has_no_output = true},
    {"bad argument", PLAIN, .arguments = {"--inlinning"}, .has_no_output = true},
    {"help", PLAIN, .arguments = {"--help"}, .has_no_output = true},
};

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "all") == 0) {
        most_trials = SIZE_MAX;
    }
    struct CMUnitTest tests[sizeof scenarios / sizeof scenarios[0]];
    for (size_t i = 0; i < sizeof tests / sizeof tests[0]; i++) {
        tests[i] = (struct CMUnitTest){scenarios[i].name, survives_each_failure,
                                       .initial_state = &scenarios[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
