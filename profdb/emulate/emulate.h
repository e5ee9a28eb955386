/* Finding out which way a thread of x86-64 code is about to go, by running it on a copy of its
   state. Nothing is ever written to the thread, and no system call is made for it.  */
#ifndef ARCPROF_EMULATE_EMULATE_H
#define ARCPROF_EMULATE_EMULATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    GUEST_PAGE_SIZE = 4096
};

/* In the order of their encodings.  */
enum general_register {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    N_REGISTERS = 16
};

/* The vector registers start unknown.  */
struct thread_state {
    uint64_t registers[N_REGISTERS], address, flags;
    uint64_t thread_pointer; /* The base of %fs, or 0 if it is not known.  */
};

/* A mapping of code.  What is decoded there is kept under FILE and the address less BIAS.  */
struct guest_code {
    uint64_t start, end, bias;
    void *file;
};

struct guest {
    void *context;
    bool (*read_page)(void *context, uint64_t address, uint8_t *bytes);
    bool (*find_code)(void *context, uint64_t address, struct guest_code *code);
    /* How often the code at ADDRESS of FILE seems to run, in any unit; or 0.  */
    double (*frequency)(void *context, const void *file, uint64_t address);
};

/* An instruction, however often and wherever its file is mapped.  */
struct visited {
    void *file;
    uint64_t address;
    bool is_call; /* Or a jump that may be a tail call.  */
    /* For the caller's use.  */
    double passes, passes_to_target;
    const struct visited *target;
};

struct emulator *emulator_create(void);
void emulator_free(struct emulator *emulator);

/* Puts the instructions that the thread will run into PATH, and returns how many those are.  It
   stops at LIMIT, at a system call, or where it cannot guess the way.  STATE becomes that at the
   end, with 0 for what is not known.  */
size_t emulate(struct emulator *emulator, const struct guest *guest, struct thread_state *state,
               struct visited **path, size_t limit);

void emulator_for_each(const struct emulator *emulator, void (*act)(const struct visited *, void *),
                       void *context);

#endif
