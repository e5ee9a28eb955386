#include "profdb/profile/source-path.h"

#include "profdb/profile/line-spans.h"

#include <libiberty.h>
#include <pwd.h>
#include <safe-ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Folders that hold other people's headers, whose place does not move with the build's.  */
static const char *const system_folders[] = {"/usr/include/", "/usr/lib/", "/usr/local/include/"};
/* Folders that hold homes.  */
static const char *const home_parents[] = {"/home/", "/Users/", "/users/"};

/* FILE from the root, with no "." or "..".  Links are not followed: only its spelling is shown.  */
static char *whole_path(const char *file, const char *folder)
{
    char *parts = concat(*file == '/' ? "" : folder, "/", file, NULL), *rest = NULL;
    char *path = xcalloc(1, strlen(parts) + 1), *end = path;
    for (char *part = strtok_r(parts, "/", &rest); part; part = strtok_r(NULL, "/", &rest))
        if (strcmp(part, "..") == 0)
            *(end = end > path ? strrchr(path, '/') : path) = '\0';
        else if (strcmp(part, ".") != 0)
            end = stpcpy(stpcpy(end, "/"), part);
    free(parts);
    return path;
}

/* The length of the deepest folder that holds PATH, and is or holds FOLDER.  */
static size_t common_length(const char *path, const char *folder)
{
    size_t common = 0;
    for (size_t i = 1; path[i - 1] == folder[i - 1] && folder[i - 1]; i++)
        if (path[i] == '/' && (folder[i] == '/' || !folder[i]))
            common = i;
    return common;
}

/* Each of these moves *END, a slash of PATH, on to the one after a home, if that is further.  */
static void pass_folder(const char *path, const char *home, const char **end)
{
    size_t length = home ? common_length(path, home) : 0;
    if (length && !home[length + strspn(home + length, "/")] && path + length > *end)
        *end = path + length;
}

static void pass_child_of(const char *path, const char *parent, bool anywhere, const char **end)
{
    for (const char *at = path; (at = strstr(at, parent)) && (anywhere || at == path); at++) {
        const char *slash = strchr(at + strlen(parent), '/');
        *end = slash && slash > *end ? slash : *end;
    }
}

/* In any case, and perhaps beside a number.  */
static void pass_name(const char *name, const char **end)
{
    for (const char *at = *end; name && *name && (at = strcasestr(at, name)); at++)
        if (!ISALPHA(at[-1]) && !ISALPHA(at[strlen(name)]) && strchr(at, '/'))
            *end = strchr(at, '/');
}

static void pass_account(const char *path, uid_t user, bool by_name, const char **end)
{
    const struct passwd *account = getpwuid(user);
    if (account)
        pass_folder(path, account->pw_dir, end);
    if (account && by_name)
        pass_name(account->pw_name, end);
}

/* Null if the part of FILE's path that FOLDER lacks names nobody.  Below FOLDER are the project's
   own names, which must not depend on who builds it: there only a true home counts.  */
static char *from_home(const char *file, const char *folder)
{
    char *path = whole_path(file, folder);
    size_t common = common_length(path, folder);
    bool is_outside = folder[common + strspn(folder + common, "/")] != '\0';
    const char *end = path + common;
    for (size_t i = 0; i < ARRAY_SIZE(home_parents); i++)
        pass_child_of(path, home_parents[i], is_outside, &end);
    pass_folder(path, getenv("HOME"), &end);
    pass_account(path, getuid(), is_outside, &end);
    struct stat status;
    if (stat(path, &status) == 0 && status.st_uid != 0)
        pass_account(path, status.st_uid, is_outside, &end);
    if (is_outside) {
        pass_name(getenv("USER"), &end);
        pass_name(getenv("LOGNAME"), &end);
    }

    char *shown = end > path + common ? concat(HOME_PREFIX, end + 1, NULL) : NULL;
    free(path);
    return shown;
}

char *display_path(const char *file, const char *folder)
{
    for (size_t i = 0; i < ARRAY_SIZE(system_folders); i++)
        if (strncmp(file, system_folders[i], strlen(system_folders[i])) == 0)
            return xstrdup(file + 1);
    char *path = from_home(file, folder);
    if (path)
        return path;

    char *whole = whole_path(file, folder);
    size_t common = common_length(whole, folder);
    if (file[0] != '/' && !strstr(file, "../")) {
        while (strncmp(file, "./", 2) == 0)
            file += 1 + strspn(file + 1, "/");
        path = xstrdup(file);
    } else {
        path = xstrdup(whole + common + (*whole != '\0'));
        for (const char *rest = folder + common; (common || file[0] != '/') && *rest; rest++)
            if (*rest == '/' && rest[1])
                path = reconcat(path, "../", path, NULL);
    }
    free(whole);
    return path;
}

/* Where the compiler ran is not known.  A path that does not climb out of there may also be one
   from the root.  */
static char *without_home(const char *file)
{
    char *hidden = from_home(file, strncmp(file, "../", 3) == 0 ? "/build" : "/");
    return hidden ? hidden : xstrdup(file);
}

void hide_homes(struct record *record)
{
    struct line_spans spans = line_spans_of(record);
    char *own = record->file, **files = XNEWVEC(char *, spans.count);
    record->file = without_home(own);
    for (uint32_t i = 0; i < spans.count; i++)
        spans.items[i].file = files[i] = without_home(spans.items[i].file);
    if (spans.count) {
        free(record->spans);
        line_spans_store(record, &spans);
    }
    for (uint32_t i = 0; i < spans.count; i++)
        free(files[i]);
    free(files);
    free(own);
    line_spans_free(&spans);
}
