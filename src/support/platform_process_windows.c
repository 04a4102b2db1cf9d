// Files on Windows, whose UTF-16 the rest of the program sees as UTF-8. A new file gets its
// folder's permissions.
#include "support/platform_process.h"

#ifdef _WIN32 // Elsewhere only checkers read this file.
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

const char platform_path_separators[] = "/\\:";

// Returns the size in UTF-8, with the terminator, or 0 if it does not fit.
static int narrow(const wchar_t *wide, char *text, int capacity) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, capacity, NULL, NULL);
}

int main(int count, char **arguments);
int wmain(int count, wchar_t **wide_arguments);

// `main` alone would get its arguments in the system's code page, which lacks most characters.
int wmain(int count, wchar_t **wide_arguments) {
    enum { MOST_UNITS = 32768 }; // Of a command line. Each takes up to three bytes.
    static char text[3 * MOST_UNITS];
    static char *arguments[MOST_UNITS / 2 + 1];
    char *next = text;
    for (int i = 0; i < count; i++) {
        arguments[i] = next;
        next += narrow(wide_arguments[i], next, (int)(text + sizeof text - next));
    }
    return main(count, arguments);
}

// The console outlives the process, and a function for `atexit` can reach nothing else.
static UINT console_code_page;

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(console_code_page);
}

void platform_prepare_process(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if (platform_is_terminal(stdout) || platform_is_terminal(stderr)) {
        console_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        atexit(restore_console);
    }
}

// Paths

static int last_cause(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
        return ENOSPC;
    case ERROR_INVALID_NAME:
        return EINVAL;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_SHARING_VIOLATION:
        return EBUSY;
    default:
        return EACCES;
    }
}

// An absolute path, in the form that may be longer than MAX_PATH: `\\?\C:\x`, `\\?\UNC\host\x`. A
// device's is `\\.\NUL`.
typedef struct SystemPath {
    wchar_t text[PATH_SIZE + 8];
} SystemPath;

static bool resolve_path(const char *path, SystemPath *resolved) {
    wchar_t given[PATH_SIZE];
    wchar_t full[PATH_SIZE];
    const DWORD length = MultiByteToWideChar(CP_UTF8, 0, path, -1, given, PATH_SIZE) != 0
                             ? GetFullPathNameW(given, PATH_SIZE, full, NULL)
                             : PATH_SIZE;
    if (length == 0 || length >= PATH_SIZE) {
        errno = length == 0 ? ENOENT : ENAMETOOLONG;
        return false;
    }
    if (wcsncmp(full, L"\\\\.\\", 4) == 0 || wcsncmp(full, L"\\\\?\\", 4) == 0) {
        wcscpy(resolved->text, full);
    } else if (full[0] == L'\\') {
        wcscat(wcscpy(resolved->text, L"\\\\?\\UNC"), full + 1);
    } else {
        wcscat(wcscpy(resolved->text, L"\\\\?\\"), full);
    }
    return true;
}

// Whoever else has the file open may do anything with it. The C library would not let them delete
// it, and so cannot open a temporary file that its caller has made to vanish on closing.
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

static HANDLE open_handle(const char *path, DWORD access, DWORD sharing, DWORD disposition,
                          DWORD flags) {
    SystemPath resolved;
    if (!resolve_path(path, &resolved)) {
        return INVALID_HANDLE_VALUE;
    }
    const HANDLE handle =
        CreateFileW(resolved.text, access, sharing, NULL, disposition, flags, NULL);
    if (handle == INVALID_HANDLE_VALUE) {
        const int cause = last_cause();
        const DWORD attributes = GetFileAttributesW(resolved.text);
        const bool is_folder =
            attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
        errno = is_folder && disposition == OPEN_EXISTING ? EISDIR : cause;
    }
    return handle;
}

// Files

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
        open_handle(path, 0, SHARE_ALL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (handle == INVALID_HANDLE_VALUE) {
        return (FileStatus){0};
    }
    const FileStatus status = describe(handle);
    CloseHandle(handle);
    return status;
}

// Links need not be followed, since a file that is behind one is written in place.
FileStatus platform_locate(const char *path, char target[PATH_SIZE]) {
    SystemPath resolved;
    if (!resolve_path(path, &resolved)) {
        return (FileStatus){0};
    }
    if (narrow(resolved.text, target, PATH_SIZE) == 0) {
        errno = ENAMETOOLONG;
        return (FileStatus){0};
    }
    if (strncmp(target, "\\\\.\\", 4) == 0) { // A pipe, or a device such as NUL.
        return (FileStatus){.kind = FILE_KIND_DEVICE};
    }
    FileStatus status = describe_path(target);
    if (status.kind != FILE_KIND_UNKNOWN || errno != ENOENT) {
        return status;
    }
    char folder[PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(target, '\\') + 1 - target), target);
    status = describe_path(folder);
    return status.kind == FILE_KIND_UNKNOWN ? status
                                            : (FileStatus){.kind = FILE_KIND_ABSENT,
                                                           .volume = status.volume,
                                                           .number = status.number};
}

// A file that is open elsewhere cannot be opened without sharing.
bool platform_is_replaceable(const char *path) {
    const HANDLE handle =
        open_handle(path, GENERIC_WRITE, 0, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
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

void platform_remove_file(const char *path) {
    SystemPath resolved;
    if (resolve_path(path, &resolved)) {
        DeleteFileW(resolved.text);
    }
}

static FILE *open_stream(const char *path, DWORD access, DWORD disposition) {
    const HANDLE handle = open_handle(path, access, SHARE_ALL, disposition, FILE_ATTRIBUTE_NORMAL);
    if (handle == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    const int file = _open_osfhandle((intptr_t)handle, _O_BINARY);
    FILE *const stream = file >= 0 ? _fdopen(file, access == GENERIC_READ ? "rb" : "wb") : NULL;
    if (stream == NULL) {
        if (file >= 0) {
            _close(file);
        } else {
            CloseHandle(handle);
        }
        if (disposition == CREATE_NEW) {
            platform_remove_file(path);
        }
        errno = ENOMEM;
    }
    return stream;
}

FILE *platform_open_to_read(const char *path) {
    return open_stream(path, GENERIC_READ, OPEN_EXISTING);
}

FILE *platform_create_file(const char *path, bool is_private) {
    (void)is_private;
    return open_stream(path, GENERIC_WRITE, CREATE_NEW);
}

bool platform_succeed_file(FILE *successor, const char *path) {
    (void)successor;
    (void)path;
    return true;
}

bool platform_replace_file(const char *from, const char *to, bool must_last) {
    SystemPath source;
    SystemPath destination;
    if (!resolve_path(from, &source) || !resolve_path(to, &destination)) {
        return false;
    }
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | (must_last ? MOVEFILE_WRITE_THROUGH : 0);
    if (!MoveFileExW(source.text, destination.text, flags)) {
        errno = last_cause();
        return false;
    }
    return true;
}

FILE *platform_open_in_place(const char *path) {
    return open_stream(path, GENERIC_WRITE, OPEN_EXISTING);
}

bool platform_end_file(FILE *stream) {
    return _chsize_s(_fileno(stream), _ftelli64(stream)) == 0;
}

bool platform_make_last(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

const char *platform_temporary_folder(void) {
    static char folder[PATH_SIZE];
    const wchar_t *const wide = _wgetenv(L"TEMP");
    return wide != NULL && narrow(wide, folder, PATH_SIZE) > 1 ? folder : ".";
}
#endif
