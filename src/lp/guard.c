#include "lp/guard.h"

#include <limits.h>
#include <math.h>
#include <setjmp.h>

static int silence(void *info, const char *text)
{
    (void)info;
    (void)text;
    return 1;
}

static void escape(void *target)
{
    longjmp(*(jmp_buf *)target, 1);
}

bool ceq_glpk_guarded(void (*body)(void *), void *context)
{
    jmp_buf target;
    bool fresh = glp_init_env() == 0;
    glp_term_hook(silence, NULL);
    glp_error_hook(escape, &target);
    if (setjmp(target)) {
        glp_free_env();
        return false;
    }
    body(context);
    glp_error_hook(NULL, NULL);
    glp_term_hook(NULL, NULL);
    if (fresh)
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
