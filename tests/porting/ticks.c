/* Stands in for SDL's clock, by which SDL_mixer times its fades, so that a test can set it. */
unsigned ticks;

unsigned SDL_GetTicks(void);
unsigned SDL_GetTicks(void) { return ticks; }
