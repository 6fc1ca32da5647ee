/* Bound (42): over the box, surrogate rewards lie between 0 and
 * r_0,max + 2 H r_0,max R_max sqrt(sum of xi_j^-2). They are linear in lambda with slopes of at
 * least 0, so the corners at the origin and opposite it give their ends. An at_most constraint is
 * first rewritten on the reward r_j,max - r_j. */
#include "claims/finding.h"
#include "support/numbers.h"
#include "support/tables.h"

enum { ROOT_BITS = 64 };

typedef mpq_srcptr reward_range[2];

/* `range` is that of the reward as the document has it. */
static void rewrite(mpq_t result, mpq_srcptr reward, const reward_range range, int sense)
{
    if (sense < 0)
        mpq_sub(result, range[1], reward);
    else
        mpq_set(result, reward);
}

static const char *unmet_hypothesis(ceq_facts *facts, reward_range *ranges, size_t j)
{
    const ceq_constraint *constraint = &facts->problem.agent->constraints[j - 1];
    ceq_arena *arena = &facts->arena;
    const char *name = ceq_value_name(arena, facts->figures.constraint_names, j);
    if (constraint->sense > 0 && mpq_sgn(ranges[j][0]) < 0)
        return ceq_format(arena, "%s has a negative reward", name);
    mpq_t most;
    mpq_init(most);
    mpq_mul(most, ranges[j][1], ceq_fraction(arena, facts->problem.game->horizon, 1));
    bool negative = constraint->sense > 0 ? mpq_sgn(constraint->threshold) < 0
                                          : mpq_cmp(most, constraint->threshold) < 0;
    mpq_clear(most);
    return negative ? ceq_format(arena, "%s has a negative threshold%s", name,
                                 constraint->sense > 0 ? "" : ", once rewritten as at_least")
                    : NULL;
}

static bool find_largest(mpq_t largest, ceq_facts *facts, reward_range *ranges)
{
    const ceq_problem *problem = &facts->problem;
    const ceq_table *rewards = problem->agent->rewards;
    ceq_shape shape = {1, 1};
    for (size_t j = 0; j < problem->width; j++)
        shape = ceq_shape_join(shape, rewards[j].shape);
    mpq_t surrogate, reward;
    mpq_inits(surrogate, reward, NULL);
    for (size_t row = 0; row < ceq_shape_rows(shape) && !ceq_stopped(problem->run, NULL); row++)
        for (size_t joint = 0; joint < problem->game->joint_actions; joint++) {
            size_t step = row / shape.states, state = row % shape.states;
            mpq_set(surrogate, ceq_table_row(rewards, step, state)[joint]);
            for (size_t j = 1; j < problem->width; j++) {
                rewrite(reward, ceq_table_row(&rewards[j], step, state)[joint], ranges[j],
                        ceq_sense(problem->agent, j));
                ceq_add_product(surrogate, facts->figures.lambda_box[j - 1], reward);
            }
            if (mpq_cmp(surrogate, largest) > 0)
                mpq_swap(surrogate, largest);
        }
    mpq_clears(surrogate, reward, NULL);
    return !ceq_stopped(problem->run, &facts->error);
}

/* The square of what the bound adds to r_0,max. */
static void find_square(mpq_t square, ceq_facts *facts, reward_range *ranges)
{
    mpq_t term, inverses;
    mpq_inits(term, inverses, NULL);
    for (size_t j = 1; j < facts->problem.width; j++) {
        int sense = ceq_sense(facts->problem.agent, j);
        rewrite(term, ranges[j][sense > 0], ranges[j], sense);
        ceq_add_product(square, term, term);
        mpq_inv(term, facts->figures.xi[j - 1]);
        ceq_add_product(inverses, term, term);
    }
    mpq_mul(square, square, inverses);
    mpq_mul(term, ranges[0][1], ceq_fraction(&facts->arena, 2L * facts->problem.game->horizon, 1));
    mpq_mul(square, square, term);
    mpq_mul(square, square, term);
    mpq_clears(term, inverses, NULL);
}

/* Both ends are the root if it is rational. */
static void enclose_root(mpq_t ends[2], mpq_srcptr square)
{
    bool exact =
        mpz_perfect_square_p(mpq_numref(square)) && mpz_perfect_square_p(mpq_denref(square));
    long shift = exact ? 0 : ROOT_BITS - ceq_magnitude(square) / 2;
    ceq_shift(ends[0], square, 2 * shift);
    if (!exact)
        ceq_round(ends[0], ends[0], 2, 0, -1);
    mpz_sqrt(mpq_numref(ends[0]), mpq_numref(ends[0]));
    mpz_sqrt(mpq_denref(ends[0]), mpq_denref(ends[0]));
    mpq_set_ui(ends[1], !exact, 1);
    mpq_add(ends[1], ends[1], ends[0]);
    ceq_shift(ends[0], ends[0], -shift);
    ceq_shift(ends[1], ends[1], -shift);
}

/* The enclosure is for the report. The comparison is of squares, and so is exact. */
static void judge(ceq_finding *finding, reward_range *ranges, mpq_srcptr largest)
{
    ceq_facts *facts = finding->facts;
    ceq_arena *arena = &facts->arena;
    mpq_t *ends = ceq_rationals_new(2), square, excess;
    mpq_inits(square, excess, NULL);
    find_square(square, facts, ranges);
    enclose_root(ends, square);
    mpq_add(ends[0], ends[0], ranges[0][1]);
    mpq_add(ends[1], ends[1], ranges[0][1]);
    mpq_sub(excess, largest, ranges[0][1]);
    mpq_mul(excess, excess, excess);
    ceq_cite_figures(finding, "box", facts->figures.lambda_box, facts->figures.constraints);
    ceq_cite_figure(finding, "least", ranges[0][0]);
    ceq_cite_figure(finding, "largest", largest);
    ceq_cite_figures(finding, "bound_range", ceq_keep_vector(arena, ends, 2), 2);
    ceq_conclude(finding, mpq_cmp(excess, square) <= 0,
                 ceq_format(arena,
                            "surrogate rewards lie in [%s, %s] over the box, against [0, %s]",
                            ceq_brief(arena, ranges[0][0]), ceq_brief(arena, largest),
                            ceq_brief(arena, ends[1])));
    mpq_clears(square, excess, NULL);
    ceq_rationals_free(ends, 2);
}

bool ceq_check_bound_42(ceq_finding *finding, ceq_facts *facts)
{
    bool applies, going = ceq_require_slater(&applies, finding);
    if (!applies)
        return going;
    reward_range *ranges = CEQ_TAKE(&facts->arena, reward_range, facts->problem.width);
    for (size_t j = 0; j < facts->problem.width; j++) {
        ceq_table_range(ranges[j], &facts->problem.agent->rewards[j]);
        const char *unmet = j ? unmet_hypothesis(facts, ranges, j) : NULL;
        if (unmet)
            return ceq_exempt(finding, unmet);
    }
    mpq_t largest;
    mpq_init(largest);
    going = find_largest(largest, facts, ranges);
    if (going)
        judge(finding, ranges, largest);
    mpq_clear(largest);
    return going;
}
