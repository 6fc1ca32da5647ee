#include "tests/support/agreement.h"

#include "cases/case.h"

static void assert_same_figure(const ceq_range *a, const ceq_range *b, const char *label)
{
    cr_assert(ceq_range_is_exact(a) && ceq_range_is_exact(b) && mpq_equal(a->low, b->low),
              "%s: %s and %s", label, spelling(a->low), spelling(b->low));
}

void assert_same_answers(const ceq_check_result *a, const ceq_check_result *b, const char *label)
{
    cr_assert(a->verdict == b->verdict && a->agent_count == b->agent_count, "%s", label);
    for (size_t m = 0; m < a->agent_count; m++) {
        const ceq_agent_result *x = &a->agents[m], *y = &b->agents[m];
        cr_assert_eq(x->nothing_feasible, y->nothing_feasible, "%s", label);
        for (size_t j = 0; j <= x->constraints; j++)
            assert_same_figure(&x->outcome.values[j], &y->outcome.values[j], label);
        assert_same_figure(&x->outcome.violation, &y->outcome.violation, label);
        if (!x->nothing_feasible)
            assert_same_figure(&x->gap, &y->gap, label);
    }
}

void assert_certified(const char *path, const ceq_check_result *result, const char *label)
{
    ceq_error error;
    const char *certificate, *report;
    CAPTURE(certificate, cr_assert(ceq_check_write_certificate(out, result, &error)));
    CAPTURE(report, ceq_check_write_json(out, result));
    write_file("certificate.json", certificate);
    shell_result verified =
        shell("certeq-verify %s certificate.json --json --eps %s --violation-eps %s", path,
              spelling(result->eps), spelling(result->violation_eps));
    cr_assert_eq(verified.status, result->verdict != CEQ_EQUILIBRIUM, "%s: %s", label,
                 verified.err);
    const ceq_item *ours = parse_tree(report), *theirs = parse_tree(verified.out);
    cr_assert_str_eq(text_at(ours, "verdict"), text_at(theirs, "verdict"), "%s", label);
    bool exact = !strstr(report, "_range") && !strstr(report, "modifications");
    cr_assert(!exact ||
                  (ceq_items_match(ours, theirs, false) && ceq_items_match(theirs, ours, false)),
              "%s:\n%s\n%s", label, report, verified.out);
}
