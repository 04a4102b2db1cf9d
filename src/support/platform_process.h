// What ISO C11 lacks for files and signals. It is for the program alone, never the library, and has
// a version for each system, as platform.h has. A failure leaves its cause in `errno`. On Windows,
// arguments and paths are UTF-8, which the C library's own calls for files do not take.
#ifndef SUPPORT_PLATFORM_PROCESS_H
#define SUPPORT_PLATFORM_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Makes a closed pipe or a file size limit fail a write, and not kill the process. Also makes the
// standard streams binary, and lets threads share one heap.
void platform_prepare_process(void);

// Signals

// The signals that are held back, in the system's own terms.
typedef struct SignalHold {
    uint32_t signals;
} SignalHold;

// Holds back the signals that ask the process to end. Those that it ignores stay ignored.
SignalHold platform_hold_signals(void);

// Whether one of them has come.
bool platform_is_interrupted(SignalHold hold);

// If one has come, it now ends the process.
void platform_release_signals(SignalHold hold);

// Files

// Not FILENAME_MAX: on Windows that is 260, too few bytes for even a legal path in UTF-8.
enum { PATH_SIZE = 4096 };

// Each character after which a path may have a file's own name.
extern const char platform_path_separators[];

bool platform_is_terminal(FILE *stream);

typedef enum FileKind {
    FILE_KIND_UNKNOWN,
    FILE_KIND_ABSENT,
    FILE_KIND_REGULAR,
    FILE_KIND_DEVICE, // Such as a terminal or /dev/null, which keeps nothing.
    FILE_KIND_OTHER,  // Such as a pipe.
} FileKind;

// Whatever the system does not tell is 0.
typedef struct FileStatus {
    FileKind kind;
    uint64_t volume; // These two identify the file; or its folder, if it is absent.
    uint64_t number;
    uint64_t size;     // Of a regular file.
    uint64_t modified; // Likewise; only for comparing.
} FileStatus;

FileStatus platform_stream_status(FILE *stream);

// `target` gets the path with symbolic links followed, even to a file that is absent. The kind is
// unknown, with `errno` set, if no file can be there.
FileStatus platform_locate(const char *path, char target[PATH_SIZE]);

// Whether a new file could take the place of this regular one unnoticed: it may be written, is open
// nowhere, and has no other name, no mount and no attributes of its own. False if that is not
// known.
bool platform_is_replaceable(const char *path);

FILE *platform_open_to_read(const char *path);
void platform_remove_file(const char *path);

// Fails if the file exists. Only the user may open one that `is_private`.
FILE *platform_create_file(const char *path, bool is_private);

// Gives a file the owner and mode of the one at `path`.
bool platform_succeed_file(FILE *successor, const char *path);

// Renames a file onto a regular file or none, in one step. Unless it `must_last`, this skips the
// wait for the disk that some file systems add to guard against a power cut.
bool platform_replace_file(const char *from, const char *to, bool must_last);

// Opens a file that exists, to be written over from its start. Where the system allows, a regular
// one keeps its room on the disk until `platform_end_file` makes it end after what was written.
FILE *platform_open_in_place(const char *path);
bool platform_end_file(FILE *stream);

// Waits until what has been written is on the disk.
bool platform_make_last(FILE *stream);

// The folder for temporary files, without a separator at its end.
const char *platform_temporary_folder(void);

#endif
