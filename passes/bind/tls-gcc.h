/* Finding a library's thread-local variables by TLS descriptors, in hot code.  */
#ifndef ARCPROF_PASSES_BIND_TLS_GCC_H
#define ARCPROF_PASSES_BIND_TLS_GCC_H

bool may_use_tls_descriptors();
unsigned use_tls_descriptors();

#endif
