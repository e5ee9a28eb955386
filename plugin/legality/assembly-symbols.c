#include "plugin/legality/assembly-symbols.h"

#include <libiberty.h>
#include <safe-ctype.h>
#include <string.h>

static const char *const defining_directives[] = {".comm",  ".eq",  ".lcomm",
                                                  ".macro", ".set", ".symver"};

/* Whether the word that ends at COLON is a label that may stand only once.  One that is a number
   may be repeated, GCC makes "%=" differ in each copy, and "%%fs:" is a segment.  */
static bool is_unique_label(const char *text, const char *colon)
{
    const char *end = colon;
    while (end > text && ISBLANK(end[-1]))
        end--;
    const char *start = end;
    while (start > text && (ISIDNUM(start[-1]) || start[-1] & 0x80 || strchr(".$%=\"", start[-1])))
        start--;
    const char *percent = memchr(start, '%', (size_t)(end - start));
    return start + strspn(start, "0123456789") < end &&
           !(percent && (percent[1] == '=' || percent[1] == '%'));
}

bool may_define_symbol(const char *text)
{
    for (const char *at = text; *at; at++)
        if ((*at == ':' && is_unique_label(text, at)) || (*at == '=' && at > text && at[-1] != '%'))
            return true;
    for (size_t i = 0; i < ARRAY_SIZE(defining_directives); i++)
        if (strcasestr(text, defining_directives[i]))
            return true;
    return false;
}
