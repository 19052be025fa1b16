/* What interpreter.c needs of the operating system, once for Windows and once for the rest.
 * Paths are UTF-8 on Windows. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { PATH_BYTES = 4096 };

typedef void (*any_function)(void);

#ifdef _WIN32
#include <windows.h>

enum { SEPARATOR = '\\' };

static const wchar_t *wide(const char *path) {
    static wchar_t text[PATH_BYTES];
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, text, PATH_BYTES) ? text : L"";
}

static bool is_absolute(const char *path) { return path[0] == '\\' || path[1] == ':'; }

static FILE *open_file(const char *path) { return _wfopen(wide(path), L"rb"); }

/* Gives this library's path. It stays loaded from now on, since Python cannot be unloaded. */
static const char *pin_own_library(void) {
    static char path[PATH_BYTES];
    static wchar_t text[PATH_BYTES];
    HMODULE own;
    DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    if (GetModuleHandleExW(flags, text, &own) && GetModuleFileNameW(own, text, PATH_BYTES))
        WideCharToMultiByte(CP_UTF8, 0, text, -1, path, PATH_BYTES - 1, NULL, NULL);
    return path;
}

static void *open_library(const char *path, bool is_python) {
    (void)is_python;
    return LoadLibraryExW(wide(path), NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
}

static const char *library_error(void) {
    static char text[PATH_BYTES];
    snprintf(text, sizeof text, "Windows could not load it (error %lu)", GetLastError());
    return text;
}

static any_function find_function(void *library, const char *name) {
    return (any_function)GetProcAddress(library, name);
}

/* Here each DLL names the Python that it calls, so that two can share a process. */
static void *hosts_python(void) { return NULL; }

static BOOL CALLBACK call(INIT_ONCE *once, void *function, void **context) {
    (void)once, (void)context;
    (*(any_function *)function)();
    return TRUE;
}

void call_only_once(any_function function) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, call, &function, NULL);
}

/* A DLL's own atexit runs after the other threads are killed, and one may have held Python's lock.
 * The C runtime's list, which Python has loaded, runs before. */
static void call_before_exit(any_function function) {
    any_function add = find_function(GetModuleHandleW(L"ucrtbase.dll"), "_crt_atexit");
    if (add) ((int (*)(any_function))add)(function);
}

static long process_id(void) { return (long)GetCurrentProcessId(); }

#else
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

enum { SEPARATOR = '/' };

static bool is_absolute(const char *path) { return path[0] == '/'; }

static FILE *open_file(const char *path) { return fopen(path, "rb"); }

static char own_path[PATH_BYTES];

/* As it loads: the path may be relative, and the host may change its folder before it calls. */
__attribute__((constructor)) static void find_own_library(void) {
    Dl_info own;
    if (!dladdr(own_path, &own) || !realpath(own.dli_fname, own_path)) own_path[0] = 0;
}

static const char *pin_own_library(void) {
    dlopen(own_path, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    return own_path;
}

/* Extensions look for Python's symbols among the global ones. */
static void *open_library(const char *path, bool is_python) {
    return dlopen(path, RTLD_NOW | (is_python ? RTLD_GLOBAL : RTLD_LOCAL));
}

static const char *library_error(void) { return dlerror(); }

static any_function find_function(void *library, const char *name) {
    return (any_function)dlsym(library, name);
}

/* Its symbols would hide those of any other, so it is the only one that can run. */
static void *hosts_python(void) {
    void *host = dlopen(NULL, RTLD_NOW);
    return dlsym(host, "Py_IsInitialized") ? host : NULL;
}

void call_only_once(any_function function) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, function);
}

static void call_before_exit(any_function function) { atexit(function); }

static long process_id(void) { return getpid(); }
#endif
