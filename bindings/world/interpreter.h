#include <stdbool.h>

bool python_is_running(void);

/* Starts the Python that the library was built for, unless the process already runs one.
 * Gives null, or why it could not. Call it once. */
const char *start_python(void);
