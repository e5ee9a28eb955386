#include "plugin/base/explain.h"

#include "plugin/base/assembly.h"
#include "plugin/base/functions.h"
#include "plugin/base/ir.h"

extern "C" {
#include "profdb/base/bytes.h"
#include "profdb/base/names.h"
}

/* What a remark is about.  */
struct remark_subject {
    tree decl;
    location_t location;
    const cgraph_edge *call = nullptr;
    uint64_t count = 0;
};

static void leave_remark(remark_kind kind, const remark_subject &subject, const char *text)
{
    tree decl = subject.decl;
    const cgraph_edge *call = subject.call;
    expanded_location place =
        expand_location(call && !call->call_stmt ? UNKNOWN_LOCATION : subject.location);
    struct writer bytes = {};
    put_word(&bytes, REMARK_VERSION, 1);
    put_word(&bytes, remark_key(assembler_name(decl), source_file(decl)), 8);
    put_number(&bytes, place.file ? place.line : 0);
    put_string(&bytes, text);
    put_number(&bytes, kind);
    put_word(&bytes, remark_file(place.file ? place.file : ""), 4);
    put_number(&bytes, DECL_SOURCE_LINE(decl));
    put_number(&bytes, subject.count);
    put_number(&bytes, call ? remark_name(assembler_name(callee_of(call)->decl)) : 0);
    put_number(&bytes, call && !call->call_stmt ? call->lto_stmt_uid : 0);
    std::string directives = section_directives(REMARKS_SECTION, bytes);
    if (symtab->state < EXPANSION)
        emit_top_level(directives);
    else if (asm_out_file)
        fprintf(asm_out_file, "\t%s\n", directives.c_str());
    free(bytes.data);
}

static void say(remark_kind kind, const remark_subject &subject, const char *format, va_list values)
{
    char *text = xvasprintf(format, values);
    location_t location = subject.location;
    if (subject.decl)
        leave_remark(kind, subject, text);
    dump_flags_t flags = kind == REMARK_DONE || kind == REMARK_INLINED ? MSG_OPTIMIZED_LOCATIONS
                         : kind == REMARK_INLINED_BY_GCC               ? MSG_NOTE
                                                                       : MSG_MISSED_OPTIMIZATION;
    /* GCC copies remarks only to a dump that asks for details.  */
    if (dump_file && !(dump_flags & flags))
        fprintf(dump_file, "line %d: %s\n", LOCATION_LINE(location), text);
    if (dump_enabled_p())
        dump_printf_loc(flags, dump_user_location_t::from_location_t(location), "%s [arcprof]\n",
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
    say(REMARK_DONE, {decl, location}, format, values);
    va_end(values);
}

void explain(location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(REMARK_DONE, {current_function_decl, location}, format, values);
    va_end(values);
}

void explain_missed(location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(REMARK_DECLINED, {current_function_decl, location}, format, values);
    va_end(values);
}

void explain_missed_in(tree decl, location_t location, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(REMARK_DECLINED, {decl, location}, format, values);
    va_end(values);
}

void explain_call(const cgraph_edge *call, uint64_t count, remark_kind kind, const char *format,
                  ...)
{
    va_list values;
    va_start(values, format);
    say(kind, {call->caller->decl, call_location(call), call, count}, format, values);
    va_end(values);
}

void explain_indirect_call(location_t location, uint64_t count, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say(REMARK_NOT_INLINED, {current_function_decl, location, nullptr, count}, format, values);
    va_end(values);
}

std::string display_name(tree decl)
{
    char *text = source_name(assembler_name(decl));
    std::string name = text;
    free(text);
    return name;
}
