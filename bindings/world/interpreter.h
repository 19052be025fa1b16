/* All that the world library needs of the operating system: a Python, started once. */

/* Calls `function` the first time. Other threads wait until it has returned. */
void call_only_once(void (*function)(void));

/* Starts Python, unless the process already runs one, and has it answer the py_* of bridge.h.
 * Gives null, or why it could not. */
const char *start_python(void);

/* Which Python that was, for messages. */
const char *python_name(void);

/* We never shut Python down, so its own exit handlers never run. Keeps one function. */
void call_at_exit(void (*python_function)(void));
