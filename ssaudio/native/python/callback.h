/* What lets pyminiaudio's device call the core with no Python in between. */
#ifndef SSA_CALLBACK_H
#define SSA_CALLBACK_H

#include <stdbool.h>

#include "converter.h"

typedef struct timed_engine timed_engine;

/* Null if memory is short. The engine stays the caller's. */
timed_engine *timed_engine_create(ssa_engine *engine, uint32_t sample_rate);
void timed_engine_destroy(timed_engine *timed);

/* Renders offline. Every port must be closed. */
void timed_engine_render(timed_engine *timed, float *out, uint32_t frames);

/* The share of real time that rendering took, over about the last half second. */
float timed_engine_load(const timed_engine *timed);

/* The seconds rendered. While a port renders them in blocks, it moves evenly through each. */
double timed_engine_clock(const timed_engine *timed);

/* The time on that clock for which the voices' statuses hold. Negative while a port renders. */
double timed_engine_mixed(const timed_engine *timed);

/* A port joins one device at a time to an engine. Of an engine's ports, one renders at a time. */
typedef struct device_port device_port;

/* Null if memory is short. */
device_port *port_create(timed_engine *timed);
void port_destroy(device_port *port);

/* Prepares for a device that has yet to start, and that queues `delay` seconds. `conversion` stays
 * the caller's, and is null for a device in the engine's own format. */
void port_prepare(device_port *port, converter *conversion, double delay);

/* The seconds that the device has asked for, rendered or not, since it filled its queue. Even one
 * that stands still does that much. */
double port_progress(const device_port *port);

/* A port that is muted renders nothing, and its device plays silence. */
void port_mute(device_port *port, bool muted);

/* Mutes for good. Returns false while a last render is under way: call again until it is true. */
bool port_close(device_port *port);

/* miniaudio's data callback. It finds a port at the given offset in the device, whose layout only
 * pyminiaudio's own build knows. */
void device_set_user_data_offset(uint32_t offset);
void device_callback(void *device, void *out, const void *in, uint32_t frames);

#endif
