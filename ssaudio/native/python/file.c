#include "file.h"

#include <stdatomic.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

static const int MOST_HELD = 0;

static intptr_t open_path(const char *path) {
    DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return (intptr_t)CreateFileW((const wchar_t *)path, GENERIC_READ, sharing, NULL, OPEN_EXISTING,
                                 FILE_ATTRIBUTE_NORMAL, NULL);
}

static void close_handle(intptr_t handle) { CloseHandle((HANDLE)handle); }

static int64_t joined(DWORD high, DWORD low) { return (int64_t)((uint64_t)high << 32 | low); }

static bool read_stamp(intptr_t handle, file_stamp *stamp) {
    const int64_t ticks_until_1970 = 116444736000000000;
    BY_HANDLE_FILE_INFORMATION info;
    if (GetFileType((HANDLE)handle) != FILE_TYPE_DISK) return false;
    if (!GetFileInformationByHandle((HANDLE)handle, &info)) return false;
    int64_t ticks = joined(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime);
    *stamp = (file_stamp){joined(info.nFileSizeHigh, info.nFileSizeLow),
                          (int64_t)((uint64_t)(ticks - ticks_until_1970) * 100),
                          (uint64_t)joined(info.nFileIndexHigh, info.nFileIndexLow)};
    return true;
}

static int64_t read_at(intptr_t handle, int64_t offset, char *out, int64_t size) {
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD done = 0;
    return ReadFile((HANDLE)handle, out, (DWORD)size, &done, &place) ? done : 0;
}

uint32_t file_current_folder(char *out, uint32_t size) {
    DWORD length = GetCurrentDirectoryW(size / 2, (wchar_t *)out);
    return length < size / 2 ? 2 * length : 0;
}
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static const int MOST_HELD = 32; /* macOS gives a process 256 descriptors */

static intptr_t open_path(const char *path) {
    struct stat status; /* merely opening a pipe would disturb its writer */
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC)
                                                               : -1;
}

static void close_handle(intptr_t handle) { close((int)handle); }

static bool read_stamp(intptr_t handle, file_stamp *stamp) {
    struct stat status;
    if (fstat((int)handle, &status) != 0) return false;
    uint64_t modified =
        (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    *stamp = (file_stamp){status.st_size, (int64_t)modified, status.st_ino};
    return true;
}

/* At an offset of its own, which a forked child cannot move. */
static int64_t read_at(intptr_t handle, int64_t offset, char *out, int64_t size) {
    return pread((int)handle, out, (size_t)size, offset);
}

uint32_t file_current_folder(char *out, uint32_t size) {
    return out && getcwd(out, size) ? (uint32_t)strlen(out) : 0;
}
#endif

static _Atomic int files_held;

bool file_examine(const char *path, file_stamp *stamp) {
    intptr_t handle = open_path(path);
    if (handle == FILE_NOT_HELD) return false;
    bool known = read_stamp(handle, stamp);
    close_handle(handle);
    return known;
}

intptr_t file_hold(const file_bytes *file) {
    bool fits = atomic_fetch_add(&files_held, 1) < MOST_HELD;
    intptr_t held = fits && file->path ? open_path(file->path) : FILE_NOT_HELD;
    if (held == FILE_NOT_HELD) atomic_fetch_sub(&files_held, 1);
    return held;
}

void file_let_go(intptr_t held) {
    if (held == FILE_NOT_HELD) return;
    close_handle(held);
    atomic_fetch_sub(&files_held, 1);
}

bool file_read(const file_bytes *file, intptr_t held, int64_t offset, char *out, int64_t size) {
    if (!file->path) {
        memcpy(out, file->data + offset, (size_t)size);
        return true;
    }
    intptr_t handle = held == FILE_NOT_HELD ? open_path(file->path) : held;
    if (handle == FILE_NOT_HELD) return false;
    int64_t done = 0;
    for (int64_t more = 1; done < size && more > 0; done += more)
        more = read_at(handle, offset + done, out + done, size - done);
    file_stamp now;
    bool same = read_stamp(handle, &now) && now.size == file->stamp.size &&
                now.modified == file->stamp.modified;
    if (handle != held) close_handle(handle);
    return same && done == size;
}
