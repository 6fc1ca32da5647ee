/* One call from Python: sources and settings in, reports out. certeq/_native.py mirrors the struct,
 * so that it need know none of the library's options and results. */
#ifndef CEQ_PYTHON_CALL_H
#define CEQ_PYTHON_CALL_H

#include "certeq/check.h"

#include <stdint.h>

enum { CEQ_PYTHON_SLOTS = 8 };

typedef struct {
    const char *name;
    FILE *stream;
    char *bytes;
    size_t size;
} ceq_python_output;

typedef struct {
    const char *command;
    const ceq_source *sources;
    size_t source_count;
    const char *const *settings; /* name, value, ..., NULL; Python has checked counts */
    ceq_control control;
    ceq_error error;
    ceq_python_output outputs[CEQ_PYTHON_SLOTS];
    mpq_ptr numbers[CEQ_PYTHON_SLOTS];
} ceq_python_call;

/* Fills in the outputs or the error. Free the outputs after that. */
void ceq_python_run(ceq_python_call *call);
void ceq_python_free(ceq_python_call *call);

/* How often memory has run out. The call in which it did never returns. */
unsigned ceq_python_exhaustions(void);

/* For the commands. A setting that is not given is NULL, NULL or the fallback. */
const char *ceq_python_text(const ceq_python_call *call, const char *name);
mpq_srcptr ceq_python_number(ceq_python_call *call, const char *name); /* may set the error */
uint64_t ceq_python_count(const ceq_python_call *call, const char *name, uint64_t fallback);
FILE *ceq_python_open(ceq_python_call *call, const char *name);

void ceq_python_dispatch(ceq_python_call *call, const ceq_instance *instance);

#endif
