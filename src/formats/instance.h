/* What an instance holds. */
#ifndef CEQ_FORMATS_INSTANCE_H
#define CEQ_FORMATS_INSTANCE_H

#include "certeq/instance.h"
#include "formats/modification.h"
#include "formats/snap.h"

struct ceq_instance {
    ceq_arena arena;
    ceq_document document; /* kept only if it has `expect` or `certificate` */
    const char *title, *about;
    ceq_game game;
    ceq_policy policy;
    bool has_policy;
    size_t modification_count;
    ceq_modification *modifications;
    ceq_snapper snapper;
};

/* The two halves of reading: merging files into the document, and making the model from it. */
bool ceq_instance_load(ceq_instance *instance, const char *const *paths, size_t count,
                       const ceq_read_options *options, ceq_error *error);
bool ceq_instance_build(ceq_instance *instance, const ceq_read_options *options, ceq_error *error);

bool ceq_require_policy(const ceq_instance *instance, ceq_error *error);

/* The agents from *first to *end - 1: the one with that name, or all if it is NULL. */
bool ceq_select_agents(size_t *first, size_t *end, const ceq_game *game, const char *name,
                       ceq_error *error);

/* Write the key `game` or `policy` into an open map. */
void ceq_write_game(ceq_writer *writer, const ceq_game *game);
void ceq_write_policy(ceq_writer *writer, const ceq_policy *policy);

#endif
