/* A failed allocation is an error that leaves nothing behind. main.c checks each test for leaks. */
#include "support.h"

#ifdef __linux__
TEST(each_allocation_of_an_engine_can_fail) {
    ssa_config config = test_config(NULL);
    config.sample_rate = SSA_MIN_ENGINE_RATE;
    config.channels = 1;
    ssa_engine *engine = create_engine(config);
    long kept = live_allocations(), failures = 0;
    ssa_engine_destroy(engine);
    for (engine = NULL; !engine; failures++) {
        CHECK(live_allocations() == 0);
        fail_allocation(failures);
        ssa_result result = ssa_engine_create(&config, &engine);
        CHECK(result == (engine ? SSA_OK : SSA_ERROR_MEMORY));
    }
    fail_allocation(-1);
    CHECK(failures > kept);
    ssa_engine_destroy(engine);
}

TEST(a_bus_can_be_added_after_memory_was_short) {
    ssa_engine *engine = plain_engine();
    ssa_bus_config config = ssa_default_bus_config();
    config.name[0] = 'a';
    ssa_play_params params = ssa_default_play_params();
    long failures = 0;
    for (ssa_result result = SSA_ERROR_MEMORY; result; failures++) {
        GIVES(SSA_ERROR_MEMORY, result);
        GIVES(SSA_ERROR_BUS, ssa_find_bus(engine, "a", &params.bus));
        hear(engine, SSA_QUANTUM);
        fail_allocation(failures);
        result = ssa_add_bus(engine, &config, &params.bus);
    }
    fail_allocation(-1);
    CHECK(failures > 1 && params.bus == SSA_BUILTIN_BUSES);
    play_samples(engine, (float[]){0.5f}, 1, RATE, params);
    CHECK(hear(engine, 1)[0] == 0.5f);
    ssa_engine_destroy(engine);
}

TEST(clips_and_streams_report_that_memory_is_short) {
    ssa_clip *clip = NULL;
    ssa_stream *stream = NULL;
    fail_allocation(0);
    GIVES(SSA_ERROR_MEMORY, ssa_clip_create((float[]){0}, 1, 1, RATE, &clip));
    fail_allocation(0);
    GIVES(SSA_ERROR_MEMORY, ssa_stream_create(4096, 1, RATE, &stream));
    CHECK(!clip && !stream);
}

TEST(a_clip_is_freed_by_the_commit_after_its_last_voice) {
    ssa_engine *engine = plain_engine();
    long without_clip = live_allocations();
    play_samples(engine, (float[]){1}, 1, RATE, ssa_default_play_params());
    hear(engine, 1000);
    CHECK(live_allocations() == without_clip + 1);
    OK(ssa_commit(engine));
    CHECK(live_allocations() == without_clip);
    ssa_engine_destroy(engine);
}
#endif
