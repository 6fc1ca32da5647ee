/* The table in docs/architecture.md is the rule for includes between folders. */
#include "tests/support/harness.h"

#include <glob.h>

SUITE(layout);

/* A folder's place in the table, as a pointer into the page. */
static const char *row_of(const char *page, const char *path)
{
    const char *row = strstr(page, FORMAT("\n| `%.*s` |", (int)strcspn(path, "/"), path));
    cr_assert_not_null(row, "the folder of %s is not in the table", path);
    return row;
}

Test(layout, a_folder_includes_only_those_above_it)
{
    const char *page = read_file("source/docs/architecture.md");
    glob_t files;
    cr_assert(!glob("source/src/*/*.[ch]", 0, NULL, &files) &&
              !glob("source/src/*/*/*.[ch]", GLOB_APPEND, NULL, &files));
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *name = files.gl_pathv[i] + strlen("source/src/"), *own = row_of(page, name);
        for (const char *at = read_file(files.gl_pathv[i]);
             (at = strstr(at, "#include \"")) != NULL;) {
            at += strlen("#include \"");
            const char *header = ceq_arena_copy(&test_arena, at, strcspn(at, "\""));
            if (!strchr(header, '/') || !strncmp(header, "certeq/", 7) ||
                row_of(page, header) == own)
                continue;
            cr_expect(row_of(page, header) < own && row_of(page, header) != row_of(page, "verify"),
                      "%s includes %s", name, header);
            cr_expect(own != row_of(page, "cli"), "%s includes %s, which is not public", name,
                      header);
        }
    }
    globfree(&files);
}

Test(layout, the_checker_has_no_solver_in_it)
{
    shell_exits(0, "nm %s/certeq-verify >symbols && grep -q ceq_tree_parse symbols", BINARY_DIR);
    shell_exits(
        1, "grep -E ' (glp_|mpfr_|dd_|GOMP_|ceq_(exact|master|simplex|rounded|snap))' symbols");
}
