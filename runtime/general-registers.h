/* SPDX-License-Identifier: MIT-0

   Include this first in a file whose code runs between two of the program's instructions, with
   only the general registers saved.  That code may not call libc.  */
#if defined __x86_64__ && !defined __clang__
#pragma GCC target("general-regs-only")
#endif
