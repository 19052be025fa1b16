/* The loops of a reverb, with a frame in each lane. No delay is shorter than a quantum. */

/* Schroeder's all-pass. */
static void diffuse(const float *delayed, float *written, float feedback, float *row) {
    vec gain = vec_splat(feedback);
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec old = vec_load(delayed + i), in = vec_mul_add(old, gain, vec_load(row + i));
        vec_store(written + i, in);
        vec_store(row + i, vec_mul_sub(in, gain, old));
    }
}

/* Damps each line with three taps, mixes them all with a Hadamard matrix, and feeds them back. */
static void feed_back(const ssa_feedback *lines, const float *in, ssa_row *out) {
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec x[REVERB_LINES];
        SSA_UNROLLED (line, REVERB_LINES) {
            const float *at = lines->delayed[line] + i;
            vec sides = vec_add(vec_load(at - lines->spacing), vec_load(at + lines->spacing));
            x[line] = vec_mul_add(sides, vec_splat(lines->side_gain[line]),
                                  vec_mul(vec_load(at), vec_splat(lines->gain[line])));
        }
        SSA_UNROLLED (pass, 4)
            SSA_UNROLLED (pair, REVERB_LINES / 2) {
                int low = (pair >> pass << (pass + 1)) + (pair & ((1 << pass) - 1));
                vec a = x[low], b = x[low + (1 << pass)];
                x[low] = vec_add(a, b);
                x[low + (1 << pass)] = vec_sub(a, b);
            }
        SSA_UNROLLED (n, REVERB_OUTPUTS) { /* one line alone would repeat at its own length */
            vec pair = vec_sub(x[8 + (n + 2) % 4], x[12 + (n + 3) % 4]);
            vec_store(out[n] + i, vec_add(vec_add(x[n], x[4 + (n + 1) % 4]), pair));
        }
        vec input = vec_load(in + i);
        SSA_UNROLLED (line, REVERB_LINES) { /* these signs are like no row of the matrix */
            vec back = x[(5 * line + 3) % REVERB_LINES];
            bool minus = 0x7888 >> line & 1;
            vec_store(lines->written[line] + i,
                      minus ? vec_sub(back, input) : vec_add(back, input));
        }
    }
}
