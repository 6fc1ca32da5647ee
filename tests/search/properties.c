/* Evaluating properties. */
#include "certeq/search.h"
#include "tests/support/harness.h"
#include "tests/support/tiny.h"

SUITE(properties);

static bool has(const ceq_instance *instance, const char *text)
{
    ceq_error error;
    const char *agent;
    ceq_property *property = ceq_property_parse(text, &(ceq_property_options){.grid = 5}, &error);
    cr_assert(property, "%s: %s", text, error.message);
    cr_assert(ceq_property_decide(&agent, property, instance, NULL, &error), "%s", error.message);
    ceq_property_free(property);
    return agent;
}

Test(properties, true_ones_hold_on_c2_and_their_negations_do_not)
{
    static const char *const truths[] = {
        "gap == 2/5 and best == .9 and violation == 0 and feasible == true",
        "feasible and gap > 2 * (deterministic_best - values[0]) + 1/4",
        "1 + 2 * 3 == 7 and 8 - 2 - 1 == 5 and 8 / 2 / 2 == 2 and -2 * -1 == +2",
        "true or false and false",
        "not 1 > 2",
        "0.1 + 0.2 == 0.3 and 1e-400 > 0",
        "0 < gap < 1/2 <= values[0] != 1",
        "sum(values) == 5/2 and min(values) == 1/2 and max(slacks, 0, 1/3) == 2/5",
        "max(abs(-values * 2)) == 2 and (1 - slacks)[1] == 3/5",
        "max(lambda_max / lambda_bound) == 2/5 and sum(lambda * slacks) == gap",
        "slater_slack == 2/5 and markov_deterministic_best == 1/2 and grid_best == 9/10",
        "horizon == 1 and constraint_count == 2",
        "agent_count == 2 and state_count == 1 and action_count == 2",
        "all(theorem-1.2) and not no-slater and (history-matters or best-gap == 1/2)",
        "values[3] == null and 1 / violation == null and lambda != null",
        "values[3] > 0 or all(feasible)"};
    ceq_instance *c2 = read_instance("cases/appendix-c2.yaml");
    for (size_t i = 0; i < COUNT(truths); i++) {
        cr_assert(has(c2, truths[i]), "%s", truths[i]);
        cr_assert_not(has(c2, FORMAT("not (%s)", truths[i])), "%s", truths[i]);
    }
    cr_assert_not(has(c2, "values[3] > 0"));
    cr_assert_not(has(c2, "not values[3] > 0"));
    ceq_instance_free(c2);
}

Test(properties, named_ones_tell_the_stored_cases_apart)
{
    static const char *const rows[][3] = {{"theorem-1.2", "appendix-c2", "history-as-a-coin"},
                                          {"history-matters", "history-as-a-coin", "appendix-c2"},
                                          {"no-slater", "no-slater", "nothing-feasible"},
                                          {"violates-15", "bound-15", "chicken"}};
    for (size_t i = 0; i < COUNT(rows); i++)
        for (size_t k = 1; k <= 2; k++) {
            ceq_instance *instance = read_instance(FORMAT("cases/%s.yaml", rows[i][k]));
            cr_assert_eq(has(instance, rows[i][0]), k == 1, "%s", rows[i][k]);
            ceq_instance_free(instance);
        }
}

Test(properties, figures_are_those_of_check)
{
    for (uint64_t seed = 0; seed < trials(60); seed++) {
        tiny_game *game = tiny_new(seed, (tiny_bounds){.steps = 2});
        ceq_instance *instance = parse_instance(tiny_document(game));
        ceq_check_result *result = check(instance, (ceq_check_options){0});
        const ceq_agent_result *agent = &result->agents[seed % result->agent_count];
        const char *text =
            FORMAT("values[0] == %s and violation == %s and gap == %s",
                   spelling(agent->outcome.values->low), spelling(agent->outcome.violation.low),
                   agent->nothing_feasible ? "null" : spelling(agent->gap.low));
        cr_assert(strlen(text) > 4000 || has(instance, text), "%s", text);
        ceq_check_free(result);
        ceq_instance_free(instance);
        tiny_free(game);
    }
}

Test(properties, a_figure_that_was_stopped_is_not_null)
{
    ceq_error error;
    const char *agent;
    int stop = 1;
    ceq_instance *instance = read_instance("cases/bound-15.yaml");
    ceq_property *property = ceq_property_parse("mean_gap == null", NULL, &error);
    cr_assert_not(
        ceq_property_decide(&agent, property, instance, &(ceq_control){.stop = &stop}, &error));
    cr_assert_eq(error.status, CEQ_LIMIT);
    ceq_property_free(property);
    ceq_instance_free(instance);
}
