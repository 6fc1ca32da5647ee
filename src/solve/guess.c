#include "solve/descent.h"
#include "solve/tally.h"

#include <math.h>
#include <string.h>

/* A probability below this is what a step left of 0. */
#define RESIDUE 1e-15

void ceq_guess_init(ceq_guess *guess, ceq_floats *floats)
{
    ceq_arena *arena = &floats->arena;
    size_t size = floats->nodes * floats->joint_actions;
    *guess = (ceq_guess){.play = CEQ_TAKE(arena, double, size),
                         .weights = CEQ_TAKE(arena, double, floats->stream_count),
                         .values = CEQ_TAKE(arena, double, floats->stream_count * floats->nodes),
                         .payoffs = CEQ_TAKE(arena, double, floats->agents *size),
                         .occupancy = CEQ_TAKE(arena, double, floats->nodes),
                         .slacks = CEQ_TAKE(arena, double, floats->stream_count)};
}

void ceq_guess_copy(ceq_guess *copy, const ceq_guess *guess, const ceq_floats *floats)
{
    memcpy(copy->play, guess->play, floats->nodes * floats->joint_actions * sizeof(double));
    memcpy(copy->weights, guess->weights, floats->stream_count * sizeof(double));
}

static void normalise(double *row, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += row[i] = row[i] > RESIDUE ? row[i] : 0;
    for (size_t i = 0; i < count; i++)
        row[i] = sum > 0 ? row[i] / sum : i == 0;
}

void ceq_action_values(double *values, const ceq_guess *guess, const ceq_floats *floats,
                       size_t stream, size_t node)
{
    memcpy(values, ceq_stream_row(floats, stream, node), floats->joint_actions * sizeof *values);
    ceq_add_future(values, floats, node, guess->values + stream * floats->nodes);
}

double ceq_regret(const ceq_guess *guess, const ceq_floats *floats, size_t m, size_t node,
                  size_t told, size_t played)
{
    const ceq_agent *agent = &floats->game->agents[m];
    size_t count = floats->joint_actions;
    const double *play = guess->play + node * count + told * agent->stride,
                 *payoffs = guess->payoffs + (m * floats->nodes + node) * count;
    double regret = 0;
    for (size_t others = 0; others < count; others = ceq_next_others(agent, others))
        regret += play[others] * (payoffs[others + played * agent->stride] -
                                  payoffs[others + told * agent->stride]);
    return regret;
}

static void find_occupancy(ceq_guess *guess, const ceq_floats *floats)
{
    const ceq_distributions *initial = &floats->game->initial;
    memset(guess->occupancy, 0, floats->nodes * sizeof(double));
    for (size_t i = 0; i < initial->first[1]; i++)
        guess->occupancy[initial->state[i]] = floats->initial[i];
    for (size_t node = 0; node < floats->nodes; node++) {
        double *play = guess->play + node * floats->joint_actions;
        normalise(play, floats->joint_actions);
        const size_t *first = ceq_node_moves(floats, node);
        for (size_t joint = 0; first && joint < floats->joint_actions; joint++)
            for (size_t i = first[joint]; play[joint] > 0 && i < first[joint + 1]; i++)
                guess->occupancy[ceq_node_after(floats, node, i)] +=
                    guess->occupancy[node] * play[joint] * floats->transitions[i];
    }
}

/* Fills in the agent's values and payoffs at a node, and returns the sum of its greatest regrets.
 */
static double evaluate_node(ceq_guess *guess, const ceq_floats *floats, size_t m, size_t node,
                            double *row)
{
    size_t count = floats->joint_actions, actions = floats->game->agents[m].actions.count;
    double *payoffs = guess->payoffs + (m * floats->nodes + node) * count, total = 0;
    memset(payoffs, 0, count * sizeof *payoffs);
    for (size_t k = floats->first_stream[m]; k < floats->first_stream[m + 1]; k++) {
        ceq_action_values(row, guess, floats, k, node);
        guess->values[k * floats->nodes + node] =
            ceq_dot_floats(guess->play + node * count, row, count);
        for (size_t joint = 0; joint < count; joint++)
            payoffs[joint] += guess->weights[k] * row[joint];
    }
    for (size_t told = 0; told < actions; told++) {
        double most = 0;
        for (size_t played = 0; played < actions; played++)
            most = fmax(most, ceq_regret(guess, floats, m, node, told, played));
        total += most;
    }
    return total;
}

static void evaluate_agent(ceq_guess *guess, const ceq_floats *floats, size_t m, double *row)
{
    size_t objective = floats->first_stream[m], end = floats->first_stream[m + 1];
    normalise(guess->weights + objective, end - objective);
    double gain = 0; /* bounds what a feasible deviation gains, times the objective's weight */
    for (size_t step = floats->game->horizon; step-- > 0;) {
        double most = 0;
        for (size_t node = step * floats->states; node < (step + 1) * floats->states; node++) {
            double regret =
                floats->reachable[node] ? evaluate_node(guess, floats, m, node, row) : 0;
            guess->merit += regret / (double)floats->states;
            most = fmax(most, regret);
        }
        gain += most;
    }
    for (size_t k = objective + 1; k < end; k++) {
        double slack = guess->slacks[k] =
            ceq_dot_floats(guess->occupancy, guess->values + k * floats->nodes, floats->states) -
            floats->streams[k].threshold;
        gain += guess->weights[k] * fmax(0, slack);
        guess->merit += guess->weights[k] * fmax(0, slack) + fmax(0, -slack);
        guess->error = fmax(guess->error, -slack * ceq_plottable(floats->streams[k].unit));
    }
    guess->error = fmax(guess->error, gain / guess->weights[objective] *
                                          ceq_plottable(floats->streams[objective].unit));
}

void ceq_guess_evaluate(ceq_guess *guess, const ceq_floats *floats)
{
    double *row = CEQ_NEW(double, floats->joint_actions);
    guess->merit = guess->error = 0;
    find_occupancy(guess, floats);
    for (size_t m = 0; m < floats->agents; m++)
        evaluate_agent(guess, floats, m, row);
    ceq_free(row);
}
