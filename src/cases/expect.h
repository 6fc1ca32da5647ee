/* Computing a case's `expect`, and putting it in the case's file. */
#ifndef CEQ_CASES_EXPECT_H
#define CEQ_CASES_EXPECT_H

#include "cases/case.h"

/* All the answers, in the arena, and with `with_options` the setting's grid and iterations. Those
 * of `check` must be found; any other that meets a limit is left out, unless the run is stopped. */
const ceq_item *ceq_full_expect(ceq_arena *arena, const ceq_case_setting *setting,
                                bool with_options, ceq_error *error);

/* As ceq_run_case, but it mends the file where it can. */
void ceq_update_case(ceq_case *test, ceq_arena *arena, const ceq_suite_options *options);

#endif
