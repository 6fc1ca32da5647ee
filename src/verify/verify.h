/* The trusted checker. docs/certificates.md specifies it; proofs/certificate-rule.md proves it.
 * It shares the reader with certeq and nothing else: the arithmetic here is a second opinion. */
#ifndef CEQ_VERIFY_VERIFY_H
#define CEQ_VERIFY_VERIFY_H

#include "model/document.h"
#include "model/graph.h"

/* One agent's part of a certificate, as read. */
typedef struct {
    const ceq_policy *policy;
    const ceq_agent *agent;
    size_t constraints;
    ceq_graph graph;
    const ceq_item *item; /* for refusals */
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

/* Reads the evidence of every agent for which `wanted` is set. */
void read_certificate(ceq_reader *reader, evidence *all, const bool *wanted,
                      const ceq_policy *policy, const ceq_item *item);

/* values[k][j] is V_j under member k of the witness, and for k = members under the policy. */
void evaluate_members(mpq_t *values, const evidence *given);

/* The greatest sum over j of weights[j] x V_j that any modification attains. */
void best_weighted_value(mpq_t best, const evidence *given, mpq_t *weights);

/* Applies the certificate rule. Returns why the evidence is wrong, or NULL. */
const char *weigh_evidence(findings *found, const evidence *given);

typedef enum { EQUILIBRIUM, PROFITABLE_DEVIATION, INFEASIBLE, UNDECIDED } verdict;

/* The verdict on one agent. */
verdict judge(const findings *found, const evidence *given, mpq_srcptr eps,
              mpq_srcptr violation_eps);

void print_agent_json(const char *name, const findings *found, const evidence *given);
void print_agent_text(const char *name, const findings *found, const evidence *given);

#endif
