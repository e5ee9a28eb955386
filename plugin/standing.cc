/* It is kept in an attribute, which clones inherit and LTO carries to the link.  */
#include "plugin/standing.h"

static const char standing_attribute[] = "arcprof standing";

/* The latest hides any other.  */
static void set_standing(standing place)
{
    tree value = build_tree_list(NULL_TREE, build_int_cstu(uint64_type_node, standing_pack(place)));
    tree &attributes = DECL_ATTRIBUTES(current_function_decl);
    attributes = tree_cons(get_identifier(standing_attribute), value, attributes);
}

void take_standing(const struct record &record)
{
    standing place;
    bool found;
    char *error;
    if (!merged_standing(&used_database().merged, &record, &place, &found, &error))
        fail(error);
    if (found)
        set_standing(place);
}

void take_rare_standing()
{
    standing place;
    if (find_standing(current_function_decl, &place)) {
        place.region = REGION_RARE;
        set_standing(place);
    }
}

bool find_standing(tree decl, standing *found)
{
    tree attribute = lookup_attribute(standing_attribute, DECL_ATTRIBUTES(decl));
    if (attribute)
        *found = standing_unpack(tree_to_uhwi(TREE_VALUE(TREE_VALUE(attribute))));
    return attribute;
}
