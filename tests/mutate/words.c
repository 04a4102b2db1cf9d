// Command lines that keep the behaviour of any module.
#include "mutate/trial.h"
#include "passes/registry.h"

static bool is_fuzzed(const Pass *pass) {
    const Bytes name = bytes_of(pass->name);
    return !pass->changes_behaviour && !pass->hidden && !bytes_start_with(name, "print") &&
           !bytes_start_with(name, "llvm-memory") && !bytes_is(name, "nm") &&
           strstr(pass->name, "metrics") == NULL && pass != &assume_go_pass;
}

static bool suits_mutants(const char *word) {
    static const char *const starts[] = {"-O",
                                         "-cw",
                                         "-tnh",
                                         "-all",
                                         "--closed-world",
                                         "--traps-",
                                         "--zero-",
                                         "--enable-",
                                         "--skip-pass=",
                                         "--eval-ctors=",
                                         "--kept-",
                                         "--partial-",
                                         "--shrink-level=",
                                         "--optimize-level=",
                                         "--optimize-for=",

                                         "--fast-math"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (bytes_start_with(bytes_of(word), starts[i])) {
            return true;
        }
    }
    const Pass *const pass = strncmp(word, "--", 2) == 0 ? registry_find(word + 2).pass : NULL;
    return pass != NULL && is_fuzzed(pass) && !pass->takes_argument;
}

Words words_from_line(Bytes line, Arena *arena) {
    Buffer text = {.arena = arena};
    buffer_printf(&text, "%.*s", (int)line.size, (const char *)line.data);
    Words words = {0};
    for (char *word = strtok((char *)text.data, " \r"); word != NULL; word = strtok(NULL, " \r")) {
        if (suits_mutants(word)) {
            VECTOR_PUSH(arena, words, word);
        }
        if (bytes_start_with(bytes_of(word), "--eval-ctors=")) { // A mutant's may never end.
            VECTOR_PUSH(arena, words, "--ctor-steps=20000");
        }
    }
    return words;
}

static const char *draw_pass(Random *random) {
    for (;;) {
        const PassName entry = registry_name(random_below(random, registry_name_count()));
        if (entry.meaning == NAME_OWN && is_fuzzed(entry.pass) && !entry.pass->takes_argument) {
            return entry.name;
        }
    }
}

Words words_draw(Random *random, Arena *arena) {
    static const char *const levels[] = {"-O1", "-O2", "-O2", "-O3", "-O3", "-Os", "-Oz", "-Oz"};
    static const struct {
        const char *word;
        uint32_t rarity;
    } options[] = {{"--closed-world", 3},
                   {"--traps-never-happen", 5},
                   {"--ignore-implicit-traps", 40},
                   {"--zero-filled-memory", 8},
                   {"--fast-math", 10},
                   {"--all-features", 4},
                   {"--converge", 60},
                   {"--debuginfo", 3},
                   {"--no-inline=*1", 30},
                   {"--no-partial-inline=*2", 30},
                   {"--flexible-inline-max-function-size=200", 20},
                   {"--one-caller-inline-max-function-size=10", 30},
                   {"--inline-max-combined-binary-size=100", 30},
                   {"--limit-segments=1", 40},
                   {"--optimize-for=download", 20},
                   {"--partial-inlining-ifs=2", 8},
                   {"--always-inline-max-function-size=100", 10},
                   {"--inline-functions-with-loops", 12}};
    Words words = {0};
    const bool has_passes = one_in(random, 3);
    for (uint32_t count = has_passes ? 1 + random_below(random, 3) : 0; count > 0; count--) {
        Buffer word = {.arena = arena};
        buffer_printf(&word, "--%s", draw_pass(random));
        VECTOR_PUSH(arena, words, (const char *)word.data);
    }
    if (!has_passes || one_in(random, 4)) {
        VECTOR_PUSH(arena, words, PICK(random, levels));
    }
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (one_in(random, options[i].rarity)) {
            VECTOR_PUSH(arena, words, options[i].word);
        }
    }
    if (one_in(random, 8)) { // Bisection stops anywhere, and must leave a module that works.
        Buffer word = {.arena = arena};
        buffer_printf(&word, "--rewrite-limit=%u",
                      (unsigned)random_below(random, 1U << random_below(random, 5)));
        VECTOR_PUSH(arena, words, (const char *)word.data);
    }
    return words;
}

Words words_copy(Words words, Arena *arena) {
    Words copy = {0};
    for (uint32_t i = 0; i < words.count; i++) {
        VECTOR_PUSH(arena, copy, arena_copy(arena, words.items[i], strlen(words.items[i]) + 1));
    }
    return copy;
}
