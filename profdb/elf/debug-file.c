#include "profdb/elf/debug-file.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>

/* libdw downloads from the servers that this names.  */
#define SERVERS_VARIABLE "DEBUGINFOD_URLS"

char *read_build_id(Elf *elf)
{
    const void *id;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    char *text = XCNEWVEC(char, size > 0 ? 2 * size + 1 : 1);
    for (ssize_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const unsigned char *)id)[i]);
    return text;
}

/* For libdw to call: it then owns the file.  With no link, the name sought is that of PATH with
   ".debug".  */
static int search(Dwfl_Module *module, void **found, const char *name, Dwarf_Addr base,
                  const char *path, const char *link, GElf_Word checksum, char **result)
{
    if (*found)
        return -1;
    int fd = dwfl_standard_find_debuginfo(module, NULL, name, base, path, NULL, 0, result);
    if (fd < 0)
        fd = dwfl_standard_find_debuginfo(module, NULL, name, base, path, link, checksum, result);
    *found = fd < 0 ? NULL : xstrdup(*result);
    return fd;
}

char *find_debug_file(Elf *elf, const char *path)
{
    const void *id;
    if (dwelf_elf_gnu_build_id(elf, &id) <= 0)
        return NULL;
    char *servers = getenv(SERVERS_VARIABLE);
    servers = servers ? xstrdup(servers) : NULL;
    unsetenv(SERVERS_VARIABLE);

    static const Dwfl_Callbacks callbacks = {.find_debuginfo = search};
    Dwfl *session = dwfl_begin(&callbacks);
    char *real = lrealpath(path), *found = NULL;
    Dwfl_Module *module = dwfl_report_elf(session, real, real, -1, 0, true);
    if (module) {
        void **noted;
        dwfl_module_getdwarf(module, &(Dwarf_Addr){0});
        dwfl_module_info(module, &noted, NULL, NULL, NULL, NULL, NULL, NULL);
        found = *noted;
    }
    dwfl_end(session);
    free(real);

    if (servers)
        setenv(SERVERS_VARIABLE, servers, 1);
    free(servers);
    return found;
}
