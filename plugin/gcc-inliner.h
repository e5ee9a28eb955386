/* The headers of GCC's inliner, in the order that they need.  They are large, and few files want
   them.  */
#ifndef ARCPROF_GCC_INLINER_H
#define ARCPROF_GCC_INLINER_H

#include "plugin/gcc.h"

#include <alloc-pool.h>
#include <symbol-summary.h>
#include <ipa-prop.h>
#include <ipa-fnsummary.h>
#include <ipa-inline.h>

#endif
