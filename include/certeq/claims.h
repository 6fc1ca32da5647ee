/* The statements of the paper's appendix, checked exactly on one instance. */
#ifndef CERTEQ_CLAIMS_H
#define CERTEQ_CLAIMS_H

#include "certeq/check.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In order of gravity. */
typedef enum {
    CEQ_CLAIM_NOT_APPLICABLE, /* a hypothesis is unmet */
    CEQ_CLAIM_HOLDS,
    CEQ_CLAIM_UNDECIDED, /* a limit */
    CEQ_CLAIM_FAILS
} ceq_claim_status;

/* A number, or a list of them, on which a claim's status rests. NULL stands for unbounded. */
typedef struct {
    const char *key;
    bool is_list;
    size_t count;
    const mpq_srcptr *values;
} ceq_claim_figure;

typedef struct {
    const char *id;
    const char *agent; /* or NULL */
    ceq_claim_status status;
    const char *reason;
    size_t figure_count, witness_count; /* of its evidence */
    const ceq_claim_figure *figures;
    const struct ceq_witness *const *witnesses; /* modifications; only the writers show them */
} ceq_claim;

/* "not_applicable", "holds", "undecided" or "fails". */
const char *ceq_claim_status_name(ceq_claim_status status);

/* The gravest status among the claims, or among those with the id unless that is NULL. */
ceq_claim_status ceq_gravest_claim(const ceq_claim *claims, size_t count, const char *id);

#ifdef __cplusplus
}
#endif
#endif
