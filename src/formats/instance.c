#include "formats/instance.h"

#include <string.h>

typedef struct {
    ceq_instance *instance;
    const char *const *paths;
    size_t count;
    const char *text; /* if not NULL, it stands for the first path */
    size_t size;
    const char *policy_file;
} sources;

static void load(ceq_reader *reader, void *context)
{
    const sources *from = context;
    ceq_document *document = &from->instance->document;
    if (from->text)
        ceq_add_text(reader, document, from->paths[0],
                     ceq_arena_copy(&reader->scratch, from->text, from->size), from->size, false);
    for (size_t i = 0; i < from->count; i++)
        ceq_add_file(reader, document, from->paths[i], false);
    if (from->policy_file)
        ceq_add_file(reader, document, from->policy_file, true);
}

/* What all the files say under a key that each may have, in their order. */
static const char *gather_text(ceq_arena *arena, const ceq_file *file, const char *key,
                               const char *between)
{
    if (!file)
        return NULL;
    const char *before = gather_text(arena, file->previous, key, between);
    const ceq_item *item = ceq_tree_get(file->root, key);
    if (!item || (before && !strcmp(before, item->text)))
        return before;
    size_t size = (before ? strlen(before) + strlen(between) : 0) + item->count + 1;
    char *text = CEQ_TAKE(arena, char, size);
    snprintf(text, size, "%s%s%s", before ? before : "", before ? between : "", item->text);
    return text;
}

static void build(ceq_reader *reader, void *context)
{
    ceq_instance *instance = context;
    const ceq_document *document = &instance->document;
    instance->title = gather_text(reader->arena, document->files, "title", "; ");
    instance->about = gather_text(reader->arena, document->files, "about", "\n\n");
    ceq_read_game(reader, &instance->game, ceq_require_part(reader, document, CEQ_KEY_GAME));
    instance->policy.game = &instance->game;
    instance->has_policy = document->part[CEQ_KEY_POLICY];
    if (instance->has_policy)
        ceq_read_policy(reader, &instance->policy, &instance->game, document->part[CEQ_KEY_POLICY]);
    const ceq_item *modifications = document->part[CEQ_KEY_MODIFICATIONS];
    if (modifications) {
        instance->modifications = ceq_read_modifications(reader, &instance->policy, modifications);
        instance->modification_count = modifications->count;
    }
}

static bool load_sources(sources from, const ceq_read_options *options, ceq_error *error)
{
    ceq_reader reader = {.arena = &from.instance->arena, .error = error};
    from.policy_file = options ? options->policy_file : NULL;
    return ceq_reader_run(&reader, load, &from);
}

bool ceq_instance_load(ceq_instance *instance, const char *const *paths, size_t count,
                       const ceq_read_options *options, ceq_error *error)
{
    return load_sources((sources){.instance = instance, .paths = paths, .count = count}, options,
                        error);
}

bool ceq_instance_build(ceq_instance *instance, const ceq_read_options *options, ceq_error *error)
{
    ceq_document *document = &instance->document;
    ceq_reader reader = {.arena = &instance->arena, .files = document->files, .error = error};
    if (options && options->snap) {
        if (mpq_sgn(options->snap) < 0 || mpq_cmp_ui(options->snap, 1, 1) >= 0)
            return ceq_fail(error, CEQ_BAD_INPUT,
                            "the tolerance of --snap must be at least 0 and below 1; try 1e-9");
        instance->snapper.tolerance = ceq_rational_keep(&instance->arena, options->snap);
        reader.repair = ceq_snap_row;
        reader.repair_context = &instance->snapper;
    }
    bool built = ceq_reader_run(&reader, build, instance);
    if (!document->part[CEQ_KEY_EXPECT] && !document->part[CEQ_KEY_CERTIFICATE]) {
        ceq_arena_clear(&document->arena);
        *document = (ceq_document){0};
    }
    return built;
}

static ceq_instance *read_sources(sources from, const ceq_read_options *options, ceq_error *error)
{
    from.instance = CEQ_NEW(ceq_instance, 1);
    if (load_sources(from, options, error) && ceq_instance_build(from.instance, options, error))
        return from.instance;
    ceq_instance_free(from.instance);
    return NULL;
}

ceq_instance *ceq_instance_read(const char *const *paths, size_t count,
                                const ceq_read_options *options, ceq_error *error)
{
    return read_sources((sources){.paths = paths, .count = count}, options, error);
}

ceq_instance *ceq_instance_parse(const char *text, size_t size, const char *name,
                                 const ceq_read_options *options, ceq_error *error)
{
    return read_sources((sources){.paths = &name, .text = text, .size = size}, options, error);
}

void ceq_instance_free(ceq_instance *instance)
{
    if (!instance)
        return;
    ceq_arena_clear(&instance->document.arena);
    ceq_arena_clear(&instance->arena);
    ceq_free(instance);
}

mpq_srcptr ceq_instance_snapped(const ceq_instance *instance)
{
    return instance->snapper.largest_move;
}

bool ceq_require_policy(const ceq_instance *instance, ceq_error *error)
{
    return instance->has_policy ||
           ceq_fail(error, CEQ_BAD_INPUT,
                    "no file has the key \"policy\"; add it, or name a file that has it");
}

bool ceq_select_agents(size_t *first, size_t *end, const ceq_game *game, const char *name,
                       ceq_error *error)
{
    *first = name ? ceq_index_find(&game->agent_names, name, strlen(name)) : 0;
    *end = name ? *first + 1 : game->agent_names.count;
    if (*first != CEQ_NONE)
        return true;
    char advice[640] = "";
    ceq_suggest(advice, sizeof advice, name, game->agent_names.keys, game->agent_names.count);
    return ceq_fail(error, CEQ_BAD_INPUT, "unknown agent \"%.60s\"; %s", name, advice);
}
