#include "profdb/base/names.h"

#include <demangle.h>
#include <safe-ctype.h>
#include <stdlib.h>
#include <string.h>

static char *demangle(const char *name, int options)
{
    char *demangled = cplus_demangle_v3(name, options);
    return demangled ? demangled : xstrdup(name);
}

char *source_name(const char *assembler_name)
{
    return demangle(assembler_name, DMGL_PARAMS | DMGL_ANSI);
}

void spellings_init(struct spellings *spellings, const char *assembler_name)
{
    spellings->assembler = xstrdup(assembler_name);
    spellings->full = source_name(assembler_name);
    spellings->brief = demangle(assembler_name, DMGL_ANSI);
}

void spellings_free(struct spellings *spellings)
{
    free(spellings->assembler);
    free(spellings->full);
    free(spellings->brief);
}

/* What follows PREFIX in TEXT, or null if TEXT does not start so.  */
static const char *after(const char *text, const char *prefix)
{
    for (;; text++, prefix++) {
        text += strspn(text, " \t");
        prefix += strspn(prefix, " \t");
        if (!*prefix)
            return text;
        if (*text != *prefix)
            return NULL;
    }
}

bool spellings_match(const struct spellings *spellings, const char *typed)
{
    const char *full = after(spellings->full, typed), *brief = after(spellings->brief, typed);
    if (strcmp(spellings->assembler, typed) == 0 || (full && !*full))
        return true;
    return brief && (!*brief || (strchr("<[", *brief) && strchr(">]", brief[strlen(brief) - 1])));
}

bool is_plain_symbol(const char *assembler_name)
{
    for (const char *c = assembler_name; *c; c++)
        if (!ISALNUM(*c) && *c != '_' && *c != '.')
            return false;
    return ISIDST(*assembler_name);
}

char *on_one_line(char *text)
{
    for (char *next = text; *next; next++)
        if (ISCNTRL(*next))
            *next = '?';
    return text;
}
