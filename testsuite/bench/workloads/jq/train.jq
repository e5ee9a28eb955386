# Training input for jq: sums, groups and reshapes a list of orders.
(map(select(.paid) | {id, total: (.items | map(.count * .price) | add)}) | sort_by(.total) | .[-20:]),
([.[].items[]] | group_by(.name) | map({key: .[0].name, value: length}) | from_entries),
(.[] | .customer |= (split(" ") | reverse | join(", ")))
