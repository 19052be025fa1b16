/* cffi can start Python too, but then it finds no virtual environment, and a failure is fatal. */
#include <Python.h>
#include <dlfcn.h>
#include <pthread.h>

#include "interpreter.h"

/* Extensions look for Python's symbols among the global ones, and dlopen makes ours local. */
static void share_python_symbols(void) {
    Dl_info python;
    if (dladdr((const void *)&PyBaseObject_Type, &python))
        dlopen(python.dli_fname, RTLD_NOW | RTLD_GLOBAL | RTLD_NOLOAD);
}

static PyStatus initialize(void) {
    PyPreConfig preconfig;
    PyPreConfig_InitIsolatedConfig(&preconfig);
    preconfig.utf8_mode = 1;
    PyStatus status = Py_PreInitialize(&preconfig);
    if (PyStatus_Exception(status)) return status;

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.isolated = 0; /* it would hide an ssaudio from `pip install --user` */
    config.user_site_directory = 1;
    status = PyConfig_SetBytesString(&config, &config.executable, PYTHON_EXECUTABLE);
    if (!PyStatus_Exception(status)) status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    return status;
}

const char *start_python(void) {
    if (Py_IsInitialized()) return NULL;
    share_python_symbols();
    PyStatus status = initialize();
    if (PyStatus_Exception(status)) return status.err_msg ? status.err_msg : "it exited";
    PyEval_SaveThread(); /* any thread may call from now on */
    return NULL;
}

const char *python_name(void) { return PYTHON_EXECUTABLE; }

void call_only_once(void (*start)(void)) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

static void (*last_call)(void);
static pid_t python_process;

/* A forked child lacks Python's threads. */
static void make_last_call(void) {
    if (getpid() == python_process && Py_IsInitialized()) last_call();
}

void call_at_exit(void (*python_function)(void)) {
    last_call = python_function;
    python_process = getpid();
    atexit(make_last_call);
}
