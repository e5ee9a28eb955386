#include "profdb/tool/report/remedies.h"

#include "profdb/store/remarks.h"

#include <libiberty.h>
#include <string.h>

#define OVERRULE "To overrule this, give the callee a line with inline=always in a guide."
#define NOTHING "Nothing, unless training was unlike real use."

/* The first whose words are in the remark counts.  A test checks that the passes still say them,
   and that every refusal has a row.  */
static const struct {
    const char *words, *remedy;
} remedies[] = {
    {": " BODY_ELSEWHERE_REMARK, "Build with -flto, or move the callee to a header."},
    {": another module may replace it",
     "If none needs to, make the callee static or give it hidden visibility."},
    {": an attribute forbids it", "Remove noinline, noipa or noclone, if it is no longer needed."},
    {": the guide forbids it", "Remove that line of the guide, if it is no longer needed."},
    {": the options forbid it", "Compile this unit at -O2 or more."},
    {": the options limit inlining", "Drop -Os, -fno-inline or the --param that limits it."},
    {": it is optimised for size", "Compile this unit without -Os."},
    {": the two are compiled with different options",
     "Give both the same optimize and target options."},
    {": the call is recursive",
     "Turn the recursion into a loop, or test for its end before the call."},
    {": the callee is too large", "Move the callee's rare paths into a function of their own."},
    {": the caller is too large", "Move the caller's rare paths into a function of their own."},
    {": its caller would need a stack protector",
     "Move the code that needs the callee's array into a function of its own."},
    {": its frame is too large",
     "The caller's frame may grow little, and in a recursion not at all. Keep the callee's "
     "variables out of memory, or take the call out of the recursion."},
    {" lose a check of its hardening", "Move its hot work into a function without the attribute."},
    {": it would deepen the frame of a recursion", "Make the callee's variables smaller."},
    {": it may not build", "Move its assembly, __builtin_constant_p or __builtin_return_address "
                           "into a noinline function."},
    {": its copy here could replace", "Define the target in a source file, and build with -flto."},
    {": it needs a symbol", "Have this unit use that symbol, or take the target's address."},
    {": the call is cold", NOTHING},
    {": its caller seldom makes it", NOTHING},
    {": GCC cannot copy it",
     "Move any setjmp, computed goto or variable arguments into a function of their own."},
    {"not inlining ", OVERRULE},

    {": this unit cannot inline its ", "Build with -flto, or define the target in this unit."},
    {"not promoting the ",
     "Give each use a copy of this code, or group the work by value, so that one prevails."},
    {": every call passes that constant", "Nothing: GCC propagates it."},
    {": too little would fold",
     "To overrule this, give the function a line with the value in a guide."},
    {": it does not run enough", NOTHING},
    {"not specialising ",
     "Move the hot loop into a plain function of its own, which can be cloned."},
    {" of the guide skips ", "Correct or remove that line."},
    {": it is too biased", "Nothing: such a branch is predicted well."},
    {": the loop would wait for the moves",
     "If it follows no pattern, work on several items in each trip."},
    {"keeping a branch: ",
     "If it follows no pattern, take the work out of its arms and leave only the choice."},
    {"not testing a case first",
     "If the cases follow no pattern, group the work by case, or look the result up in a table."},
    {": it heads a loop", "Nothing: only peeling and unrolling copy a loop's header."},
    {"not duplicating a block of a trace",
     "Move that construct off the hot path, or into a function of its own."},
    {": its floating-point results could change",
     "Compile it without -ffast-math, or use target_clones yourself."},
    {"not giving ",
     "Move the vector loops into a plain function of their own, or use target_clones yourself."},
    {"not refining ", "Run the refining round again, with the options of the final build."},
    {UNPROFILED_REMARK, "Train again, if it is hot."},
    {"is out of date", "Train again."},
    {"is of the same source under other options", "Train with the options of this build."},
};

const char *remedy_for(const char *remark, bool crosses_modules, bool has_profile)
{
    if (crosses_modules)
        return has_profile ? "It is in another module. Link that code into this one, or make "
                             "fewer, larger calls."
                           : "It is in code that has no profile. Make fewer, larger calls.";
    for (size_t i = 0; i < ARRAY_SIZE(remedies); i++)
        if (strstr(remark, remedies[i].words))
            return remedies[i].remedy;
    return NULL;
}
