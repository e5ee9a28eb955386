/* The executables and libraries that a build made: finding them, and keeping copies.  */
#ifndef ARCPROF_TOOL_OPTIMIZE_PRODUCTS_H
#define ARCPROF_TOOL_OPTIMIZE_PRODUCTS_H

#include "profdb/store/folder.h"
#include "profdb/tool/optimize/workspace.h"

/* Those that were linked, or that have appeared under this folder, since the journal was emptied.
   Their paths are absolute and sorted.  */
struct paths find_products(const struct workspace *workspace, const struct paths *linked);

/* Keeps only those that were built with the flags.  */
void keep_our_products(struct paths *products);

/* Names the shared libraries that have no counts in the folder.  */
void name_unloaded_libraries(const struct paths *products, const char *counts);

#define PLAIN_BUILD "plain"
#define OPTIMISED_BUILD "optimised"

/* A copy of PRODUCT that is kept for a BUILD.  From the heap.  */
char *kept_copy(const struct workspace *workspace, const char *build, const char *product);
void keep_copies(const struct workspace *workspace, const char *build,
                 const struct paths *products);
/* The PRODUCTS of which BUILD has a copy.  */
struct paths those_kept(const struct workspace *workspace, const char *build,
                        const struct paths *products);
/* A product counts once, however many copies of it were installed or packaged.  */
double kept_code_bytes(const struct workspace *workspace, const char *build,
                       const struct paths *products);
void restore_copies(const struct workspace *workspace, const char *build,
                    const struct paths *products);

#endif
