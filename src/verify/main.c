/* certeq-verify: the command line, the verdict on all agents, and the exit status. */
#include "base/limits.h"
#include "verify/verify.h"

#include <getopt.h>
#include <signal.h>
#include <string.h>

enum { EXIT_EQUILIBRIUM = 0, EXIT_NO_EQUILIBRIUM = 1, EXIT_REJECTED = 4 };

static const char HELP[] =
    "Usage: certeq-verify FILE... [--eps E] [--violation-eps E] [--agent NAME]\n"
    "                             [--policy FILE] [--json]\n\n"
    "Checks a certificate in exact arithmetic. The files hold the game, the policy and the\n"
    "certificate, and the options mean what they do in certeq check.\n\n"
    "Exit status: 0 an equilibrium, 1 not one, 2 bad input, 3 a limit was reached,\n"
    "4 the certificate is wrong or does not decide the question.\n\n"
    "Example:\n"
    "  certeq check cases/chicken.yaml --cert chicken.cert.json\n"
    "  certeq-verify cases/chicken.yaml chicken.cert.json\n";

typedef struct {
    int argc;
    char **argv;
    mpq_srcptr eps, violation_eps;
    bool json, wanted[CEQ_MAX_AGENTS];
    ceq_document document;
    ceq_game game;
    ceq_policy policy;
    evidence given[CEQ_MAX_AGENTS];
    findings found[CEQ_MAX_AGENTS];
    verdict verdict;
} job;

static mpq_srcptr read_tolerance(ceq_reader *reader, const char *text)
{
    ceq_item item = {.count = (uint32_t)strlen(text), .text = text};
    mpq_srcptr tolerance = ceq_read_number(reader, &item);
    if (mpq_sgn(tolerance) < 0)
        ceq_refuse(reader, NULL, "the tolerance %s is negative; give one of at least 0", text);
    return tolerance;
}

static void read_input(ceq_reader *reader, void *context)
{
    static const struct option options[] = {
        {"eps", required_argument, NULL, 'e'},   {"violation-eps", required_argument, NULL, 'v'},
        {"agent", required_argument, NULL, 'a'}, {"policy", required_argument, NULL, 'p'},
        {"json", no_argument, NULL, 'j'},        {0}};
    job *work = context;
    const char *value[128] = {['e'] = "0"};
    for (int key; (key = getopt_long(work->argc, work->argv, "", options, NULL)) != -1;)
        value[key] = optarg ? optarg : "";
    if (value['?'] || optind == work->argc)
        ceq_refuse(reader, NULL,
                   "usage: certeq-verify FILE... [options]; see certeq-verify --help");
    work->json = value['j'];
    work->eps = read_tolerance(reader, value['e']);
    work->violation_eps = read_tolerance(reader, value[value['v'] ? 'v' : 'e']);

    for (int i = optind; i < work->argc; i++)
        ceq_add_file(reader, &work->document, work->argv[i], false);
    if (value['p'])
        ceq_add_file(reader, &work->document, value['p'], true);
    ceq_read_game(reader, &work->game, ceq_require_part(reader, &work->document, CEQ_KEY_GAME));
    ceq_read_policy(reader, &work->policy, &work->game,
                    ceq_require_part(reader, &work->document, CEQ_KEY_POLICY));
    ceq_require_part(reader, &work->document, CEQ_KEY_CERTIFICATE);
    memset(work->wanted, !value['a'], sizeof work->wanted);
    if (value['a']) {
        ceq_item name = {.count = (uint32_t)strlen(value['a']), .text = value['a']};
        work->wanted[ceq_read_name(reader, &work->game.agent_names, &name, "agent")] = true;
    }
}

static void check_certificate(ceq_reader *reader, void *context)
{
    job *work = context;
    read_certificate(reader, work->given, work->wanted, &work->policy,
                     work->document.part[CEQ_KEY_CERTIFICATE]);
    const evidence *some_agent[UNDECIDED + 1] = {0}; /* that has each verdict */
    for (size_t m = 0; m < work->game.agent_names.count; m++) {
        if (!work->wanted[m])
            continue;
        const evidence *given = &work->given[m];
        findings *found = &work->found[m];
        found->values = ceq_rationals_new(given->constraints + 1);
        found->slacks = ceq_rationals_new(given->constraints);
        mpq_inits(found->violation, found->low, found->high, NULL);
        const char *fault = weigh_evidence(found, given);
        if (fault)
            ceq_refuse(reader, given->item, "%s", fault);
        some_agent[judge(found, given, work->eps, work->violation_eps)] = given;
    }
    if (some_agent[INFEASIBLE])
        work->verdict = INFEASIBLE;
    else if (some_agent[PROFITABLE_DEVIATION])
        work->verdict = PROFITABLE_DEVIATION;
    else if (some_agent[UNDECIDED])
        ceq_refuse(
            reader, some_agent[UNDECIDED]->item,
            "the bounds on the gap lie on both sides of eps, so they decide nothing; make the "
            "certificate again with this eps");
    else
        work->verdict = EQUILIBRIUM;
}

static void print_report(const job *work)
{
    const char *const names[] = {"equilibrium", "profitable_deviation", "infeasible", "undecided"};
    gmp_printf(work->json ? "{\"version\": 1, \"verdict\": \"%s\", \"eps\": \"%Qd\", "
                            "\"violation_eps\": \"%Qd\", \"agents\": ["
                          : "verified: %s (eps %Qd, violation eps %Qd)\n",
               names[work->verdict], work->eps, work->violation_eps);
    for (size_t m = 0, printed = 0; m < work->game.agent_names.count; m++) {
        if (work->wanted[m] && work->json)
            printf(printed++ ? ",\n  " : "\n  ");
        if (work->wanted[m])
            (work->json ? print_agent_json : print_agent_text)(work->game.agent_names.keys[m],
                                                               &work->found[m], &work->given[m]);
    }
    if (work->json)
        printf("]}\n");
}

static int fail(int status, const char *preface, const char *message)
{
    fprintf(stderr, "certeq-verify: %s%s\n", preface, message);
    return status;
}

int main(int argc, char **argv)
{
    static job work = {.verdict = UNDECIDED}; /* it lives until the process ends */
    static ceq_arena arena;
    ceq_exit_when_out_of_memory();
    signal(SIGPIPE, SIG_IGN);
    ceq_error error;
    ceq_reader reader = {.arena = &arena, .error = &error};
    work.argc = argc;
    work.argv = argv;
    /* Beside anything else these are bad usage, so no run that names a file exits 0 unchecked. */
    bool help = argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"));
    bool about = help || (argc == 2 && !strcmp(argv[1], "--version"));
    if (about)
        fputs(help ? HELP : "certeq-verify " CEQ_VERSION "\n", stdout);
    else if (!ceq_reader_run(&reader, read_input, &work))
        return fail((int)error.status, "", error.message);
    else if (!ceq_reader_run(&reader, check_certificate, &work))
        return fail(EXIT_REJECTED, "certificate rejected: ", error.message);
    else
        print_report(&work);
    if (fflush(stdout) || ferror(stdout))
        return fail(CEQ_BAD_INPUT, "", "cannot write the report");
    return about || work.verdict == EQUILIBRIUM ? EXIT_EQUILIBRIUM : EXIT_NO_EQUILIBRIUM;
}
