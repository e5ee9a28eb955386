/* The functions of the runtime that a program's own source may call.  */
#ifndef ARCPROF_PLUGIN_BASE_RUNTIME_NAMES_H
#define ARCPROF_PLUGIN_BASE_RUNTIME_NAMES_H

/* The function behind arcprof.h's commands, and the one behind arcprof_write.  */
#define CONTROL_FUNCTION "__arcprof_control"
#define WRITE_FUNCTION "__arcprof_write"

#endif
