/* Both programs: each runs `entry.py PROGRAM ARGUMENTS` in the Python beside it, and speaks up if
   that cannot. Built with PROGRAM and VERSION defined, and WINDOWED for the one with no console. */

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define ROOM 2048

typedef int (*PyMain)(int, wchar_t **);

static wchar_t folder[ROOM];

static wchar_t *beside(const wchar_t *name) {
    wchar_t *path = calloc(ROOM, sizeof(wchar_t));
    _snwprintf(path, ROOM - 1, L"%ls\\%ls", folder, name);
    return path;
}

/* To the log that the window keeps. False if it cannot be written. */
static BOOL log_error(wchar_t *log, const wchar_t *details, DWORD code) {
    SYSTEMTIME now;
    GetLocalTime(&now);
    ExpandEnvironmentStringsW(L"%LOCALAPPDATA%\\cartstudio", log, ROOM - 16);
    CreateDirectoryW(log, NULL);
    FILE *file = _wfopen(wcscat(log, L"\\errors.log"), L"a");
    if (!file) return FALSE;
    fprintf(file, "CART Studio %s, %d-%02d-%02d %02d:%02d:%02d\n%ls (code 0x%lx)\n\n", VERSION,
            now.wYear, now.wMonth, now.wDay, now.wHour, now.wMinute, now.wSecond, details, code);
    return fclose(file) == 0;
}

static int fail(const wchar_t *sentence, const wchar_t *details, DWORD code) {
    static wchar_t log[ROOM], text[2 * ROOM];
    const wchar_t *form = log_error(log, details, code) ? L"%ls The details are in %ls." : L"%ls";
    _snwprintf(text, 2 * ROOM - 1, form, sentence, log);
#ifdef WINDOWED
    MessageBoxW(NULL, text, L"CART Studio", MB_ICONERROR);
#else
    fprintf(stderr, "%ls\n", text);
#endif
    return 1;
}

static int cannot_start(const wchar_t *details) {
    return fail(L"CART Studio cannot start, because a part of it is missing. "
                L"Installing it again may help.", details, GetLastError());
}

/* Windows itself would close the program without a word. */
static LONG WINAPI on_crash(EXCEPTION_POINTERS *crash) {
    static wchar_t culprit[ROOM] = L"A crash";
    HMODULE module;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                           crash->ExceptionRecord->ExceptionAddress, &module))
        GetModuleFileNameW(module, culprit, ROOM - 1);
    fail(L"CART Studio met a fault of its own, and has to close.", culprit,
         crash->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

int wmain(int count, wchar_t **words) {
    SetUnhandledExceptionFilter(on_crash);
    GetModuleFileNameW(NULL, folder, ROOM - 1);
    *wcsrchr(folder, L'\\') = 0;

    /* Without these, Python would end the process itself. */
    const wchar_t *vital[] = {L"python311._pth", L"Lib\\encodings\\__init__.py"};
    for (size_t at = 0; at < ARRAYSIZE(vital); at++)
        if (GetFileAttributesW(beside(vital[at])) == INVALID_FILE_ATTRIBUTES)
            return cannot_start(vital[at]);
    HMODULE python = LoadLibraryW(beside(L"python311.dll"));
    if (!python) return cannot_start(L"python311.dll could not be loaded");

    wchar_t **arguments = calloc(count + 3, sizeof(wchar_t *));
    arguments[0] = words[0];
    arguments[1] = beside(L"entry.py");
    arguments[2] = L"" PROGRAM;
    memcpy(arguments + 3, words + 1, (count - 1) * sizeof(wchar_t *));
    /* The program leaves through sys.exit, so this returns only if it never got going. */
    ((PyMain)(void *)GetProcAddress(python, "Py_Main"))(count + 2, arguments);
    return cannot_start(L"entry.py failed; cartstudio-batch.exe --version may print why");
}
