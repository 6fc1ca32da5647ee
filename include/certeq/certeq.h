/* libcerteq: exact, certified checks of constrained correlated equilibria. */
#ifndef CERTEQ_CERTEQ_H
#define CERTEQ_CERTEQ_H

#include "certeq/cases.h"
#include "certeq/check.h"
#include "certeq/generate.h"

#endif
