/* The files that a command writes, and the names that it refuses for them. */
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

struct cli_output {
    ceq_output file;
    const char *path;
};

static cli_output outputs[CLI_MAX_OPTIONS];
static size_t output_count;

void cli_drop_outputs(void)
{
    for (size_t i = 0; i < output_count; i++)
        ceq_output_drop(&outputs[i].file);
}

static _Noreturn void cannot_write(const char *path)
{
    cli_refuse("%s: cannot write it: %s", path, strerror(errno));
}

cli_output *cli_open(const char *path)
{
    if (!output_count)
        atexit(cli_drop_outputs);
    cli_output *output = &outputs[output_count++];
    output->path = path ? path : "-";
    if (!strcmp(output->path, "-"))
        output->file.stream = stdout;
    else if (!ceq_output_open(&output->file, path))
        cannot_write(output->path);
    return output;
}

FILE *cli_stream(const cli_output *output)
{
    return output->file.stream;
}

void cli_commit(cli_output *output)
{
    if (output && (cli_stream(output) == stdout ? fflush(stdout) || ferror(stdout)
                                                : !ceq_output_commit(&output->file)))
        cannot_write(output->path);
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
    bool in_use = same_file(path, cli_text(arguments, "policy")) ||
                  same_file(path, cli_text(arguments, "game"));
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

void cli_require_document(const char *path, const char *what)
{
    if (path && (ceq_format_of(path) != CEQ_DOCUMENT || cli_has_extension(path, ".lp")))
        cli_refuse("%s: %s is a document; name a .yaml or .json file, and certeq convert can make "
                   "other formats of it",
                   path, what);
}

ceq_syntax cli_syntax(const char *path)
{
    cli_require_document(path, "this output");
    return cli_has_extension(path, ".json") ? CEQ_JSON : CEQ_YAML;
}
