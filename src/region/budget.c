/* How many vertices a polytope of values may have by default. The figures are rough nanoseconds,
 * from the game's sizes alone, so that the limit is the same on every machine. */
#include "deviation/exact.h"
#include "region/region.h"

#include <math.h>

static const double BUDGET = 3e10, TRIAL_SHARE = 0.1;

/* In general position the polytope is much like a sum of segments, one for each alternative at
 * each decision. It also has no more vertices than there are ways to decide. */
static double likely_vertices(const ceq_problem *problem, size_t span)
{
    double decisions = 0, actions = (double)problem->actions;
    for (size_t n = 0; n < problem->graph.count; n++)
        for (size_t told = 0; told < problem->actions; told++)
            decisions += problem->supports[problem->nodes[n].row].told[told];
    double segments = decisions * (actions - 1), binomial = 1, sum = 0;
    for (size_t k = 1; k <= span; k++) {
        sum += binomial;
        binomial *= (segments - (double)k) / (double)k;
    }
    return fmin(2 * sum, pow(actions, decisions));
}

/* A vertex costs about two passes, and a hull that is eight times dearer in each further dimension.
 * A game that is unlikely to finish gets a short trial, since ties may leave it few vertices. */
size_t ceq_affordable_vertices(const ceq_problem *problem, size_t span)
{
    double pass = (double)(problem->graph.count * problem->width) * problem->node_work *
                  (3 + (double)problem->exact->bits / GMP_NUMB_BITS);
    double most = fmin(BUDGET / (2 * pass + 600 * pow(8, (double)span)), CEQ_DEFAULT_VERTICES);
    if (likely_vertices(problem, span) > 2 * most)
        most *= TRIAL_SHARE;
    return (size_t)most + span + 2;
}
