/* Any bytes as a Gambit file. */
#include "tests/fuzz/checker.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    exercise_file("input.nfg", bytes, size);
    return 0;
}
