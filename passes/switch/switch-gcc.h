/* The pass that tests a switch's dominant case first.  */
#ifndef ARCPROF_PASSES_SWITCH_SWITCH_GCC_H
#define ARCPROF_PASSES_SWITCH_SWITCH_GCC_H

bool tests_cases_first();
unsigned test_dominant_cases();

#endif
