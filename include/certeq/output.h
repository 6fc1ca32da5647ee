/* Files that are written whole or not at all: under another name, and renamed once they are whole.
 */
#ifndef CERTEQ_OUTPUT_H
#define CERTEQ_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CEQ_MAX_PATH = 4096 };

/* The caller owns it. A function that fails on it sets errno. */
typedef struct {
    FILE *stream;
    char target[CEQ_MAX_PATH], temporary[CEQ_MAX_PATH + 16]; /* private */
} ceq_output;

/* A link is followed, and an old file's permissions are kept. A device or a pipe is written in
 * place. For a new file it reads the umask, so no other thread may be creating one. */
bool ceq_output_open(ceq_output *output, const char *path);

/* Closes the stream, and puts the file in its place or else drops it. */
bool ceq_output_commit(ceq_output *output);

/* Removes what is not committed, and leaves the stream open. It is safe in a signal handler. */
void ceq_output_drop(const ceq_output *output);

#ifdef __cplusplus
}
#endif
#endif
