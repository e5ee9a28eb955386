/* Going through an ELF file with libelf: its sections and its functions.  */
#ifndef ARCPROF_ELF_ELF_FILE_H
#define ARCPROF_ELF_ELF_FILE_H

#include "profdb/base/bytes.h"

#include <gelf.h>

struct elf_file {
    int fd;
    Elf *elf; /* Of any kind, even none that libelf knows.  */
};

/* Close it even if this fails.  */
bool elf_file_open(struct elf_file *file, const char *path, char **error);
void elf_file_close(struct elf_file *file);

/* Starts with only its first two fields set.  */
struct elf_section {
    Elf *elf;
    const char *path;
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
    char *error;
    struct writer buffers; /* Those of the sections that were expanded.  */
};

/* Moves on to the next.  Returns false after the last, or with ERROR set if the file is damaged. */
bool elf_section_next(struct elf_section *section);

/* Uncompressed.  The reader has failed if they cannot be read.  */
struct reader elf_section_bytes(struct elf_section *section);
/* Ends the life of those bytes.  */
void elf_section_free(struct elf_section *section);

/* The name of the next function that the symbol table TABLE defines, or null.  POSITION starts
   at 0.  */
const char *elf_section_next_function(const struct elf_section *table, int *position,
                                      GElf_Sym *symbol);

#endif
