/* Output files, written under another name and renamed once they are whole. */
#include "cli/cli.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

struct cli_output {
    FILE *stream;
    const char *path;
    char target[PATH_MAX],
        temporary[PATH_MAX + 16]; /* empty for a device, a pipe or standard output */
};

static cli_output outputs[CLI_MAX_OPTIONS];
static size_t output_count;

void cli_drop_outputs(void)
{
    for (size_t i = 0; i < output_count; i++)
        if (*outputs[i].temporary)
            unlink(outputs[i].temporary);
}

static _Noreturn void cannot_write(const char *path)
{
    cli_refuse("%s: cannot write it: %s", path, strerror(errno));
}

/* A link is followed, and an old file's permissions are kept. */
static FILE *open_temporary(cli_output *output, const struct stat *old)
{
    mode_t mask = umask(0);
    umask(mask);
    if (old ? !realpath(output->path, output->target) || access(output->target, W_OK)
            : snprintf(output->target, PATH_MAX, "%s", output->path) >= PATH_MAX)
        return NULL;
    const char *slash = strrchr(output->target, '/');
    snprintf(output->temporary, sizeof output->temporary, "%.*s.certeq-XXXXXX",
             slash ? (int)(slash + 1 - output->target) : 0, output->target);
    int descriptor = mkstemp(output->temporary);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, old ? old->st_mode & 0777 : 0666 & ~mask);
    return fdopen(descriptor, "w");
}

cli_output *cli_open(const char *path)
{
    if (!output_count)
        atexit(cli_drop_outputs);
    cli_output *output = &outputs[output_count++];
    output->path = path ? path : "-";
    struct stat old;
    if (!strcmp(output->path, "-"))
        output->stream = stdout;
    else if (stat(path, &old))
        output->stream = *path ? open_temporary(output, NULL) : NULL;
    else
        output->stream = S_ISREG(old.st_mode) ? open_temporary(output, &old) : fopen(path, "w");
    if (!output->stream)
        cannot_write(output->path);
    return output;
}

FILE *cli_stream(const cli_output *output)
{
    return output->stream;
}

void cli_commit(cli_output *output)
{
    if (!output)
        return;
    if (fflush(output->stream) || ferror(output->stream) ||
        (output->stream != stdout && fclose(output->stream)) ||
        (*output->temporary && rename(output->temporary, output->target)))
        cannot_write(output->path);
    *output->temporary = '\0';
}

static bool same_file(const char *a, const char *b)
{
    struct stat x, y;
    if (!b || stat(a, &x) || stat(b, &y))
        return b && !strcmp(a, b);
    return S_ISREG(x.st_mode) && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

cli_output *cli_open_beside_report(const cli_arguments *arguments, const char *name)
{
    const char *path = cli_text(arguments, name);
    if (!path)
        return NULL;
    if (!strcmp(path, "-"))
        cli_refuse("--%s: the report goes to standard output; name a file", name);
    bool in_use = same_file(path, cli_text(arguments, "policy"));
    for (size_t i = 0; i < arguments->operand_count; i++)
        in_use |= same_file(path, arguments->operands[i]);
    for (size_t i = 0; i < output_count; i++)
        in_use |= same_file(path, outputs[i].path);
    if (in_use)
        cli_refuse("--%s: this command already uses %s; name another file", name, path);
    return cli_open(path);
}

bool cli_has_extension(const char *path, const char *extension)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return dot && !strcasecmp(dot, extension);
}

ceq_syntax cli_syntax(const char *path)
{
    if (path && (ceq_format_of(path) != CEQ_DOCUMENT || cli_has_extension(path, ".lp")))
        cli_refuse("%s: this output is a document; name a .yaml or .json file, and certeq convert "
                   "can make other formats of it",
                   path);
    return cli_has_extension(path, ".json") ? CEQ_JSON : CEQ_YAML;
}
