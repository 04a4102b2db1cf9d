// Files on Windows. A new file gets its folder's permissions.
#include "support/platform_process.h"

#ifdef _WIN32 // Elsewhere only checkers read this file.
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

const char platform_path_separators[] = "/\\:";

void platform_prepare_process(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

// `_isatty` would say yes to NUL.
bool platform_is_terminal(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static FileStatus describe(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION file;
    const DWORD type = GetFileType(handle);
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &file)) {
        return (FileStatus){.kind = type == FILE_TYPE_CHAR ? FILE_KIND_DEVICE : FILE_KIND_OTHER};
    }
    const bool is_folder = (file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    return (FileStatus){
        is_folder ? FILE_KIND_OTHER : FILE_KIND_REGULAR, file.dwVolumeSerialNumber,
        join(file.nFileIndexHigh, file.nFileIndexLow), join(file.nFileSizeHigh, file.nFileSizeLow),
        join(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime)};
}

FileStatus platform_stream_status(FILE *stream) {
    return describe(handle_of(stream));
}

static FileStatus describe_path(const char *path) {
    const HANDLE handle =
        CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        const DWORD cause = GetLastError();
        errno = cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
        return (FileStatus){0};
    }
    const FileStatus status = describe(handle);
    CloseHandle(handle);
    return status;
}

// Links need not be followed, since a file that is behind one is written in place.
FileStatus platform_locate(const char *path, char target[FILENAME_MAX]) {
    if (_fullpath(target, path, FILENAME_MAX) == NULL) {
        return (FileStatus){0};
    }
    if (strncmp(target, "\\\\.\\", 4) == 0) { // A pipe, or a device such as NUL.
        return (FileStatus){.kind = FILE_KIND_DEVICE};
    }
    FileStatus status = describe_path(target);
    if (status.kind != FILE_KIND_UNKNOWN || errno != ENOENT) {
        return status;
    }
    char folder[FILENAME_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(target, '\\') + 1 - target), target);
    status = describe_path(folder);
    return status.kind == FILE_KIND_UNKNOWN ? status
                                            : (FileStatus){.kind = FILE_KIND_ABSENT,
                                                           .volume = status.volume,
                                                           .number = status.number};
}

// A file that is open elsewhere cannot be opened without sharing.
bool platform_is_replaceable(const char *path) {
    const HANDLE handle = CreateFileA(path, GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                                      FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION file;
    const bool is_replaceable = GetFileInformationByHandle(handle, &file) &&
                                file.nNumberOfLinks == 1 &&
                                (file.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0;
    CloseHandle(handle);
    return is_replaceable;
}

static FILE *open_for_writing(const char *path, int flags) {
    const int file = _open(path, _O_WRONLY | _O_BINARY | flags, _S_IREAD | _S_IWRITE);
    FILE *const stream = file >= 0 ? _fdopen(file, "wb") : NULL;
    if (file >= 0 && stream == NULL) {
        _close(file);
        if ((flags & _O_EXCL) != 0) {
            remove(path);
        }
        errno = ENOMEM;
    }
    return stream;
}

FILE *platform_create_file(const char *path, bool is_private) {
    (void)is_private;
    return open_for_writing(path, _O_CREAT | _O_EXCL);
}

bool platform_succeed_file(FILE *successor, const char *path) {
    (void)successor;
    (void)path;
    return true;
}

bool platform_replace_file(const char *from, const char *to, bool must_last) {
    if (MoveFileExA(from, to,
                    MOVEFILE_REPLACE_EXISTING | (must_last ? MOVEFILE_WRITE_THROUGH : 0))) {
        return true;
    }
    errno = EACCES;
    return false;
}

FILE *platform_open_in_place(const char *path) {
    return open_for_writing(path, 0);
}

bool platform_end_file(FILE *stream) {
    return _chsize_s(_fileno(stream), _ftelli64(stream)) == 0;
}

bool platform_make_last(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

const char *platform_temporary_folder(void) {
    const char *const folder = getenv("TEMP");
    return folder != NULL && folder[0] != '\0' ? folder : ".";
}
#endif
