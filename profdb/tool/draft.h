/* Output that replaces its file only once it is whole.  */
#ifndef ARCPROF_TOOL_DRAFT_H
#define ARCPROF_TOOL_DRAFT_H

struct draft {
    const char *path;
};

/* Sends standard output to PATH, unless that is null.  It must be none of INPUTS, which end with a
   null.  */
struct draft start_draft(const char *path, char *const *inputs);
void refuse_to_overwrite(const char *output, const char *input);
void finish_draft(const struct draft *draft);

#endif
