#ifndef ARCPROF_COMPARE_H
#define ARCPROF_COMPARE_H

/* Compares two numbers as strcmp compares strings.  */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
