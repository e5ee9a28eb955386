#include "plugin/pass-order.h"

#include "plugin/base/explain.h"

#include <pass_manager.h>

pipeline::pipeline()
{
    const gcc::pass_manager *all = g->get_passes();
    for (const opt_pass *list :
         {all->all_lowering_passes, all->all_small_ipa_passes, all->all_regular_ipa_passes,
          all->all_late_ipa_passes, all->all_passes})
        add(list);
}

void pipeline::add(const opt_pass *first)
{
    for (const opt_pass *pass = first; pass; pass = pass->next) {
        m_passes.push_back(pass);
        add(pass->sub);
    }
}

size_t pipeline::place_of(const char *name) const
{
    for (size_t i = 0; i < m_passes.size(); i++)
        if (m_passes[i]->name && strcmp(m_passes[i]->name, name) == 0)
            return i;
    fail(xasprintf("the pass table names the pass '%s', which this GCC lacks; leave out the prefix "
                   "and the number that -fdump-passes adds",
                   name));
}

void check_pass_order(const std::vector<pass_row> &table)
{
    pipeline all;
    auto require = [&](const char *earlier, const char *later) {
        if (all.place_of(earlier) >= all.place_of(later))
            fail(xasprintf("the pass table wants '%s' to run before '%s', and here it does not",
                           earlier, later));
    };
    const char *previous = nullptr;
    for (const pass_row &row : table) {
        if (!row.run)
            continue;
        if (previous)
            require(previous, row.name);
        previous = row.name;
        for (const char *pass : row.follows)
            require(pass, row.name);
        for (const char *pass : row.precedes)
            require(row.name, pass);
    }
}
