#include "driver/list_files.h"

// Takes an argument that names a file, and returns the argument to keep.
typedef const char *ListAction(SideFiles *files, const char *argument);

static void act_on(SideFiles *files, const char **argument, ListAction *action) {
    if (*argument != NULL && **argument == '@') {
        *argument = action(files, *argument);
    }
}

static void for_each_list(Options *options, ListAction *action) {
    PassOptions *const pass = &options->pass;
    for (uint32_t i = 0; i < pass->shared_arguments.count; i++) {
        act_on(pass->files, &pass->shared_arguments.items[i].value, action);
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
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    const Bytes file = side_files_input(files, argument + 1);
    if (memchr(file.data, '\0', file.size) != NULL) {
        fail(files->arena->failure, "the list in '%s' is not text in UTF-8", argument + 1);
    }
    char *const text = arena_allocate(files->arena, file.size + 1);
    size_t size = 0;
    for (size_t i = bytes_start_with(file, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
         i < file.size; i++) {
        if (file.data[i] != '\r' && file.data[i] != '\n') {
            text[size++] = (char)file.data[i];
        } else if (size != 0 && text[size - 1] != '\n') {
            text[size++] = '\n';
        }
    }
    text[size - (size != 0 && text[size - 1] == '\n')] = '\0';
    return text;
}

void list_files_request(Options *options) {
    for_each_list(options, request);
}

void list_files_substitute(Options *options) {
    for_each_list(options, substitute);
}
