/* Any bytes as a zip archive of arrays. */
#include "tests/fuzz/checker.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    exercise_file("input.npz", bytes, size);
    return 0;
}
