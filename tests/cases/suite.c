/* certeq test. */
#include "tests/support/harness.h"

SUITE(cases);

#define REPEATED                                                                                   \
    "game: {agents: [{actions: 2, reward: [0, 1], constraints: [&c {reward: [1, 0], at_least: "    \
    "1/2}, *c]}]}\n"                                                                               \
    "policy: {joint: 1/2}\n"

static shell_result run_case(int status, const char *expect)
{
    write_file("case.yaml", FORMAT("title: \"a <b> & #c\"\n" REPEATED "expect: %s", expect));
    return shell_exits(status, "certeq test case.yaml --junit junit.xml");
}

Test(cases, a_failure_shows_expected_beside_actual)
{
    const char *tap =
        run_case(1, "{verdict: equilibrium, agents: [{values: [0.5, 1/2, 2/3], gap: 0}]}").out;
    assert_contains(tap, "not ok 1 - case.yaml: a <b> & \\#c\n");
    assert_contains(tap, "expected: \"[0.5, 1/2, 2/3]\"\n      actual:   \"[1/2, 1/2, 1/2]\"");
    assert_contains(read_file("junit.xml"), "failures=\"1\"");
    assert_contains(read_file("junit.xml"),
                    "agents[0].values: expected [0.5, 1/2, 2/3], actual [1/2, 1/2, 1/2]");
}

Test(cases, each_kind_of_answer_can_fail)
{
    static const char *const wrong[] = {
        "{verdict: infeasible}",         "{agents: [{best: null}]}",
        "{agents: [{feasible: false}]}", "{agents: [{slacks: [0]}]}",
        "{agents: [{gap: 1e-40}]}",      "{agents: [{lambda: [1, 1]}]}",
        "{agents: [{lambda: [2, -1]}]}", "{agents: [{lambda: [1]}]}"};
    for (size_t i = 0; i < COUNT(wrong); i++)
        run_case(1, wrong[i]);
}

Test(cases, any_optimal_multipliers_pass)
{
    run_case(0, "{agents: [{name: 1, lambda: [1/3, 2/3], feasible: True}]}");
    run_case(0, "{agents: [{lambda: [0, 1]}]}");
}

Test(cases, options_are_honoured)
{
    write_file("case.yaml", "game: {agents: [{actions: 2, reward: [0, 1]}]}\npolicy: {joint: 1/2}\n"
                            "expect: {options: {eps: 1/2}, verdict: equilibrium}");
    shell_exits(0, "certeq test case.yaml");
}

Test(cases, a_misspelt_expectation_is_bad_input)
{
    assert_contains(run_case(2, "{agents: [{gapp: 0}]}").err, "did you mean \"gap\"");
    assert_contains(run_case(2, "{agents: [{}, {gap: 0}]}").err, "only 1 agent");
    assert_contains(read_file("junit.xml"), "errors=\"1\"");
}

Test(cases, folders_are_searched_to_any_depth)
{
    shell_exits(
        0,
        "mkdir -p top/a/b empty && cp cases/chicken.yaml 'top/a/b/<x>.yml' && ln -s .. top/a/loop");
    write_file("top/policy.json", "{\"policy\": {\"joint\": 1}}");
    write_file("top/notes.txt", "not a document");
    const char *tap = shell_exits(0, "certeq test top --junit junit.xml").out;
    assert_contains(tap, "1..2\nok 1 - top/a/b/<x>.yml");
    assert_contains(tap, "ok 2 - top/policy.json # SKIP");
    assert_contains(read_file("junit.xml"), "top/a/b/&lt;x&gt;.yml");
    assert_contains(shell_exits(2, "certeq test empty top/policy.json").err, "no case");
    shell_exits(2, "certeq test missing");
}
