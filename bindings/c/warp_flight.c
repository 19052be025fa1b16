/* The warp flight, to warp_flight.wav.
 *
 *     cc warp_flight.c $(ssaudio config --cflags --libs) -lm && ./a.out
 */
#include "flight.h"
#include "wav.h"

enum { TICK_FRAMES = RATE / TICKS_A_SECOND, FRAMES = FLIGHT_TICKS * TICK_FRAMES };

int main(void) {
    static float out[2 * FRAMES];
    ssa_engine *engine = start_flight();
    for (int tick = 0; tick < FLIGHT_TICKS; tick++) {
        fly(engine, tick);
        check(ssa_render(engine, &out[(size_t)2 * tick * TICK_FRAMES], TICK_FRAMES));
    }
    ssa_engine_destroy(engine);
    return save_wav("warp_flight.wav", out, FRAMES, RATE);
}
