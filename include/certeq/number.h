/* Exact numbers are GMP's rationals. */
#ifndef CERTEQ_NUMBER_H
#define CERTEQ_NUMBER_H

#include "certeq/error.h"

#include <stdbool.h>
#include <stdio.h> /* before gmp.h, which then declares its functions on streams */

#include <gmp.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Reads 3, -2/7, 0.6, .5, 5., +1 or 2.5E-3 into an initialised rational, never through a double. */
bool ceq_rational_parse(mpq_t value, const char *text, ceq_error *error);

#ifdef __cplusplus
}
#endif
#endif
