#include "deviation/variants.h"

#include "deviation/exact.h"
#include "support/numbers.h"

#include <string.h>

void ceq_pools_clear(ceq_pools *pools)
{
    ceq_pool_clear(&pools->floats);
    ceq_pool_clear(&pools->exact);
}

void ceq_optimum_init(ceq_optimum *optimum, size_t width)
{
    *optimum = (ceq_optimum){.width = width, .weights = ceq_rationals_new(width)};
    mpq_init(optimum->value);
}

void ceq_optimum_clear(ceq_optimum *optimum)
{
    ceq_mixture_clear(&optimum->witness);
    ceq_rationals_free(optimum->weights, optimum->width);
    mpq_clear(optimum->value);
}

/* Evaluates the choices as a new exact column, unless the pool has them. It takes them over. */
static bool adopt(ceq_pool *exact, ceq_choice *choices, ceq_error *error)
{
    const ceq_problem *problem = exact->problem;
    bool known = false;
    for (size_t k = 1; choices && !known && k < exact->count; k++)
        known = !memcmp(exact->columns[k].choices, choices, problem->decisions * sizeof *choices);
    mpq_t *point = ceq_rationals_new(problem->width);
    bool going =
        known || ceq_exact_point(point, problem, (ceq_strategy){.choices = choices}, error);
    if (going && !known) {
        ceq_column *column = ceq_pool_extend(exact);
        column->choices = choices;
        ceq_rationals_set(column->low, point, problem->width);
    } else {
        ceq_free(choices);
    }
    ceq_rationals_free(point, problem->width);
    return going;
}

/* Optimises in doubles, and adopts the basic columns. */
static bool guide(ceq_pools *pools, ceq_variant variant, ceq_error *error)
{
    ceq_pool *floats = &pools->floats;
    floats->rounded = ceq_doubles_of(floats->problem);
    if (!floats->count && !ceq_pool_price(floats, NULL, error))
        return false;
    ceq_master master;
    ceq_master_init_variant(&master, floats, CEQ_HIGH_SIDE, variant);
    bool going = ceq_master_optimise(&master, error);
    mpq_t weight;
    mpq_init(weight);
    for (size_t k = 1; going && k < floats->count; k++) {
        if (!ceq_master_weight(weight, &master, k))
            continue;
        ceq_choice *choices;
        going = ceq_pool_choices(&choices, floats, k, error);
        if (going)
            going = adopt(&pools->exact, choices, error);
        else
            ceq_free(choices);
    }
    mpq_clear(weight);
    ceq_master_clear(&master);
    return going;
}

static void take_optimum(ceq_optimum *optimum, const ceq_master *master)
{
    const ceq_pool *pool = master->pool;
    optimum->feasible = master->feasible;
    mpq_set(optimum->value, master->bound);
    ceq_rationals_set(optimum->weights, master->weights, optimum->width);
    ceq_mixture_clear(&optimum->witness);
    mpq_t weight;
    mpq_init(weight);
    for (size_t k = 0; master->feasible && k < pool->count; k++)
        if (ceq_master_weight(weight, master, k) && mpq_sgn(weight))
            ceq_mixture_add(&optimum->witness, weight,
                            ceq_choices_copy(pool->problem, pool->columns[k].choices));
    mpq_clear(weight);
}

bool ceq_solve_variant(ceq_optimum *optimum, ceq_pools *pools, ceq_variant variant,
                       const ceq_optimum *nearby, ceq_error *error)
{
    ceq_problem *problem = pools->exact.problem;
    size_t width = problem->width;
    if (!ceq_prepare_exact(problem, error) ||
        (!pools->exact.count && !adopt(&pools->exact, NULL, error)) ||
        (!nearby && width > 1 && !ceq_is_tiny(problem) && !guide(pools, variant, error)))
        return false;
    ceq_master master;
    ceq_master_init_variant(&master, &pools->exact, CEQ_LOW_SIDE, variant);
    if (nearby) { /* its weights prove a bound here too, which often needs no more pricing */
        master.has_bound = true;
        ceq_rationals_set(master.weights, nearby->weights, width);
        if (variant.margins)
            ceq_dot(master.bound, nearby->weights + 1, variant.margins + 1, width - 1);
        mpq_sub(master.bound, nearby->value, master.bound);
    }
    bool going = ceq_master_optimise(&master, error);
    if (going)
        take_optimum(optimum, &master);
    ceq_master_clear(&master);
    return going;
}

bool ceq_mixture_point(mpq_t *point, ceq_problem *problem, const ceq_mixture *mixture,
                       ceq_error *error)
{
    mpq_t *member = ceq_rationals_new(problem->width);
    ceq_rationals_set(point, member, problem->width);
    bool going = ceq_prepare_exact(problem, error);
    for (size_t k = 0; going && k < mixture->count; k++) {
        going =
            ceq_exact_point(member, problem, (ceq_strategy){.choices = mixture->members[k]}, error);
        for (size_t j = 0; j < problem->width; j++)
            ceq_add_product(point[j], mixture->weights[k], member[j]);
    }
    ceq_rationals_free(member, problem->width);
    return going;
}

const mpq_srcptr *ceq_keep_values(ceq_arena *arena, const ceq_problem *problem, mpq_t *point)
{
    mpq_srcptr *values = CEQ_TAKE(arena, mpq_srcptr, problem->width);
    mpq_t value;
    mpq_init(value);
    for (size_t j = 0; j < problem->width; j++) {
        ceq_value_from_point(value, point[j], problem->agent, j);
        values[j] = ceq_rational_keep(arena, value);
    }
    mpq_clear(value);
    return values;
}

bool ceq_greatest_price(mpq_t price, ceq_problem *problem, mpq_t *weights, ceq_error *error)
{
    mpq_t *point = ceq_rationals_new(problem->width);
    ceq_choice *choices = CEQ_NEW(ceq_choice, problem->decisions);
    bool going = ceq_prepare_exact(problem, error) &&
                 ceq_exact_best(point, choices, problem, weights, error);
    ceq_dot(price, weights, point, problem->width);
    ceq_free(choices);
    ceq_rationals_free(point, problem->width);
    return going;
}
