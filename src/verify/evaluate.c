/* The two passes over the nodes, forward for values and backward for the Lagrangian. Both work
 * in integers: all the figures of one step share a denominator. */
#include "verify/verify.h"

/* Rationals as integers over their least common denominator. */
typedef struct {
    const mpq_srcptr *source;
    size_t count;
    mpz_t *numerators, denominator;
} scaled;

/* The tables of one step. */
typedef struct {
    const evidence *given;
    const ceq_game *game;
    size_t step;
    bool last;
    scaled *tables; /* the rewards, and then the transitions */
    mpz_t *play;    /* at the current node */
    mpz_t play_denominator;
} stage;

static void scale(scaled *table, const mpq_srcptr *source, size_t count)
{
    if (table->source == source && table->count == count) /* the same as at the step before */
        return;
    ceq_integers_free(table->numerators, table->count);
    table->source = source;
    table->count = count;
    table->numerators = ceq_integers_new(count);
    mpz_set_ui(table->denominator, 1);
    ceq_common_denominator(table->denominator, source, count);
    for (size_t i = 0; i < count; i++)
        ceq_numerator_over(table->numerators[i], source[i], table->denominator);
}

static scaled *transitions_of(const stage *at)
{
    return &at->tables[at->given->constraints + 1];
}

static void stage_init(stage *at, const evidence *given)
{
    *at = (stage){.given = given, .game = given->policy->game};
    at->tables = CEQ_NEW(scaled, given->constraints + 2);
    for (size_t j = 0; j < given->constraints + 2; j++)
        mpz_init(at->tables[j].denominator);
    at->play = ceq_integers_new(at->game->joint_actions);
    mpz_init(at->play_denominator);
}

static void stage_clear(stage *at)
{
    for (size_t j = 0; j < at->given->constraints + 2; j++) {
        ceq_integers_free(at->tables[j].numerators, at->tables[j].count);
        mpz_clear(at->tables[j].denominator);
    }
    ceq_free(at->tables);
    ceq_integers_free(at->play, at->game->joint_actions);
    mpz_clear(at->play_denominator);
}

static mpq_srcptr *play_at(const stage *at, size_t node)
{
    const ceq_policy *policy = at->given->policy;
    return policy->rows[ceq_row_at(policy, at->step, at->given->graph.position[node])];
}

static void enter_step(stage *at, size_t step)
{
    const ceq_game *game = at->game;
    at->step = step;
    at->last = step + 1 == game->horizon;
    for (size_t j = 0; j <= at->given->constraints; j++) {
        const ceq_table *reward = &at->given->agent->rewards[j];
        scale(&at->tables[j], ceq_table_row(reward, step, 0), reward->shape.states * reward->width);
    }
    const size_t *first = ceq_successors(game, at->last ? 0 : step, 0);
    size_t count =
        at->last ? 0 : first[game->transitions.shape.states * game->joint_actions] - *first;
    scale(transitions_of(at), game->transitions.probability + *first, count);
    mpz_set_ui(at->play_denominator, 1);
    for (size_t node = at->given->graph.first[step]; node < at->given->graph.first[step + 1];
         node++)
        ceq_common_denominator(at->play_denominator, play_at(at, node), game->joint_actions);
}

static void rewards_denominator(mpz_t common, const evidence *given)
{
    mpz_set_ui(common, 1);
    for (const ceq_table *reward = given->agent->rewards;
         reward <= given->agent->rewards + given->constraints; reward++)
        ceq_common_denominator(common, reward->entries,
                               ceq_shape_rows(reward->shape) * reward->width);
}

size_t bits_of_values(const evidence *given)
{
    stage at;
    stage_init(&at, given);
    rewards_denominator(at.play_denominator, given);
    size_t bits = mpz_sizeinbase(at.play_denominator, 2) - 1;
    for (size_t step = 0; step < at.game->horizon && bits <= CEQ_MAX_VALUE_BITS; step++) {
        enter_step(&at, step);
        bits += mpz_sizeinbase(at.play_denominator, 2) +
                mpz_sizeinbase(transitions_of(&at)->denominator, 2) - 2;
    }
    stage_clear(&at);
    return bits;
}

/* Scales the node's play, and returns its state. */
static uint32_t enter_node(stage *at, size_t node)
{
    mpq_srcptr *play = play_at(at, node);
    for (size_t joint = 0; joint < at->game->joint_actions; joint++)
        ceq_numerator_over(at->play[joint], play[joint], at->play_denominator);
    return ceq_state_at(at->given->policy, at->given->graph.position[node]);
}

static mpz_t *rewards_in(const stage *at, size_t j, uint32_t state)
{
    const scaled *table = &at->tables[j];
    return table->numerators +
           (ceq_table_row(&at->given->agent->rewards[j], at->step, state) - table->source);
}

/* Of entry i of the game's transitions. */
static mpz_srcptr probability_of(const stage *at, size_t i)
{
    const scaled *table = transitions_of(at);
    return table->numerators[at->game->transitions.probability + i - table->source];
}

static uint32_t child_of(const stage *at, size_t node, size_t joint, size_t i)
{
    return ceq_child(at->given->policy, at->step, at->given->graph.position[node], joint,
                     at->game->transitions.state[i]);
}

static uint32_t root_of(const evidence *given, size_t i)
{
    return ceq_child(given->policy, 0, CEQ_NONE, 0, given->policy->game->initial.state[i]);
}

/* Passes on the mass that member k has at a node: to its rewards, and to the next step. */
static void spread(const stage *at, size_t node, size_t k, mpz_srcptr mass, mpz_t *earned,
                   mpz_t *next, mpz_t *flow)
{
    const evidence *given = at->given;
    size_t joint_actions = at->game->joint_actions;
    uint32_t state = ceq_state_at(given->policy, given->graph.position[node]);
    for (size_t joint = 0; joint < joint_actions; joint++)
        mpz_set_ui(flow[joint], 0);
    for (size_t joint = 0; joint < joint_actions; joint++) { /* equation (24) */
        size_t played = ceq_action_in(given->agent, joint);
        if (k < given->members && given->played[node])
            played = given->played[node][played * given->members + k];
        mpz_addmul(flow[ceq_with_action(given->agent, joint, played)], mass, at->play[joint]);
    }
    const size_t *first = at->last ? NULL : ceq_successors(at->game, at->step, state);
    for (size_t joint = 0; joint < joint_actions; joint++) {
        if (!mpz_sgn(flow[joint]))
            continue;
        for (size_t j = 0; j <= given->constraints; j++)
            mpz_addmul(earned[j], flow[joint], rewards_in(at, j, state)[joint]);
        for (size_t i = first ? first[joint] : 0; first && i < first[joint + 1]; i++)
            mpz_addmul(next[child_of(at, node, joint, i)], flow[joint], probability_of(at, i));
    }
}

/* Moves earned / (factor x reward_denominator) to the total, which leaves `earned` at 0. */
static void add_earnings(mpq_t total, mpz_t earned, mpz_srcptr factor,
                         mpz_srcptr reward_denominator)
{
    mpq_t term;
    mpq_init(term);
    mpz_swap(mpq_numref(term), earned);
    mpz_mul(mpq_denref(term), factor, reward_denominator);
    mpq_canonicalize(term);
    mpq_add(total, total, term);
    mpq_clear(term);
}

void evaluate_members(mpq_t *values, const evidence *given)
{
    const ceq_game *game = given->policy->game;
    size_t positions = ceq_position_count(given->policy), width = given->constraints + 1;
    size_t members = given->members + 1;
    mpz_t *mass = ceq_integers_new(members * positions),
          *next = ceq_integers_new(members * positions);
    mpz_t *earned = ceq_integers_new(members * width),
          *flow = ceq_integers_new(game->joint_actions);
    mpz_t denominator; /* of the masses */
    mpz_init_set_ui(denominator, 1);
    ceq_common_denominator(denominator, game->initial.probability, game->initial.first[1]);
    for (size_t k = 0; k < members; k++)
        for (size_t i = 0; i < game->initial.first[1]; i++)
            ceq_numerator_over(mass[k * positions + root_of(given, i)],
                               game->initial.probability[i], denominator);

    stage at;
    stage_init(&at, given);
    for (size_t step = 0; step < game->horizon; step++) {
        enter_step(&at, step);
        for (size_t node = given->graph.first[step]; node < given->graph.first[step + 1]; node++) {
            enter_node(&at, node);
            for (size_t k = 0; k < members; k++) {
                mpz_ptr here = mass[k * positions + given->graph.position[node]];
                spread(&at, node, k, here, earned + k * width, next + k * positions, flow);
                mpz_set_ui(here, 0);
            }
        }
        mpz_mul(denominator, denominator, at.play_denominator);
        for (size_t i = 0; i < members * width; i++)
            add_earnings(values[i], earned[i], denominator, at.tables[i % width].denominator);
        mpz_mul(denominator, denominator, transitions_of(&at)->denominator);
        mpz_t *emptied = mass;
        mass = next;
        next = emptied;
    }
    stage_clear(&at);
    mpz_clear(denominator);
    ceq_integers_free(mass, members * positions);
    ceq_integers_free(next, members * positions);
    ceq_integers_free(earned, members * width);
    ceq_integers_free(flow, game->joint_actions);
}

/* worth[a] = sum over j of factors[j] x r_j(a), plus the expected value of the next node. Where
 * no modification plays a, the next value is stale, and is then weighted by zero. */
static void worth_of_joint_actions(mpz_t *worth, const stage *at, size_t node, uint32_t state,
                                   mpz_t *factors, mpz_t *next)
{
    const size_t *first = at->last ? NULL : ceq_successors(at->game, at->step, state);
    for (size_t joint = 0; joint < at->game->joint_actions; joint++) {
        mpz_set_ui(worth[joint], 0);
        for (size_t j = 0; j <= at->given->constraints; j++)
            mpz_addmul(worth[joint], factors[j], rewards_in(at, j, state)[joint]);
        for (size_t i = first ? first[joint] : 0; first && i < first[joint + 1]; i++)
            mpz_addmul(worth[joint], next[child_of(at, node, joint, i)], probability_of(at, i));
    }
}

/* value = the sum over recommendations of the best that an action earns against the others. */
static void best_replies(mpz_t value, const stage *at, mpz_t *worth, mpz_t best, mpz_t earns)
{
    const ceq_agent *agent = at->given->agent;
    size_t actions = agent->actions.count, stride = agent->stride;
    mpz_set_ui(value, 0);
    for (size_t told = 0; told < actions; told++) {
        for (size_t played = 0; played < actions; played++) {
            mpz_set_ui(earns, 0);
            for (size_t before = 0; before < at->game->joint_actions; before += actions * stride)
                for (size_t others = before; others < before + stride; others++)
                    mpz_addmul(earns, worth[others + played * stride],
                               at->play[others + told * stride]);
            if (played == 0 || mpz_cmp(earns, best) > 0)
                mpz_swap(best, earns);
        }
        mpz_add(value, value, best);
    }
}

void best_weighted_value(mpq_t best, const evidence *given, mpq_t *weights)
{
    const ceq_game *game = given->policy->game;
    size_t positions = ceq_position_count(given->policy), width = given->constraints + 1;
    mpz_t *value = ceq_integers_new(positions), *next = ceq_integers_new(positions);
    mpz_t *factors = ceq_integers_new(width), *worth = ceq_integers_new(game->joint_actions);
    mpz_t denominator, spare[2]; /* the first is that of the values */
    mpz_inits(denominator, spare[0], spare[1], NULL);
    /* Start from a denominator that every weighted reward has. */
    mpz_set_ui(denominator, 1);
    for (size_t j = 0; j < width; j++)
        mpz_lcm(denominator, denominator, mpq_denref(weights[j]));
    rewards_denominator(spare[0], given);
    mpz_mul(denominator, denominator, spare[0]);

    stage at;
    stage_init(&at, given);
    for (size_t step = game->horizon; step-- > 0;) {
        enter_step(&at, step);
        mpz_mul(denominator, denominator, transitions_of(&at)->denominator);
        for (size_t j = 0; j < width; j++) {
            ceq_numerator_over(factors[j], weights[j], denominator);
            mpz_divexact(factors[j], factors[j], at.tables[j].denominator);
        }
        for (size_t node = given->graph.first[step]; node < given->graph.first[step + 1]; node++) {
            worth_of_joint_actions(worth, &at, node, enter_node(&at, node), factors, next);
            best_replies(value[given->graph.position[node]], &at, worth, spare[0], spare[1]);
        }
        mpz_mul(denominator, denominator, at.play_denominator);
        mpz_t *older = next;
        next = value;
        value = older;
    }
    stage_clear(&at);

    mpq_set_ui(best, 0, 1);
    ceq_common_denominator(mpq_denref(best), game->initial.probability, game->initial.first[1]);
    for (size_t i = 0; i < game->initial.first[1]; i++) {
        ceq_numerator_over(spare[0], game->initial.probability[i], mpq_denref(best));
        mpz_addmul(mpq_numref(best), spare[0], next[root_of(given, i)]);
    }
    mpz_mul(mpq_denref(best), mpq_denref(best), denominator);
    mpq_canonicalize(best);
    mpz_clears(denominator, spare[0], spare[1], NULL);
    ceq_integers_free(value, positions);
    ceq_integers_free(next, positions);
    ceq_integers_free(factors, width);
    ceq_integers_free(worth, game->joint_actions);
}
