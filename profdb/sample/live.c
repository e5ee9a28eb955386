/* What the samplers learn from /proc and from the files that a process maps.  */
#include "profdb/sample/live.h"

#include "profdb/base/bytes.h"
#include "profdb/elf/debug-file.h"
#include "profdb/sample/binary.h"
#include "profdb/sample/module.h"

#include <dirent.h>
#include <inttypes.h>
#include <libiberty.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* What the kernel adds to the path of a mapping whose file is gone.  */
#define DELETED " (deleted)"

int64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

bool read_memory(pid_t thread, uint64_t address, void *bytes, size_t size)
{
    return process_vm_readv(thread, &(struct iovec){bytes, size}, 1,
                            &(struct iovec){(void *)(uintptr_t)address, size}, 1,
                            0) == (ssize_t)size;
}

void session_init(struct session *session)
{
    session->files = splay_tree_new(splay_tree_compare_strings, splay_tree_delete_pointers, NULL);
}

void session_free(struct session *session)
{
    splay_tree_delete(session->files);
    free(session->table_fault);
}

void session_start(struct session *session)
{
    session->deadline = nanoseconds_now() + (int64_t)(session->seconds * 1e9);
    if (session->gate >= 0) {
        ssize_t written = write(session->gate, "", 1);
        (void)written;
        close(session->gate);
    }
}

bool session_is_over(const struct session *session)
{
    return session->has_status || (session->gate < 0 && *session->is_ended) ||
           (session->seconds > 0 && nanoseconds_now() >= session->deadline);
}

static struct module *open_module(struct session *session, const char *path, const char *shown)
{
    struct binary binary;
    char *error = NULL;
    struct module *module = NULL;
    if (binary_open(&binary, path, 0, &error))
        module = recording_find_build(session->recording, binary.build_id);
    binary_close(&binary);
    if (module || error) {
        free(error);
        return module;
    }
    if (binary_open(&binary, path, BINARY_TABLE, &error) && binary.table.n_machine_blocks) {
        free(binary.path);
        binary.path = xstrdup(shown);
        module = recording_add_module(session->recording, &binary);
    }
    binary_close(&binary);
    if (!session->table_fault)
        session->table_fault = error;
    else
        free(error);
    return module;
}

/* Reading a table takes long, and a thread that is bound to a processor has it from the program. */
static struct module *open_module_elsewhere(struct session *session, const char *path,
                                            const char *shown)
{
    cpu_set_t own = {{0}}, others = {{0}};
    sched_getaffinity(0, sizeof own, &own);
    sched_getaffinity(getpid(), sizeof others, &others);
    CPU_XOR(&others, &others, &own);
    bool has_moved = sched_setaffinity(0, sizeof others, &others) == 0;
    struct module *module = open_module(session, path, shown);
    if (has_moved)
        sched_setaffinity(0, sizeof own, &own);
    return module;
}

/* The file that PROCESS knows as PATH, from the heap; or null.  */
static char *find_file(pid_t process, const char *path, struct stat *status)
{
    char *program = xasprintf("/proc/%d/exe", process), target[4096] = "";
    /* After an upgrade, a server's program is gone from its place.  */
    bool is_deleted = strstr(path, DELETED) && readlink(program, target, sizeof target - 1) > 0 &&
                      strcmp(target, path) == 0;
    char *candidates[] = {program, xasprintf("/proc/%d/root%s", process, path), xstrdup(path)};
    char *found = NULL;
    struct stat own;
    for (unsigned i = 0; i < ARRAY_SIZE(candidates); i++)
        if (!found && (i > 0 || is_deleted) && stat(candidates[i], status) == 0 &&
            /* The plain path outlasts the process, so it is better outside a container.  */
            (i != 1 || stat(path, &own) != 0 || own.st_ino != status->st_ino))
            found = candidates[i];
        else
            free(candidates[i]);
    return found;
}

static struct module *module_of(struct session *session, pid_t process, const char *path)
{
    struct stat status;
    char *file = *path == '/' ? find_file(process, path, &status) : NULL;
    if (!file)
        return NULL;
    char version[128];
    snprintf(version, sizeof version, "%jx %jx %jx %lx", (uintmax_t)status.st_dev,
             (uintmax_t)status.st_ino, (uintmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    splay_tree_node known = splay_tree_lookup(session->files, (splay_tree_key)version);
    if (!known)
        known = splay_tree_insert(session->files, (splay_tree_key)xstrdup(version),
                                  (splay_tree_value)open_module_elsewhere(session, file, path));
    free(file);
    return (struct module *)known->value;
}

void session_map(struct session *session, pid_t process, struct code_region region,
                 const char *build_id)
{
    region.module = build_id ? recording_find_build(session->recording, build_id) : NULL;
    if (!region.module)
        region.module = module_of(session, process, region.path);
    if (!region.module && build_id && strstr(region.path, DELETED)) {
        char *place = xstrndup(region.path, strlen(region.path) - strlen(DELETED));
        region.module = module_of(session, process, place);
        free(place);
    }
    /* The file has been replaced since it was mapped.  */
    if (region.module && build_id && strcmp(region.module->binary.build_id, build_id) != 0)
        region.module = NULL;
    if (region.module)
        region.module->is_vouched_for = true;
    recording_map(session->recording, process, region);
}

/* That of the file whose first page is at START, from the heap; or null.  */
static char *build_id_in_memory(pid_t process, uint64_t start)
{
    char page[4096] __attribute__((aligned(8)));
    elf_version(EV_CURRENT);
    Elf *elf =
        read_memory(process, start, page, sizeof page) ? elf_memory(page, sizeof page) : NULL;
    char *build_id = elf ? read_build_id(elf) : NULL;
    elf_end(elf);
    if (build_id && *build_id)
        return build_id;
    free(build_id);
    return NULL;
}

void session_read_mappings(struct session *session, pid_t process)
{
    char *path = xasprintf("/proc/%d/maps", process), *line = NULL;
    FILE *maps = fopen(path, "re");
    uint64_t file_start = 0;
    for (size_t capacity = 0; maps && getline(&line, &capacity, maps) > 0;) {
        struct code_region region;
        char permissions[8];
        int name = 0;
        line[strcspn(line, "\n")] = '\0';
        /* NOLINTNEXTLINE(cert-err34-c): the kernel wrote the numbers.  */
        if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %7s %" SCNx64 " %*s %*s %n", &region.start,
                   &region.size, permissions, &region.offset, &name) != 4)
            continue;
        file_start = region.offset ? file_start : region.start;
        if (!strchr(permissions, 'x'))
            continue;
        region.size -= region.start;
        region.path = line[name] ? line + name : "[anonymous]";
        char *build_id =
            strstr(region.path, DELETED) ? build_id_in_memory(process, file_start) : NULL;
        session_map(session, process, region, build_id);
        free(build_id);
    }
    if (maps)
        fclose(maps);
    free(line);
    free(path);
}

static void list_children(pid_t process, pid_t thread, struct writer *processes)
{
    char *path = xasprintf("/proc/%d/task/%d/children", process, thread);
    FILE *children = fopen(path, "re");
    /* NOLINTNEXTLINE(cert-err34-c): as above.  */
    for (pid_t child; children && fscanf(children, "%d", &child) == 1;)
        /* A shell may be told to sample itself.  */
        if (child != getpid())
            put_bytes(processes, &child, sizeof child);
    if (children)
        fclose(children);
    free(path);
}

pid_t *list_threads(pid_t process)
{
    struct writer processes = {0}, threads = {0};
    put_bytes(&processes, &process, sizeof process);
    for (size_t i = 0; i < processes.size / sizeof process; i++) {
        process = ((pid_t *)processes.data)[i];
        char *path = xasprintf("/proc/%d/task", process);
        DIR *folder = opendir(path);
        for (const struct dirent *entry; folder && (entry = readdir(folder));) {
            pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
            if (thread > 0) {
                put_bytes(&threads, &thread, sizeof thread);
                list_children(process, thread, &processes);
            }
        }
        if (folder)
            closedir(folder);
        free(path);
    }
    put_word(&threads, 0, sizeof(pid_t));
    free(processes.data);
    return (pid_t *)threads.data;
}

uint64_t status_field(pid_t thread, const char *name, int base)
{
    char *path = xasprintf("/proc/%d/status", thread), line[256];
    FILE *status = fopen(path, "re");
    uint64_t value = 0;
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, name, strlen(name)) == 0 && line[strlen(name)] == ':')
            value = strtoull(line + strlen(name) + 1, NULL, base);
    if (status)
        fclose(status);
    free(path);
    return value;
}
