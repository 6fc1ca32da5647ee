/* An instance: a game, with the policy and the named modifications that came with it. */
#ifndef CERTEQ_INSTANCE_H
#define CERTEQ_INSTANCE_H

#include "certeq/number.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It does not change once made, so threads may share it. */
typedef struct ceq_instance ceq_instance;

/* A zeroed struct, or NULL, gives the defaults. */
typedef struct {
    const char *policy_file; /* its policy replaces any other */
    mpq_srcptr snap;         /* repairs rows that miss a sum of 1 by at most this */
} ceq_read_options;

/* Read and merge documents; "-" is standard input. The caller frees the result, which is NULL on
 * failure. `name` stands for the text in messages. */
ceq_instance *ceq_instance_read(const char *const *paths, size_t count,
                                const ceq_read_options *options, ceq_error *error);
ceq_instance *ceq_instance_parse(const char *text, size_t size, const char *name,
                                 const ceq_read_options *options, ceq_error *error);

/* Takes NULL too. Free an instance after the results that were made from it. */
void ceq_instance_free(ceq_instance *instance);

/* The largest change that snapping made, which the instance owns, or NULL if it made none. */
mpq_srcptr ceq_instance_snapped(const ceq_instance *instance);

/* Writers leave it to the caller to flush the stream and to check it for errors. */
typedef enum { CEQ_JSON, CEQ_YAML } ceq_syntax;

void ceq_instance_write(FILE *out, const ceq_instance *instance, ceq_syntax syntax);

/* Writes an agent's deviation problem in CPLEX LP format, exactly. `agent` may be NULL if there
 * is just one. Rows are scaled so that all numbers are decimals, which any solver reads; with
 * `fractions` they are left as they are, which only exact solvers read. */
bool ceq_instance_write_lp(FILE *out, const ceq_instance *instance, const char *agent,
                           bool fractions, ceq_error *error);

#ifdef __cplusplus
}
#endif
#endif
