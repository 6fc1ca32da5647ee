/* Backward induction on vectors of values, written once for two kinds of float. The file that
 * includes it defines the type `real`, LANE_MULTIPLE, SWEEP_KERNEL and these operations:
 *
 *   take_reals(rounded, count)       zeros, in the arena
 *   set_rational(x, q, sign, shift)  x = sign q 2^shift
 *   get_rational(q, x), magnitude(x) exactly, and as a double that is at least |x|
 *   add(x, a), subtract(x, a)
 *   excess(a, b)                     a - b in units of roundoff, as a double
 *   dot(x, a, b, lanes)
 *   combine(x, start, factors, vectors, index, count, lanes)
 *                                    x = start + the sum of factors[i] vectors[index[i]], where a
 *                                    NULL start is 0 and a NULL index is 0, 1, 2, ...
 */
#include "deviation/rounded.h"

#include <math.h>

typedef struct {
    ceq_rounded *rounded;
    ceq_sweep_mode mode;
    ceq_choice *choices;
    size_t step, pieces;
    real *weights, *values;
    const real *next;
    double noise, doubt; /* in a score: from this step alone, and proved from all steps so far */
} sweep;

static size_t padded(size_t count)
{
    return (count + LANE_MULTIPLE - 1) / LANE_MULTIPLE * LANE_MULTIPLE;
}

static real *rounded_copies(ceq_rounded *rounded, const mpq_srcptr *numbers, size_t count)
{
    real *copies = take_reals(rounded, count);
    for (size_t i = 0; i < count; i++)
        set_rational(&copies[i], numbers[i], 1, 0);
    return copies;
}

static real *rounded_play(ceq_rounded *rounded, size_t row)
{
    const ceq_problem *problem = rounded->problem;
    const ceq_support *support = &problem->supports[row];
    real *play = take_reals(rounded, problem->actions * (support->count + 1));
    for (size_t told = 0; told < problem->actions; told++)
        for (size_t k = 0; k < support->count; k++) {
            real *entry = &play[told * support->count + k];
            set_rational(
                entry,
                problem->policy->rows[row][support->others[k] + told * problem->agent->stride], 1,
                0);
            add(&play[problem->actions * support->count + told], entry);
        }
    return play;
}

static void fill(ceq_rounded *rounded)
{
    const ceq_problem *problem = rounded->problem;
    const ceq_game *game = problem->game;
    size_t lanes = rounded->lanes = padded(problem->width), joint_actions = game->joint_actions;
    ceq_shape shape = rounded->reward_shape;
    real *rewards = rounded->rewards =
        take_reals(rounded, ceq_shape_rows(shape) * joint_actions * lanes);
    for (size_t row = 0; row < ceq_shape_rows(shape); row++)
        for (size_t j = 0; j < problem->width; j++) {
            mpq_srcptr *given =
                ceq_table_row(&problem->agent->rewards[j], row / shape.states, row % shape.states);
            for (size_t joint = 0; joint < joint_actions; joint++)
                set_rational(&rewards[(row * joint_actions + joint) * lanes + j], given[joint],
                             ceq_sense(problem->agent, j), -rounded->exponents[j]);
        }
    size_t entries =
        game->transitions.first[ceq_shape_rows(game->transitions.shape) * joint_actions];
    rounded->transitions = rounded_copies(rounded, game->transitions.probability, entries);
    rounded->initial = rounded_copies(rounded, game->initial.probability, game->initial.first[1]);
    rounded->play = CEQ_TAKE(&rounded->arena, void *, problem->policy->row_count);
    for (size_t row = 0; row < problem->policy->row_count; row++)
        if (problem->supports[row].count)
            rounded->play[row] = rounded_play(rounded, row);
    for (size_t i = 0; i < 2; i++) /* with room for the weights and the offsets */
        rounded->values[i] = take_reals(rounded, (problem->positions + 1) * lanes);
}

/* Obeying wins a near tie, and then the first action does, so that noise seldom decides. */
static inline size_t choose(const sweep *pass, const real *scores, size_t told, double chance,
                            bool *tied)
{
    size_t actions = pass->rounded->problem->actions, best = 0;
    for (size_t played = 1; played < actions; played++)
        best = excess(&scores[played], &scores[best]) > 0 ? played : best;
    size_t chosen = best, rivals = 0;
    for (size_t played = actions; played-- > 0;) {
        double behind = excess(&scores[best], &scores[played]);
        chosen = behind <= chance * pass->noise ? played : chosen;
        rivals += behind <= chance * pass->doubt + 0x1p-800; /* the last term covers underflow */
    }
    *tied = rivals > 1;
    return excess(&scores[best], &scores[told]) <= chance * pass->noise ? told : chosen;
}

static inline void sweep_node(const sweep *pass, size_t n, real *scratch, size_t lanes)
{
    const ceq_rounded *rounded = pass->rounded;
    const ceq_problem *problem = rounded->problem;
    const ceq_node *node = &problem->nodes[n];
    const ceq_support *support = &problem->supports[node->row];
    size_t actions = problem->actions, others = support->count, across = padded(actions);
    const size_t *first = ceq_moves(problem, pass->step, node);
    const real *transitions = rounded->transitions, *play = rounded->play[node->row];
    const real *rewards = (const real *)rounded->rewards +
                          ceq_shape_row(rounded->reward_shape, pass->step, node->state) *
                              problem->game->joint_actions * lanes;
    real *scores = scratch, *prices = scores + across; /* [others][played] */
    real *worth = prices + others * across;            /* [played][others][lane] */

    for (size_t played = 0; played < actions; played++)
        for (size_t k = 0; k < others; k++) {
            size_t joint = support->others[k] + played * problem->agent->stride;
            size_t begin = first ? first[joint] : 0, end = first ? first[joint + 1] : 0;
            real *vector = &worth[(played * others + k) * lanes];
            combine(vector, &rewards[joint * lanes], &transitions[begin], pass->next,
                    first ? node->child + (begin - first[0]) : NULL, end - begin, lanes);
            dot(&prices[k * across + played], vector, pass->weights, lanes);
        }
    real *value = &pass->values[problem->graph.position[n] * lanes];
    const real *so_far = NULL;
    for (size_t told = 0; told < actions; told++) {
        size_t played = told;
        bool tied = false;
        if (support->told[told] && pass->mode != CEQ_OBEY) {
            combine(scores, NULL, &play[told * others], prices, NULL, others, across);
            played = choose(pass, scores, told, magnitude(&play[actions * others + told]), &tied);
        }
        if (pass->choices)
            pass->choices[n * actions + told] =
                tied && pass->mode == CEQ_MARK_TIES ? CEQ_TIED : (ceq_choice)played;
        if (support->told[told]) {
            combine(value, so_far, &play[told * others], &worth[played * others * lanes], NULL,
                    others, lanes);
            so_far = value;
        }
    }
}

SWEEP_KERNEL static void sweep_piece(void *context, size_t piece)
{
    const sweep pass = *(sweep *)context;
    real *scratch = pass.rounded->scratch[piece];
    size_t begin, end, lanes = pass.rounded->lanes;
    ceq_piece_of_step(&begin, &end, pass.rounded->problem, pass.step, piece, pass.pieces);
    for (size_t n = begin; n < end; n++)
        if (lanes == LANE_MULTIPLE) /* the usual case gets code of its own */
            sweep_node(&pass, n, scratch, LANE_MULTIPLE);
        else
            sweep_node(&pass, n, scratch, lanes);
}

static void sweep_step(sweep *pass)
{
    ceq_rounded *rounded = pass->rounded;
    const ceq_problem *problem = rounded->problem;
    size_t nodes = problem->graph.first[pass->step + 1] - problem->graph.first[pass->step];
    size_t others = problem->game->joint_actions / problem->actions;
    double work =
        (double)nodes * problem->node_work * (rounded->precision > CEQ_DOUBLE_BITS ? 100 : 1);
    pass->pieces = ceq_pieces(problem->run, work);
    for (size_t piece = 0; piece < pass->pieces; piece++)
        if (!rounded->scratch[piece]) /* the last term keeps threads off each other's cache lines */
            rounded->scratch[piece] =
                take_reals(rounded, (others + 1) * padded(problem->actions) +
                                        problem->game->joint_actions * rounded->lanes + 16);
    ceq_parallel(problem->run, pass->pieces, work, sweep_piece, pass);
}

/* Moves the first node's values into the offsets. Values then stay as small as their spread, and
 * so do their errors. Sets each spread. */
static void centre_step(const sweep *pass, real *offsets, double *spreads)
{
    const ceq_graph *graph = &pass->rounded->problem->graph;
    size_t lanes = pass->rounded->lanes, begin = graph->first[pass->step];
    for (size_t j = 0; j < pass->rounded->problem->width; j++) {
        const real *centre = &pass->values[graph->position[begin] * lanes + j];
        double spread = 0;
        add(&offsets[j], centre);
        for (size_t n = graph->first[pass->step + 1]; n-- > begin;) {
            real *value = &pass->values[graph->position[n] * lanes + j];
            subtract(value, centre);
            spread = magnitude(value) > spread ? magnitude(value) : spread;
        }
        spreads[j] = spread;
    }
}

static bool sweep_all(ceq_rounded *rounded, mpq_t *values, double *errors, ceq_choice *choices,
                      mpq_t *weights, ceq_sweep_mode mode)
{
    const ceq_problem *problem = rounded->problem;
    size_t lanes = rounded->lanes, width = problem->width, roots = problem->game->initial.first[1];
    real *buffers[] = {rounded->values[0], rounded->values[1]};
    real *offsets = buffers[0] + problem->positions * lanes;
    sweep pass = {.rounded = rounded,
                  .mode = mode,
                  .choices = choices,
                  .weights = buffers[1] + problem->positions * lanes};
    double *spreads = CEQ_NEW(double, width);
    for (size_t j = 0; j < width; j++)
        set_rational(&pass.weights[j], weights[j], 1, 0);
    combine(offsets, NULL, NULL, NULL, NULL, 0, lanes);
    size_t step = problem->game->horizon;
    while (step && !ceq_stopped(problem->run, NULL)) {
        pass.step = --step;
        pass.values = buffers[step % 2];
        pass.next = buffers[1 - step % 2];
        pass.noise = pass.doubt = 0;
        for (size_t j = 0; j < width; j++) {
            /* A step loses `local` in each value, twice that in comparing scores, and that once
             * more to a near tie. The fifth covers the terms of second order. */
            double local = rounded->roundings * (1 + spreads[j]);
            errors[j] += 5 * local + 2 * magnitude(&offsets[j]);
            pass.noise += magnitude(&pass.weights[j]) * local;
            pass.doubt += magnitude(&pass.weights[j]) * 2 * errors[j];
        }
        sweep_step(&pass);
        centre_step(&pass, offsets, spreads);
    }
    for (size_t j = 0; j < width; j++)
        errors[j] += 2 * (double)(roots + 2) * (1 + spreads[j]) + 2 * magnitude(&offsets[j]);
    combine(pass.weights, NULL, rounded->initial, buffers[0], problem->roots, roots, lanes);
    for (size_t j = 0; j < width; j++) {
        add(&offsets[j], &pass.weights[j]);
        get_rational(values[j], &offsets[j]);
    }
    ceq_free(spreads);
    return !step;
}
