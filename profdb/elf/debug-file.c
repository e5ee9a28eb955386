#include "profdb/elf/debug-file.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <libiberty.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

/* With no LINK, the name sought is that of PATH with ".debug".  */
static char *search(Dwfl_Module *module, const char *path, const char *link)
{
    char *found = NULL;
    int fd = dwfl_standard_find_debuginfo(module, NULL, path, 0, path, link, 0, &found);
    if (fd < 0)
        return NULL;
    close(fd);
    return found;
}

char *find_debug_file(Elf *elf, const char *path)
{
    const void *id;
    if (dwelf_elf_gnu_build_id(elf, &id) <= 0)
        return NULL;
    char *servers = getenv(SERVERS_VARIABLE);
    servers = servers ? xstrdup(servers) : NULL;
    unsetenv(SERVERS_VARIABLE);

    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    Dwfl *session = dwfl_begin(&callbacks);
    char *real = lrealpath(path), *found = NULL;
    Dwfl_Module *module = dwfl_report_elf(session, real, real, -1, 0, true);
    /* Until it has read the module, libdw would take a file of any build.  */
    GElf_Addr bias;
    if (module && dwfl_module_getelf(module, &bias)) {
        GElf_Word checksum;
        found = search(module, real, NULL);
        found = found ? found : search(module, real, dwelf_elf_gnu_debuglink(elf, &checksum));
    }
    dwfl_end(session);
    free(real);

    if (servers)
        setenv(SERVERS_VARIABLE, servers, 1);
    free(servers);
    return found;
}
