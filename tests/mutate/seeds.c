#include "mutate/seeds.h"

#include <stdio.h>

#include "binary/binary.h"
#include "mutate/mutations.h"
#include "mutate/surgery.h"
#include "text/text.h"

enum { LARGEST_SEED = 2000, LARGEST_TEST = 20000, CUTS = 25, SMALLEST_CUT = 40, CUT_BUDGET = 700 };

typedef struct Harvest {
    Cases *seeds;
    Arena *arena;
    Context *context;
    FILE *file;
    Random random;
    Words words;
} Harvest;

static void add_seed(Harvest *harvest, const Module *module) {
    const Bytes written = binary_write(module, (WriteOptions){0});
    if (written.size <= LARGEST_SEED) {
        const Case seed = {mutant_make_callable(&harvest->random, written, harvest->arena),
                           harvest->words};
        if (seed.module.size != 0) {
            VECTOR_PUSH(harvest->arena, *harvest->seeds, seed);
        }
    }
}

static void add_test(Harvest *harvest, Module *module) {
    IndexVector exported = {0};
    for (uint32_t i = 0; i < module->exports.count; i++) {
        if (module->exports.items[i].space == SPACE_FUNCTION) {
            VECTOR_PUSH(module->arena, exported, module->exports.items[i].id);
        }
    }
    module->custom_sections.count = 0;
    add_seed(harvest, module);
    for (uint32_t i = 0; exported.count > 1 && i < exported.count; i++) {
        add_seed(harvest, module_cut(module, exported.items[i], SIZE_MAX, module->arena));
    }
}

static void add_real_functions(Harvest *harvest, const Module *module) {
    for (uint32_t attempt = 0, cuts = 0; attempt < 20 * CUTS && cuts < CUTS; attempt++) {
        const FunctionId id = random_below(&harvest->random, module->functions.count);
        const size_t size = module->functions.items[id].body.bytes.size;
        if (size >= SMALLEST_CUT && size <= CUT_BUDGET) {
            const ArenaMark mark = arena_mark(module->arena);
            add_seed(harvest, module_cut(module, id, CUT_BUDGET, module->arena));
            arena_release(module->arena, mark);
            cuts++;
        }
    }
}

// Our file tests and the shared cases each have a line for their arguments.
static Words find_words(const char *text, Arena *arena) {
    const char *line = strstr(text, ";; arguments:");
    line = line != NULL ? line : strstr(text, ";; args:");
    return line == NULL
               ? (Words){0}
               : words_from_line((Bytes){(const uint8_t *)line, strcspn(line, "\n")}, arena);
}

// A call of an intrinsic is a promise, which mutants would break.
static bool makes_promises(const Module *module) {
    bool does = false;
    for (uint32_t i = 0; i < module->imports.count; i++) {
        does |= bytes_is(module->imports.items[i].module, "binaryen-intrinsics");
    }
    return does;
}

static void harvest_file(void *state) {
    Harvest *const harvest = state;
    Buffer contents = {.arena = &context_main_worker(harvest->context)->lasting};
    for (size_t size = 1; size != 0; contents.size += size) {
        size = fread(buffer_reserve(&contents, BUFSIZ), 1, BUFSIZ, harvest->file);
    }
    contents.data[contents.size] = '\0';
    Bytes input = buffer_bytes(&contents);
    harvest->random = random_make(input.size);
    if (text_is_likely(input)) {
        harvest->words = find_words((const char *)input.data, harvest->arena);
        input = text_assemble(harvest->context, input);
    }
    Module *const module = binary_read_without_inner_names(harvest->context, input, ANY_FEATURES);
    if (!makes_promises(module) && module->functions.count != 0) {
        if (input.size <= LARGEST_TEST) {
            add_test(harvest, module);
        } else {
            add_real_functions(harvest, module);
        }
    }
}

bool seeds_add_file(Cases *seeds, const char *path, Arena *arena) {
    Harvest harvest = {.seeds = seeds, .arena = arena, .file = fopen(path, "rb")};
    if (harvest.file == NULL) {
        return false;
    }
    harvest.context = context_create(1);
    if (harvest.context == NULL) {
        fail_out_of_memory(arena->failure);
    }
    // The tests of errors hold no valid module.
    failure_guard(&context_main_worker(harvest.context)->failure, harvest_file, &harvest);
    context_destroy(harvest.context);
    fclose(harvest.file);
    return true;
}
