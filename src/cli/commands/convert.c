#include "cli/cli.h"

#include <string.h>

static int run(cli_arguments *arguments)
{
    const char *path = cli_text(arguments, "output");
    bool lp = cli_has_extension(path, ".lp");
    if (path && strcmp(path, "-") != 0 && !lp && !cli_has_extension(path, ".json") &&
        !cli_has_extension(path, ".yaml") && !cli_has_extension(path, ".yml"))
        cli_refuse("%s: the extension picks the format; use .json, .yaml or .lp", path);
    if (!lp && (cli_text(arguments, "agent") || cli_text(arguments, "fractions")))
        cli_refuse("--agent and --fractions are for .lp files; leave them out");
    ceq_instance *instance = cli_read_instance(arguments);
    cli_output *output = cli_open(path);
    ceq_error error;
    if (!lp)
        ceq_instance_write(cli_stream(output), instance, cli_syntax(path));
    else if (!ceq_instance_write_lp(cli_stream(output), instance, cli_text(arguments, "agent"),
                                    cli_text(arguments, "fractions"), &error))
        cli_fail(&error);
    cli_commit(output);
    if (ceq_instance_snapped(instance))
        fprintf(stderr, "certeq: rows were snapped to sum to 1; the largest move is about %.3g\n",
                mpq_get_d(ceq_instance_snapped(instance)));
    ceq_instance_free(instance);
    return EXIT_YES;
}

static const cli_option OPTIONS[] = {
    {"output", "OUT", "a .json, .yaml or .lp file (default: YAML to standard output)"},
    CLI_INPUT_OPTIONS,
    {"agent", "NAME", "whose deviation problem an .lp file holds"},
    {"fractions", NULL, "leave fractions in an .lp file; only exact solvers read them"},
    {0}};

const cli_command cli_convert = {
    .name = "convert",
    .operands = "FILE...",
    .summary = "write an instance in another format",
    .description =
        "Merges the files and writes them in the format that the extension of OUT picks.",
    .example = "certeq convert cases/shared-channel.yaml --agent left -o left.lp",
    .options = OPTIONS,
    .run = run};
