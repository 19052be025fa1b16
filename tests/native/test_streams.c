/* What a feeder decodes, and what it leaves alone. */
#include "support.h"

enum { LENGTH = 4 * RATE, BLOCK = 512, AT_HAND = 4000 };

static float noise[LENGTH], inverse[LENGTH];

typedef struct counted {
    uint64_t frames_read;
    int rests, last_rests;
} counted;

static int64_t read_counted(void *state, uint64_t frame, float *samples, uint32_t frames) {
    uint32_t count = 0;
    for (; count < frames && frame + count < LENGTH; count++) samples[count] = noise[frame + count];
    ((counted *)state)->frames_read += count;
    return count;
}

static void rest_counted(void *state, bool for_good) {
    counted *counts = state;
    CHECK(counts->last_rests == 0);
    *(for_good ? &counts->last_rests : &counts->rests) += 1;
}

typedef struct rig {
    ssa_engine *engine;
    ssa_feeder *feeder;
    counted counts;
    ssa_voice voices[2]; /* the stream, and a clip that cancels it while the two are in step */
} rig;

static void set_up(rig *r, ssa_play_params params, uint32_t frames_at_hand) {
    fill_with_noise(noise, LENGTH, 1);
    for (size_t i = 0; i < LENGTH; i++) inverse[i] = -noise[i];
    *r = (rig){.engine = plain_engine()};
    ssa_decoder decoder = {read_counted, &r->counts,   LENGTH,         1,
                           RATE,         rest_counted, frames_at_hand, {0}};
    ssa_stream *stream = NULL;
    OK(ssa_feeder_create(&r->feeder));
    OK(ssa_stream_open(&decoder, 16384, &stream));
    OK(ssa_play_stream(r->engine, stream, &params, &r->voices[0]));
    OK(ssa_feeder_add(r->feeder, stream));
    GIVES(SSA_ERROR_STREAM_PLAYED, ssa_feeder_add(r->feeder, stream));
    ssa_stream_release(stream);
    r->voices[1] = play_samples(r->engine, inverse, LENGTH, RATE, params);
}

static void tear_down(rig *r) {
    ssa_stats stats;
    OK(ssa_get_stats(r->engine, &stats));
    CHECK(stats.underruns == 0);
    ssa_feeder_destroy(r->feeder);
    CHECK(r->counts.last_rests == 1);
    ssa_engine_destroy(r->engine);
}

/* Gives the peak. */
static float run(rig *r, int blocks, bool feed) {
    float peak = 0;
    for (int block = 0; block < blocks; block++) {
        const float *heard = hear(r->engine, BLOCK);
        for (int i = 0; i < 2 * BLOCK; i++) peak = fmaxf(peak, fabsf(heard[i]));
        while (feed && ssa_feed(r->feeder)) continue;
    }
    return peak;
}

static void move_both(rig *r, float distance) {
    OK(ssa_move(r->engine, r->voices, (ssa_vec3[]){{0, 0, -distance}, {0, 0, -distance}}, 2));
}

TEST(a_stream_plays_what_is_at_hand_at_once_and_a_feeder_carries_on) {
    rig r;
    set_up(&r, ssa_default_play_params(), AT_HAND);
    CHECK(r.counts.frames_read == AT_HAND);
    CHECK(run(&r, 4, false) == 0);
    CHECK(run(&r, LENGTH / BLOCK + 2, true) == 0);
    CHECK(r.counts.frames_read == LENGTH && r.counts.last_rests == 1);
    tear_down(&r);
}

TEST(a_cold_stream_that_starts_part_of_the_way_in_comes_late_and_in_step) {
    rig r;
    ssa_play_params params = ssa_default_play_params();
    params.start = 1;
    set_up(&r, params, AT_HAND);
    CHECK(r.counts.frames_read == 0);
    CHECK(run(&r, 8, false) > 0.1);
    run(&r, 3, true);
    CHECK(run(&r, 50, true) == 0);
    tear_down(&r);
}

TEST(a_late_stream_does_not_decode_all_that_it_has_missed) {
    rig r;
    ssa_play_params params = ssa_default_play_params();
    params.start = 0.5;
    set_up(&r, params, 0);
    run(&r, 200, false);
    run(&r, 3, true);
    CHECK(r.counts.frames_read < RATE / 2);
    CHECK(run(&r, 50, true) == 0);
    tear_down(&r);
}

TEST(a_stream_out_of_earshot_is_not_decoded_and_comes_back_in_step) {
    rig r;
    ssa_play_params params = ssa_default_play_params();
    params.positioned = params.loop = true;
    params.position.x = 1000;
    set_up(&r, params, 0);
    for (int visit = 1; visit <= 3; visit++) {
        uint64_t read = r.counts.frames_read;
        CHECK(run(&r, 300, true) < 1e-6);
        CHECK(r.counts.frames_read == read && r.counts.rests == visit);
        move_both(&r, 1);
        CHECK(run(&r, 8, false) > 0.1);
        run(&r, 3, true);
        CHECK(run(&r, 50, true) < 1e-6);
        for (int tick = 0; tick < 20; tick++) {
            move_both(&r, (float)(1000 + tick));
            CHECK(run(&r, 1, true) < 1e-6);
        }
    }
    tear_down(&r);
}

TEST(offline_a_stream_that_comes_back_into_earshot_is_exact) {
    rig r;
    ssa_play_params params = ssa_default_play_params();
    params.positioned = params.loop = true;
    params.rate = 1.1f;
    set_up(&r, params, AT_HAND);
    OK(ssa_set_offline(r.engine, true));
    for (uint64_t seed = 1, turn = 0; turn < 40; turn++) {
        move_both(&r, draw(&seed, 2) ? 1 : 1000);
        CHECK(run(&r, (int)draw(&seed, 60), false) < 1e-6);
    }
    CHECK(r.counts.frames_read < ssa_frames_rendered(r.engine));
    tear_down(&r);
}

TEST(a_feeder_refuses_null_and_a_stream_with_no_decoder) {
    ssa_feeder *feeder = NULL;
    ssa_stream *stream = NULL;
    GIVES(SSA_ERROR_NULL, ssa_feeder_create(NULL));
    OK(ssa_feeder_create(&feeder));
    OK(ssa_stream_create(4096, 1, RATE, &stream));
    GIVES(SSA_ERROR_NULL, ssa_feeder_add(NULL, stream));
    GIVES(SSA_ERROR_NULL, ssa_feeder_add(feeder, NULL));
    GIVES(SSA_ERROR_STREAM_KIND, ssa_feeder_add(feeder, stream));
    CHECK(!ssa_feed(NULL) && !ssa_feed(feeder));
    ssa_stream_release(stream);
    ssa_feeder_destroy(feeder);
    ssa_feeder_destroy(NULL);
}
