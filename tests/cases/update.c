/* certeq test --update and --shard. */
#include "tests/support/harness.h"

SUITE(update);

#define GAME "game: {agents: [{actions: 2, reward: [0, 1]}]}"
#define POLICY "policy: {joint: 1/2}"
#define YAML GAME "\n" POLICY "\n"
#define JSON                                                                                       \
    "\"game\": {\"agents\": [{\"actions\": 2, \"reward\": [0, 1]}]}, \"policy\": {\"joint\": "     \
    "\"1/2\"}"

/* The result passes, and a second update changes nothing. */
static const char *updated(const char *text)
{
    write_file("case.yaml", text);
    assert_contains(shell_exits(0, "certeq test --update case.yaml").out, "# 1 updated");
    const char *after = read_file("case.yaml");
    assert_contains(shell_exits(0, "certeq test --update case.yaml").out,
                    "# 1 passed, 0 failed\n# 0 updated");
    return after;
}

Test(update, filling_in_only_inserts)
{
    static const char *const rows[][2] = {
        {YAML "# the end\n", ""},
        {GAME "\n" POLICY " # no line end", ""},
        {"\xef\xbb\xbftitle: \xe6\x97\xa5\xf0\x9f\x98\x80 # \xc3\xa9\r\n" GAME "\r\n" POLICY "\r\n",
         ""},
        {"---\n  " GAME "\n  " POLICY "\n", "...\n"},
        {YAML, "about: |\n  text"},
        {"expect: # to do", "\n" YAML},
        {"expect:\n  options: {eps: 1} # loose", "\n\n# the game\n" YAML},
        {"{" JSON, "}"},
        {"\t{\r\n\t\"title\": \"\\ud83d\\ude00\",\r\n\t" JSON, "\r\n}\t\r\n"},
        {"{" JSON ", \"expect\": {\"options\": {\"eps\": 1}", "}}\n"}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *after = updated(FORMAT("%s%s", rows[i][0], rows[i][1]));
        cr_assert(!strncmp(after, rows[i][0], strlen(rows[i][0])), "%s", after);
        cr_assert_str_eq(after + strlen(after) - strlen(rows[i][1]), rows[i][1]);
        assert_contains(after, "deterministic_best");
        assert_contains(after, strstr(after, "eps") ? "equilibrium" : "profitable_deviation");
        for (const char *end = after; strchr(after, '\r') && (end = strchr(end + 1, '\n'));)
            cr_assert_eq(end[-1], '\r', "%s", after);
    }
    assert_contains(updated(YAML "expect: {} # none yet\n"), "expect: # none yet\n  verdict: ");
    assert_contains(updated("{" JSON ", \"expect\": null}"), "\"expect\": {\"verdict\": ");
}

Test(update, refreshing_changes_only_wrong_answers)
{
    static const char *const rows[][4] = {
        {"title: \xc3\xa9\r\nexpect: # why\r\n  agents: [{best: 1.0, gap: ", "7", "1/2",
         "}] # so\r\n" YAML},
        {YAML "expect:\n  agents:\n  - values:", "\n    - 3\n    - 4", " [1/2]",
         " # old\n    gap: .5\n"},
        {YAML "expect:\n  agents:\n  - vertices:\n    - - 0.0 # low\n    - [", "7", "1",
         "] # high\n"},
        {YAML "expect:\n  claims: {theorem-1.2: ", "'holds'", "not_applicable", "}"},
        {YAML "expect:\n  verdict:", "", " profitable_deviation", "\n"},
        {YAML "expect: {agents: [&all {name: 1, gap: &g ", "0", "1/2", "}, *all]}"},
        {"{\"expect\": {\"agents\": [{\"gap\": ", "0", "\"1/2\"", "}]}, " JSON "}"}};
    for (size_t i = 0; i < COUNT(rows); i++)
        cr_assert_str_eq(updated(FORMAT("%s%s%s", rows[i][0], rows[i][1], rows[i][3])),
                         FORMAT("%s%s%s", rows[i][0], rows[i][2], rows[i][3]));
    write_file("case.yaml", YAML "expect: {agents: [{gap: 7}]}");
    assert_contains(shell_exits(0, "certeq test --update case.yaml").out,
                    "agents[0].gap: 7 -> 1/2\n");
}

Test(update, answers_that_shared_an_alias_part)
{
    const char *two =
        "game: {agents: [{actions: 1, reward: 3}, {actions: 1, reward: 4}]}\npolicy: {joint: 1}\n";
    cr_assert_str_eq(updated(FORMAT("expect: {agents: [&each {best: 3}, *each]}\n%s", two)),
                     FORMAT("expect:\n  agents:\n    - best: 3\n    - best: 4\n%s", two));
}

Test(update, what_cannot_be_updated_is_left_alone)
{
    const char *shared = "expect: {agents: [{gap: &g 0}]}\n" POLICY
                         "\ngame: {agents: [{actions: 2, reward: [*g, 1]}]}\n";
    write_file("case.yaml", shared);
    assert_contains(shell_exits(2, "certeq test --update case.yaml").err, "aliases");
    cr_assert_str_eq(read_file("case.yaml"), shared);
    write_file("case.yaml", YAML);
    assert_contains(shell_exits(2, "certeq test --update - <case.yaml").err, "plain file");
    assert_contains(
        shell_exits(2, "iconv -t UTF-16 case.yaml >wide.yaml; certeq test --update wide.yaml").err,
        "UTF-16");
}

Test(update, a_large_game_gets_the_answers_that_are_quick)
{
    shell_exits(0, "certeq generate garnet --states 10 --horizon 5 -o large.json && "
                   "certeq test --update large.json --timeout 60");
    assert_contains(read_file("large.json"), "lambda_max");
    cr_assert_null(strstr(read_file("large.json"), "deterministic_best"));
}

Test(update, links_and_permissions_stay)
{
    write_file("case.yaml", YAML);
    shell_exits(
        0, "chmod 640 case.yaml && ln -s case.yaml link.yaml && certeq test --update link.yaml && "
           "test -L link.yaml && test $(stat -c %%a case.yaml) = 640 && certeq test case.yaml");
}

Test(update, shards_have_no_overlap_and_no_gap)
{
    const char *names = "sed -n 's/^ok [0-9]* - //p' | sort";
    cr_assert_str_eq(
        shell_exits(0, "for i in 1 2 3; do certeq test cases/ --shard $i/3; done | %s", names).out,
        shell_exits(0, "certeq test cases/ | %s", names).out);
    assert_contains(shell_exits(0, "certeq test cases/chicken.yaml --shard 2/2").out, "1..0\n");
}
