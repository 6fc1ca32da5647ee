/* Users' text in XML, SVG and HTML. */
#ifndef CEQ_REPORT_MARKUP_H
#define CEQ_REPORT_MARKUP_H

#include <stdio.h>

/* Safe between tags and in quoted attributes. Control characters appear as \uXXXX. */
void ceq_put_markup(FILE *out, const char *text);

#endif
