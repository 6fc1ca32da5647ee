#include "python/call.h"

#include "base/limits.h"
#include "base/rational.h"
#include "base/text.h"
#include "formats/floats.h"
#include "formats/instance.h"

#include <locale.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char ceq_python_version[] = CEQ_VERSION;
const size_t ceq_python_max_entries = CEQ_MAX_ENTRIES;

static _Atomic unsigned exhaustions;
static _Thread_local bool in_call;

unsigned ceq_python_exhaustions(void)
{
    return exhaustions;
}

/* GMP cannot go on without the memory, and cannot be jumped out of from a team of threads. So the
 * thread stays here, while the Python thread that waits for it raises MemoryError. Any other user
 * of GMP in the process aborts, as it would have. */
static _Noreturn void stay(void)
{
    if (!in_call && !omp_in_parallel())
        abort();
    exhaustions++;
    for (;;)
        pause();
}

static void *reallocate_or_stay(void *block, size_t old_size, size_t size)
{
    (void)old_size;
    block = block ? realloc(block, size) : malloc(size);
    if (!block)
        stay();
    return block;
}

static void *allocate_or_stay(size_t size)
{
    return reallocate_or_stay(NULL, 0, size);
}

__attribute__((constructor)) static void take_over_allocation(void)
{
    mp_set_memory_functions(allocate_or_stay, reallocate_or_stay, NULL);
}

const char *ceq_python_text(const ceq_python_call *call, const char *name)
{
    const char *const *setting = call->settings;
    while (*setting && strcmp(*setting, name) != 0)
        setting += 2;
    return *setting ? setting[1] : NULL;
}

mpq_srcptr ceq_python_number(ceq_python_call *call, const char *name)
{
    const char *text = ceq_python_text(call, name);
    if (!text)
        return NULL;
    mpq_ptr *number = call->numbers;
    while (*number)
        number++;
    *number = *ceq_rationals_new(1);
    if (!ceq_rational_parse(*number, text, &call->error))
        ceq_fail(&call->error, CEQ_BAD_INPUT, "%s: %s", name, call->error.message);
    else if (mpq_sgn(*number) < 0)
        ceq_fail(&call->error, CEQ_BAD_INPUT, "%s: %.60s is negative; give a number of at least 0",
                 name, text);
    return *number;
}

uint64_t ceq_python_count(const ceq_python_call *call, const char *name, uint64_t fallback)
{
    const char *text = ceq_python_text(call, name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

FILE *ceq_python_open(ceq_python_call *call, const char *name)
{
    ceq_python_output *output = call->outputs;
    while (output->name)
        output++;
    output->name = name;
    output->stream = open_memstream(&output->bytes, &output->size);
    if (!output->stream)
        stay();
    return output->stream;
}

/* Allows for the rounding of a trace that was arrays of floats, once the game has been read. */
static void snap_trace(ceq_python_call *call, ceq_instance *instance)
{
    size_t bytes = ceq_python_count(call, "float_bytes", 0);
    if (!bytes || instance->snapper.tolerance)
        return;
    mpq_t rounding;
    mpq_init(rounding);
    mpq_set_d(rounding, ceq_rounding_error(bytes, instance->game.joint_actions));
    instance->snapper.tolerance = ceq_rational_keep(&instance->arena, rounding);
    mpq_clear(rounding);
}

static void run(ceq_python_call *call)
{
    double started = omp_get_wtime();
    unsigned processors = (unsigned)omp_get_num_procs();
    if (call->control.jobs > processors) /* OpenMP exits if it cannot start a thread */
        call->control.jobs = processors;
    ceq_read_options options = {.snap = ceq_python_number(call, "snap")};
    ceq_instance *instance =
        call->error.status
            ? NULL
            : ceq_instance_gather(call->sources, call->source_count, &options, &call->error);
    double left = call->control.timeout - (omp_get_wtime() - started);
    if (call->control.timeout > 0)
        call->control.timeout = left > 0 ? left : 1e-9;
    for (size_t i = 0; instance && i < call->source_count; i++)
        instance->converted |= call->sources[i].bytes != NULL; /* the checker cannot read a dict */
    if (instance) {
        snap_trace(call, instance);
        ceq_python_dispatch(call, instance);
    }
    ceq_instance_free(instance);
}

/* The program may have set a locale with a decimal comma, which would break an SVG file. */
void ceq_python_run(ceq_python_call *call)
{
    in_call = true;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        stay();
    locale_t callers = uselocale(plain);
    run(call);
    uselocale(callers);
    freelocale(plain);
    for (size_t i = 0; i < CEQ_PYTHON_SLOTS; i++) {
        FILE *stream = call->outputs[i].stream;
        if (stream && (ferror(stream) | fclose(stream)))
            ceq_fail(&call->error, CEQ_LIMIT, "there is no memory for the report");
        ceq_rationals_free((mpq_t *)call->numbers[i], 1);
    }
    in_call = false;
}

void ceq_python_free(ceq_python_call *call)
{
    for (size_t i = 0; i < CEQ_PYTHON_SLOTS; i++)
        free(call->outputs[i].bytes);
}
