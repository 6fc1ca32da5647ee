#include "deviation/exact.h"
#include "deviation/master.h"
#include "support/numbers.h"

ceq_column *ceq_pool_extend(ceq_pool *pool)
{
    CEQ_RESERVE(pool->columns, pool->capacity, pool->count + 1);
    ceq_column *column = &pool->columns[pool->count++];
    *column = (ceq_column){.low = ceq_rationals_new(pool->problem->width)};
    column->high = pool->rounded ? ceq_rationals_new(pool->problem->width) : column->low;
    return column;
}

static void drop_last(ceq_pool *pool)
{
    ceq_column *column = &pool->columns[--pool->count];
    size_t width = pool->problem->width;
    ceq_rationals_free(column->high == column->low ? NULL : column->high, width);
    ceq_rationals_free(column->low, width);
    ceq_rationals_free(column->weights, width);
    ceq_free(column->choices);
}

void ceq_pool_clear(ceq_pool *pool)
{
    while (pool->count)
        drop_last(pool);
    ceq_free(pool->columns);
}

bool ceq_pool_price(ceq_pool *pool, mpq_t *weights, ceq_error *error)
{
    ceq_problem *problem = pool->problem;
    ceq_column *column = ceq_pool_extend(pool);
    bool priced;
    if (pool->rounded) {
        column->weights = weights ? ceq_rationals_copy(weights, problem->width) : NULL;
        priced = ceq_rounded_sweep(pool->rounded, column->low, column->high, NULL, weights,
                                   weights ? CEQ_CHOOSE : CEQ_OBEY) ||
                 !ceq_stopped(problem->run, error);
    } else {
        column->choices = CEQ_NEW(ceq_choice, problem->decisions);
        priced = ceq_exact_best(column->low, column->choices, problem, weights, error);
    }
    if (!priced)
        drop_last(pool);
    return priced;
}

bool ceq_pool_choices(ceq_choice **choices, ceq_pool *pool, size_t column, ceq_error *error)
{
    mpq_t *weights = pool->columns[column].weights;
    if (!weights) {
        *choices = ceq_choices_copy(pool->problem, pool->columns[column].choices);
        return true;
    }
    *choices = CEQ_NEW(ceq_choice, pool->problem->decisions);
    return ceq_rounded_sweep(pool->rounded, NULL, NULL, *choices, weights, CEQ_CHOOSE) ||
           !ceq_stopped(pool->problem->run, error);
}
