/* Loads and starts the Python that `ssaudio world` has named in a file beside this library.
 *
 * The file has a path on each line, absolute or from its own folder: Python's program, from which
 * Python finds its modules; any libraries that it needs; and last, Python's own library.
 * Python's functions are looked up by name, so that one build serves 3.11 and later.
 */
#define _GNU_SOURCE /* NOLINT: glibc hides dladdr without it */
#include "interpreter.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "system.h"

#define PATHS_FILE "ssaudio_world.paths"

/* In links.c, which build_ffi.py writes. */
extern struct links python_links;
extern const char start_script[];

typedef struct {
    int kind; /* 0 if all is well */
    const char *function, *message;
    int exit_code;
} PyStatus;

typedef struct {
    int unchanged[7];
#ifdef _WIN32
    int legacy_windows_fs_encoding;
#endif
    int utf8_mode;
    int rest[64];
} PyPreConfig;

/* Its fields differ in each version, so only Python's functions touch them. */
typedef struct {
    uint64_t room[512];
} PyConfig;

#define PYTHON_FUNCTIONS(X)                                                                        \
    X(int, Py_IsInitialized, void)                                                                 \
    X(void, PyPreConfig_InitIsolatedConfig, PyPreConfig *)                                         \
    X(PyStatus, Py_PreInitialize, const PyPreConfig *)                                             \
    X(void, PyConfig_InitIsolatedConfig, PyConfig *)                                               \
    X(PyStatus, PyConfig_SetBytesArgv, PyConfig *, ptrdiff_t, char *const *)                       \
    X(PyStatus, Py_InitializeFromConfig, const PyConfig *)                                         \
    X(void, PyConfig_Clear, PyConfig *)                                                            \
    X(void *, PyEval_SaveThread, void)                                                             \
    X(int, PyGILState_Ensure, void)                                                                \
    X(void, PyGILState_Release, int)                                                               \
    X(void *, Py_BuildValue, const char *, ...)                                                    \
    X(void *, PyRun_StringFlags, const char *, int, void *, void *, void *)                        \
    X(void, PyErr_Print, void)                                                                     \
    X(void *, PyDict_GetItemString, void *, const char *)                                          \
    X(const char *, PyBytes_AsString, void *)

#define DECLARE(result, name, ...) static result (*name)(__VA_ARGS__);
PYTHON_FUNCTIONS(DECLARE)

static char name[2 * PATH_BYTES], program[2 * PATH_BYTES];

const char *python_name(void) { return name; }

static const char *find_functions(void *python) {
#define FIND(result, name, ...)                                                                    \
    name = (result (*)(__VA_ARGS__))find_function(python, #name);                                  \
    if (!name) return "it has no " #name;
    PYTHON_FUNCTIONS(FIND)
    return NULL;
}

/* Makes `name` the full path, so that a failure speaks of the file that it came from. */
static char *locate(const char *own_path, const char *path) {
    const char *last = strrchr(own_path, SEPARATOR);
    int folder = last && !is_absolute(path) ? (int)(last + 1 - own_path) : 0;
    snprintf(name, sizeof name, "%.*s%s", folder, own_path, path);
    return name;
}

static const char *next_line(char **rest) {
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    *rest = end + strspn(end, "\r\n");
    *end = 0;
    return line;
}

static const char *load(void) {
    const char *own_path = pin_own_library();
    FILE *paths = open_file(locate(own_path, PATHS_FILE));
    if (!paths) return "the file is missing; keep together all that `ssaudio world` wrote";
    static char text[16 * PATH_BYTES];
    text[fread(text, 1, sizeof text - 1, paths)] = 0;
    fclose(paths);

    char *rest = text;
    memcpy(program, locate(own_path, next_line(&rest)), sizeof program);
    void *python = hosts_python();
    if (python) {
        snprintf(name, sizeof name, "the host's own Python");
        return find_functions(python);
    }
    while (*rest) {
        locate(own_path, next_line(&rest));
        python = open_library(name, !*rest);
        if (!python) return library_error();
    }
    memcpy(name, program, sizeof name);
    return python ? find_functions(python) : PATHS_FILE " names no library";
}

/* Isolated, it reads no variables, and leaves signals, the locale and stdio alone. */
static PyStatus initialize(void) {
    PyPreConfig preconfig;
    PyPreConfig_InitIsolatedConfig(&preconfig);
    preconfig.utf8_mode = 1;
    PyStatus status = Py_PreInitialize(&preconfig);
    if (status.kind) return status;

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    status = PyConfig_SetBytesArgv(&config, 1, (char *[]){program});
    if (!status.kind) status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    return status;
}

static const char *run_start_script(bool is_ours) {
    enum { AS_A_FILE = 257 };
    const char *failure = "its start failed";
    int state = PyGILState_Ensure();
    unsigned long long links = (uintptr_t)&python_links;
    void *globals = Py_BuildValue("{sKsi}", "links", links, "is_ours", is_ours);
    if (globals && PyRun_StringFlags(start_script, AS_A_FILE, globals, globals, NULL))
        failure = PyBytes_AsString(PyDict_GetItemString(globals, "failure"));
    else
        PyErr_Print();
    PyGILState_Release(state);
    return *failure ? failure : NULL;
}

const char *start_python(void) {
    const char *failure = load();
    if (failure) return failure;
    bool is_ours = !Py_IsInitialized();
    if (is_ours) {
        PyStatus status = initialize();
        if (status.kind) return status.message ? status.message : "it exited";
        PyEval_SaveThread(); /* any thread may call from now on */
    }
    return run_start_script(is_ours);
}

static void (*last_call)(void);
static long python_process;

/* A forked child lacks Python's threads. */
static void make_last_call(void) {
    if (process_id() == python_process && Py_IsInitialized()) last_call();
}

void call_at_exit(void (*python_function)(void)) {
    last_call = python_function;
    python_process = process_id();
    call_before_exit(make_last_call);
}
