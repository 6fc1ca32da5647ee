/* The certificate rule: from evidence to bounds, and from bounds to a verdict. */
#include "verify/verify.h"

static void slack_of(mpq_t slack, mpq_srcptr value, const ceq_constraint *constraint)
{
    mpq_sub(slack, value, constraint->threshold);
    if (constraint->sense < 0)
        mpq_neg(slack, slack);
}

/* g(lambda): the greatest V_0 + lambda . slack of any modification. A ray leaves V_0 out. */
static void dual_value(mpq_t bound, const evidence *given)
{
    mpq_t *weights = ceq_rationals_new(given->constraints + 1);
    mpq_set_ui(weights[0], given->is_ray ? 0 : 1, 1);
    for (size_t j = 0; j < given->constraints; j++) {
        mpq_set_si(weights[j + 1], given->agent->constraints[j].sense, 1);
        mpq_mul(weights[j + 1], weights[j + 1], given->multipliers[j]);
    }
    best_weighted_value(bound, given, weights);
    for (size_t j = 0; j < given->constraints; j++) {
        mpq_mul(weights[j + 1], weights[j + 1], given->agent->constraints[j].threshold);
        mpq_sub(bound, bound, weights[j + 1]);
    }
    ceq_rationals_free(weights, given->constraints + 1);
}

/* Whether the mixture of the members meets every constraint; `objective` is its V_0. */
static bool mix_members(mpq_t objective, mpq_t *values, const evidence *given)
{
    size_t width = given->constraints + 1;
    mpq_t *mixed = ceq_rationals_new(width), term;
    mpq_init(term);
    for (size_t i = 0; i < given->members * width; i++) {
        mpq_mul(term, given->weights[i / width], values[i]);
        mpq_add(mixed[i % width], mixed[i % width], term);
    }
    bool feasible = true;
    for (size_t j = 0; j < given->constraints; j++) {
        slack_of(term, mixed[j + 1], &given->agent->constraints[j]);
        feasible = feasible && mpq_sgn(term) >= 0;
    }
    mpq_set(objective, mixed[0]);
    mpq_clear(term);
    ceq_rationals_free(mixed, width);
    return feasible;
}

static void weigh_evidence(ceq_reader *reader, findings *found, const evidence *given)
{
    ceq_within_limit(reader, NULL, "bits in exact values", (double)bits_of_values(given),
                     CEQ_MAX_VALUE_BITS);
    size_t width = given->constraints + 1;
    found->values = ceq_rationals_new(width);
    found->slacks = ceq_rationals_new(given->constraints);
    mpq_inits(found->violation, found->low, found->high, NULL);
    mpq_t *values = ceq_rationals_new((given->members + 1) * width);
    evaluate_members(values, given);
    for (size_t j = 0; j < width; j++)
        mpq_set(found->values[j], values[given->members * width + j]);

    for (size_t j = 0; j < given->constraints; j++) {
        slack_of(found->slacks[j], found->values[j + 1], &given->agent->constraints[j]);
        if (mpq_cmp(found->slacks[j], found->violation) < 0)
            mpq_set(found->violation, found->slacks[j]);
    }
    mpq_neg(found->violation, found->violation);
    bool feasible = mix_members(found->low, values, given);
    ceq_rationals_free(values, (given->members + 1) * width);
    if (!given->is_ray && !feasible)
        ceq_refuse(reader, given->item, "the witness breaks a constraint");
    dual_value(found->high, given);
    if (given->is_ray && mpq_sgn(found->high) >= 0)
        ceq_refuse(reader, given->item, "the ray does not show that no modification is feasible");
}

static verdict judge(const findings *found, const evidence *given, mpq_srcptr eps,
                     mpq_srcptr violation_eps)
{
    if (given->is_ray || mpq_cmp(found->violation, violation_eps) > 0)
        return INFEASIBLE;
    mpq_t allowed;
    mpq_init(allowed);
    mpq_add(allowed, found->values[0], eps);
    verdict result = mpq_cmp(found->low, allowed) > 0     ? PROFITABLE_DEVIATION
                     : mpq_cmp(found->high, allowed) <= 0 ? EQUILIBRIUM
                                                          : UNDECIDED;
    mpq_clear(allowed);
    return result;
}

void verify_certificate(ceq_reader *reader, void *context)
{
    verification *work = context;
    read_certificate(reader, work);
    const ceq_item *agent_with[INFEASIBLE + 1] = {0}; /* each verdict */
    for (size_t m = 0; m < work->policy.game->agent_names.count; m++)
        if (work->wanted[m]) {
            weigh_evidence(reader, &work->found[m], &work->given[m]);
            agent_with[judge(&work->found[m], &work->given[m], work->eps, work->violation_eps)] =
                work->given[m].item;
        }
    if (agent_with[INFEASIBLE])
        work->verdict = INFEASIBLE;
    else if (agent_with[PROFITABLE_DEVIATION])
        work->verdict = PROFITABLE_DEVIATION;
    else if (agent_with[UNDECIDED])
        ceq_refuse(reader, agent_with[UNDECIDED],
                   "the bounds on the gap lie on both sides of eps, so they decide nothing; make "
                   "the certificate for this game, policy and eps");
    else
        work->verdict = EQUILIBRIUM;
}
