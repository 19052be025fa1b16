/* Reads the voices workload that native.py sends, and times a peer on it. native.py also defines
 * the names in capitals, from workloads.py. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct workload {
    int32_t count;
    float (*clips)[CLIP_FRAMES];
    int32_t *starts;
    float *rates;
    float (*poses)[3];
} workload;

static void require(bool done, const char *step) {
    if (done) return;
    fprintf(stderr, "the peer failed to %s\n", step);
    _Exit(1);
}

static void *read_array(size_t size, size_t count) {
    void *array = calloc(count, size);
    require(array && fread(array, size, count, stdin) == count, "read the workload");
    return array;
}

static workload read_workload(void) {
    workload work;
    require(fread(&work.count, sizeof work.count, 1, stdin) == 1, "read the workload");
    work.clips = read_array(sizeof *work.clips, CLIP_COUNT);
    work.starts = read_array(sizeof *work.starts, work.count);
    work.rates = read_array(sizeof *work.rates, work.count);
    work.poses = read_array(sizeof *work.poses, (size_t)POSE_COUNT * work.count);
    return work;
}

static double cpu_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Prints ns for each voice and frame, and exits. `mix` renders `block` stereo frames. */
static _Noreturn void report(const workload *work, int block, void move(float (*)[3], int count),
                             void mix(float *out)) {
    float *out = calloc(block, 2 * sizeof *out);
    long frame = 0, moves = 0;
    double best = INFINITY;
    for (int round = 0; round < VOICE_ROUNDS; round++) {
        long first = frame;
        double begin = cpu_ns();
        for (; frame < first + VOICE_ROUND_FRAMES; frame += block) {
            if (frame >= moves * MOVE_EVERY)
                move(work->poses + moves++ % POSE_COUNT * work->count, work->count);
            mix(out);
        }
        best = fmin(best, (cpu_ns() - begin) / (double)(frame - first) / work->count);
    }
    require(out[0] != 0 || out[1] != 0, "make a sound");
    printf("%.4f\n", best);
    fflush(stdout);
    _Exit(0); /* a peer's own threads may still be running */
}
