#include "report/markup.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

void ceq_put_markup(FILE *out, const char *text)
{
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    ceq_arena arena = {0};
    while (*text) {
        size_t length = strcspn(text, special);
        ceq_put_text(out, ceq_arena_copy(&arena, text, length));
        text += length;
        if (*text)
            fputs(entities[strchr(special, *text++) - special], out);
    }
    ceq_arena_clear(&arena);
}
