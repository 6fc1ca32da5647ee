#include "model/tree.h"

#include "base/index.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>
#include <yaml.h>

static const char MERGE_KEY[] = "<<"; /* known by its address, since a quoted one is a name */

typedef struct {
    ceq_item item;
    size_t size; /* items in it once its aliases are expanded; 0 until it is complete */
} anchored;

typedef struct {
    ceq_arena *arena;
    const char *name;
    ceq_error *error;
    ceq_item *stack; /* each open collection, followed by its finished children */
    size_t height, capacity;
    struct {
        size_t place, items_before;
        uint32_t anchor;
    } open[CEQ_MAX_NESTING];
    size_t depth, items, aliased;
    ceq_index anchor_names;
    anchored *anchors;
    size_t anchor_capacity;
} builder;

static bool fail_at(builder *tree, ceq_status status, yaml_mark_t mark, const char *cause)
{
    ceq_fail(tree->error, status, "%s:%zu:%zu: %s", tree->name, mark.line + 1, mark.column + 1,
             cause);
    tree->error->line = (unsigned)mark.line + 1;
    tree->error->column = (unsigned)mark.column + 1;
    return false;
}

static bool fail_past(builder *tree, ceq_status status, yaml_mark_t mark, const char *what,
                      size_t amount, int limit)
{
    char cause[160];
    snprintf(cause, sizeof cause, CEQ_PAST_LIMIT, (double)amount, what, (double)limit);
    return fail_at(tree, status, mark, cause);
}

static void push(builder *tree, ceq_item item)
{
    CEQ_RESERVE(tree->stack, tree->capacity, tree->height + 1);
    tree->stack[tree->height++] = item;
}

static uint32_t define_anchor(builder *tree, const yaml_char_t *name, anchored value)
{
    if (!name)
        return CEQ_NONE;
    uint32_t anchor = ceq_index_add(&tree->anchor_names, tree->arena, name, strlen((char *)name));
    CEQ_RESERVE(tree->anchors, tree->anchor_capacity, (size_t)anchor + 1);
    tree->anchors[anchor] = value;
    return anchor;
}

const ceq_item *ceq_tree_get(const ceq_item *map, const char *key)
{
    for (size_t i = 0; map->kind == CEQ_MAP && i < map->count; i++)
        if (!strcmp(map->items[2 * i].text, key))
            return &map->items[2 * i + 1];
    return NULL;
}

/* YAML's `<<: *anchor` lends the map at `place` those keys that it lacks. */
static void merge_keys(builder *tree, size_t place, size_t merge_key)
{
    ceq_item value = tree->stack[merge_key + 1];
    const ceq_item *lenders = value.kind == CEQ_LIST ? value.items : &value;
    size_t count = value.kind == CEQ_LIST ? value.count : 1;
    for (size_t i = 0; i < count; i++)
        if (lenders[i].kind != CEQ_MAP)
            return;
    tree->height -= 2;
    memmove(&tree->stack[merge_key], &tree->stack[merge_key + 2],
            (tree->height - merge_key) * sizeof(ceq_item));
    for (const ceq_item *lender = lenders; lender < lenders + count; lender++) {
        uint32_t own = (uint32_t)(tree->height - place) / 2;
        for (size_t i = 0; i < lender->count; i++) {
            ceq_item map = {.kind = CEQ_MAP, .count = own, .items = &tree->stack[place + 1]};
            if (!ceq_tree_get(&map, lender->items[2 * i].text)) {
                push(tree, lender->items[2 * i]);
                push(tree, lender->items[2 * i + 1]);
            }
        }
    }
}

static bool close_collection(builder *tree)
{
    size_t place = tree->open[--tree->depth].place, merge_key = 0;
    bool is_map = tree->stack[place].kind == CEQ_MAP;
    for (size_t i = place + 1; is_map && i < tree->height; i += 2) {
        const ceq_item *key = &tree->stack[i];
        yaml_mark_t mark = {0, key->line - 1, key->column - 1};
        if (key->kind != CEQ_SCALAR)
            return fail_at(tree, CEQ_BAD_INPUT, mark,
                           "a key must be a name, not a list or a map; check the brackets");
        if (key->count > CEQ_MAX_NAME / 6 && ceq_quoted_length(key->text) > CEQ_MAX_NAME)
            return fail_past(tree, CEQ_LIMIT, mark, "bytes in a key", ceq_quoted_length(key->text),
                             CEQ_MAX_NAME);
        merge_key = key->text == MERGE_KEY ? i : merge_key;
    }
    if (merge_key)
        merge_keys(tree, place, merge_key);
    size_t children = tree->height - place - 1;
    ceq_item *item = &tree->stack[place];
    item->items = ceq_arena_copy(tree->arena, item + 1, children * sizeof *item);
    item->count = (uint32_t)(is_map ? children / 2 : children);
    tree->height = place + 1;
    uint32_t anchor = tree->open[tree->depth].anchor;
    if (anchor != CEQ_NONE && !tree->anchors[anchor].size) /* else an inner item took its name */
        tree->anchors[anchor] =
            (anchored){*item, tree->items - tree->open[tree->depth].items_before};
    return true;
}

static bool take_alias(builder *tree, const char *name, yaml_mark_t mark)
{
    uint32_t anchor = ceq_index_find(&tree->anchor_names, name, strlen(name));
    if (anchor == CEQ_NONE || !tree->anchors[anchor].size)
        return fail_at(tree, CEQ_BAD_INPUT, mark,
                       "this alias has no finished anchor before it; define it first with &");
    tree->items += tree->anchors[anchor].size;
    tree->aliased += tree->anchors[anchor].size;
    if (tree->aliased > CEQ_MAX_ALIASED)
        return fail_past(tree, CEQ_LIMIT, mark, "items that aliases stand for", tree->aliased,
                         CEQ_MAX_ALIASED);
    push(tree, tree->anchors[anchor].item);
    return true;
}

static bool take_event(builder *tree, const yaml_event_t *event)
{
    yaml_mark_t mark = event->start_mark;
    ceq_item item = {.line = (uint32_t)mark.line + 1, .column = (uint32_t)mark.column + 1};
    if (event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT)
        return close_collection(tree);
    if (event->type == YAML_ALIAS_EVENT)
        return take_alias(tree, (char *)event->data.alias.anchor, mark);
    if (event->type == YAML_SCALAR_EVENT) {
        item.count = (uint32_t)event->data.scalar.length;
        item.text = ceq_arena_copy(tree->arena, event->data.scalar.value, item.count);
        if (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !strcmp(item.text, MERGE_KEY))
            item.text = MERGE_KEY;
        if (strlen(item.text) != event->data.scalar.length)
            return fail_at(tree, CEQ_BAD_INPUT, mark, "text holds a zero byte; remove it");
        if (!tree->depth && !item.count) /* an empty document, as after a last --- */
            return true;
        define_anchor(tree, event->data.scalar.anchor, (anchored){item, 1});
    } else if (event->type == YAML_SEQUENCE_START_EVENT ||
               event->type == YAML_MAPPING_START_EVENT) {
        if (tree->depth == CEQ_MAX_NESTING)
            return fail_past(tree, CEQ_BAD_INPUT, mark, "levels of nesting", tree->depth + 1,
                             CEQ_MAX_NESTING);
        item.kind = event->type == YAML_MAPPING_START_EVENT ? CEQ_MAP : CEQ_LIST;
        const yaml_char_t *anchor = item.kind == CEQ_MAP ? event->data.mapping_start.anchor
                                                         : event->data.sequence_start.anchor;
        tree->open[tree->depth].place = tree->height;
        tree->open[tree->depth].items_before = tree->items;
        tree->open[tree->depth++].anchor = define_anchor(tree, anchor, (anchored){item, 0});
    } else {
        return true;
    }
    if (tree->height && tree->depth == (item.kind != CEQ_SCALAR))
        return fail_at(tree, CEQ_BAD_INPUT, mark,
                       "a second document starts here; give it a file of its own");
    tree->items++;
    push(tree, item);
    return true;
}

static bool fail_syntax(builder *tree, const yaml_parser_t *parser, const char *bytes)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return ceq_fail(tree->error, CEQ_LIMIT, "%s: out of memory", tree->name);
    char cause[256] = "";
    yaml_mark_t mark = parser->problem_mark;
    ceq_append(cause, sizeof cause, "not valid JSON or YAML: %s", parser->problem);
    if (parser->error == YAML_READER_ERROR) { /* which has an offset in place of a mark */
        for (size_t i = 0; i < parser->problem_offset; i++)
            mark = bytes[i] == '\n' ? (yaml_mark_t){0, mark.line + 1, 0}
                                    : (yaml_mark_t){0, mark.line, mark.column + 1};
        ceq_append(cause, sizeof cause, "; save the file as UTF-8 text");
    } else {
        if (parser->context)
            ceq_append(cause, sizeof cause, " %s from line %zu", parser->context,
                       parser->context_mark.line + 1);
        ceq_append(cause, sizeof cause, "; check brackets, quotes and indentation (no tabs)");
    }
    return fail_at(tree, CEQ_BAD_INPUT, mark, cause);
}

/* Rewrites the two things in JSON that libyaml refuses: tabs around the outer braces, and
 * \uD83D\uDE00 for \U0001F600. Returns the new size. */
static size_t json_as_yaml(char *bytes, size_t size)
{
    size_t start = strncmp(bytes, "\xef\xbb\xbf", 3) ? 0 : 3, end = size, kept = 0;
    size_t brace = start + strspn(bytes + start, " \t\r\n");
    if (bytes[brace] != '{')
        return size;
    for (; start < brace; start++)
        if (bytes[start] == '\t')
            bytes[start] = ' ';
    while (strchr(" \t\r\n", bytes[end - 1]) && bytes[end - 1])
        end--;
    if (!memchr(bytes, '\\', end))
        return end;
    for (size_t i = 0; i < end;) {
        char escape[13] = "", high[5] = "", low[5] = "";
        if (bytes[i] == '\\' && i + 12 <= end)
            sscanf(memcpy(escape, bytes + i, 12), "\\u%4[0-9a-fA-F]\\u%4[0-9a-fA-F]", high, low);
        unsigned long upper = strtoul(high, NULL, 16) - 0xd800,
                      lower = strtoul(low, NULL, 16) - 0xdc00;
        if (upper < 0x400 && lower < 0x400) {
            kept += (size_t)snprintf(bytes + kept, 11, "\\U%08lX", 0x10000 + (upper << 10 | lower));
            i += 12;
            continue;
        }
        if (bytes[i] == '\\' && i + 1 < end)
            bytes[kept++] = bytes[i++];
        bytes[kept++] = bytes[i++];
    }
    return kept;
}

const ceq_item *ceq_tree_parse(ceq_arena *arena, char *bytes, size_t size, const char *name,
                               ceq_error *error)
{
    builder tree = {.arena = arena,
                    .name = name,
                    .error = error,
                    .stack = CEQ_NEW(ceq_item, 0),
                    .anchors = CEQ_NEW(anchored, 0)};
    yaml_parser_t parser;
    bool ok = yaml_parser_initialize(&parser) || fail_syntax(&tree, &parser, bytes);
    if (ok)
        yaml_parser_set_input_string(&parser, (unsigned char *)bytes, json_as_yaml(bytes, size));
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        ok = yaml_parser_parse(&parser, &event) ? take_event(&tree, &event)
                                                : fail_syntax(&tree, &parser, bytes);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    if (ok && !tree.height)
        ok = fail_at(&tree, CEQ_BAD_INPUT, (yaml_mark_t){0},
                     "the file is empty; write a document in it");
    const ceq_item *root = ok ? ceq_arena_copy(arena, tree.stack, sizeof *root) : NULL;
    yaml_parser_delete(&parser);
    ceq_free(tree.stack);
    ceq_free(tree.anchors);
    return root;
}
