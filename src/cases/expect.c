#include "cases/expect.h"

#include "support/buffer.h"
#include "support/run.h"

#include <string.h>

/* In steps x states: the largest games for which enumerating, and listing vertices, are quick. */
enum { SMALL = 64, TINY = 4, MOST_VERTEX_CONSTRAINTS = 2 };

static const struct {
    const char *key;
    size_t most_nodes; /* 0 for any */
} ANSWERS[] = {{"values", 0},
               {"slacks", 0},
               {"feasible", 0},
               {"violation", 0},
               {"best", 0},
               {"gap", 0},
               {"lambda", 0},
               {"deterministic_best", SMALL},
               {"markov_deterministic_best", SMALL},
               {"grid_best", 0},
               {"slater_slack", 0},
               {"lambda_max", 0},
               {"lambda_bound", 0},
               {"vertices", TINY},
               {"mean_gap", 0},
               {"mean_violation", 0},
               {"oracle_eps", 0},
               {"gap_bound", 0},
               {"violation_bound", 0}};

typedef struct {
    const ceq_case_setting *setting;
    ceq_writer writer;
    ceq_arena scratch;
    const ceq_item *check, *run; /* the reports on all agents; the second may be NULL */
    size_t nodes;
} filler;

static size_t source_of(const char *key)
{
    for (size_t source = 0;; source++)
        for (const char *const *own = ceq_answer_sources[source].keys; *own; own++)
            if (!strcmp(*own, key))
                return source;
}

static const ceq_item *answer_to(filler *fill, size_t agent, const char *key)
{
    size_t source = source_of(key);
    const ceq_answer_source *from = &ceq_answer_sources[source];
    const ceq_item *report = source == CEQ_RUN_SOURCE ? fill->run : source ? NULL : fill->check;
    ceq_error limit;
    if (!from->whole && (!from->option || fill->setting->grid))
        report = ceq_report_from(&fill->scratch, from, fill->setting,
                                 fill->setting->instance->game.agent_names.keys[agent], &limit);
    return report
               ? ceq_tree_get(&ceq_tree_get(report, "agents")->items[from->whole ? agent : 0], key)
               : NULL;
}

static void write_agent(filler *fill, size_t agent)
{
    const ceq_game *game = &fill->setting->instance->game;
    bool few_constraints = game->agents[agent].constraint_names.count <= MOST_VERTEX_CONSTRAINTS;
    ceq_open_map(&fill->writer, NULL, CEQ_INLINE);
    if (!ceq_are_counted(&game->agent_names, 1))
        ceq_write_string(&fill->writer, "name", game->agent_names.keys[agent]);
    for (size_t k = 0; k < sizeof ANSWERS / sizeof *ANSWERS; k++) {
        size_t most = ANSWERS[k].most_nodes;
        bool quick = !most || (fill->nodes <= most && (most != TINY || few_constraints));
        const ceq_item *answer = quick ? answer_to(fill, agent, ANSWERS[k].key) : NULL;
        if (answer)
            ceq_write_item(&fill->writer, ANSWERS[k].key, answer, CEQ_INLINE);
    }
    ceq_close(&fill->writer);
}

static void write_claim(filler *fill, const char *id, ceq_claim_status status)
{
    if (status != CEQ_CLAIM_UNDECIDED)
        ceq_write_string(&fill->writer, id, ceq_claim_status_name(status));
}

static void write_claims(filler *fill)
{
    ceq_open_map(&fill->writer, "claims", CEQ_INLINE);
    for (size_t k = 0; fill->nodes <= SMALL && ceq_claim_ids[k]; k++) {
        ceq_claim_status status;
        ceq_error limit;
        if (ceq_status_of_claim(&status, fill->setting, 1U << k, &limit))
            write_claim(fill, ceq_claim_ids[k], status);
    }
    for (const char *const *id = ceq_run_claim_ids; fill->run && *id; id++)
        write_claim(fill, *id, ceq_status_in_report(fill->run, *id));
    ceq_close(&fill->writer);
}

static void write_expect(filler *fill, bool with_options)
{
    const ceq_case_setting *setting = fill->setting;
    ceq_writer *writer = &fill->writer;
    ceq_open_map(writer, NULL, CEQ_INLINE);
    if (with_options && (setting->grid || setting->iterations)) {
        ceq_open_map(writer, "options", CEQ_INLINE);
        if (setting->grid)
            ceq_write_count(writer, "grid", setting->grid);
        if (setting->iterations)
            ceq_write_count(writer, "iterations", setting->iterations);
        ceq_close(writer);
    }
    ceq_write_item(writer, "verdict", ceq_tree_get(fill->check, "verdict"), CEQ_INLINE);
    ceq_open_list(writer, "agents", CEQ_INLINE);
    for (size_t m = 0; m < setting->instance->game.agent_names.count; m++)
        write_agent(fill, m);
    ceq_close(writer);
    if (fill->nodes <= SMALL || fill->run)
        write_claims(fill);
    ceq_close(writer);
}

const ceq_item *ceq_full_expect(ceq_arena *arena, const ceq_case_setting *setting,
                                bool with_options, ceq_error *error)
{
    const ceq_game *game = &setting->instance->game;
    ceq_run run = ceq_run_start(&setting->suite->control);
    filler fill = {setting, .nodes = (size_t)game->horizon * game->states.count};
    const ceq_item *expect = NULL;
    fill.check = ceq_report_from(&fill.scratch, ceq_answer_sources, setting, NULL, error);
    if (fill.check && setting->iterations)
        fill.run = ceq_report_from(&fill.scratch, &ceq_answer_sources[CEQ_RUN_SOURCE], setting,
                                   NULL, error);
    if (fill.check && (fill.run || !setting->iterations)) {
        ceq_buffer buffer;
        fill.writer = (ceq_writer){.out = ceq_buffer_open(&buffer), .syntax = CEQ_YAML};
        write_expect(&fill, with_options);
        char *text = ceq_buffer_close(&buffer, &fill.scratch);
        if (!ceq_stopped(&run, error))
            expect = ceq_tree_parse(arena, text, buffer.size, "expect", error);
    }
    ceq_arena_clear(&fill.scratch);
    return expect;
}
