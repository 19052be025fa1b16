/* Where a voice's sound goes: to its own bus and to the resynth bus, both panned and attenuated,
 * and to the touch buses, as it is. It is resampled once for all of them. */
#ifndef SSA_SENDS_H
#define SSA_SENDS_H

#include "audio/pan.h"
#include "audio/reader.h"
#include "audio/stage.h"
#include "dsp/voice_filter.h"
#include "model/space.h"

enum { SEND_BUS, SEND_RESYNTH, SEND_GRAB, SEND_PROX, SEND_PHYSICS, SENDS };
enum { TOUCHES = SENDS - SEND_GRAB };

typedef struct ssa_pan_gain {
    float now, target;
} ssa_pan_gain;

/* All that only shaping.c uses. All zeros is a voice that nothing shapes. */
typedef struct ssa_shaping {
    ssa_pan_gain head, side, reverb; /* these glide with the pan */
    ssa_vec3 direction;
    bool gathered;
    struct ssa_ears *ears;
    float air; /* what the pressure at the source leaves of it */
    uint32_t last_reverb, next_reverb;
    float occlusion, wall_loss, wall_cutoff; /* on its way to the setting, and what that does */
    ssa_ramp way_loss;                       /* a hazard's, whose pan has the straight falloff */
    ssa_ramp way_vacuum; /* a hazard's too: what the resynthesizer has to make up for */
    ssa_ramp octaves;    /* by which its own cutoff is below open */
    float own_cutoff;
    ssa_voice_filter own, walls;
} ssa_shaping;

typedef struct ssa_sends {
    ssa_strip *bus;
    ssa_shaping *shaping; /* kept apart, so that plain voices lie close together */
    uint32_t source_channels;
    uint32_t pan_quanta_left;
    float falloff;
    uint8_t count; /* of its sends, as far as the last that is in use: 1 for its bus alone */
    bool is_shaped;
    bool has_shaping;                      /* `shaping` has been cleared for this voice */
    ssa_slope levels[SENDS];               /* in this quantum */
    ssa_pan_gain pan[2][SSA_MAX_CHANNELS]; /* by source channel and speaker, with the falloff */
    float pressure;                        /* at the source, on its way to the setting */
    ssa_ramp resynth_reach, touches[TOUCHES];
} ssa_sends;

/* Aims the pan alone, at so much of a panned voice and so much of one with no position. */
static inline void ssa_sends_aim_pan(ssa_sends *sends, const ssa_stage *stage,
                                     const ssa_placement *placement, ssa_bearing bearing,
                                     float panned, float unpanned, uint32_t quanta) {
    uint32_t speakers = stage->format.channels, sources = sends->source_channels;
    float gains[SSA_MAX_CHANNELS] = {0};
    if (panned > 0) ssa_pan(bearing, stage->settings.pan_width, speakers, gains);
    panned *= sources == 1 ? bearing.falloff : bearing.falloff / 2; /* a place is one point */
    float balance = placement->positioned ? 0 : placement->pan;
    for (uint32_t source = 0; source < sources; source++)
        for (uint32_t speaker = 0; speaker < speakers; speaker++) {
            ssa_pan_gain *pan = &sends->pan[source][speaker];
            pan->target = gains[speaker] * panned;
            if (unpanned > 0)
                pan->target += ssa_unpanned_gain(sources, source, speakers, speaker) *
                               ssa_balance_gain(balance, speakers, speaker) * unpanned *
                               bearing.falloff;
            if (quanta == 0) pan->now = pan->target;
        }
    sends->pan_quanta_left = quanta;
    sends->falloff = bearing.falloff;
}

void ssa_sends_touch(ssa_sends *sends, const ssa_stage *stage, ssa_touch touch, bool at_once);

/* Works out this quantum's levels. Gives whether the next one's will be the same. */
bool ssa_sends_next(ssa_sends *sends, const ssa_stage *stage, const ssa_voice_settings *settings,
                    bool first);

/* The loudest send, as far as the master volume. */
float ssa_sends_audibility(const ssa_sends *sends, const ssa_stage *stage);

/* Whether nothing that is mixed in this quantum would reach any bus. */
static inline bool ssa_sends_are_silent(const ssa_sends *sends) {
    ssa_slope level = sends->levels[SEND_BUS];
    bool out_of_range = sends->falloff == 0 && sends->pan_quanta_left == 0;
    if (sends->count != 1 || (!out_of_range && level.from + level.to > 0)) return false;
    return !sends->is_shaped || sends->shaping->reverb.now + sends->shaping->reverb.target == 0;
}

/* Whether the pan takes a channel to any speaker. */
static inline bool ssa_sends_are_panned(const ssa_sends *sends, const ssa_stage *stage,
                                        uint32_t channel) {
    for (uint32_t speaker = 0; speaker < stage->format.channels; speaker++)
        if (sends->pan[channel][speaker].now + sends->pan[channel][speaker].target > 0) return true;
    return false;
}

/* Mixes a quantum from `reader` into the buses, and leaves both where they are. */
void ssa_sends_mix(ssa_sends *sends, const ssa_stage *stage, ssa_reader *reader, ssa_slope gain);

/* Ends its quantum, and moves the pan on. No other voice may be mixed between `mix` and this. */
void ssa_sends_glide(ssa_sends *sends, const ssa_stage *stage);

/* Whether a low-pass has a tail to play out. */
static inline bool ssa_sends_ring(const ssa_sends *sends) {
    return sends->is_shaped && (ssa_voice_filter_rings(&sends->shaping->own) ||
                                ssa_voice_filter_rings(&sends->shaping->walls));
}

/* Whether it holds nothing from the quanta before, so that it can be left alone while unheard. */
static inline bool ssa_sends_are_at_rest(const ssa_sends *sends) {
    return !sends->is_shaped || sends->shaping->own.cutoff == 0;
}

/* The routes that pass its bus by must still answer to the faders that a game has put there. */
static inline ssa_slope ssa_send_level(const ssa_sends *sends, int send) {
    ssa_slope level = sends->levels[send], added = sends->bus->added;
    return send == SEND_BUS ? level : (ssa_slope){level.from * added.from, level.to * added.to};
}

static inline ssa_strip *ssa_send_strip(const ssa_sends *sends, const ssa_stage *stage, int send) {
    if (send == SEND_BUS) return sends->bus;
    return stage->strips[send == SEND_RESYNTH ? SSA_BUS_RESYNTH : SSA_BUS_GRAB + send - SEND_GRAB];
}

static inline float ssa_pan_pace(const ssa_sends *sends) {
    return sends->pan_quanta_left ? 1 / (float)sends->pan_quanta_left : 0;
}

static inline ssa_slope ssa_pan_slope(ssa_pan_gain pan, float pace) {
    return (ssa_slope){pan.now, between(pan.now, pan.target, pace)};
}

/* Mixes one channel's quantum into one send, through the pan. Speakers go in pairs, and a mono
 * engine's second has no gain. */
static inline void ssa_sends_mix_channel(const ssa_sends *sends, const ssa_stage *stage, int send,
                                         uint32_t channel, ssa_slope level, const float *frames) {
    uint32_t speakers = stage->format.channels, done = 0;
    float pace = ssa_pan_pace(sends);
    ssa_slope gains[SSA_MAX_CHANNELS];
    do {
        for (uint32_t speaker = done; speaker < done + 2; speaker++) {
            ssa_slope pan = ssa_pan_slope(sends->pan[channel][speaker], pace);
            if (send >= SEND_GRAB)
                pan.from = pan.to =
                    ssa_unpanned_gain(sends->source_channels, channel, speakers, speaker);
            gains[speaker] = (ssa_slope){level.from * pan.from, level.to * pan.to};
        }
        done += 2;
    } while (done < speakers && send < SEND_GRAB);
    ssa_strip *strip = ssa_send_strip(sends, stage, send);
    stage->format.kernels->spread(frames, gains, speakers == 1 ? 1 : done, strip->rows);
    strip->has_input = true;
}

static inline void ssa_sends_glide_pan(ssa_sends *sends, const ssa_stage *stage, float pace) {
    if (sends->pan_quanta_left == 0) return;
    sends->pan_quanta_left--;
    for (uint32_t source = 0; source < sends->source_channels; source++)
        for (uint32_t speaker = 0; speaker < stage->format.channels; speaker++) {
            ssa_pan_gain *pan = &sends->pan[source][speaker];
            pan->now = ssa_pan_slope(*pan, pace).to;
        }
}

static SSA_INLINE void ssa_mix_to_pair(ssa_sends *sends, const ssa_stage *stage, ssa_reader *reader,
                                       uint32_t channel, ssa_slope gain, float pace) {
    ssa_slope gains[2];
    for (int speaker = 0; speaker < 2; speaker++) {
        ssa_slope pan = ssa_pan_slope(sends->pan[channel][speaker], pace);
        sends->pan[channel][speaker].now = pan.to;
        gains[speaker] = (ssa_slope){gain.from * pan.from, gain.to * pan.to};
    }
    if (gains[0].to == 0 && gains[0].from + gains[1].from + gains[1].to == 0) return;
    const ssa_kernels *kernels = stage->format.kernels;
    ssa_row *out = sends->bus->rows;
    sends->bus->has_input = true;
    if (reader->sinc || ssa_reader_is_exact(reader))
        kernels->spread(ssa_reader_read(reader, kernels, channel, stage->scratch, stage->rows[0]),
                        gains, 2, out);
    else
        kernels->interpolate_and_mix(ssa_reader_span(reader, channel, stage->scratch),
                                     reader->head.fraction, reader->step, gains, out);
}

/* `mix` and `glide` in one, for most voices of most games: those that go to one bus, in stereo or
 * mono. It must not be shaped. Gives false, having done nothing, for any other. */
static SSA_INLINE bool ssa_sends_mix_plain(ssa_sends *sends, const ssa_stage *stage,
                                           ssa_reader *reader, ssa_slope gain) {
    if (sends->count != 1 || stage->format.channels > 2) return false;
    float pace = ssa_pan_pace(sends);
    sends->pan_quanta_left -= sends->pan_quanta_left > 0;
    gain.from *= sends->levels[SEND_BUS].from;
    gain.to *= sends->levels[SEND_BUS].to;
    ssa_mix_to_pair(sends, stage, reader, 0, gain, pace);
    if (sends->source_channels == 2) ssa_mix_to_pair(sends, stage, reader, 1, gain, pace);
    return true;
}

#endif
