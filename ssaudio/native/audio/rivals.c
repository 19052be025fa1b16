#include "audio/rivals.h"

static void sift_down(ssa_rival *heap, uint32_t count, uint32_t at, ssa_rival rival) {
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && ssa_comes_before(&heap[child], &heap[child + 1])) child++;
        if (!ssa_comes_before(&rival, &heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = rival;
}

static void make_heap(ssa_rival *rivals, uint32_t count) {
    for (uint32_t at = count / 2; at-- > 0;) sift_down(rivals, count, at, rivals[at]);
}

void ssa_add_to_shortlist(ssa_shortlist *list, ssa_rival rival) {
    if (list->count == list->places) {
        sift_down(list->rivals, list->count, 0, rival);
        return;
    }
    list->rivals[list->count++] = rival;
    if (list->count == list->places) make_heap(list->rivals, list->count);
}

/* A heapsort, as qsort may allocate. */
void ssa_sort_rivals(ssa_rival *rivals, uint32_t count) {
    make_heap(rivals, count);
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

float ssa_own_coming_gain(const ssa_playback *voice) {
    return coming_gain(voice) * (voice->group ? coming_gain(voice->group) : 1);
}

float ssa_coming_gain(const ssa_playback *voice, const ssa_stage *stage, float least) {
    const ssa_sends *sends = voice->shares_sends ? &voice->group->sends : &voice->sends;
    return (ssa_sends_audibility(sends, stage) + least) * ssa_own_coming_gain(voice);
}
