/* PROGRAM [INPUT...]: runs each part of a generated program on each input, or on input 0, which is
   the training.  It prints a line for each run:

       INPUT PART CHECKSUM STACK DEPTH

   STACK is the peak in bytes.  DEPTH is the most calls that were open at once, in a program built
   with -finstrument-functions.  This file is compiled apart and without the plugin, so its frames
   are the same in every build, and the optimiser cannot see into its functions.  */
#include "driver.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    STACK_BYTES = 4 << 20,
    GUARD_BYTES = 1 << 20, /* More than any frame.  */
    STACK_WORDS = STACK_BYTES / sizeof(U),
    MOST_OPEN_CALLS = 1 << 14
};

static const U paint = 0xa5c3a5c3a5c3a5c3;

/* Training; the same but deep; rare things made common; and something between.  */
static const struct input inputs[] = {
    {.rare_mask = 2047, .usual_odds = 15, .is_unusual = 0, .rounds = 4000, .levels = 40},
    {.rare_mask = 2047, .usual_odds = 16, .is_unusual = 0, .rounds = 1200, .levels = 600},
    {.rare_mask = 3, .usual_odds = 2, .is_unusual = 1, .rounds = 1200, .levels = 300},
    {.rare_mask = 15, .usual_odds = 10, .is_unusual = 1, .rounds = 1200, .levels = 3}};

struct input input;
volatile U trail;

static U noise_state, checksum;
static const struct part *running;
static void *open_calls[MOST_OPEN_CALLS];
static unsigned depth, greatest_depth;

U noise(void)
{
    noise_state = noise_state * 6364136223846793005 + 1;
    return noise_state ^ noise_state >> 32;
}

U usually(U value)
{
    return noise() % 16 < input.usual_odds ? value : 1 + noise() % 16;
}

void fill(void *buffer, U size, U seed)
{
    for (U i = 0; i < size; i++)
        ((unsigned char *)buffer)[i] = (seed >> i % 32) + i;
}

void stir(U *value)
{
    *value = *value * 5 + 1;
}

U apply(U (*function)(U), U value)
{
    return function(value) + 1;
}

void __cyg_profile_func_enter(void *function, void *site)
{
    if (depth == MOST_OPEN_CALLS)
        errx(1, "too many open calls");
    open_calls[depth++] = function;
    if (depth > greatest_depth)
        greatest_depth = depth;
}

/* A longjmp or a non-local goto leaves calls open.  The function where it lands returns at once,
   and that closes them.  */
void __cyg_profile_func_exit(void *function, void *site)
{
    while (depth > 0 && open_calls[--depth] != function)
        continue;
}

static void paint_stack(U *stack, size_t first_word)
{
    for (size_t i = first_word; i < STACK_WORDS; i++)
        stack[i] = paint;
}

/* It is executable, for the trampolines of nested functions.  */
static U *make_stack(void)
{
    char *guard =
        mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (guard == MAP_FAILED ||
        mprotect(guard + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        err(1, "cannot make a stack");
    U *stack = (U *)(guard + GUARD_BYTES);
    paint_stack(stack, 0);
    return stack;
}

static void enter_part(void)
{
    checksum = running->run();
}

/* Returns the bytes that the running part used, and leaves STACK painted again.  */
static size_t run_on(U *stack)
{
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    callee.uc_link = &caller;
    makecontext(&callee, enter_part, 0);
    swapcontext(&caller, &callee);

    size_t untouched = 0;
    while (stack[untouched] == paint)
        untouched++;
    paint_stack(stack, untouched);
    return (STACK_WORDS - untouched) * sizeof(U);
}

static void run_input(const struct part *parts, unsigned number, U *stack)
{
    if (number >= sizeof inputs / sizeof *inputs)
        errx(2, "no input %u", number);
    input = inputs[number];
    for (running = parts; running->name; running++) {
        noise_state = number;
        trail = depth = greatest_depth = 0;
        size_t bytes = run_on(stack);
        printf("%u %s %llx %zu %u\n", number, running->name, checksum ^ trail, bytes,
               greatest_depth);
        fflush(stdout);
    }
}

int run_parts(const struct part *parts, int argc, char **argv)
{
    U *stack = make_stack();
    if (argc < 2)
        run_input(parts, 0, stack);
    for (int i = 1; i < argc; i++)
        run_input(parts, atoi(argv[i]), stack);
    return 0;
}
