#!/bin/sh
# Check that includes run one way, as doc/architecture.md draws it.
set -eu
cd "$(dirname "$0")/.."

# From the bottom up.  A file includes only from its own folder and from the lines before its own.
# The folders in one that is listed count as that one, unless they are listed too.
layers='runtime
profdb/base
profdb/graph profdb/elf profdb/emulate
profdb/infer
profdb/counters profdb/match profdb/order
profdb/profile
profdb/store
profdb/sample
profdb/tool
plugin/base
plugin/legality
plugin/record
plugin/instrument plugin/block-table
plugin/use
plugin
passes'

# The plugin does not link these.
tool_only='^profdb/(elf|emulate|tool)/'

grep -rHn --include='*.c' --include='*.cc' --include='*.h' '^#include "[a-z]*/' \
  plugin passes profdb runtime |
  awk -F '[:"]' -v layers="$(echo "$layers" | tr '\n' ,)" -v tool_only="$tool_only" '
    function folder_of(path) {
      while (!(path in height) && sub(/\/[^\/]*$/, "", path))
        continue
      return path
    }
    BEGIN {
      for (i = split(layers, lines, ","); i > 0; i--)
        for (k = split(lines[i], folders, " "); k > 0; k--)
          height[folders[k]] = i
    }
    {
      from = folder_of($1)
      to = folder_of($4)
      if (!(from in height) || !(to in height))
        fault = "a folder has no place among the layers"
      else if (from != to && height[to] >= height[from])
        fault = from " is not above " to
      else if ($1 ~ /^plugin\/|\.cc$|-gcc\.h$/ && $4 ~ tool_only)
        fault = "that is a part of the tool"
      else if ($1 ~ /^passes\/.*\.c$/ && $4 ~ /^plugin\/|-gcc\.h$/)
        fault = "a decision is plain C, and knows nothing of GCC"
      else
        next
      print $1 ":" $2 ": may not include " $4 ": " fault
      failed = 1
    }
    END { exit failed }'
