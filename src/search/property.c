/* The named properties, each of which is an expression. */
#include "model/reader.h"
#include "phrases/text.h"
#include "search/expression.h"
#include "support/numbers.h"

#include <string.h>

enum { TIGHT = 3, NAMED = 5, DEFAULT_ITERATIONS = 400 };

static const char *const NAMES[NAMED] = {"theorem-1.2", "history-matters", "no-slater",
                                         "tight-lambda-bound", "violates-15"};

static const struct {
    const char *expression, *title, *meaning;
} PROPERTIES[NAMED] = {
    {"all(feasible) and gap > 0 and all(deterministic_best <= values[0])",
     "Only a stochastic modification gains",
     "The policy is feasible, no agent gains by a feasible deterministic modification, and one "
     "gains by a stochastic one."},
    {"horizon > 1 and deterministic_best > markov_deterministic_best", "The history matters",
     "An agent's best deterministic modification earns more than any that sees only the step and "
     "the state."},
    {"slater_slack == 0", "Slater's condition fails",
     "An agent has a feasible modification, but none that leaves slack on every constraint."},
    {"slater_slack > 0 and max(lambda_max / lambda_bound) >= ",
     "A multiplier comes close to the bound of Lemma E.1",
     "An optimal multiplier reaches the given ratio of its bound."},
    {"constraint_count > 0 and violates_15", "Bound (15) fails",
     "On a run of Algorithm 1 that meets the hypotheses of Theorem 3, an agent's mean violation "
     "exceeds bound (15)."}};

static bool spell_out(ceq_property *property, mpq_srcptr ratio, ceq_error *error)
{
    ceq_arena *arena = &property->arena;
    size_t named = 0;
    while (named < NAMED && strcmp(property->text, NAMES[named]) != 0)
        named++;
    if (ratio && named != TIGHT)
        return ceq_fail(error, CEQ_BAD_INPUT, "--ratio is for tight-lambda-bound; leave it out");
    if (ratio && (mpq_sgn(ratio) <= 0 || mpq_cmp_ui(ratio, 1, 1) > 0 ||
                  mpz_sizeinbase(mpq_denref(ratio), 10) > 1000))
        return ceq_fail(error, CEQ_BAD_INPUT,
                        "--ratio must be above 0 and at most 1, in up to 1000 digits; try 9/10");
    if (named == NAMED)
        return true;
    char bound[2048] = "";
    if (named == TIGHT)
        gmp_snprintf(bound, sizeof bound, "%Qd", ratio ? ratio : ceq_fraction(arena, 9, 10));
    property->expression = ceq_format(arena, "%s%s", PROPERTIES[named].expression, bound);
    property->title = PROPERTIES[named].title;
    property->meaning = PROPERTIES[named].meaning;
    return true;
}

/* One word that is no key was probably meant for a name. */
static void suggest_name(const char *text, ceq_error *error)
{
    const char *rest = text + strspn(text, "abcdefghijklmnopqrstuvwxyzT0123456789._-");
    if (*rest || !strstr(error->message, "unknown key") ||
        (strstr(error->message, "did you mean") && !strpbrk(text, "-15")))
        return;
    char advice[640] = "";
    ceq_suggest(advice, sizeof advice, text, NAMES, NAMED);
    ceq_fail(error, CEQ_BAD_INPUT, "unknown property \"%.60s\"; %s%s", text, advice,
             strchr(advice, '?') ? "" : ", or write an expression");
    error->line = error->column = 1;
}

ceq_property *ceq_property_parse(const char *text, const ceq_property_options *options,
                                 ceq_error *error)
{
    ceq_property_options chosen = options ? *options : (ceq_property_options){0};
    ceq_property *property = CEQ_NEW(ceq_property, 1);
    property->text = property->expression = ceq_arena_copy(&property->arena, text, strlen(text));
    if (spell_out(property, chosen.ratio, error))
        property->root =
            ceq_parse_expression(&property->arena, property->expression, chosen.grid, error);
    if (!property->root) {
        suggest_name(text, error);
        ceq_property_free(property);
        return NULL;
    }
    property->limit = chosen.limit;
    if (property->root->keys >> CEQ_MEAN_GAP)
        property->iterations = chosen.iterations ? chosen.iterations : DEFAULT_ITERATIONS;
    if (property->root->keys & 1U << CEQ_GRID_BEST)
        property->grid = chosen.grid;
    return property;
}

void ceq_property_free(ceq_property *property)
{
    if (!property)
        return;
    ceq_arena_clear(&property->arena);
    ceq_free(property);
}
