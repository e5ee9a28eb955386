/* A profile as text (doc/formats.md): counts that people and diff can read, and nothing lost.  */
#ifndef ARCPROF_STORE_TEXT_FORM_H
#define ARCPROF_STORE_TEXT_FORM_H

#include "profdb/base/file.h"
#include "profdb/profile/profile.h"

#include <stdio.h>

#define TEXT_MAGIC "arcprof text"

/* The fields of struct training, by their words.  */
struct text_total {
    const char *word;
    size_t offset;
};
extern const struct text_total text_totals[5];

/* text-write.c.  PROFILE is in the canonical order.  */
void text_write(FILE *output, const struct profile *profile);

/* text-read.c */
bool text_has_magic(const struct mapping *mapping);
bool text_read(const char *path, struct profile *profile, char **error);

#endif
