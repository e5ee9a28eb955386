/* Functions' names as people type them.  */
#ifndef ARCPROF_BASE_NAMES_H
#define ARCPROF_BASE_NAMES_H

#include <stdbool.h>

/* As the source spells it, with a C++ function's parameters.  From the heap.  */
char *source_name(const char *assembler_name);

/* Turns the control characters of TEXT into question marks, and returns it.  */
char *on_one_line(char *text);

/* Whether it can stand unquoted in assembly and in a linker's script.  */
bool is_plain_symbol(const char *assembler_name);

struct spellings {
    char *assembler;
    char *full;  /* Its source_name.  */
    char *brief; /* Without its return type and parameters.  */
};

void spellings_init(struct spellings *spellings, const char *assembler_name);
void spellings_free(struct spellings *spellings);

/* Whether TYPED is one of the spellings, spaces aside.  The brief one may also lack its template
   arguments or ABI tag.  */
bool spellings_match(const struct spellings *spellings, const char *typed);

#endif
