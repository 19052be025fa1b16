/* A two-pole low-pass along one row, a vec at a time.
 *
 * Each vec of output is what its own input gives from rest, plus what is left of the level and the
 * slope that it began with. Only those two numbers pass from one vec to the next. */

static void filter_row(const ssa_two_poles *filter, ssa_two_pole_state *state, float *row) {
    _Alignas(vec) float zeroed[QUANTUM]; /* by the filter's two zeros, at half the sample rate */
    float before[LANES + 2] = {state->inputs[0], state->inputs[1]};
    vec_store(before + 2, vec_load(row));
    state->inputs[0] = row[QUANTUM - 2];
    state->inputs[1] = row[QUANTUM - 1];
    SSA_UNROLLED (i, QUANTUM / LANES) {
        const float *x = i ? row + (size_t)i * LANES - 2 : before;
        vec outer = vec_add(vec_load(x), vec_load(row + (size_t)i * LANES));
        vec_store(zeroed + (size_t)i * LANES, vec_mul_add(vec_load(x + 1), vec_splat(2), outer));
    }

    const float *response = filter->response + MAX_LANES;
    vec columns[LANES];
    SSA_UNROLLED (k, LANES) columns[k] = vec_load(response - k);
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec sums[2] = {vec_splat(0), vec_splat(0)};
        SSA_UNROLLED (k, LANES)
            sums[k % 2] = vec_mul_add(columns[k], vec_splat(zeroed[i + k]), sums[k % 2]);
        vec_store(row + i, vec_add(sums[0], sums[1]));
    }

    float last = response[LANES - 1], carry = filter->carry;
    float level_left = filter->level_left[LANES - 1], level_of_slope = carry * last;
    float slope_of_level = -4 * last, slope_left = carry * (last - response[LANES - 2]);
    float level = state->level, slope = state->slope;
    vec of_level = vec_load(filter->level_left), of_slope = vec_mul(columns[0], vec_splat(carry));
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
