/* The compiler options that profiling implies.  */
#ifndef ARCPROF_PLUGIN_FLAGS_H
#define ARCPROF_PLUGIN_FLAGS_H

/* Whether the unit is built for coverage, which needs the pass that ours replaces.  Says so.  */
bool leaves_unit_to_gcov();

/* While the plugin loads: any later, and LTO or an optimize attribute would lose them.  */
void adjust_flags();

#endif
