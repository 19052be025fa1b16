/* What lets pyminiaudio's device call the core with no Python in between. */
#ifndef SSA_CALLBACK_H
#define SSA_CALLBACK_H

#include "ssaudio.h"

typedef struct timed_engine timed_engine;

/* Null if memory is short. The engine stays the caller's. */
timed_engine *timed_engine_create(ssa_engine *engine, uint32_t sample_rate);
void timed_engine_destroy(timed_engine *timed);

void timed_engine_render(timed_engine *timed, float *out, uint32_t frames);

/* The share of real time that rendering took, over about the last half second. */
float timed_engine_load(const timed_engine *timed);

/* miniaudio's data callback. It finds a timed_engine at the given offset in the device, whose
 * layout only pyminiaudio's own build knows. A null one leaves the buffer as it is. */
void device_set_user_data_offset(uint32_t offset);
void device_callback(void *device, void *out, const void *in, uint32_t frames);

#endif
