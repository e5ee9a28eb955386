#!/bin/sh
# Count the work of the kernels that examples/linux has built in OUT, on measure.c.
#
#   run.sh OUT [KERNEL...]
set -eu

here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
shift
[ $# -gt 0 ] || set -- plain optimised
gcc -O2 -shared -fPIC "$here/count.c" -o count.so
gcc -O2 -static "$here/measure.c" -o measure
echo "kernel instructions taken-branches indirect-branches"
for kernel in "$@"; do
  # The guest's clock follows its instructions, so the timer's share does not depend on the host.
  "$here/../../../examples/linux/boot.sh" "$kernel" 'cp measure /tmp; /tmp/measure' \
    -smp 1,sockets=1 -icount shift=0,sleep=off -plugin ./count.so,report=counts >/dev/null
  echo "$kernel $(cat counts)"
done
