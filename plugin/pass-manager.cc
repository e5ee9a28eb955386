#include "plugin/pass-manager.h"

#include "plugin/base/arguments.h"
#include "plugin/base/functions.h"
#include "plugin/pass-order.h"
#include "plugin/use/consistency.h"

namespace
{

bool is_enabled(const pass_row &row)
{
    return !row.disable || !is_disabled(row.disable);
}

bool runs(const pass_row &row)
{
    return !seen_error() && is_enabled(row) && (!row.gate || row.gate());
}

template <class base> class table_pass : public base
{
  public:
    template <class... hooks>
    table_pass(const pass_data &data, const pass_row &row, hooks... none)
        : base(data, g, none...), m_row(row)
    {
    }

    bool gate(function *) override
    {
        /* -fdump-passes asks too, about a function that has no graph.  */
        if (current_pass != this)
            return is_enabled(m_row);
        /* An LTO link runs the early IPA passes again, over units that have had ours.  */
        bool is_early = this->type == SIMPLE_IPA_PASS && !symtab->global_info_ready;
        return !(in_lto_p && is_early) && runs(m_row);
    }

    unsigned execute(function *) override
    {
        consistency_check check(!m_row.replaces_counts);
        unsigned todo = m_row.run();
        check.finish(m_row.name);
        return todo;
    }

  private:
    const pass_row &m_row;
};

opt_pass *make_pass(const pass_row &row, opt_pass_type type)
{
    pass_data data = {};
    data.type = type;
    data.name = row.name;
    data.optinfo_flags = type == GIMPLE_PASS || type == RTL_PASS ? OPTGROUP_OTHER : OPTGROUP_IPA;
    data.tv_id = TV_PLUGIN_RUN;
    if (type == SIMPLE_IPA_PASS)
        return new table_pass<simple_ipa_opt_pass>(data, row);
    if (type == IPA_PASS)
        return new table_pass<ipa_opt_pass_d>(data, row, nullptr, nullptr, nullptr, nullptr,
                                              nullptr, nullptr, 0, nullptr, nullptr);
    if (type == RTL_PASS)
        return new table_pass<rtl_opt_pass>(data, row);
    return new table_pass<gimple_opt_pass>(data, row);
}

void register_row(const pass_row &row, const pipeline &gccs)
{
    const char *reference = row.position.reference;
    register_pass_info info = {make_pass(row, gccs.type_of(reference)), reference, 1,
                               row.position.how};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

void steer(void *gate, void *row_)
{
    const pass_row &row = *static_cast<const pass_row *>(row_);
    bool &would_run = *static_cast<bool *>(gate);
    if (strcmp(current_pass->name, row.steers.pass) == 0)
        would_run = row.steers.runs(would_run, runs(row));
}

} // namespace

const char *const *disable_names()
{
    static std::vector<const char *> names;
    std::set<std::string> seen;
    names.clear();
    for (const pass_row &row : pass_table())
        for (const char *name : {row.disable, row.disable_part})
            if (name && seen.insert(name).second)
                names.push_back(name);
    names.insert(names.end(), {"all", nullptr});
    gcc_assert(names.size() <= CHAR_BIT * sizeof arguments.disabled);
    return names.data();
}

void register_passes()
{
    const std::vector<pass_row> &table = pass_table();
    pipeline gccs;
    /* Of those that are put after one pass, the last runs first.  */
    for (auto row = table.rbegin(); row != table.rend(); ++row)
        if (row->run && row->position.how == PASS_POS_INSERT_AFTER)
            register_row(*row, gccs);
    for (const pass_row &row : table) {
        gcc_assert(!!row.run + !!row.run_on_unit == 1 || row.steers.pass);
        gcc_assert(!row.run == !row.position.reference);
        if (row.run && row.position.how != PASS_POS_INSERT_AFTER)
            register_row(row, gccs);
        if (row.steers.pass)
            register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, steer,
                              const_cast<pass_row *>(&row));
        if (row.set_up)
            row.set_up();
    }
    check_pass_order(table);
}

void run_unit_passes(trained_unit &unit)
{
    for (const pass_row &row : pass_table()) {
        if (!row.run_on_unit || !runs(row))
            continue;
        std::vector<consistency_check> checks;
        for (size_t i = 0; flag_checking && i < unit.functions.size(); i++) {
            function_scope scope(unit.functions[i].node);
            checks.emplace_back(!row.replaces_counts);
        }
        row.run_on_unit(unit);
        for (size_t i = 0; i < checks.size(); i++) {
            function_scope scope(unit.functions[i].node);
            checks[i].finish(row.name);
        }
    }
}
