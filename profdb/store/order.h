#ifndef ARCPROF_ORDER_H
#define ARCPROF_ORDER_H

/* Compares two numbers as strcmp compares strings.  */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
