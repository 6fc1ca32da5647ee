/* Newton's method on the dual function. Around a best reply, changing the action at one near tie
 * moves the point by a known vector. The model takes these moves to add up, which is nearly true,
 * and its own optimum, found without a pass over the nodes, gives the next weights. */
#include "deviation/crossover.h"

#include "deviation/pool.h"
#include "support/numbers.h"

#include <stdlib.h>

enum { MOST_STEPS = 8 };

typedef struct {
    const ceq_problem *problem;
    ceq_swaps swaps;
    size_t next; /* the first that has not yet been weighted by its node's probability */
    ceq_simplex *simplex;
    size_t count, capacity;
    bool **taken; /* for each column of the simplex past the surpluses, which swaps it makes */
} model;

static void weigh_swaps(void *context, size_t node, mpz_srcptr numerator, mpz_srcptr denominator)
{
    model *near = context;
    (void)denominator;
    for (; near->next < near->swaps.count; near->next++) {
        ceq_swap *swap = &near->swaps.all[near->next];
        size_t at = swap->decision / near->problem->actions;
        if (at > node)
            return;
        for (size_t j = 0; j < near->problem->width; j++)
            if (at == node)
                mpz_mul(swap->move[j], swap->move[j], numerator);
            else
                mpz_set_ui(swap->move[j], 0);
    }
}

static int by_decision(const void *a, const void *b)
{
    size_t x = ((const ceq_swap *)a)->decision, y = ((const ceq_swap *)b)->decision;
    return (x > y) - (x < y);
}

/* Adds the column that makes every swap of positive price, or with no weights, none. Returns
 * whether its price is above `level`. */
static bool add_column(model *near, mpq_t *weights, mpq_srcptr level)
{
    size_t width = near->problem->width;
    bool *taken = CEQ_NEW(bool, near->swaps.count);
    mpz_t *scaled = ceq_integers_new(width), common, price;
    mpq_t *column = ceq_rationals_new(width), cost;
    mpz_init_set_ui(common, 1);
    mpz_init(price);
    mpq_init(cost);
    for (size_t j = 0; weights && j < width; j++)
        ceq_common_denominator(common, &(mpq_srcptr){weights[j]}, 1);
    for (size_t j = 0; weights && j < width; j++)
        ceq_numerator_over(scaled[j], weights[j], common);
    for (size_t i = 0; i < near->next; i++) {
        mpz_set_ui(price, 0);
        for (size_t j = 0; j < width; j++)
            mpz_addmul(price, scaled[j], near->swaps.all[i].move[j]);
        taken[i] = mpz_sgn(price) > 0;
        for (size_t j = 0; taken[i] && j < width; j++)
            mpz_add(mpq_numref(column[j]), mpq_numref(column[j]), near->swaps.all[i].move[j]);
    }
    if (weights)
        ceq_dot(cost, weights, column, width);
    bool helps = !weights || mpq_cmp(cost, level) > 0;
    mpq_set_ui(cost, 1, 1);
    mpq_swap(cost, column[0]);
    ceq_simplex_add(near->simplex, cost, column);
    CEQ_RESERVE(near->taken, near->capacity, near->count + 1);
    near->taken[near->count++] = taken;
    mpz_clears(common, price, NULL);
    mpq_clear(cost);
    ceq_integers_free(scaled, width);
    ceq_rationals_free(column, width);
    return helps;
}

/* Maximises the move in V_0, over mixtures of moves that make up for the base point's slacks.
 * Sets the weights, and returns whether there is such a mixture. */
static bool solve_model(mpq_t *weights, model *near, mpq_t *base)
{
    const ceq_problem *problem = near->problem;
    size_t width = problem->width;
    mpq_t level;
    mpq_init(level);
    mpq_set_z(level, problem->exact->initial.denominator);
    for (size_t step = 0; step < problem->game->horizon; step++)
        mpz_mul(mpq_numref(level), mpq_numref(level), problem->exact->growth[step]);
    for (size_t j = 1; j < width; j++) {
        mpq_set_z(weights[j], problem->exact->rewards[j].denominator);
        mpq_mul(weights[j], weights[j], level);
        mpq_mul(weights[j], weights[j], base[j]);
        mpq_neg(weights[j], weights[j]);
    }
    mpq_set_ui(weights[0], 1, 1);
    near->simplex = ceq_simplex_new(weights, width);
    for (size_t surplus = 1; surplus < width; surplus++) {
        for (size_t j = 0; j < width; j++)
            mpq_set_si(weights[j], -(j == surplus), 1);
        ceq_simplex_add(near->simplex, weights[0], weights);
    }
    bool feasible = false;
    for (bool helps = add_column(near, NULL, NULL); helps && !ceq_stopped(problem->run, NULL);) {
        feasible = ceq_simplex_solve(near->simplex) == CEQ_LP_OPTIMAL;
        ceq_simplex_duals(weights, near->simplex);
        mpq_swap(level, weights[0]);
        mpq_set_ui(weights[0], feasible, 1);
        for (size_t j = 1; j < width; j++)
            mpq_neg(weights[j], weights[j]);
        helps = add_column(near, weights, level);
    }
    for (size_t j = 0; j < width; j++) { /* back to the game's own units */
        mpq_set_num(level, problem->exact->rewards[j].denominator);
        mpq_set_den(level, problem->exact->rewards[0].denominator);
        mpq_canonicalize(level);
        mpq_mul(weights[j], weights[j], level);
    }
    mpq_clear(level);
    return feasible;
}

/* Adds the model's basic columns to the pool, unless they are so far from its last column, the
 * base, that another step is needed. Sets *near_enough. */
static bool adopt_columns(bool *near_enough, ceq_pool *pool, const model *near, ceq_error *error)
{
    const ceq_problem *problem = pool->problem;
    size_t base = pool->count - 1, surpluses = problem->width - 1, most = 0;
    size_t *made = CEQ_NEW(size_t, near->count);
    mpq_t weight;
    mpq_init(weight);
    for (size_t k = 0; k < near->count; k++) {
        bool basic = ceq_simplex_value(weight, near->simplex, surpluses + k);
        for (size_t i = 0; basic && i < near->swaps.count; i++)
            made[k] += near->taken[k][i];
        most = made[k] > most ? made[k] : most;
    }
    *near_enough = most <= 4 * problem->width;
    for (size_t k = 0; *near_enough && k < near->count; k++) {
        if (!made[k])
            continue;
        ceq_choice *choices = ceq_choices_copy(problem, pool->columns[base].choices);
        for (size_t i = 0; i < near->swaps.count; i++)
            if (near->taken[k][i])
                choices[near->swaps.all[i].decision] = near->swaps.all[i].action;
        ceq_pool_extend(pool)->choices = choices;
    }
    ceq_free(made);
    mpq_clear(weight);
    return ceq_evaluate_columns(pool, base + 1, error);
}

static void model_clear(model *near)
{
    for (size_t i = 0; i < near->swaps.count; i++)
        ceq_integers_free(near->swaps.all[i].move, near->problem->width);
    for (size_t k = 0; k < near->count; k++)
        ceq_free(near->taken[k]);
    ceq_free(near->swaps.all);
    ceq_free(near->taken);
    ceq_simplex_free(near->simplex);
}

/* Prices at the weights, and then moves them. Sets *done if another step is of no use. */
static bool newton_step(bool *done, mpq_t *weights, ceq_pool *pool, mpq_srcptr level,
                        ceq_error *error)
{
    ceq_problem *problem = pool->problem;
    model near = {.problem = problem};
    if (!ceq_price_with_swaps(pool, weights, &near.swaps, error)) {
        model_clear(&near);
        return false;
    }
    const ceq_column *base = &pool->columns[pool->count - 1];
    mpq_t *spare = ceq_rationals_new(problem->width);
    ceq_dot(spare[0], weights, base->low, problem->width);
    bool going = true;
    *done = mpq_equal(spare[0], level) || !near.swaps.count;
    if (!*done) {
        qsort(near.swaps.all, near.swaps.count, sizeof(ceq_swap), by_decision);
        going = ceq_exact_point(spare, problem,
                                (ceq_strategy){base->choices, NULL, weigh_swaps, &near}, error);
        *done = !going || !solve_model(weights, &near, base->low);
    }
    if (!*done)
        going = adopt_columns(done, pool, &near, error);
    ceq_rationals_free(spare, problem->width);
    model_clear(&near);
    return going;
}

bool ceq_cross_over(ceq_pool *pool, ceq_error *error)
{
    const ceq_problem *problem = pool->problem;
    ceq_master master;
    ceq_master_init(&master, pool, CEQ_LOW_SIDE);
    bool going = true, done = !master.feasible;
    for (size_t step = 1; going && !done && step <= MOST_STEPS; step++) {
        ceq_show_stage(problem, "crossover", step);
        going = newton_step(&done, master.duals, pool, master.level, error);
    }
    ceq_master_clear(&master);
    return going;
}
