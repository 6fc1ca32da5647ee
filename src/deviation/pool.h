/* What only exact pools do; master.h has the rest. */
#ifndef CEQ_DEVIATION_POOL_H
#define CEQ_DEVIATION_POOL_H

#include "deviation/exact.h"
#include "deviation/master.h"

/* ceq_pool_price, which also collects the swaps unless they are NULL. */
bool ceq_price_with_swaps(ceq_pool *pool, mpq_t *weights, ceq_swaps *swaps, ceq_error *error);

/* Finds the points of the columns from `first` on, which have only their choices. */
bool ceq_evaluate_columns(ceq_pool *pool, size_t first, ceq_error *error);

#endif
