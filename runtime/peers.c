/* SPDX-License-Identifier: MIT-0

   Reaching the runtimes of the other modules in the process.  An exported symbol would be lost to
   version scripts, RTLD_LOCAL and executables that export nothing, so each runtime announces
   itself in an ELF note, which the program headers lead to.  */
#include "runtime/runtime.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#define NOTE_NAME "arcprof"

struct note {
    ElfW(Nhdr) header;
    char name[sizeof NOTE_NAME];
    int32_t server; /* From this field to arcprof_serve, so that it needs no relocation.  */
};

__asm__(".pushsection .note.arcprof, \"a\", %note\n"
        ".balign 4\n"
        ".long 8, 4, 1\n"
        ".asciz \"" NOTE_NAME "\"\n"
        ".long arcprof_serve - .\n"
        ".popsection");

struct broadcast {
    int request;
    uintptr_t argument, answers;
};

/* This tries every word.  mold puts notes that are padded to 4 bytes and to 8 in one segment, so a
   note's sizes do not say where the next one starts.  */
static void ask_notes(uintptr_t next, size_t size, struct broadcast *broadcast)
{
    for (uintptr_t end = next + size; next + sizeof(struct note) <= end; next += 4) {
        const struct note *note = (const struct note *)next;
        if (note->header.n_namesz == sizeof NOTE_NAME &&
            note->header.n_descsz == sizeof note->server && note->header.n_type == 1 &&
            memcmp(note->name, NOTE_NAME, sizeof NOTE_NAME) == 0) {
            uintptr_t server = (uintptr_t)&note->server + (uintptr_t)(intptr_t)note->server;
            broadcast->answers |=
                ((uintptr_t(*)(int, uintptr_t))server)(broadcast->request, broadcast->argument);
        }
    }
}

/* The answers are bits to be joined, but for an address, of which the first will do.  */
static int ask_module(struct dl_phdr_info *module, size_t size, void *broadcast_)
{
    (void)size;
    struct broadcast *broadcast = broadcast_;
    for (const ElfW(Phdr) *p = module->dlpi_phdr; p < module->dlpi_phdr + module->dlpi_phnum; p++)
        if (p->p_type == PT_NOTE)
            ask_notes(module->dlpi_addr + p->p_vaddr, p->p_memsz, broadcast);
    return (broadcast->request == REQUEST_DIRECTORIES ||
            broadcast->request == REQUEST_FIRST_DIRECTORY) &&
           broadcast->answers;
}

uintptr_t arcprof_broadcast(int request, uintptr_t argument)
{
    struct broadcast broadcast = {request, argument, 0};
    dl_iterate_phdr(ask_module, &broadcast);
    return broadcast.answers;
}

/* In a namespace of dlmopen's, the first module is a library.  */
static bool is_executable(const struct dl_phdr_info *module)
{
    return !*module->dlpi_name || (uintptr_t)module->dlpi_phdr == getauxval(AT_PHDR);
}

static int locate(struct dl_phdr_info *module, size_t size, void *found_)
{
    (void)size;
    struct segment *found = found_;
    for (const ElfW(Phdr) *p = module->dlpi_phdr; p < module->dlpi_phdr + module->dlpi_phnum; p++) {
        uintptr_t start = module->dlpi_addr + p->p_vaddr;
        if (p->p_type == PT_LOAD && found->start - start < p->p_memsz) {
            *found = (struct segment){start, start + p->p_memsz,
                                      found->is_in_library || !is_executable(module),
                                      module->dlpi_tls_data != NULL};
            return 1;
        }
    }
    found->is_in_library = true;
    return 0;
}

struct segment arcprof_segment_of(const void *address)
{
    struct segment found = {.start = (uintptr_t)address};
    dl_iterate_phdr(locate, &found);
    return found;
}

__attribute__((visibility("hidden"))) void __arcprof_control(int command);

void __arcprof_control(int command)
{
    arcprof_broadcast(command, 0);
}
