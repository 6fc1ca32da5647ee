/* The regions of one agent. */
#ifndef CEQ_REGION_REGION_H
#define CEQ_REGION_REGION_H

#include "deviation/variants.h"
#include "formats/instance.h"
#include "region/polytope.h"

enum {
    CEQ_DEFAULT_PLANE_VERTICES = 20000, /* with at most one constraint, in the space of values */
    CEQ_DEFAULT_VERTICES = 1100,
    CEQ_MAX_COORDINATES = 128,
    CEQ_MAX_REGION_RULES = 2000000 /* vertices x decisions, for modifications to be written */
};

typedef struct {
    const ceq_instance *instance;
    const ceq_region_options *options;
    const ceq_run *run;
    size_t first, end; /* the agents whose constraints count */
    ceq_arena arena;
    ceq_arena kept[2]; /* the last hulls, of the whole set and of its feasible part */
    ceq_error error;
} ceq_region_work;

/* These fail only at a limit. */
bool ceq_value_region(ceq_agent_region *region, ceq_region_work *work);
bool ceq_occupancy_region(ceq_agent_region *region, ceq_region_work *work);

#endif
