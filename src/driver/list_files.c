#include "driver/list_files.h"

// The keys of `--pass-arg` that name no pass and take a list. In any other value, `@` is a letter.
static const char *const LIST_KEYS[] = {
    "asyncify-imports",  "asyncify-addlist",   "asyncify-removelist",
    "asyncify-onlylist", "asyncify-blacklist", "asyncify-whitelist",
};

static bool key_takes_list(const char *key) {
    for (size_t i = 0; i < COUNT_OF(LIST_KEYS); i++) {
        if (strcmp(key, LIST_KEYS[i]) == 0) {
            return true;
        }
    }
    return false;
}

// Takes an argument that names a file, and returns the argument to keep.
typedef const char *ListAction(SideFiles *files, const char *argument);

// Names may start with `@` too, and one with a wildcard is a pattern of those.
static bool names_file(const char *argument) {
    return argument != NULL && *argument == '@' && strchr(argument, '*') == NULL;
}

static void act_on(SideFiles *files, const char **argument, ListAction *action) {
    if (names_file(*argument)) {
        *argument = action(files, *argument);
    }
}

static void for_each_list(Options *options, ListAction *action) {
    PassOptions *const pass = &options->pass;
    act_on(pass->files, &pass->kept_exports, action);
    act_on(pass->files, &pass->host_table_calls, action);
    for (uint32_t i = 0; i < pass->shared_arguments.count; i++) {
        SharedArgument *const argument = &pass->shared_arguments.items[i];
        if (key_takes_list(argument->key)) {
            act_on(pass->files, &argument->value, action);
        }
    }
    for (uint32_t i = 0; i < options->steps.count; i++) {
        Step *const step = &options->steps.items[i];
        if (step->pass != NULL && step->pass->takes_list) {
            act_on(pass->files, &step->argument, action);
        }
    }
}

static const char *request(SideFiles *files, const char *argument) {
    side_files_request(files, argument + 1);
    return argument;
}

static const char *substitute(SideFiles *files, const char *argument) {
    const Bytes file = side_files_input(files, argument + 1);
    if (memchr(file.data, '\0', file.size) != NULL) {
        fail(files->arena->failure, "the list in '%s' is not text in UTF-8", argument + 1);
    }
    Buffer text = {.arena = files->arena};
    buffer_append(&text, file);
    buffer_append_byte(&text, '\0');
    return (const char *)text.data;
}

void list_files_request(Options *options) {
    for_each_list(options, request);
}

void list_files_substitute(Options *options) {
    for_each_list(options, substitute);
}

void list_file_request(SideFiles *files, const char *argument) {
    act_on(files, &argument, request);
}

const char *list_file_text(SideFiles *files, const char *argument) {
    return names_file(argument) ? substitute(files, argument) : argument;
}
