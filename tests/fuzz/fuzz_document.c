/* Any bytes as a document, snapped if their number is odd. */
#include "tests/fuzz/checker.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    mpq_t tolerance;
    mpq_init(tolerance);
    mpq_set_ui(tolerance, 1, 10);
    ceq_error error;
    ceq_read_options options = {.snap = size % 2 ? tolerance : NULL};
    ceq_instance *instance =
        ceq_instance_parse((const char *)bytes, size, "input", &options, &error);
    if (instance)
        exercise_instance(instance);
    ceq_instance_free(instance);
    mpq_clear(tolerance);
    return 0;
}
