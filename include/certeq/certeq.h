/* libcerteq: exact, certified checks of constrained correlated equilibria. */
#ifndef CERTEQ_CERTEQ_H
#define CERTEQ_CERTEQ_H

#include "certeq/cases.h"
#include "certeq/check.h"
#include "certeq/claims.h"
#include "certeq/enumerate.h"
#include "certeq/explain.h"
#include "certeq/generate.h"
#include "certeq/output.h"
#include "certeq/region.h"
#include "certeq/search.h"
#include "certeq/solve.h"

#endif
