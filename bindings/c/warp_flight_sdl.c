/* The warp flight, live through SDL2.
 *
 *     cc warp_flight_sdl.c $(ssaudio config --cflags --libs) $(sdl2-config --cflags --libs) -lm
 */
#include <SDL.h>

#include "flight.h"

/* On SDL's audio thread. It needs no lock. */
static void render(void *engine, Uint8 *out, int bytes) {
    ssa_render(engine, (float *)out, (uint32_t)bytes / (2 * sizeof(float)));
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    ssa_engine *engine = start_flight();
    SDL_AudioSpec format = {.freq = RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = 512,
                            .callback = render,
                            .userdata = engine};
    if (SDL_Init(SDL_INIT_AUDIO) < 0 || SDL_OpenAudio(&format, NULL) < 0) {
        fprintf(stderr, "SDL: %s\n", SDL_GetError());
        return 1;
    }
    SDL_PauseAudio(0);

    for (int tick = 0; tick < FLIGHT_TICKS && !SDL_QuitRequested();) {
        fly(engine, tick);
        SDL_Delay(1000 / TICKS_A_SECOND);
        tick = (int)(ssa_frames_rendered(engine) * TICKS_A_SECOND / RATE); /* the audio clock */
    }

    SDL_Quit(); /* the callback must stop first */
    ssa_engine_destroy(engine);
    return 0;
}
