#ifndef CEQ_TESTS_FORMATS_GATHERED_H
#define CEQ_TESTS_FORMATS_GATHERED_H

#include "tests/support/harness.h"

/* The source as a YAML document, or else the status and the message of its refusal. */
static inline const char *gathered(const ceq_source *source)
{
    ceq_error error;
    ceq_instance *instance = ceq_instance_gather(source, 1, NULL, &error);
    if (!instance)
        return FORMAT("%d %s", error.status, error.message);
    const char *text;
    CAPTURE(text, ceq_instance_write(out, instance, CEQ_YAML));
    ceq_instance_free(instance);
    return text;
}

#endif
