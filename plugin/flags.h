/* The compiler options that profiling implies.  */
#ifndef ARCPROF_PLUGIN_FLAGS_H
#define ARCPROF_PLUGIN_FLAGS_H

/* While the plugin loads: any later, and LTO or an optimize attribute would lose them.  */
void adjust_flags();

#endif
