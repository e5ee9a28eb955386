#!/bin/sh
# Boot a kernel under QEMU, and run a shell command in it.  The status is the command's.
#
#   boot.sh BUILD COMMAND [QEMU-OPTION...]
#
# BUILD is the kernel's build folder.  The command starts in the present folder, which the guest
# shares.  The console's output goes to BUILD/console.log.
set -eu

build=$1
command=$2
shift 2
root=$build/initramfs
mkdir -p "$root/bin"
cp "$(command -v busybox)" "$root/bin"
printf '%s\n' "$command" >"$root/command"
cat >"$root/init" <<'END'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mkdir -p /dev /proc /sys /tmp /host
mount -t devtmpfs none /dev && mount -t proc none /proc && mount -t tmpfs none /tmp
mount -t sysfs none /sys && mount -t debugfs none /sys/kernel/debug
mount -t 9p -o trans=virtio,msize=262144 host /host && cd /host
ip link set lo up
sh -e /command
echo "the command ended with status $?"
reboot -f
END
chmod +x "$root/init"
(cd "$root" && find . | busybox cpio -o -H newc 2>/dev/null) >"$root.cpio"

# Without ACPI, Linux finds only the processors that have a socket each.
qemu-system-x86_64 -cpu max -smp 4,sockets=4 -m 512 -nodefaults -display none -no-reboot \
  -serial "file:$build/console.log" -virtfs local,path=.,mount_tag=host,security_model=none \
  -kernel "$build/arch/x86/boot/bzImage" -initrd "$root.cpio" \
  -append 'console=ttyS0 panic=-1 panic_on_warn=1 spectre_v2=retpoline,generic' "$@" -accel tcg
tr -d '\r' <"$build/console.log" | sed -n '/^Run \/init/,$p' | sed 1d
grep -q '^the command ended with status 0' "$build/console.log"
