/* Any bytes as the trace of a run on the game of cases/bound-15.yaml. */
#include "certeq/solve.h"
#include "tests/fuzz/checker.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static ceq_instance *game;
    ceq_error error;
    if (!game)
        game = ceq_instance_read((const char *[]){"cases/bound-15.yaml"}, 1, NULL, &error);
    FILE *trace = size ? fmemopen((void *)bytes, size, "r") : NULL;
    if (!trace)
        return 0;
    ceq_audit_result *result =
        ceq_audit(game, trace, "input", &(ceq_audit_options){.control.jobs = 1}, &error);
    if (result) {
        ceq_arena arena = {0};
        ceq_buffer buffer;
        ceq_audit_write_json(ceq_buffer_open(&buffer), result);
        char *report = ceq_buffer_close(&buffer, &arena);
        REQUIRE(ceq_tree_parse(&arena, report, buffer.size, "report", &error));
        ceq_arena_clear(&arena);
    }
    ceq_audit_free(result);
    fclose(trace);
    return 0;
}
