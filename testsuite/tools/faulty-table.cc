/* The pass table with one more row, whose fault $FAULT names.  It makes a plugin of its own.  */
#define pass_table sound_table
#include "passes/pass-table.cc" // NOLINT(bugprone-suspicious-include)
#undef pass_table

bool never_defined();

static unsigned do_nothing()
{
    return 0;
}

static unsigned double_a_count()
{
    basic_block bb, heaviest = ENTRY_BLOCK_PTR_FOR_FN(cfun);
    FOR_EACH_BB_FN (bb, cfun)
        heaviest = bb->count > heaviest->count ? bb : heaviest;
    heaviest->count += heaviest->count;
    return 0;
}

const std::vector<pass_row> &pass_table()
{
    if (strcmp(getenv("FAULT"), "undefined") == 0)
        (void)pass_row{.gate = never_defined};
    static const std::map<std::string, pass_row> rows = {
        {"none",
         {.name = "extra", .position = after("pre"), .disable = "extra", .run = do_nothing}},
        {"position", {.name = "extra", .position = after("nonesuch"), .run = do_nothing}},
        {"row", {.name = "extra", .position = before("final"), .run = do_nothing}},
        {"follows",
         {.name = "extra", .position = after("pre"), .follows = {"vect"}, .run = do_nothing}},
        {"precedes",
         {.name = "extra", .position = after("pre"), .precedes = {"inline"}, .run = do_nothing}},
        {"counts",
         {.name = "extra",
          .position = after("pre"),
          .disable = "extra",
          .gate = has_counts,
          .run = double_a_count}}};
    static std::vector<pass_row> table;
    if (table.empty())
        for (const pass_row &row : sound_table()) {
            table.push_back(row);
            if (strcmp(row.name, "*arcprof_drop") == 0)
                table.push_back(rows.at(getenv("FAULT")));
        }
    return table;
}
