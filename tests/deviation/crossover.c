#include "tests/support/agreement.h"

SUITE(crossover);

static void count_passes(void *context, const ceq_progress *progress)
{
    *(size_t *)context += progress->round && strcmp(progress->stage, "doubles") != 0;
}

/* In a stationary game, one decision nearly ties at every step, ever more closely. Plain column
 * generation needs tens of exact passes to sort those out. */
Test(crossover, settles_a_cluster_of_near_ties_in_a_few_exact_passes)
{
    size_t passes = 0, count = trials(4);
    for (size_t seed = 0; seed < count; seed++) {
        shell_exits(0, "certeq generate garnet --states 8 --horizon 100 --seed %zu -o game.json",
                    seed);
        ceq_instance *instance = read_instance("game.json");
        ceq_check_result *result =
            check(instance,
                  (ceq_check_options){.control = {.progress = count_passes, .context = &passes}});
        assert_certified("game.json", result, FORMAT("seed %zu", seed));
        ceq_check_free(result);
        ceq_instance_free(instance);
    }
    cr_assert_leq(passes, 6 * 2 * count);
}
