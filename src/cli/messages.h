// The program's own errors, on standard error. The path "-" is the standard stream.
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

// Made safe for a terminal.
void message_show_path(const char *path);

// For a value of `errno`.
const char *describe_cause(int cause);

void message_cannot_read(const char *path, const char *cause);

// `other`, unless NULL, is a path that ends the sentence.
void message_cannot_write(const char *path, const char *cause, const char *other);

#endif
