#include "audio/rivals.h"

static bool comes_before(const ssa_rival *a, const ssa_rival *b) {
    if (a->kind != b->kind) return a->kind < b->kind;
    return a->weight != b->weight ? a->weight > b->weight : a->precedence > b->precedence;
}

static void sift_down(ssa_rival *heap, uint32_t count, uint32_t at, ssa_rival rival) {
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && comes_before(&heap[child], &heap[child + 1])) child++;
        if (!comes_before(&rival, &heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = rival;
}

/* A heapsort, as qsort may allocate. */
void ssa_sort_rivals(ssa_rival *rivals, uint32_t count) {
    for (uint32_t at = count / 2; at-- > 0;) sift_down(rivals, count, at, rivals[at]);
    while (count-- > 1) {
        ssa_rival last = rivals[count];
        rivals[count] = rivals[0];
        sift_down(rivals, count, 0, last);
    }
}

static float coming_gain(const ssa_playback *voice) {
    float gain = greater(voice->gain.ramp.value, voice->settings.gain.target) * voice->share;
    return voice->fading_out ? gain * voice->fade.value : gain;
}

float ssa_coming_gain(const ssa_playback *voice, const ssa_stage *stage, float least) {
    const ssa_sends *sends = voice->shares_sends ? &voice->group->sends : &voice->sends;
    float loudness = (ssa_sends_audibility(sends, stage) + least) * coming_gain(voice);
    return voice->group ? loudness * coming_gain(voice->group) : loudness;
}
