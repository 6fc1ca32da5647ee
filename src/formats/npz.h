/* NumPy's .npz files: zip archives of .npy files, each a header and the bytes of one array. */
#ifndef CEQ_FORMATS_NPZ_H
#define CEQ_FORMATS_NPZ_H

#include "formats/archive.h"
#include "formats/arrays.h"

/* The arrays are in the arena. */
const ceq_array *ceq_unpack_npz(ceq_reader *reader, ceq_arena *arena, size_t *count,
                                const char *file, const void *bytes, size_t size);

#endif
