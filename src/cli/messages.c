#include "cli/messages.h"

#include <errno.h>
#include <stdio.h>

#include "text/characters.h"

void message_show_path(const char *path) {
    for (Bytes rest = bytes_of(path); rest.size != 0;) {
        const ShownCharacter shown = character_show(rest);
        fputs(shown.text, stderr);
        rest = (Bytes){rest.data + shown.length, rest.size - shown.length};
    }
}

const char *describe_cause(int cause) {
    return cause == ENOMEM ? "out of memory" : strerror(cause);
}

void message_cannot_read(const char *path, const char *cause) {
    message_show_path(strcmp(path, "-") == 0 ? "<input>" : path);
    fprintf(stderr, ": error: cannot read: %s\n", cause);
}

void message_cannot_write(const char *path, const char *cause, const char *other) {
    message_show_path(strcmp(path, "-") == 0 ? "<output>" : path);
    fprintf(stderr, ": error: cannot write: %s", cause);
    if (other != NULL) {
        fputs(" '", stderr);
        message_show_path(other);
        fputc('\'', stderr);
    }
    fputc('\n', stderr);
}
