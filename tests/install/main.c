/* The main job through an installed library: check a game that is held in arrays. */
#include <certeq/certeq.h>

int main(int argc, char **argv)
{
    const double rewards[2][2][2] = {{{0, 7}, {2, 6}}, {{0, 2}, {7, 6}}};
    const double policy[2][2] = {{0.25, 0.25}, {0.25, 0.25}};
    const size_t shape[] = {2, 2, 2};
    const ceq_array arrays[] = {{"rewards", "=f8", 3, shape, rewards},
                                {"policy", "=f8", 2, shape, policy}};
    const ceq_source source = {.name = "chicken", .arrays = arrays, .array_count = 2};

    ceq_error error;
    ceq_instance *instance = argc > 1
                                 ? ceq_instance_read((const char *const *)argv + 1, 1, NULL, &error)
                                 : ceq_instance_gather(&source, 1, NULL, &error);
    ceq_check_result *result = instance ? ceq_check(instance, NULL, &error) : NULL;
    bool decided = result && result->verdict != CEQ_UNDECIDED;
    if (decided)
        gmp_printf("%s, gap %Qd\n", ceq_verdict_name(result->verdict), result->agents[0].gap.low);
    else
        fprintf(stderr, "%s\n", error.message);
    ceq_check_free(result);
    ceq_instance_free(instance);
    return decided ? 0 : (int)error.status;
}
