/* A file's bytes, on disk or in memory, for any thread to read with no Python.
 * A path is as the system takes it: bytes, or on Windows UTF-16, with a zero at its end. */
#ifndef SSA_FILE_H
#define SSA_FILE_H

#include <stdbool.h>
#include <stdint.h>

/* Differs after a file has been saved again. */
typedef struct file_stamp {
    int64_t size;
    int64_t modified; /* nanoseconds since 1970 */
    uint64_t id;
} file_stamp;

typedef struct file_bytes {
    const char *path; /* one of these two */
    const char *data;
    file_stamp stamp;
} file_bytes;

enum { FILE_NOT_HELD = -1 };

/* Returns false unless it is an ordinary file that can be read. */
bool file_examine(const char *path, file_stamp *stamp);

/* Keeps a file open, so that it can be read whatever becomes of its name. Gives FILE_NOT_HELD if
 * many are held already, and always on Windows, where an open file cannot be replaced. */
intptr_t file_hold(const file_bytes *file);
void file_let_go(intptr_t held);

/* Returns false if the file has gone or changed. One that is not held is opened for the moment. */
bool file_read(const file_bytes *file, intptr_t held, int64_t offset, char *out, int64_t size);

/* Writes the current folder as a path, and gives its length in bytes, or 0 if that fails. */
uint32_t file_current_folder(char *out, uint32_t size);

#endif
