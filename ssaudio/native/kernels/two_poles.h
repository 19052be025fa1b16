/* A two-pole low-pass along one row, a vec at a time.
 *
 * Each vec of output is what its own input gives from rest, plus what is left of the level and the
 * slope that it began with. Only those two numbers pass from one vec to the next. */

static void filter_row(const ssa_two_poles *filter, ssa_two_pole_state *state, const float *in,
                       float gain, float *row) {
    const float *response = filter->response + MAX_LANES;
    vec columns[LANES], poles = vec_load(filter->poles), of_last = vec_load(filter->of_last_input);
    SSA_UNROLLED (k, LANES) columns[k] = vec_load(response - k);
    float older = state->inputs[0], newer = state->inputs[1];
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec before = vec_mul_add(of_last, vec_splat(newer), vec_mul(poles, vec_splat(older)));
        vec sums[2];
        SSA_UNROLLED (k, 2) sums[k] = vec_mul(columns[k], vec_splat(in[i + k]));
        SSA_UNROLLED (k, LANES - 2)
            sums[k % 2] = vec_mul_add(columns[k + 2], vec_splat(in[i + k + 2]), sums[k % 2]);
        older = gain * in[i + LANES - 2];
        newer = gain * in[i + LANES - 1];
        vec_store(row + i, vec_mul_add(vec_add(sums[0], sums[1]), vec_splat(gain), before));
    }
    state->inputs[0] = older;
    state->inputs[1] = newer;

    float last = filter->poles[LANES - 1], carry = filter->carry;
    float level_left = filter->level_left[LANES - 1], level_of_slope = carry * last;
    float slope_of_level = -4 * last, slope_left = carry * (last - filter->poles[LANES - 2]);
    float level = state->level, slope = state->slope;
    vec of_level = vec_load(filter->level_left), of_slope = vec_mul(poles, vec_splat(carry));
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        float end = row[i + LANES - 1], rise = end - row[i + LANES - 2];
        vec out = vec_mul_add(of_level, vec_splat(level), vec_load(row + i));
        vec_store(row + i, vec_mul_add(of_slope, vec_splat(slope), out));
        float next_level = end + level_left * level + level_of_slope * slope;
        slope = rise + slope_of_level * level + slope_left * slope;
        level = next_level;
    }
    state->level = level;
    state->slope = slope;
}
