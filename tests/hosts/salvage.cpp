// Grabs, cuts, splits and collides through the world library, to scene.raw. A second world, with
// entities of the same numbers, ticks in between.
#include <cstdio>
#include <cstdlib>

#include <ssaudio_world.h>

static ssa_world *world;

static void check(ssa_world_result result) {
    if (result == SSA_WORLD_OK) return;
    std::fprintf(stderr, "%s\n", ssa_world_message());
    std::exit(1);
}

static ssa_entity with(ssa_entity entity, const char *component,
                       const ssa_field *fields = nullptr) {
    if (!entity) check(ssa_world_spawn(world, &entity));
    check(ssa_world_set(world, entity, component, fields));
    return entity;
}

static ssa_entity at(double x) { return with(0, "Position", SSA_FIELDS(ssa_number("x", x))); }

int main() {
    static ssa_mix mix;
    ssa_default_mix(&mix);
    mix.tuning.pressure_time = 0.25f;
    float impulse[] = {0.5f, 0, -0.25f, 0.125f}, out[2 * 735];
    ssa_clip *room;
    ssa_clip_create(impulse, 4, 1, 44100, &room);
    mix.room = room;
    ssa_config config = ssa_default_config();
    config.sample_rate = 44100;
    config.seed = 3;
    config.mix = &mix;

    check(ssa_world_create(SSA_WORLD_OFFLINE, nullptr, nullptr, &world));
    ssa_world *other = world;
    with(with(at(1), "Emitter", SSA_FIELDS(ssa_text("sound", "clang.wav"))), "Listener");
    check(ssa_world_create(SSA_WORLD_OFFLINE, &config, SSA_FIELDS(ssa_number("units_per_meter", 2)),
                           &world));
    ssa_clip_release(room);

    check(ssa_world_load(world, "hum", "hüm.wav"));
    ssa_entity player =
        with(with(at(0), "WarpState"), "Listener", SSA_FIELDS(ssa_vector("forward", 1, -1, 0)));
    with(at(4), "WarpPuddle", SSA_FIELDS(ssa_number("radius", 1)));
    with(0, "MusicTrack", SSA_FIELDS(ssa_text("sound", "music.wav"), ssa_number("fade", 0)));
    with(0, "Ambience", SSA_FIELDS(ssa_text("sound", "hum"), ssa_number("gain", 0.5)));
    ssa_entity air = with(0, "Environment"), core = with(with(at(9), "Part"), "Reactor");
    ssa_entity panel = with(with(at(6), "Part"), "AudioMaterial",
                            SSA_FIELDS(ssa_text("tag", "clang.wav"), ssa_text("family", "hum"),
                                       ssa_number("mass", 40)));
    with(panel, "Emitter", SSA_FIELDS(ssa_text("sound", "hum"), ssa_number("rate", 1.5)));
    ssa_entity joint = with(0, "Joint", SSA_FIELDS(ssa_number("a", core), ssa_number("b", panel)));
    ssa_entity pieces[] = {at(5), at(7)};

    std::FILE *file = std::fopen("scene.raw", "wb");
    for (int tick = 0; tick < 300; tick++) {
        ssa_vec3 position = {tick / 32.0f, 0.5f, 0};
        check(ssa_world_move(world, &player, &position, 1));
        if (tick == 10) check(ssa_world_play(world, "clang.wav", core, nullptr, nullptr));
        if (tick == 30) with(air, "Environment", SSA_FIELDS(ssa_number("pressure", 0)));
        if (tick == 60) with(player, "Hands", SSA_FIELDS(ssa_number("left", panel)));
        if (tick == 90) check(ssa_world_collide(world, panel, core, nullptr));
        if (tick == 120) check(ssa_world_delete(world, joint));
        if (tick == 150) {
            with(pieces[0], "AudioMaterial", SSA_FIELDS(ssa_number("mass", 4)));
            check(ssa_world_split(world, panel, pieces, 2, pieces[1]));
            check(ssa_world_delete(world, panel));
        }
        if (tick == 180)
            check(ssa_world_collide(world, pieces[0], pieces[1],
                                    SSA_FIELDS(ssa_number("intensity", 0.5))));
        if (tick == 210) ssa_bus_set(ssa_world_engine(world), SSA_BUS_MUSIC, SSA_PARAM_GAIN, 2, 0);
        if (tick == 240) check(ssa_world_remove(world, player, "Hands"));
        check(ssa_world_tick(other));
        ssa_world_render(other, out, 735);
        check(ssa_world_tick(world));
        ssa_world_render(world, out, 735);
        std::fwrite(out, sizeof out, 1, file);
    }
    std::fclose(file);
    ssa_world_destroy(other);
    ssa_world_destroy(world);
}
