#include "lp/program.h"
#include "support/numbers.h"

enum { LINE_LENGTH = 80 };

/* A factor near 1 that turns all of a line's numbers into decimals that end. */
static void decimal_scale(mpq_t scale, const ceq_lp_line *line)
{
    mpz_ptr rest = mpq_numref(scale);
    ceq_lp_denominator(rest, line);
    ceq_remove_tens(rest, rest);
    mpz_ui_pow_ui(mpq_denref(scale), 10, mpz_sizeinbase(rest, 10) - 1);
}

static int write_number(FILE *out, mpq_srcptr value, bool fractions)
{
    char *decimal = fractions ? NULL : ceq_exact_decimal(value);
    int length = decimal ? fprintf(out, "%s", decimal) : gmp_fprintf(out, "%Qd", value);
    ceq_free(decimal);
    return length;
}

/* The format has no empty sum, so that is 0 times the first variable. */
static void write_sum(FILE *out, const ceq_lp *lp, const ceq_lp_line *line, mpq_srcptr scale,
                      bool fractions)
{
    mpq_t term;
    mpq_init(term);
    int length = fprintf(out, " %s:", line->name);
    for (size_t i = 0; i < line->count; i++) {
        if (length > LINE_LENGTH)
            length = fprintf(out, "\n  ");
        mpq_mul(term, line->entries[i].value, scale);
        length += fprintf(out, " %c ", mpq_sgn(term) < 0 ? '-' : '+');
        mpq_abs(term, term);
        length += write_number(out, term, fractions);
        length += fprintf(out, " %s", lp->columns[line->entries[i].index].name);
    }
    if (!line->count)
        fprintf(out, " 0 %s", lp->columns[0].name);
    mpq_clear(term);
}

void ceq_lp_write(FILE *out, const ceq_lp *lp, bool fractions)
{
    mpq_t zero, scale;
    mpq_inits(zero, scale, NULL);
    ceq_lp_line objective = ceq_lp_objective(lp, zero);
    mpq_set_ui(scale, 1, 1);
    if (!fractions)
        decimal_scale(scale, &objective);
    /* Scaling the objective would change the optimum, so a variable then stands for it. */
    bool by_variable = mpq_cmp_ui(scale, 1, 1);
    fputs(by_variable ? "Maximize\n best: value\nSubject To\n" : "Maximize\n", out);
    write_sum(out, lp, &objective, scale, fractions);
    if (by_variable) {
        fputs(" - ", out);
        write_number(out, scale, fractions);
    }
    fputs(by_variable ? " value = 0\n" : "\nSubject To\n", out);
    for (const ceq_lp_line *row = lp->rows; row < lp->rows + lp->row_count; row++) {
        mpq_set_ui(scale, 1, 1);
        if (!fractions)
            decimal_scale(scale, row);
        write_sum(out, lp, row, scale, fractions);
        fputs(row->is_equation ? " = " : " >= ", out);
        mpq_mul(scale, scale, row->constant);
        write_number(out, scale, fractions);
        fputs("\n", out);
    }
    fputs(by_variable ? "Bounds\n value free\nEnd\n" : "End\n", out);
    ceq_free(objective.entries);
    mpq_clears(zero, scale, NULL);
}
