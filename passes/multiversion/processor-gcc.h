/* Finding out, when a module is loaded, whether the processor can run its versions for x86-64-v3.
 */
#ifndef ARCPROF_PASSES_MULTIVERSION_PROCESSOR_GCC_H
#define ARCPROF_PASSES_MULTIVERSION_PROCESSOR_GCC_H

/* A hidden byte, which is 1 once that is known to be so.  */
#define V3_STATE "__arcprof_x86_64_v3"

/* What is tested for, as the attribute "target" takes it.  FMA would change results.  */
#define V3_FEATURES "avx2,bmi,bmi2,lzcnt,popcnt"

/* At the end of the unit.  */
void emit_processor_test();

#endif
