#include "formats/snap.h"

#include "support/numbers.h"

#include <math.h>

typedef struct {
    size_t count, positive;
    mpq_t *given, *snapped; /* the first has negative entries raised to 0 */
    mpq_t sum, miss;
} snap_work;

/* Fractions this simple are unlikely to sum to 1 by chance. Two entries sum to 1 whenever one is
 * simple, so they have to be simpler. */
static bool is_simple(mpz_srcptr denominator, mpq_srcptr radius, size_t positive)
{
    size_t bits = mpz_sizeinbase(denominator, 2) - 1;
    return mpz_cmp_ui(denominator, 100) <= 0 ||
           (long)bits * (positive > 2 ? 2 : 3) <= -ceq_magnitude(radius);
}

/* Takes the simplest fraction near each entry, and says whether those make a distribution. */
static bool try_simple_fractions(snap_work *work, mpq_srcptr radius)
{
    mpq_t low, high, sum;
    mpz_t denominator;
    mpq_inits(low, high, sum, NULL);
    mpz_init_set_ui(denominator, 1);
    bool simple = true;
    for (size_t i = 0; simple && i < work->count; i++) {
        mpq_div_2exp(high, work->given[i], 1);
        mpq_set(low, mpq_cmp(high, radius) < 0 ? high : radius);
        mpq_add(high, work->given[i], low);
        mpq_sub(low, work->given[i], low);
        ceq_simplest_between(work->snapped[i], low, high);
        mpq_add(sum, sum, work->snapped[i]);
        mpz_lcm(denominator, denominator, mpq_denref(work->snapped[i]));
        simple = is_simple(denominator, radius, work->positive);
    }
    simple = simple && !mpq_cmp_ui(sum, 1, 1);
    mpq_clears(low, high, sum, NULL);
    mpz_clear(denominator);
    return simple;
}

/* Rounding moved each entry by about the row's miss, or by an even share of it, or by the noise
 * of a few operations on doubles. */
static bool find_simple_fractions(snap_work *work, const ceq_snapper *snapper)
{
    mpq_srcptr tolerance = snapper->tolerance;
    mpq_t radius, tried, noise;
    mpq_inits(radius, tried, noise, NULL);
    mpq_set_d(noise, fmax(snapper->noise, 0x1p-50));
    bool found = false;
    for (size_t attempt = 0; !found && attempt < 3; attempt++) {
        mpq_set_ui(radius, attempt == 2 ? 8 : 1, attempt == 0 ? work->positive : 1);
        mpq_mul(radius, radius, work->miss);
        if (mpq_cmp(radius, noise) < 0)
            mpq_set(radius, noise);
        if (mpq_cmp(radius, tolerance) > 0)
            mpq_set(radius, tolerance);
        found = !mpq_equal(radius, tried) && try_simple_fractions(work, radius);
        mpq_set(tried, radius);
    }
    mpq_clears(radius, tried, noise, NULL);
    return found;
}

/* The largest entry takes up the miss, which keeps denominators as they are. If it is too small
 * for that, all entries shrink in proportion. */
static void absorb_miss(snap_work *work)
{
    size_t largest = 0;
    for (size_t i = 0; i < work->count; i++)
        largest = mpq_cmp(work->given[i], work->given[largest]) > 0 ? i : largest;
    ceq_rationals_set(work->snapped, work->given, work->count);
    mpq_ptr entry = work->snapped[largest];
    (mpq_cmp_ui(work->sum, 1, 1) < 0 ? mpq_add : mpq_sub)(entry, entry, work->miss);
    if (mpq_sgn(entry) <= 0)
        for (size_t i = 0; i < work->count; i++)
            mpq_div(work->snapped[i], work->given[i], work->sum);
}

static void replace_row(ceq_snapper *snapper, ceq_arena *arena, mpq_srcptr *row, snap_work *work)
{
    mpq_ptr move = work->miss;
    for (size_t i = 0; i < work->count; i++) {
        if (mpq_equal(row[i], work->snapped[i]))
            continue;
        mpq_sub(move, row[i], work->snapped[i]);
        mpq_abs(move, move);
        if (!snapper->largest_move || mpq_cmp(move, snapper->largest_move) > 0)
            snapper->largest_move = ceq_rational_keep(arena, move);
        row[i] = ceq_rational_keep(arena, work->snapped[i]);
    }
    snapper->rows++;
}

bool ceq_snap_row(void *context, ceq_arena *arena, mpq_srcptr *row, size_t count)
{
    ceq_snapper *snapper = context;
    snap_work work = {
        .count = count, .given = ceq_rationals_new(count), .snapped = ceq_rationals_new(count)};
    mpq_inits(work.sum, work.miss, NULL);
    bool near = true;
    ceq_common_denominator(mpq_denref(work.sum), row, count); /* so that adding takes no gcd */
    for (size_t i = 0; i < count; i++) {
        if (mpq_sgn(row[i]) > 0) {
            mpq_set(work.given[i], row[i]);
            ceq_numerator_over(mpq_numref(work.miss), row[i], mpq_denref(work.sum));
            mpz_add(mpq_numref(work.sum), mpq_numref(work.sum), mpq_numref(work.miss));
            work.positive++;
        } else {
            mpq_neg(work.miss, row[i]);
            near = near && mpq_cmp(work.miss, snapper->tolerance) <= 0;
        }
    }
    mpq_canonicalize(work.sum);
    mpq_set_ui(work.miss, 1, 1);
    mpq_sub(work.miss, work.miss, work.sum);
    mpq_abs(work.miss, work.miss);
    near = near && work.positive && mpq_cmp(work.miss, snapper->tolerance) <= 0;
    if (near && !find_simple_fractions(&work, snapper))
        absorb_miss(&work);
    if (near)
        replace_row(snapper, arena, row, &work);
    mpq_clears(work.sum, work.miss, NULL);
    ceq_rationals_free(work.given, count);
    ceq_rationals_free(work.snapped, count);
    return near;
}
