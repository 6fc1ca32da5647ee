/* Each command: settings to options, one call of the library, and its reports to outputs. */
#include "python/call.h"

#include <string.h>

static bool is(const ceq_python_call *call, const char *name, const char *value)
{
    const char *text = ceq_python_text(call, name);
    return text && !strcmp(text, value);
}

/* The stream of an output that Python asked for, or NULL. */
static FILE *wanted(ceq_python_call *call, const char *name)
{
    return ceq_python_text(call, name) ? ceq_python_open(call, name) : NULL;
}

static void report_check(ceq_python_call *call, const ceq_check_result *result)
{
    ceq_check_write_json(ceq_python_open(call, "json"), result);
    ceq_check_write_text(ceq_python_open(call, "text"), result, false);
    FILE *certificate = wanted(call, "cert"), *deviation = wanted(call, "deviation");
    if (certificate)
        ceq_check_write_certificate(certificate, result, &call->error);
    if (deviation)
        ceq_check_write_deviation(
            deviation, result, is(call, "deviation", ".json") ? CEQ_JSON : CEQ_YAML, &call->error);
}

static void check(ceq_python_call *call, const ceq_instance *instance)
{
    ceq_check_options options = {.eps = ceq_python_number(call, "eps"),
                                 .violation_eps = ceq_python_number(call, "violation_eps"),
                                 .agent = ceq_python_text(call, "agent"),
                                 .engine = is(call, "engine", "glpk") ? CEQ_ENGINE_GLPK
                                                                      : CEQ_ENGINE_COLUMNS,
                                 .enclose = is(call, "enclose", "True"),
                                 .control = call->control};
    ceq_check_result *result =
        call->error.status ? NULL : ceq_check(instance, &options, &call->error);
    if (result && !call->error.status)
        report_check(call, result);
    ceq_check_free(result);
}

static void convert(ceq_python_call *call, const ceq_instance *instance)
{
    FILE *out = ceq_python_open(call, "output");
    bool drop_extras = is(call, "drop_extras", "True");
    if (is(call, "output", ".nfg"))
        ceq_instance_write_nfg(out, instance, drop_extras, &call->error);
    else if (is(call, "output", ".npz"))
        ceq_instance_write_npz(out, instance, drop_extras, &call->error);
    else
        ceq_instance_write(out, instance, is(call, "output", ".json") ? CEQ_JSON : CEQ_YAML);
}

void ceq_python_dispatch(ceq_python_call *call, const ceq_instance *instance)
{
    static const struct {
        const char *name;
        void (*run)(ceq_python_call *, const ceq_instance *);
    } commands[] = {{"check", check}, {"convert", convert}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (!strcmp(commands[i].name, call->command))
            commands[i].run(call, instance);
}
