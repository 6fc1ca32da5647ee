/* Regression cases: documents whose `expect` holds the answers. */
#ifndef CERTEQ_CASES_H
#define CERTEQ_CASES_H

#include "certeq/check.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In order of gravity. */
typedef enum {
    CEQ_CASE_SKIPPED, /* it expects nothing */
    CEQ_CASE_PASSED,
    CEQ_CASE_UNDECIDED, /* a limit */
    CEQ_CASE_FAILED,
    CEQ_CASE_BAD_INPUT
} ceq_case_status;

/* An expected answer that did not match. */
typedef struct {
    const char *key, *expected, *actual;
} ceq_mismatch;

typedef struct {
    const char *path, *title; /* the title may be NULL */
    ceq_case_status status;
    const char *message; /* why it is undecided or bad, else NULL */
    size_t compared, mismatch_count;
    ceq_mismatch *mismatches;
    bool updated; /* its file was changed, in the ways that the mismatches list, and now passes */
} ceq_case;

/* It owns all that it points to. */
typedef struct {
    size_t count;
    ceq_case *cases;
    ceq_case_status status;        /* the gravest of them */
    struct ceq_suite_state *state; /* private */
} ceq_suite;

/* A zeroed struct, or NULL, gives the defaults. */
typedef struct {
    ceq_engine engine;
    mpq_srcptr snap;
    ceq_control control;
    bool update; /* fill in or refresh `expect` in each file, and change nothing else */
    size_t shard,
        shards; /* take the files whose place, from 0, is shard modulo shards; 0 for all */
} ceq_suite_options;

/* Runs files, and the .json, .yaml and .yml files at any depth in folders, in order of name.
 * Returns NULL if a path cannot be read or there is no case. The caller frees the result. */
ceq_suite *ceq_suite_run(const char *const *paths, size_t count, const ceq_suite_options *options,
                         ceq_error *error);
void ceq_suite_free(ceq_suite *suite);

void ceq_suite_write_tap(FILE *out, const ceq_suite *suite);
void ceq_suite_write_changes(FILE *out, const ceq_suite *suite); /* as comments in TAP */
void ceq_suite_write_junit(FILE *out, const ceq_suite *suite);

#ifdef __cplusplus
}
#endif
#endif
