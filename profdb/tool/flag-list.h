/* The flags of each kind of build, as words.  */
#ifndef ARCPROF_TOOL_FLAG_LIST_H
#define ARCPROF_TOOL_FLAG_LIST_H

#include "profdb/store/folder.h"

#define PLUGIN_ARGUMENT "-fplugin-arg-arcprof-"

struct flag_request {
    const char *generate, *use; /* Databases, or null.  A refining build has both.  */
    bool cflags, ldflags, freestanding, is_linux, block_table;
    const char *compiler; /* Words, quoted as for a shell.  */
};

/* From the command line.  INTO may be null.  */
void choose_mode(struct flag_request *request, const char *mode, const char *database,
                 const char *into);

/* Reports a fault before any compile does, and gives a folder its snapshot.  */
void prepare_database(const struct flag_request *request);

/* Whether PATH is there, and is no folder.  */
bool is_file(const char *path);

/* Ends the program if the compiler has no plugin.  */
void add_flags(struct paths *words, const struct flag_request *request);

/* Why COMPILER cannot have the plugin, from the heap; or null.  */
char *obstacle_to_plugin(const char *compiler);

/* The first line that COMPILER prints when given QUESTION, from the heap.  */
char *ask_compiler(const char *compiler, const char *question);

/* The first character of PATH that a shell or make would act on, or null.  */
const char *find_special(const char *path);

/* As one word of a shell, from the heap.  */
char *quoted(const char *text);

/* The folder of the plugins and headers, from the heap.  */
char *find_library(void);

#endif
