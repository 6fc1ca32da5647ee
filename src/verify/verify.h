/* The trusted checker. docs/certificates.md specifies it; proofs/certificate-rule.md proves it.
 * It shares the reader with certeq and nothing else: the arithmetic here is a second opinion. */
#ifndef CEQ_VERIFY_VERIFY_H
#define CEQ_VERIFY_VERIFY_H

#include "base/limits.h"
#include "model/document.h"
#include "model/graph.h"

/* One agent's part of a certificate, as read. */
typedef struct {
    const ceq_policy *policy;
    const ceq_agent *agent;
    size_t constraints;
    ceq_graph graph;
    const ceq_item *item; /* NULL until it is read */
    bool is_ray;
    mpq_srcptr *multipliers; /* lambda, or the ray */
    size_t members;          /* of the witness, a mixture of deterministic modifications */
    mpq_srcptr *weights;
    uint32_t **played; /* [node][recommendation][member]; NULL at a node where all obey */
} evidence;

/* What the checker has computed from it. */
typedef struct {
    mpq_t *values, *slacks; /* of the policy */
    mpq_t violation;
    mpq_t low, high; /* bounds on the best feasible deviation, unless the evidence is a ray */
} findings;

typedef enum { UNDECIDED, EQUILIBRIUM, PROFITABLE_DEVIATION, INFEASIBLE } verdict;

/* The question, and then what is found. The rest starts out zeroed. */
typedef struct {
    ceq_policy policy;
    const ceq_item *certificate;
    mpq_srcptr eps, violation_eps;
    bool wanted[CEQ_MAX_AGENTS];
    evidence given[CEQ_MAX_AGENTS];
    findings found[CEQ_MAX_AGENTS];
    verdict verdict;
} verification;

/* For ceq_reader_run, with a verification as its context. It sets the verdict or refuses. */
void verify_certificate(ceq_reader *reader, void *context);

void read_certificate(ceq_reader *reader, verification *work);

/* About how long the passes' numbers grow. */
size_t bits_of_values(const evidence *given);

/* values[k][j] is V_j under member k of the witness, and for k = members under the policy. */
void evaluate_members(mpq_t *values, const evidence *given);

/* The greatest sum over j of weights[j] x V_j that any modification attains. */
void best_weighted_value(mpq_t best, const evidence *given, mpq_t *weights);

void print_report(const verification *work, bool json);

#endif
