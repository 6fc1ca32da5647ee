/* What a check keeps beside its public result. */
#ifndef CEQ_DEVIATION_CHECK_H
#define CEQ_DEVIATION_CHECK_H

#include "deviation/solution.h"
#include "formats/instance.h"

/* Enclosures use MPFR up to this many bits, and only while exact values are longer than its
 * numbers by the given factor. */
enum { CEQ_MAX_PRECISION = 1024, CEQ_MPFR_HANDICAP = 32 };

typedef struct {
    ceq_problem problem;
    ceq_solution solution;
    long precision; /* of the next attempt at bounds, or 0 if the next attempt is exact */
    bool settled;   /* no further attempt is needed */
    ceq_error error;
} ceq_agent_work;

struct ceq_check_state {
    const ceq_instance *instance;
    ceq_run run;
    ceq_engine engine;
    bool enclose, own_violation_eps;
    size_t first_agent;
    ceq_agent_work *agents;
};

#endif
