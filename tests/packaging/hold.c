// For Windows: `hold.exe FILE COMMAND_LINE` runs a command while it holds a file open, as a build
// tool holds a temporary file that is to vanish, and then prints what its own handle reads.
#include <stdio.h>

#ifdef _WIN32 // Elsewhere only checkers read this file.
#include <windows.h>

int wmain(int count, wchar_t **arguments) {
    if (count != 3) {
        return 2;
    }
    const HANDLE file = CreateFileW(arguments[1], GENERIC_READ | GENERIC_WRITE,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                    OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    if (file == INVALID_HANDLE_VALUE ||
        !CreateProcessW(NULL, arguments[2], NULL, NULL, FALSE, 0, NULL, NULL, &startup, &process)) {
        return 2;
    }
    DWORD status = 2;
    WaitForSingleObject(process.hProcess, INFINITE);
    GetExitCodeProcess(process.hProcess, &status);
    char piece[4096];
    for (DWORD size; ReadFile(file, piece, sizeof piece, &size, NULL) && size != 0;) {
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), piece, size, &size, NULL);
    }
    return (int)status;
}
#endif
