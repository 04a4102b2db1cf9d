// Usage: spec_runner MODE EXEMPTIONS SCRIPT...
//
// MODE is `plain` or an `-O` flag. The scripts are named as in the list of exemptions: by their
// paths within the suite. Prints each failure, then the counts.
#include <stdio.h>
#include <stdlib.h>

#include "spec/script.h"

typedef struct Suite {
    const char *level;
    const char *exemptions_path;
    size_t passed;
    size_t exempt;
    size_t failed;
} Suite;

typedef struct FileRun {
    Suite *suite;
    const char *path;
    Context *context;
    Script script;
    size_t line;            // Of the directive being run,
    size_t line_offset;     // which is here.
    IndexVector never_hold; // The lines of the exempt directives.
    IndexVector may_not_hold;
} FileRun;

// Leaves a terminator after the contents.
static Bytes read_file(Arena *arena, const char *path) {
    enum { PIECE = 1 << 16 };
    Buffer contents = {.arena = arena};
    FILE *const file = fopen(path, "rb");
    if (file == NULL) {
        fail(arena->failure, "cannot read %s", path);
    }
    for (size_t size = PIECE; size == PIECE; contents.size += size) {
        size = fread(buffer_reserve(&contents, PIECE), 1, PIECE, file);
    }
    fclose(file);
    contents.data[contents.size] = '\0';
    return buffer_bytes(&contents);
}

// A line of the list is `PATH:LINE`, then `always` or `optimized`, then the reason.
static void read_exemptions(FileRun *run, Arena *arena) {
    const char *text = (const char *)read_file(arena, run->suite->exemptions_path).data;
    const size_t path_size = strlen(run->path);
    for (; (text = strchr(text, '\n')) != NULL; text++) {
        if (strncmp(text + 1, run->path, path_size) != 0 || text[1 + path_size] != ':') {
            continue;
        }
        char *rest = NULL;
        const uint32_t line = (uint32_t)strtoul(text + path_size + 2, &rest, 10);
        if (strncmp(rest + strspn(rest, " "), "always", strlen("always")) == 0) {
            VECTOR_PUSH(arena, run->never_hold, line);
        } else if (run->suite->level != NULL) {
            VECTOR_PUSH(arena, run->may_not_hold, line);
        }
    }
}

static bool has_line(IndexVector lines, size_t line) {
    for (uint32_t i = 0; i < lines.count; i++) {
        if (lines.items[i] == line) {
            return true;
        }
    }
    return false;
}

static void report(const FileRun *run, const char *message) {
    printf("%s:%zu: %s\n", run->path, run->line, message);
    run->suite->failed++;
}

static void run_directive(void *script) {
    script_run_directive(script);
}

// An exempt directive still runs, so that the list cannot outlive its reasons.
static void judge_directive(FileRun *run) {
    Failure *const failure = run->script.arena->failure;
    const bool never_holds = has_line(run->never_hold, run->line);
    if (failure_guard(failure, run_directive, &run->script)) {
        if (never_holds) {
            report(run, "the directive holds, yet it is exempt");
        } else {
            run->suite->passed++;
        }
    } else if (never_holds || has_line(run->may_not_hold, run->line)) {
        run->suite->exempt++;
    } else {
        report(run, failure->diagnostic.message);
    }
}

// Such a script is in a folder that is named after the feature.
static FeatureSet proposal_of(const char *path) {
    const char *const end = strrchr(path, '/');
    const char *const start = strchr(path, '/');
    return start == end
               ? FEATURE_MVP
               : feature_from_name((Bytes){(const uint8_t *)start + 1, (size_t)(end - start - 1)});
}

static void run_file(void *state) {
    FileRun *const run = state;
    Script *const script = &run->script;
    Arena *const arena = &context_main_worker(run->context)->lasting;
    read_exemptions(run, arena);
    script_begin(script, run->context, read_file(arena, run->path), run->suite->level,
                 proposal_of(run->path));
    if (!script_at_directive(script)) {
        script_run_fields(script);
        run->suite->passed++;
        return;
    }
    for (Lexer next = script->lexer; next.token.kind != TOKEN_END; lexer_skip_form(&next)) {
        for (; run->line_offset < lexer_offset(&next); run->line_offset++) {
            run->line += script->source.data[run->line_offset] == '\n';
        }
        script->lexer = next;
        judge_directive(run);
        lexer_expect(&next, TOKEN_OPEN);
    }
}

int main(int count, char **arguments) {
    if (count < 4) {
        fputs("usage: spec_runner MODE EXEMPTIONS SCRIPT...\n", stderr);
        return EXIT_FAILURE;
    }
    Suite suite = {.level = strcmp(arguments[1], "plain") == 0 ? NULL : arguments[1],
                   .exemptions_path = arguments[2]};
    for (int i = 3; i < count; i++) {
        FileRun run = {
            .suite = &suite, .path = arguments[i], .context = context_create(1), .line = 1};
        if (run.context == NULL) {
            return EXIT_FAILURE;
        }
        Failure *const failure = &context_main_worker(run.context)->failure;
        if (!failure_guard(failure, run_file, &run)) {
            report(&run, failure->diagnostic.message);
        }
        context_destroy(run.context);
        fflush(stdout);
    }
    printf("%s: %d scripts, %zu directives passed, %zu exempt, %zu failed\n", arguments[1],
           count - 3, suite.passed, suite.exempt, suite.failed);
    return suite.failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
