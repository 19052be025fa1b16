/* A voice that is made of layers.
 *
 * The group has the place, the gain, the pause and the timeline. It reads no samples: its head only
 * keeps time, at the pace of its lead. Each layer's head is put in step with that, so it lies
 * before the layer's sound during a delay, and after it once that has played out.
 *
 * Layers that have the group's bus, falloff, pan and channels are summed into rows, and those go
 * through the group's sends. So whatever belongs to a place is done to those rows, once. */
#ifndef SSA_GROUP_H
#define SSA_GROUP_H

#include "audio/playback.h"

#define EACH_LAYER(layer, group)                                                                   \
    for (ssa_playback * (layer) = (group)->next_layer; (layer); (layer) = (layer)->next_layer)

/* A plain voice alone, or a group and then its layers. */
#define EACH_PART(part, whole)                                                                     \
    for (ssa_playback * (part) = (whole); (part); (part) = (part)->next_layer)

/* Adds a layer that has just begun. */
void ssa_group_add(ssa_playback *group, ssa_playback *layer, const ssa_stage *stage);

/* Brings a group and its layers into line, after any of them has changed or it has started. */
void ssa_group_update(ssa_playback *group, const ssa_stage *stage);

/* Gives false once it has ended. A layer that has ended is left with no `group`. */
bool ssa_group_render(ssa_playback *group, const ssa_stage *stage);

/* Whether a layer's head lies outside its sound. */
static inline bool ssa_layer_is_idle(const ssa_playback *layer) {
    return ssa_reader_is_early(&layer->reader) || ssa_reader_is_past(&layer->reader, layer->end);
}

#endif
