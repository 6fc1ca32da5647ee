/* Any bytes as a property. */
#include "certeq/search.h"
#include "tests/fuzz/checker.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    ceq_arena arena = {0};
    ceq_error error;
    ceq_property_free(ceq_property_parse(ceq_arena_copy(&arena, bytes, size), NULL, &error));
    ceq_arena_clear(&arena);
    return 0;
}
