// Finds the modules in .wat and .wast files, each as text, as binary and inside a component.
// A .wasm file is a seed for DWARF, a .map file for source maps, and a .json file for graphs.
// A .manifest and a .profile file are wasm-split's.
//
//   parser_seeds FILE...              checks the properties on each, and on seeded mutants of it
//   parser_seeds --save DIR FILE...   writes them to a folder of DIR for each format
#include <stdio.h>
#include <stdlib.h>

#include "binary/encode.h"
#include "parser-fuzz/properties.h"
#include "text/literals.h"
#include "text/text.h"

enum { LARGEST_MUTATED_SEED = 4096 };

typedef struct Format {
    const char *name;
    bool (*check)(Bytes input);
    int mutant_count; // For each seed.
} Format;

static const Format TEXT = {"text", check_text, 2};
static const Format BINARY = {"binary", check_binary, 2};
static const Format COMPONENT = {"component", check_component, 2};
static const Format SOURCE_MAP = {"source_map", check_source_map, 300};
static const Format DWARF = {"dwarf", check_dwarf, 300};
static const Format GRAPH = {"graph", check_graph, 300};
static const Format MANIFEST = {"manifest", check_manifest, 300};
static const Format PROFILE = {"profile", check_profile, 100};

typedef struct Harvest {
    Context *context;
    Arena *arena;
    const char *folder; // Or NULL.
    const char *path;
    Bytes text; // The module being assembled.
    uint64_t random;
    size_t seed_count;
    size_t accepted_count;
} Harvest;

static size_t random_below(Harvest *harvest, size_t limit) {
    harvest->random = hash_mix(harvest->random, 1);
    return (size_t)(harvest->random % limit);
}

// On a copy of just the right size, so that the sanitizer sees any read past its end.
static bool check_copy(const Harvest *harvest, Bytes input, Format format) {
    uint8_t *const copy = malloc(input.size + (input.size == 0));
    if (copy == NULL) {
        fail_out_of_memory(harvest->arena->failure);
    }
    if (input.size != 0) {
        memcpy(copy, input.data, input.size);
    }
    const bool is_accepted = format.check((Bytes){copy, input.size});
    free(copy);
    return is_accepted;
}

// Replaces a short run with another from the same seed, and one time in eight drops all the rest.
static Bytes mutate(Harvest *harvest, Bytes seed) {
    const size_t cut = random_below(harvest, seed.size);
    const size_t resume = cut + random_below(harvest, 3);
    const size_t source = random_below(harvest, seed.size);
    const size_t size = random_below(harvest, 3);
    Buffer mutant = {.arena = harvest->arena};
    buffer_append(&mutant, (Bytes){seed.data, cut});
    buffer_append(&mutant, (Bytes){seed.data + source, source + size <= seed.size ? size : 0});
    if (resume < seed.size && random_below(harvest, 8) != 0) {
        buffer_append(&mutant, (Bytes){seed.data + resume, seed.size - resume});
    }
    return buffer_bytes(&mutant);
}

static void save(const Harvest *harvest, Bytes seed, Format format) {
    Buffer path = {.arena = harvest->arena};
    buffer_printf(&path, "%s/%s/%zu", harvest->folder, format.name, harvest->seed_count);
    FILE *const file = fopen((const char *)path.data, "wb");
    const bool is_written = file != NULL && fwrite(seed.data, 1, seed.size, file) == seed.size;
    if (file == NULL || fclose(file) != 0 || !is_written) {
        perror((const char *)path.data);
        exit(EXIT_FAILURE);
    }
}

static void use_seed(Harvest *harvest, Bytes seed, Format format) {
    if (seed.size == 0) {
        return;
    }
    harvest->seed_count++;
    if (harvest->folder != NULL) {
        save(harvest, seed, format);
        return;
    }
    harvest->accepted_count += check_copy(harvest, seed, format);
    for (int i = 0; i < format.mutant_count && seed.size <= LARGEST_MUTATED_SEED; i++) {
        check_copy(harvest, mutate(harvest, seed), format);
    }
}

// A component with a custom section, and then `contents` in a section with this id.
static Bytes enclose(Arena *arena, uint8_t id, Bytes contents) {
    static const char start[] = "\0asm\x0D\0\1\0\0\3\1a?";
    Buffer component = {.arena = arena};
    buffer_append(&component, (Bytes){(const uint8_t *)start, sizeof start - 1});
    buffer_append_byte(&component, id);
    write_unsigned(&component, contents.size);
    buffer_append(&component, contents);
    return buffer_bytes(&component);
}

static void use_assembled(void *state) {
    enum { MODULE_SECTION = 1, COMPONENT_SECTION = 4, LARGEST_ENCLOSED = 40 };
    Harvest *const harvest = state;
    const Bytes module = text_assemble(harvest->context, harvest->text);
    use_seed(harvest, module, BINARY);
    if (module.size <= LARGEST_ENCLOSED) { // Mutants of larger ones would seldom touch the framing.
        const Bytes inner = enclose(harvest->arena, MODULE_SECTION, module);
        use_seed(harvest, enclose(harvest->arena, COMPONENT_SECTION, inner), COMPONENT);
    }
}

static void use_text(Harvest *harvest, Bytes text) {
    use_seed(harvest, text, TEXT);
    harvest->text = text;
    failure_guard(harvest->arena->failure, use_assembled, harvest); // Some are meant to fail.
}

// After `(module`.
static void use_module(Harvest *harvest, Lexer *lexer) {
    lexer_take_word(lexer, "definition");
    if (lexer->token.kind == TOKEN_IDENTIFIER) {
        lexer_advance(lexer);
    }
    Buffer contents = {.arena = harvest->arena};
    const bool is_binary = lexer_take_word(lexer, "binary");
    if (is_binary || lexer_take_word(lexer, "quote")) {
        take_strings(lexer, &contents);
    } else {
        const uint8_t *const start = lexer->token.text.data;
        lexer_skip_form(lexer);
        buffer_append(&contents, bytes_of("(module "));
        buffer_append(&contents, (Bytes){start, (size_t)(lexer->token.text.data - start)});
    }
    if (is_binary) {
        use_seed(harvest, buffer_bytes(&contents), BINARY);
    } else {
        use_text(harvest, buffer_bytes(&contents));
    }
}

static Bytes read_file(const char *path, Arena *arena) {
    FILE *const file = fopen(path, "rb");
    if (file == NULL) {
        fail(arena->failure, "cannot open it");
    }
    Buffer contents = {.arena = arena};
    for (size_t size = 1; size != 0; contents.size += size) {
        size = fread(buffer_reserve(&contents, BUFSIZ), 1, BUFSIZ, file);
    }
    fclose(file);
    return buffer_bytes(&contents);
}

static void use_file(void *state) {
    Harvest *const harvest = state;
    const Bytes source = read_file(harvest->path, harvest->arena);
    static const struct {
        const char *extension;
        const Format *format;
    } whole_files[] = {{".wasm", &DWARF},
                       {".map", &SOURCE_MAP},
                       {".json", &GRAPH},
                       {".manifest", &MANIFEST},
                       {".profile", &PROFILE}};
    const char *const extension = strrchr(harvest->path, '.');
    for (size_t i = 0; extension != NULL && i < COUNT_OF(whole_files); i++) {
        if (strcmp(extension, whole_files[i].extension) == 0) {
            use_seed(harvest, source, *whole_files[i].format);
            return;
        }
    }
    if (strstr(harvest->path, ".wast") == NULL) {
        use_text(harvest, source);
        return;
    }
    for (Lexer lexer = lexer_make(source, 0, harvest->arena->failure);
         lexer.token.kind != TOKEN_END;) {
        if (lexer_take_form(&lexer, "module")) {
            use_module(harvest, &lexer);
        } else {
            lexer_advance(&lexer);
        }
    }
}

int main(int count, char **arguments) {
    const bool saves = count > 2 && strcmp(arguments[1], "--save") == 0;
    Harvest harvest = {.folder = saves ? arguments[2] : NULL};
    for (int i = saves ? 3 : 1; i < count; i++) {
        harvest.context = context_create(1);
        if (harvest.context == NULL) {
            return EXIT_FAILURE;
        }
        Worker *const worker = context_main_worker(harvest.context);
        harvest.arena = &worker->lasting;
        harvest.path = arguments[i];
        harvest.random = 2; // The same mutants whether a file is given alone or among others.
        if (!saves) {
            fprintf(stderr, "%s\n", harvest.path);
        }
        const bool is_done = failure_guard(&worker->failure, use_file, &harvest);
        if (!is_done) {
            fprintf(stderr, "%s: %s\n", harvest.path, worker->failure.diagnostic.message);
        }
        context_destroy(harvest.context);
        if (!is_done) {
            return EXIT_FAILURE;
        }
    }
    printf("%zu seeds\n", harvest.seed_count);
    return saves || harvest.accepted_count != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
