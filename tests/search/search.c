#include "tests/support/harness.h"

#include <stdlib.h>

SUITE(search);

#define RARE "--for 'feasible and gap == 7/12 and horizon == 2' --no-shrink"

Test(search, each_named_property_is_found_as_a_case_that_passes)
{
    static const char *const rows[][2] = {{"theorem-1.2", "theorem-1.2: holds"},
                                          {"history-matters", "horizon: 2"},
                                          {"no-slater", "slater_slack: 0\n"},
                                          {"tight-lambda-bound", "lemma-e.1: holds"},
                                          {"violates-15", "theorem-3.violation: fails"}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        shell_exits(0, "certeq search --for %s -o found.yaml && certeq test found.yaml",
                    rows[i][0]);
        assert_contains(read_file("found.yaml"), rows[i][1]);
        cr_assert_str_eq(read_file("found.yaml"),
                         read_file(FORMAT("cases/found-%s.yaml", rows[i][0])));
    }
}

Test(search, bounds_and_forms_are_honoured)
{
    static const char *const forms[] = {"joint", "product", "memory", "history"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        shell_result found = shell_exits(
            0,
            "certeq search --for 'gap > 0' --no-shrink --form %s --agents 3-3 --actions 2-2 "
            "--negative "
            "--states 2-2 --steps 3-3 --constraints 1-1 -o found.json && certeq test found.json",
            forms[i]);
        assert_contains(found.err, "3 agents, 2x2x2 actions, 2 states, 3 steps, 3 constraints.");
        cr_assert(item_at(parse_tree(read_file("found.json")), FORMAT("policy.%s", forms[i])));
    }
    shell_exits(1, "certeq search --for 'values[0] == 1/3' --denominator 2 --tries 30000");
}

Test(search, shrinking_keeps_the_least_sizes_if_one_is_given)
{
    assert_contains(shell_exits(0, "certeq search --for 'gap > 0' --agents 2-3 --states 2-3 "
                                   "--steps 3-4 --constraints 1-2")
                        .err,
                    "changes: 2 agents, 2x2 actions, 2 states, 3 steps, 2 constraints.");
}

Test(search, a_fixed_game_stays_as_it_is)
{
    shell_exits(
        0, "certeq search --for theorem-1.2 --game cases/appendix-c2.yaml -o found.yaml && "
           "certeq test found.yaml && "
           "game() { certeq convert $1 -o copy.yaml && sed -n '/^game/,/^policy/p' copy.yaml; } && "
           "test \"$(game found.yaml)\" = \"$(game cases/appendix-c2.yaml)\"");
}

static size_t try_of(const char *document)
{
    return *document ? strtoul(strstr(document, "at try ") + 7, NULL, 10) : SIZE_MAX;
}

Test(search, jobs_change_nothing_and_shards_split_the_tries)
{
    shell_result whole = shell_exits(0, "certeq search " RARE " --jobs 1");
    shell_result threaded = shell_exits(0, "certeq search " RARE " --jobs 3");
    cr_assert_str_eq(whole.out, threaded.out);
    cr_assert_str_eq(whole.err, threaded.err);
    cr_assert_str_neq(whole.out, shell_exits(0, "certeq search " RARE " --seed 2").out);
    size_t first = try_of(whole.out), tried = 0;
    cr_assert_gt(first, 100);
    for (size_t shard = 1; shard <= 3; shard++) {
        shell_result part = shell("certeq search " RARE " --tries %zu --shard %zu/3", first, shard);
        cr_assert_str_eq(part.out, (first - 1) % 3 + 1 == shard ? whole.out : "");
        tried += strtoul(strpbrk(part.err, "0123456789"), NULL, 10);
    }
    cr_assert_eq(tried, first);
}

Test(search, finding_nothing_is_exit_1_and_writes_nothing)
{
    assert_contains(shell_exits(1, "certeq search --for 'gap > 9' --tries 77 -o x.yaml").err,
                    "77 tries");
    assert_contains(shell_exits(1, "certeq search --for 'gap > 9' --timeout 0.1 -o x.yaml").err,
                    "tries");
    cr_assert_null(read_file("x.yaml"));
}

Test(search, a_case_never_replaces_its_input)
{
    shell_exits(0, "cp cases/crossing.yaml mine.yaml");
    shell_exits(2, "certeq search --for theorem-1.2 --game mine.yaml -o ./mine.yaml");
    shell_exits(2, "certeq shrink mine.yaml --for theorem-1.2 -o mine.yaml");
    shell_exits(0, "cmp cases/crossing.yaml mine.yaml");
}

Test(search, mistakes_are_explained)
{
    assert_contains(shell_exits(2, "certeq search --for 'feasible and gapp > 0'").err,
                    "\n  feasible and gapp > 0\n               ^\n");
    static const char *const rows[][2] = {
        {"--shard 0/4", "from 1 to N"},
        {"--shard 5/4", "from 1 to N"},
        {"--agents 3-2", "lesser first"},
        {"--steps 0", "from 1 to"},
        {"--states 2x", "as in 2-3"},
        {"--ratio 1/2", "tight-lambda"},
        {"-o x.npz", "a case is a document"},
        {"--game cases/chicken.yaml --steps 2", "fixes the steps"}};
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_contains(shell_exits(2, "certeq search --for no-slater %s", rows[i][0]).err,
                        rows[i][1]);
}

/* The first run is killed once a shard is logged; the second does the rest, and no shard twice. */
Test(search, gnu_parallel_resumes_after_a_kill)
{
    if (shell("parallel --version | grep -q GNU").status)
        cr_skip_test("GNU parallel is not installed");
    const char *recipe = "parallel -j 1 --joblog log --resume -q certeq search --for 'gap > 9' "
                         "--tries 40000 --jobs 1 --shard {}/4 ::: 1 2 3 4";
    shell("export PARALLEL_HOME=$PWD; %s & until [ \"$(cat log | wc -l)\" -ge 2 ]; do sleep 0.01; "
          "done; "
          "kill -KILL $!; wait; %s",
          recipe, recipe);
    cr_assert_str_eq(shell_exits(0, "sed 1d log | cut -f 1,7 | sort").out,
                     "1\t1\n2\t1\n3\t1\n4\t1\n");
}
