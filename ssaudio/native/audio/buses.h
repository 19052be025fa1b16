/* The mix as a whole: what the scene does to each strip, and how sound flows through them. */
#ifndef SSA_BUSES_H
#define SSA_BUSES_H

#include "audio/stage.h"
#include "audio/wet.h"
#include "dsp/ceiling.h"
#include "dsp/rush.h"

typedef struct ssa_ducking {
    ssa_duck duck;
    float db, deepest_db; /* now, and what its attack and release are timed over */
    float threshold;
    uint32_t quanta_left; /* of its hold */
} ssa_ducking;

typedef struct ssa_buses {
    ssa_ramp master, sfx, music, dialogue, depth, warp;
    ssa_slope wet_return;
    float music_cutoff;
    float cutoff_following, meter_fall, power_following; /* for one quantum */
    uint32_t steered;  /* the buses that have had controls before */
    bool has_silenced; /* stays set, as a strip may be gliding back */
    ssa_ducking ducks[SSA_MAX_DUCKS];
    ssa_rush rush;
    ssa_wet *wet; /* or null */
    ssa_ceiling ceiling;
} ssa_buses;

/* Control side. */
void ssa_buses_init(ssa_buses *buses, const ssa_stage *stage, const ssa_mix *mix, uint64_t seed,
                    ssa_arena *arena);

/* After the stage has taken the packet's scene. */
void ssa_buses_apply(ssa_buses *buses, ssa_stage *stage, const ssa_packet *packet);

/* Before the voices: moves the scene on by a quantum, and gives each strip its controls. The
 * controls that they had go into `before`. */
void ssa_buses_steer(ssa_buses *buses, ssa_stage *stage, ssa_strip_controls *before);

/* After the voices: runs the strips, and writes a quantum of interleaved output. */
void ssa_buses_render(ssa_buses *buses, ssa_stage *stage, const ssa_strip_controls *before,
                      float *out);

#endif
