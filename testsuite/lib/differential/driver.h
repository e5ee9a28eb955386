/* What a generated program and its driver know of each other.  */
#ifndef DRIVER_H
#define DRIVER_H

#ifdef __cplusplus
extern "C" {
#endif

/* All arithmetic is in this type, so none overflows.  */
typedef unsigned long long U;

struct input {
    U rare_mask;  /* A rare condition asks that these bits of the noise match.  */
    U usual_odds; /* Of 16 arguments, so many have their usual value.  */
    U is_unusual; /* Guards code that training never runs.  */
    U rounds;     /* Calls that a part makes; or, if it recurses, levels in all.  */
    U levels;     /* Of one recursion, or one chain of tail calls.  */
};

struct part {
    const char *name;
    U (*run)(void);
};

extern struct input input;
extern volatile U trail; /* Side effects, in their order.  */

U noise(void);
U usually(U value); /* VALUE, or another from 1 to 16.  */
void fill(void *buffer, U size, U seed);
void stir(U *value);
U apply(U (*function)(U), U value);
int run_parts(const struct part *parts, int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
