/* The polytope of values, from its support function. Take the hull of the points so far, and ask
 * for the farthest point beyond each facet, until there is none. Backward induction answers for the
 * whole polytope. For its feasible part, a small program over the whole one's vertices does. */
#include "base/text.h"
#include "deviation/exact.h"
#include "deviation/witness.h"
#include "region/region.h"
#include "report/vectors.h"
#include "support/buffer.h"
#include "support/numbers.h"

/* A point that some modification reaches. */
typedef struct {
    const mpq_srcptr *at;
    ceq_mixture mixture;
    bool feasible;
} reached;

typedef struct {
    ceq_region_work *work;
    ceq_problem problem;
    size_t limit;
    ceq_arena scratch;
    ceq_index places;   /* numbers the points */
    ceq_index verified; /* the facets that have been probed */
    reached *points;
    size_t capacity;
    const ceq_polytope *whole; /* once it is known; the feasible part is then in hand */
    mpq_t *point, *weights;
} builder;

static uint32_t number_of(ceq_index *index, ceq_arena *arena, const mpq_srcptr *vector,
                          size_t count, const char *mark)
{
    ceq_buffer buffer;
    ceq_arena text = {0};
    FILE *out = ceq_buffer_open(&buffer);
    for (size_t j = 0; j < count; j++)
        gmp_fprintf(out, "%Qx%s", vector[j], mark);
    const char *key = ceq_buffer_close(&buffer, &text);
    uint32_t number = ceq_index_add(index, arena, key, buffer.size);
    ceq_arena_clear(&text);
    return number;
}

static reached *point_at(builder *build, const mpq_srcptr *at)
{
    uint32_t number = number_of(&build->places, &build->scratch, at, build->problem.width, " ");
    return &build->points[number];
}

/* Records the builder's point, unless it is known. It takes the mixture over. */
static void add_point(builder *build, ceq_mixture mixture)
{
    size_t known = build->places.count;
    const mpq_srcptr *at = ceq_keep_values(&build->work->arena, &build->problem, build->point);
    CEQ_RESERVE(build->points, build->capacity, known + 1);
    reached *place = point_at(build, at);
    if (build->places.count > known)
        *place = (reached){at, mixture, ceq_point_is_feasible(build->point, build->problem.width)};
    else
        ceq_mixture_clear(&mixture);
}

/* The two oracles set the builder's point to one of greatest price at its weights. The mixture is
 * left empty if there is none. */
static bool ask_induction(ceq_mixture *mixture, builder *build)
{
    ceq_choice *choices = CEQ_NEW(ceq_choice, build->problem.decisions);
    ceq_mixture_add(mixture, ceq_fraction(&build->scratch, 1, 1), choices);
    return ceq_exact_best(build->point, choices, &build->problem, build->weights,
                          &build->work->error);
}

static void set_point(mpq_t *point, const ceq_problem *problem, const mpq_srcptr *values)
{
    for (size_t j = 0; j < problem->width; j++)
        ceq_point_from_value(point[j], values[j], problem->agent, j);
}

/* It is the master, over columns whose V_0 is replaced by their price. */
static bool ask_vertices(ceq_mixture *mixture, builder *build)
{
    ceq_problem *problem = &build->problem;
    const ceq_polytope *whole = build->whole;
    ceq_pool pool = {.problem = problem};
    mpq_t weight, *member = ceq_rationals_new(problem->width);
    mpq_init(weight);
    ceq_rationals_set(build->point, member, problem->width);
    for (size_t k = 0; k < whole->vertex_count; k++) {
        mpq_t *column = ceq_pool_extend(&pool)->low;
        set_point(column, problem, whole->vertices[k].at);
        ceq_dot(weight, build->weights, column, problem->width);
        mpq_swap(column[0], weight);
    }
    ceq_master master;
    ceq_master_init(&master, &pool, CEQ_LOW_SIDE);
    for (size_t k = 0; master.feasible && k < pool.count; k++)
        if (ceq_master_weight(weight, &master, k) && mpq_sgn(weight)) {
            const reached *vertex = point_at(build, whole->vertices[k].at);
            ceq_mixture_add(mixture, weight, ceq_choices_copy(problem, vertex->mixture.members[0]));
            set_point(member, problem, vertex->at);
            for (size_t j = 0; j < problem->width; j++)
                ceq_add_product(build->point[j], weight, member[j]);
        }
    ceq_master_clear(&master);
    ceq_pool_clear(&pool);
    ceq_rationals_free(member, problem->width);
    mpq_clear(weight);
    return !ceq_stopped(problem->run, &build->work->error);
}

/* Adds the point that goes farthest against sign x the facet, if any breaks it. Without a facet it
 * adds any point. */
static bool probe(builder *build, const ceq_facet *facet, int sign)
{
    const ceq_problem *problem = &build->problem;
    for (size_t j = 0; facet && j < problem->width; j++)
        (sign * ceq_sense(problem->agent, j) > 0 ? mpq_neg : mpq_set)(build->weights[j],
                                                                      facet->normal[j]);
    ceq_mixture mixture = {0};
    bool going = (build->whole ? ask_vertices : ask_induction)(&mixture, build);
    mpq_t level, value;
    mpq_inits(level, value, NULL);
    for (size_t j = 0; facet && j < problem->width; j++) {
        ceq_value_from_point(value, build->point[j], problem->agent, j);
        ceq_add_product(level, facet->normal[j], value);
    }
    if (going && mixture.count && (!facet || !mpq_equal(level, facet->bound)))
        add_point(build, mixture);
    else
        ceq_mixture_clear(&mixture);
    mpq_clears(level, value, NULL);
    if (going && !build->whole && build->places.count > build->limit)
        return ceq_fail(&build->work->error, CEQ_LIMIT,
                        "the region needs over %zu vertices, past the limit; raise --limit",
                        build->limit);
    return going;
}

/* A facet that has been probed either holds, or is cut off by a new point and never comes back. So
 * none is probed twice. What holds for the whole polytope holds for its feasible part too, but what
 * was cut off there may come back here, so the record starts again from the whole one's facets. */
static bool is_new(builder *build, const ceq_facet *facet)
{
    size_t known = build->verified.count;
    return number_of(&build->verified, &build->scratch, facet->normal, build->problem.width + 1,
                     facet->is_equation ? "=" : ">") == known;
}

static ceq_polytope hull_of_points(ceq_arena *arena, const builder *build)
{
    ceq_vertex *points = CEQ_TAKE(arena, ceq_vertex, build->places.count);
    size_t count = 0;
    for (size_t i = 0; i < build->places.count; i++)
        if (!build->whole || build->points[i].feasible)
            points[count++].at = build->points[i].at;
    return ceq_hull(arena, points, count, build->problem.width);
}

static bool reconstruct(ceq_polytope *polytope, builder *build)
{
    const ceq_problem *problem = &build->problem;
    bool going = probe(build, NULL, 0);
    for (size_t round = 1; going; round++) {
        size_t known = build->places.count;
        ceq_arena arena = {0};
        ceq_show_progress(problem->run,
                          (ceq_progress){.stage = "hull",
                                         .agent = problem->game->agent_names.keys[problem->index],
                                         .round = round});
        *polytope = hull_of_points(&arena, build);
        for (size_t i = 0; going && polytope->vertex_count && i < polytope->facet_count; i++) {
            const ceq_facet *facet = &polytope->facets[i];
            if (is_new(build, facet))
                going = probe(build, facet, 1) && (!facet->is_equation || probe(build, facet, -1));
        }
        if (going && build->places.count == known) {
            build->work->kept[build->whole != NULL] = arena;
            break;
        }
        ceq_arena_clear(&arena);
    }
    return going;
}

static bool add_witnesses(ceq_polytope *polytope, builder *build)
{
    ceq_region_work *work = build->work;
    if (work->options->brief ||
        polytope->vertex_count * build->problem.decisions > CEQ_MAX_REGION_RULES)
        return true;
    for (ceq_vertex *vertex = polytope->vertices;
         vertex && vertex < polytope->vertices + polytope->vertex_count; vertex++) {
        vertex->witness = ceq_mixture_witness(&work->arena, &build->problem,
                                              &point_at(build, vertex->at)->mixture, &work->error);
        if (!vertex->witness)
            return false;
    }
    return true;
}

static bool build_both(ceq_agent_region *region, builder *build)
{
    ceq_error *error = &build->work->error;
    if (!ceq_prepare_exact(&build->problem, error) ||
        !ceq_exact_point(build->point, &build->problem, (ceq_strategy){0}, error))
        return false;
    region->policy = ceq_keep_values(&build->work->arena, &build->problem, build->point);
    if (!reconstruct(&region->whole, build))
        return false;
    build->whole = &region->whole;
    build->verified = (ceq_index){0};
    for (size_t i = 0; i < region->whole.facet_count; i++)
        is_new(build, &region->whole.facets[i]);
    if (!reconstruct(&region->feasible, build))
        return false;
    if (region->feasible.vertex_count)
        region->optimum = region->feasible.vertices[region->feasible.vertex_count - 1].at;
    return add_witnesses(&region->whole, build) && add_witnesses(&region->feasible, build);
}

bool ceq_value_region(ceq_agent_region *region, ceq_region_work *work)
{
    builder build = {.work = work, .limit = work->options->limit};
    ceq_problem_init(&build.problem, &work->instance->policy, work->first, work->run);
    size_t width = region->dimension = build.problem.width;
    if (!build.limit)
        build.limit = width <= 2 ? CEQ_DEFAULT_PLANE_VERTICES : CEQ_DEFAULT_VERTICES / (width - 2);
    const char **names = CEQ_TAKE(&work->arena, const char *, width);
    for (size_t j = 0; j < width; j++)
        names[j] = ceq_value_name(&work->arena, build.problem.agent->constraint_names.keys, j);
    region->coordinates = names;
    build.point = ceq_rationals_new(width);
    build.weights = ceq_rationals_new(width);
    bool going = build_both(region, &build);
    for (size_t i = 0; i < build.places.count; i++)
        ceq_mixture_clear(&build.points[i].mixture);
    ceq_free(build.points);
    ceq_rationals_free(build.point, width);
    ceq_rationals_free(build.weights, width);
    ceq_arena_clear(&build.scratch);
    ceq_problem_clear(&build.problem);
    return going;
}
