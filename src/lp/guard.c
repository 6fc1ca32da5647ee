#include "lp/guard.h"

#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <string.h>

enum { ENVIRONMENT_NEW = 0, ENVIRONMENT_NO_MEMORY = 2 };

/* GLPK has an allocator of its own. A request that none can meet hands the failure to ours, lest it
 * pass for a program with no optimum. */
static void run_out_of_memory(void)
{
    ceq_resize(NULL, SIZE_MAX, 1);
}

/* Only its message tells this abort from the others. */
static int silence(void *info, const char *text)
{
    (void)info;
    if (strstr(text, "no memory available"))
        run_out_of_memory();
    return 1;
}

static void escape(void *target)
{
    longjmp(*(jmp_buf *)target, 1);
}

bool ceq_glpk_guarded(void (*body)(void *), void *context)
{
    jmp_buf target;
    int environment = glp_init_env();
    if (environment == ENVIRONMENT_NO_MEMORY)
        run_out_of_memory();
    glp_term_hook(silence, NULL);
    glp_error_hook(escape, &target);
    if (setjmp(target)) {
        glp_free_env();
        return false;
    }
    body(context);
    glp_error_hook(NULL, NULL);
    glp_term_hook(NULL, NULL);
    if (environment == ENVIRONMENT_NEW)
        glp_free_env();
    return true;
}

glp_smcp ceq_glpk_settings(size_t lines, const ceq_run *run)
{
    glp_smcp parameters;
    glp_init_smcp(&parameters);
    parameters.msg_lev = GLP_MSG_OFF;
    /* The exact simplex has no guard against cycling. */
    parameters.it_lim = (int)fmin(1000 + 20.0 * (double)lines, INT_MAX);
    parameters.tm_lim = (int)fmax(1, fmin(1000 * ceq_seconds_left(run), INT_MAX));
    return parameters;
}
