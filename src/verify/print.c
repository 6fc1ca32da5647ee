/* The checker's own short report. */
#include "verify/verify.h"

static void print_vector(const char *key, mpq_t *vector, size_t count)
{
    printf(", \"%s\": [", key);
    for (size_t j = 0; j < count; j++)
        gmp_printf("%s\"%Qd\"", j ? ", " : "", vector[j]);
    printf("]");
}

static mpq_t *gap_bounds(const findings *found)
{
    mpq_t *gap = ceq_rationals_new(2);
    mpq_sub(gap[0], found->low, found->values[0]);
    mpq_sub(gap[1], found->high, found->values[0]);
    return gap;
}

static void print_agent_json(const char *name, const findings *found, const evidence *given)
{
    printf("{\"name\": ");
    ceq_put_quoted(stdout, name);
    printf(", \"constraints\": [");
    for (size_t j = 0; j < given->constraints; j++) {
        fputs(j ? ", " : "", stdout);
        ceq_put_quoted(stdout, given->agent->constraint_names.keys[j]);
    }
    printf("]");
    print_vector("values", found->values, given->constraints + 1);
    print_vector("slacks", found->slacks, given->constraints);
    gmp_printf(", \"feasible\": %s, \"violation\": \"%Qd\"",
               mpq_sgn(found->violation) ? "false" : "true", found->violation);
    mpq_t *gap = gap_bounds(found);
    if (given->is_ray) {
        printf(", \"best\": null, \"gap\": null, \"lambda\": null");
    } else if (mpq_equal(gap[0], gap[1])) {
        gmp_printf(", \"best\": \"%Qd\", \"gap\": \"%Qd\", \"lambda\": [", found->low, gap[0]);
        for (size_t j = 0; j < given->constraints; j++)
            gmp_printf("%s\"%Qd\"", j ? ", " : "", given->multipliers[j]);
        printf("]");
    } else {
        print_vector("gap_range", gap, 2);
    }
    printf("}");
    ceq_rationals_free(gap, 2);
}

/* A long fraction is shown as a decimal; the JSON has it whole. */
static void print_figure(const char *before, mpq_srcptr figure)
{
    if (mpz_sizeinbase(mpq_numref(figure), 10) + mpz_sizeinbase(mpq_denref(figure), 10) <= 50) {
        gmp_printf("%s%Qd", before, figure);
        return;
    }
    mpf_t decimal;
    mpf_init2(decimal, 64);
    mpf_set_q(decimal, figure);
    gmp_printf("%sabout %.15Fg", before, decimal);
    mpf_clear(decimal);
}

static void print_agent_text(const char *name, const findings *found, const evidence *given)
{
    printf("  agent ");
    ceq_put_text(stdout, name);
    print_figure(": violation ", found->violation);
    mpq_t *gap = gap_bounds(found);
    bool exact = mpq_equal(gap[0], gap[1]);
    if (given->is_ray)
        printf(", no feasible modification");
    else
        print_figure(exact ? ", gap " : ", gap from ", gap[0]);
    if (!given->is_ray && !exact)
        print_figure(" to ", gap[1]);
    printf("\n");
    ceq_rationals_free(gap, 2);
}

void print_report(const verification *work, bool json)
{
    const char *const names[] = {"undecided", "equilibrium", "profitable_deviation", "infeasible"};
    gmp_printf(json ? "{\"version\": 1, \"verdict\": \"%s\", \"eps\": \"%Qd\", "
                      "\"violation_eps\": \"%Qd\", \"agents\": ["
                    : "verified: %s (eps %Qd, violation eps %Qd)\n",
               names[work->verdict], work->eps, work->violation_eps);
    for (size_t m = 0, printed = 0; m < work->policy.game->agent_names.count; m++) {
        if (work->wanted[m] && json)
            printf(printed++ ? ",\n  " : "\n  ");
        if (work->wanted[m])
            (json ? print_agent_json : print_agent_text)(work->policy.game->agent_names.keys[m],
                                                         &work->found[m], &work->given[m]);
    }
    if (json)
        printf("]}\n");
}
