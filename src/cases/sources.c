/* Which command answers which key of `expect`. */
#include "cases/case.h"
#include "deviation/exact.h"
#include "support/numbers.h"

static bool report_check(FILE *out, const ceq_case_setting *setting, const char *agent,
                         ceq_error *error)
{
    ceq_check_options options = {.eps = setting->eps,
                                 .violation_eps = setting->violation_eps,
                                 .agent = agent,
                                 .engine = setting->suite->engine,
                                 .control = setting->suite->control};
    ceq_check_result *result = ceq_check(setting->instance, &options, error);
    bool decided = result && result->verdict != CEQ_UNDECIDED;
    if (decided)
        ceq_check_write_json(out, result);
    ceq_check_free(result);
    return decided;
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

const ceq_answer_source ceq_answer_sources[] = {
    {KEYS("name", "constraints", "values", "slacks", "feasible", "violation", "best", "gap",
          "lambda", "modifications"),
     report_check},
    {KEYS("deterministic_best", "points", "markov_deterministic_best", "grid_best", "vertices",
          "facets", "feasible_vertices", "feasible_facets", "slater_slack", "lambda_max",
          "lambda_bound", "mean_gap", "mean_violation", "oracle_eps", "gap_bound",
          "violation_bound"),
     NULL},
};

const size_t ceq_answer_source_count = sizeof ceq_answer_sources / sizeof *ceq_answer_sources;

bool ceq_multipliers_are_optimal(bool *optimal, const ceq_case_setting *setting, size_t agent,
                                 mpq_t *weights, mpq_srcptr best, ceq_error *error)
{
    ceq_run run = ceq_run_start(&setting->suite->control);
    ceq_problem problem;
    ceq_problem_init(&problem, &setting->instance->policy, agent, &run);
    mpq_t *point = ceq_rationals_new(problem.width), price;
    mpq_init(price);
    ceq_choice *choices = CEQ_NEW(ceq_choice, problem.decisions);
    bool going = ceq_prepare_exact(&problem, error) &&
                 ceq_exact_best(point, choices, &problem, weights, error);
    ceq_dot(price, weights, point, problem.width);
    *optimal = mpq_equal(price, best);
    for (size_t j = 0; j < problem.width; j++)
        *optimal = *optimal && mpq_sgn(weights[j]) >= 0;
    ceq_free(choices);
    mpq_clear(price);
    ceq_rationals_free(point, problem.width);
    ceq_problem_clear(&problem);
    return going;
}
