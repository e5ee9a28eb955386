#include "plugin/paths.h"

#include <libiberty.h>
#include <string.h>

/* Folders that hold other people's headers, whose place does not move with the build's.  */
static const char *const system_folders[] = {"/usr/include/", "/usr/lib/", "/usr/local/include/"};

char *display_path(const char *file, const char *folder)
{
    if (file[0] != '/') {
        while (strncmp(file, "./", 2) == 0)
            file += 1 + strspn(file + 1, "/");
        return xstrdup(file);
    }

    size_t common = 0;
    for (size_t i = 1; file[i - 1] == folder[i - 1] && folder[i - 1]; i++)
        if (file[i] == '/' && (folder[i] == '/' || !folder[i]))
            common = i;
    for (size_t i = 0; i < ARRAY_SIZE(system_folders); i++)
        if (strncmp(file, system_folders[i], strlen(system_folders[i])) == 0)
            common = 0;

    char *path = xstrdup(file + common + strspn(file + common, "/"));
    for (const char *rest = folder + common; common && *rest; rest++)
        if (*rest == '/')
            path = reconcat(path, "../", path, NULL);
    return path;
}
