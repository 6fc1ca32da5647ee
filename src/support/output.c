#include "certeq/output.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(PATH_MAX <= CEQ_MAX_PATH, "realpath must have room");

static mode_t mode_of_new_file(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(ceq_output *output, const char *path, const struct stat *old)
{
    if (old ? !realpath(path, output->target) || access(output->target, W_OK)
            : snprintf(output->target, CEQ_MAX_PATH, "%s", path) >= CEQ_MAX_PATH)
        return NULL;
    const char *slash = strrchr(output->target, '/');
    snprintf(output->temporary, sizeof output->temporary, "%.*s.certeq-XXXXXX",
             slash ? (int)(slash + 1 - output->target) : 0, output->target);
    int descriptor = mkstemp(output->temporary);
    if (descriptor < 0) {
        *output->temporary = '\0';
        return NULL;
    }
    fchmod(descriptor, old ? old->st_mode & 0777 : mode_of_new_file());
    return fdopen(descriptor, "w");
}

bool ceq_output_open(ceq_output *output, const char *path)
{
    struct stat old;
    *output->temporary = '\0';
    if (stat(path, &old))
        output->stream = *path ? open_temporary(output, path, NULL) : NULL;
    else
        output->stream =
            S_ISREG(old.st_mode) ? open_temporary(output, path, &old) : fopen(path, "w");
    return output->stream;
}

bool ceq_output_commit(ceq_output *output)
{
    bool whole = !fflush(output->stream) && !ferror(output->stream);
    whole = !fclose(output->stream) && whole &&
            !(*output->temporary && rename(output->temporary, output->target));
    int cause = errno;
    if (!whole)
        ceq_output_drop(output);
    *output->temporary = '\0';
    errno = cause;
    return whole;
}

void ceq_output_drop(const ceq_output *output)
{
    if (*output->temporary)
        unlink(output->temporary);
}
