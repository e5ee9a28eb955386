#include "plugin/plugin.h"
#include "plugin/tree-hash.h"

static void say(dump_flags_t kind, location_t location, const char *format, va_list values)
{
    if (!dump_file && !dump_enabled_p())
        return;
    char *text = xvasprintf(format, values);
    /* GCC copies remarks only to a dump that asks for details.  */
    if (dump_file && !(dump_flags & kind))
        fprintf(dump_file, "line %d: %s\n", LOCATION_LINE(location), text);
    if (dump_enabled_p())
        dump_printf_loc(kind, dump_user_location_t::from_location_t(location), "%s [arcprof]\n",
                        text);
    free(text);
}

void explain(location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(MSG_OPTIMIZED_LOCATIONS, location, format, values);
    va_end(values);
}

void explain_missed(location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(MSG_MISSED_OPTIMIZATION, location, format, values);
    va_end(values);
}

std::string display_name(tree decl)
{
    char *text = source_name(assembler_name(decl));
    std::string name = text;
    free(text);
    return name;
}
