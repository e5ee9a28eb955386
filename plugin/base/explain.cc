#include "plugin/base/explain.h"

#include "plugin/base/assembly.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"

extern "C" {
#include "profdb/base/bytes.h"
#include "profdb/base/names.h"
#include "profdb/store/remarks.h"
}

static void leave_remark(tree decl, location_t location, const char *text)
{
    struct writer bytes = {};
    put_word(&bytes, REMARK_VERSION, 1);
    put_word(&bytes, remark_key(assembler_name(decl), source_file(decl)), 8);
    /* The line of inlined code would be taken for one of the function's file.  */
    const char *file = LOCATION_FILE(location);
    put_number(&bytes, file && strcmp(file, source_file(decl)) == 0 ? LOCATION_LINE(location) : 0);
    put_string(&bytes, text);
    std::string directives = section_directives(REMARKS_SECTION, bytes);
    if (symtab->state < EXPANSION)
        emit_top_level(directives);
    else if (asm_out_file)
        fprintf(asm_out_file, "\t%s\n", directives.c_str());
    free(bytes.data);
}

static void say(dump_flags_t kind, tree decl, location_t location, const char *format,
                va_list values)
{
    if (!decl && !dump_file && !dump_enabled_p())
        return;
    char *text = xvasprintf(format, values);
    if (decl)
        leave_remark(decl, location, text);
    /* GCC copies remarks only to a dump that asks for details.  */
    if (dump_file && !(dump_flags & kind))
        fprintf(dump_file, "line %d: %s\n", LOCATION_LINE(location), text);
    if (dump_enabled_p())
        dump_printf_loc(kind, dump_user_location_t::from_location_t(location), "%s [arcprof]\n",
                        text);
    free(text);
}

void fail(const char *message)
{
    fatal_error(UNKNOWN_LOCATION, "arcprof: %s", message);
}

void explain_in(tree decl, location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(MSG_OPTIMIZED_LOCATIONS, decl, location, format, values);
    va_end(values);
}

void explain(location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(MSG_OPTIMIZED_LOCATIONS, current_function_decl, location, format, values);
    va_end(values);
}

void explain_missed(location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(MSG_MISSED_OPTIMIZATION, NULL_TREE, location, format, values);
    va_end(values);
}

void explain_missed_in(tree decl, location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(MSG_MISSED_OPTIMIZATION, decl, location, format, values);
    va_end(values);
}

std::string display_name(tree decl)
{
    char *text = source_name(assembler_name(decl));
    std::string name = text;
    free(text);
    return name;
}
