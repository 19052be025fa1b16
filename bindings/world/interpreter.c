/* cffi can start Python too, but then it finds no virtual environment, and a failure is fatal. */
#include <Python.h>
#include <dlfcn.h>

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

bool python_is_running(void) { return Py_IsInitialized(); }

const char *start_python(void) {
    if (python_is_running()) return NULL;
    share_python_symbols();
    PyStatus status = initialize();
    if (PyStatus_Exception(status)) return status.err_msg ? status.err_msg : "it exited";
    PyEval_SaveThread(); /* any thread may call from now on */
    return NULL;
}
