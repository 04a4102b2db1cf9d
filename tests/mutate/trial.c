#include "mutate/trial.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "mutate/mutations.h"
#include "wasm_opt_c.h"

static const char *const ALWAYS[] = {"--verify-each",
                                     "--fuzz-exec",
                                     "--fuzz-exec-briefly",
                                     "--jobs=1",
                                     "--quiet",
                                     "--enable-stack-switching",
                                     "--enable-custom-descriptors"};

static const char *crash_path;
static const Case *volatile case_on_trial;

static bool has_word(Words words, const char *start) {
    for (uint32_t i = 0; i < words.count; i++) {
        if (bytes_start_with(bytes_of(words.items[i]), start)) {
            return true;
        }
    }
    return false;
}

static Verdict optimize(Bytes module, Words words, Arena *arena) {
    WasmOptCJob *const job = wasm_opt_c_create(words.items, words.count);
    Verdict verdict = {0};
    if (wasm_opt_c_run(job, module.data, module.size)) {
        const WasmOptCBytes output = wasm_opt_c_output(job);
        verdict.output = bytes_copy(arena, (Bytes){output.data, output.size});
    } else {
        verdict.fault = arena_copy(arena, wasm_opt_c_error(job), strlen(wasm_opt_c_error(job)) + 1);
    }
    wasm_opt_c_destroy(job);
    return verdict;
}

static Verdict print(Bytes module, Arena *arena) {
    const char *words[] = {"--emit-text", "--quiet"};
    Verdict verdict = optimize(module, (Words){words, COUNT_OF(words), 0}, arena);
    Buffer text = {.arena = arena};
    buffer_printf(&text, "%.*s", (int)verdict.output.size, (const char *)verdict.output.data);
    verdict.output = buffer_bytes(&text);
    return verdict;
}

// `--fast-math` may change the bits of a NaN, which these instructions show.
static bool shows_nan_bits(Bytes module, Arena *arena) {
    static const char *const telltales[] = {".reinterpret_f", "f32.store", "f64.store", ".copysign",
                                            "v128",           "f32x4",     "f64x2"};
    const char *const text = (const char *)print(module, arena).output.data;
    bool shows = false;
    for (size_t i = 0; i < COUNT_OF(telltales); i++) {
        shows |= strstr(text, telltales[i]) != NULL;
    }
    return shows;
}

static bool is_excused(Case subject, const char *fault, Arena *arena) {
    if (strstr(fault, "--fuzz-exec") != NULL) {
        return has_word(subject.words, "--fast-math") && shows_nan_bits(subject.module, arena);
    }
    // A mutation may take away the export of a constructor.
    return has_word(subject.words, "--eval-ctors") && strstr(fault, "export") != NULL;
}

Verdict case_run(Case subject, Arena *arena) {
    Words words = words_copy(subject.words, arena);
    for (size_t i = 0; i < COUNT_OF(ALWAYS); i++) {
        VECTOR_PUSH(arena, words, ALWAYS[i]);
    }
    case_on_trial = &subject;
    Verdict verdict = optimize(subject.module, words, arena);
    case_on_trial = NULL;
    if (verdict.fault != NULL && is_excused(subject, verdict.fault, arena)) {
        verdict.fault = NULL;
    }
    return verdict;
}

uint64_t fault_kind(const char *fault) {
    if (strstr(fault, "--fuzz-exec") != NULL) {
        return 0;
    }
    uint64_t hash = 1;
    for (; *fault != '\0'; fault++) {
        hash = isxdigit((unsigned char)*fault) ? hash : hash_mix(hash, (uint8_t)*fault);
    }
    return hash;
}

static bool fails_alike(Case subject, const char *fault, Arena *arena) {
    const ArenaMark mark = arena_mark(arena);
    const char *const own = case_run(subject, arena).fault;
    const bool is_alike = own != NULL && fault_kind(own) == fault_kind(fault);
    arena_release(arena, mark);
    return is_alike;
}

static Case reduce_words(Case subject, const char *fault, Arena *arena) {
    for (uint32_t dropped = subject.words.count; dropped-- > 0;) {
        Case shorter = {.module = subject.module};
        for (uint32_t i = 0; i < subject.words.count; i++) {
            if (i != dropped || strstr(subject.words.items[i], "--ctor-steps") != NULL) {
                VECTOR_PUSH(arena, shorter.words, subject.words.items[i]);
            }
        }
        subject = fails_alike(shorter, fault, arena) ? shorter : subject;
    }
    return subject;
}

Case case_reduce(Case subject, const char *fault, Arena *arena) {
    enum { PATIENCE = 1000 };
    Random random = random_make(0);
    subject = reduce_words(subject, fault, arena);
    for (uint32_t failures = 0; failures < PATIENCE; failures++) {
        const Case smaller = {mutant_shrink(&random, subject.module, arena), subject.words};
        if (smaller.module.size != 0 && smaller.module.size < subject.module.size &&
            fails_alike(smaller, fault, arena)) {
            subject = smaller;
            failures = 0;
        }
    }
    return reduce_words(subject, fault, arena);
}

// NOLINTBEGIN(bugprone-signal-handler): see `save_crash`
static void write_file(const char *path, Bytes contents) {
    FILE *const file = fopen(path, "wb");
    const bool is_written =
        file != NULL && fwrite(contents.data, 1, contents.size, file) == contents.size;
    if (file == NULL || fclose(file) != 0 || !is_written) {
        perror(path);
    }
}

void case_save(Case subject, const char *fault, const char *name, Arena *arena) {
    Buffer text = {.arena = arena};
    buffer_printf(&text, ";;");
    for (uint32_t i = 0; i < subject.words.count; i++) {
        buffer_printf(&text, " %s", subject.words.items[i]);
    }
    buffer_printf(&text, " => %.*s\n", (int)strcspn(fault, "\n"), fault);
    printf("%s.wat: %s", name, (const char *)text.data + strlen(";; "));
    buffer_append(&text, print(subject.module, arena).output);

    Buffer path = {.arena = arena};
    buffer_printf(&path, "%s.wat", name);
    write_file((const char *)path.data, buffer_bytes(&text));
    path.size = 0;
    buffer_printf(&path, "%s.wasm", name);
    write_file((const char *)path.data, subject.module);
}

// The process ends either way, so it may as well risk what is not safe in a handler.
static void save_crash(int number) {
    signal(number, SIG_DFL);
    const Case *const subject = case_on_trial;
    if (subject != NULL) {
        write_file(crash_path, subject->module);
        fprintf(stderr, "%s: signal %d under", crash_path, number);
        for (uint32_t i = 0; i < subject->words.count; i++) {
            fprintf(stderr, " %s", subject->words.items[i]);
        }
        fputc('\n', stderr);
    }
    raise(number);
}
// NOLINTEND(bugprone-signal-handler)

void cases_save_crashes(const char *path) {
    static const int numbers[] = {SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGINT, SIGTERM};
    crash_path = path;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        signal(numbers[i], save_crash);
    }
}
