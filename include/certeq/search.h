/* Finding small instances that have a property, and making instances smaller. */
#ifndef CERTEQ_SEARCH_H
#define CERTEQ_SEARCH_H

#include "certeq/control.h"
#include "certeq/instance.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It does not change once made, so threads may share it. */
typedef struct ceq_property ceq_property;

/* A zeroed struct, or NULL, gives the defaults. */
typedef struct {
    mpq_srcptr ratio;  /* of tight-lambda-bound; NULL for 9/10 */
    size_t iterations; /* of Algorithm 1, where the property needs a run; 0 for 400 */
    uint32_t grid;     /* of grid_best */
} ceq_property_options;

/* Reads the name of a property or an expression; docs/search.md describes both. On a mistake in
 * the text it returns NULL, and the error's column is the place of the byte at fault, from 1. The
 * caller frees the result, which keeps no pointer to the arguments. */
ceq_property *ceq_property_parse(const char *text, const ceq_property_options *options,
                                 ceq_error *error);
void ceq_property_free(ceq_property *property);

#ifdef __cplusplus
}
#endif
#endif
