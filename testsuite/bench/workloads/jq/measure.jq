# Measured input for jq: filters, indexes and walks a map of places.
(with_entries(select(.value.note != null) | .value |= {words: (.note | split(" ") | length), tags}) | length),
(reduce (.[].tags | keys[]) as $tag ({}; .[$tag] += 1)),
([.[].outline | map(.[1]) | max] | unique | length),
([.. | numbers] | add | floor)
