#include "passes/side_files.h"

// `count` if there is none.
static uint32_t find_file(const SideFile *files, uint32_t count, const char *path) {
    uint32_t index = 0;
    while (index < count && strcmp(files[index].path, path) != 0) {
        index++;
    }
    return index;
}

void side_files_request(SideFiles *files, const char *path) {
    if (find_file(files->inputs.items, files->inputs.count, path) == files->inputs.count) {
        VECTOR_PUSH(files->arena, files->inputs, (SideFile){.path = path});
    }
}

Bytes side_files_input(const SideFiles *files, const char *path) {
    const uint32_t index = find_file(files->inputs.items, files->inputs.count, path);
    if (index == files->inputs.count || files->inputs.items[index].contents.data == NULL) {
        fail(files->arena->failure, "the file '%s' has not been supplied", path);
    }
    return files->inputs.items[index].contents;
}

void side_files_write(SideFiles *files, const char *path, Bytes contents) {
    for (uint32_t i = 0; i < files->outputs.count; i++) {
        if (files->outputs.items[i].path == path) {
            files->outputs.items[i].contents = contents;
            return;
        }
    }
    VECTOR_PUSH(files->arena, files->outputs, (SideFile){path, contents});
}
