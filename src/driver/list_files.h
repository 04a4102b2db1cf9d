// A list may stand in a file: `--pass-arg=KEY@@FILE` or `--NAME=@FILE`.
#ifndef DRIVER_LIST_FILES_H
#define DRIVER_LIST_FILES_H

#include "driver/options.h"

// Asks for those files, once the arguments have been parsed.
void list_files_request(Options *options);

// Puts the text of each in the place of its name.
void list_files_substitute(Options *options);

// The same two for the value of a tool's own option, which may be NULL.
void list_file_request(SideFiles *files, const char *argument);
const char *list_file_text(SideFiles *files, const char *argument);

#endif
