/* Hashing GIMPLE by what it means.  No location, UID, SSA version or enumeration value of GCC's
   enters a hash, so it is the same after an edit elsewhere, and in another version of GCC.  */
#ifndef ARCPROF_PLUGIN_RECORD_TREE_HASH_H
#define ARCPROF_PLUGIN_RECORD_TREE_HASH_H

#include "plugin/base/gcc.h"

class tree_hasher
{
  public:
    /* Without CONSTANTS, all constants hash alike, other than those that select a part of an
       object.  */
    uint64_t operand(tree value, bool constants);
    /* The right-hand side of an assignment.  */
    uint64_t operation(const gassign *assign, bool constants);

  protected:
    ~tree_hasher() = default;
    /* An SSA name, a label, or a variable that has no name outside the function.  */
    virtual uint64_t local(tree variable, bool constants) = 0;
    virtual uint64_t function_name(tree decl) = 0;
};

uint64_t hash_code(tree_code code);
uint64_t hash_constant(tree value);
/* TYPE may also be a list of types, or null.  */
uint64_t hash_type_name(tree type);

#endif
