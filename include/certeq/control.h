/* Threads, deadlines and progress for long work. A zeroed control gives the defaults. */
#ifndef CERTEQ_CONTROL_H
#define CERTEQ_CONTROL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *stage;
    const char *agent; /* or NULL */
    size_t round;
    const char *figure; /* what `low` and `high` bound, or NULL */
    double low, high;   /* for display only; infinite where there is no bound yet */
} ceq_progress;

typedef struct {
    unsigned jobs;  /* threads; 0 for one per processor. Results do not depend on it */
    double timeout; /* seconds from the start of the call; 0 for none */
    /* If not NULL, work stops soon after it becomes nonzero, as from a signal handler. */
    const volatile int *stop;
    /* If not NULL, it is called often, from any thread but from one at a time. */
    void (*progress)(void *context, const ceq_progress *progress);
    void *context;
} ceq_control;

#ifdef __cplusplus
}
#endif
#endif
