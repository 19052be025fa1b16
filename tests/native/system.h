/* Threads, and on Linux a way to prove that one makes no system call. */
#ifndef SYSTEM_H
#define SYSTEM_H

#include "support.h"

#ifdef _WIN32
#pragma push_macro("NEAR") /* which Windows defines as nothing */
#include <windows.h>
#pragma pop_macro("NEAR")
typedef HANDLE thread_handle;
#else
#include <pthread.h>
#include <sched.h>
typedef pthread_t thread_handle;
#endif

typedef struct thread {
    thread_handle handle;
    void (*run)(void *);
    void *argument;
} thread;

#ifdef _WIN32
static inline DWORD WINAPI enter_thread(void *self) {
    ((thread *)self)->run(((thread *)self)->argument);
    return 0;
}

static inline void start_thread(thread *made, void (*run)(void *), void *argument) {
    *made = (thread){.run = run, .argument = argument};
    made->handle = CreateThread(NULL, 0, enter_thread, made, 0, NULL);
    CHECK(made->handle);
}

static inline void join_thread(thread *other) { WaitForSingleObject(other->handle, INFINITE); }
static inline void let_others_run(void) { SwitchToThread(); }
#else
static inline void *enter_thread(void *self) {
    ((thread *)self)->run(((thread *)self)->argument);
    return NULL;
}

static inline void start_thread(thread *made, void (*run)(void *), void *argument) {
    *made = (thread){.run = run, .argument = argument};
    CHECK(pthread_create(&made->handle, NULL, enter_thread, made) == 0);
}

static inline void join_thread(thread *other) { pthread_join(other->handle, NULL); }
static inline void let_others_run(void) { sched_yield(); }
#endif

/* Sanitizers and emulators make system calls of their own, so a build must ask for this. */
#ifdef SEAL_AUDIO_THREAD
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From here on, any system call by this thread but its exit kills the process with SIGSYS. */
static inline void seal_thread(void) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    struct sock_fprog program = {COUNT(filter), filter};
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0);
}

static inline void leave_sealed_thread(void) { syscall(SYS_exit, 0); }
#else
static inline void seal_thread(void) {}
static inline void leave_sealed_thread(void) {}
#endif

#endif
