/* guide=: finding the functions and parameters that a guide names.  */
#ifndef ARCPROF_PLUGIN_USE_GUIDED_H
#define ARCPROF_PLUGIN_USE_GUIDED_H

#include "plugin/base/gcc.h"

extern "C" {
#include "profdb/base/names.h"
#include "profdb/store/guide.h"
}

/* Read on first demand.  Empty without guide=.  */
const guide &used_guide();

/* The lines about the function DECL, or about the one that it is a clone of.  */
std::vector<const guide_line *> guide_lines_for(tree decl);
bool is_guided_caller(const guide_line &line, tree caller);

struct fixed_parameter {
    tree parameter, value;
};

/* What LINE fixes in DECL.  Empty if it does not fit DECL, or names a function that this unit
   does not define.  */
std::vector<fixed_parameter> guided_parameters(const guide_line &line, tree decl);

/* The pass that checks each function against its lines, and keeps the early inliner off it.  */
unsigned guide_function();
/* Reports the lines that were wrong, and lets inlining go on.  */
void finish_early_guidance();

#endif
