/* IEEE floats of 2, 4 or 8 bytes as exact numbers. */
#ifndef CEQ_FORMATS_FLOATS_H
#define CEQ_FORMATS_FLOATS_H

#include "formats/snap.h"

#include <stdint.h>

typedef enum { CEQ_FINITE, CEQ_INFINITE, CEQ_NAN } ceq_float_class;

/* Sets `value`, if the float is finite, to the decimal with the fewest digits that rounds to it,
 * and of those the nearest. That is the one which Python and NumPy print. */
ceq_float_class ceq_shortest_decimal(mpq_t value, mpz_t scratch, uint64_t bits, size_t bytes);

/* Repairs rows that were floats of that size, within the snapper's tolerance or, if it has none,
 * within their rounding error. */
typedef struct {
    ceq_snapper *snapper;
    size_t bytes;
} ceq_float_snapper;

/* A ceq_row_repair, whose context is a ceq_float_snapper. */
bool ceq_snap_floats(void *context, ceq_arena *arena, mpq_srcptr *row, size_t count);

#endif
