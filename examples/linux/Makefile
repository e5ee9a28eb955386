# Takes Linux 6.1 through training and optimisation, under QEMU (doc/freestanding.md).
#
#   make -j"$(nproc)"       builds for training, trains, builds again, and boots that
#   make plain              builds the same kernel without arcprof
#
# On Debian 12 it needs linux-source-6.1, flex, bison, bc, busybox-static and qemu-system-x86.

ARCPROF ?= arcprof
SOURCE ?= /usr/src/linux-source-6.1.tar.xz
OUT ?= out
GCC ?= gcc

here := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
out := $(abspath $(OUT))
tool := $(realpath $(shell command -v $(ARCPROF)))
profile := $(out)/linux.profile
kbuild = $(MAKE) -s -C $(out)/linux O=$(out)/$@ CC=$(GCC) ARCPROF=$(tool)

.PHONY: all plain training optimised
.DELETE_ON_ERROR:

all: optimised $(out)/train
	$(tool) check $(profile) $(out)/optimised/vmlinux
	cd $(out) && $(here)/boot.sh optimised ./train

$(out)/linux:
	$(RM) -r $@.new && mkdir -p $@.new
	tar -xf $(SOURCE) -C $@.new --strip-components=1
	patch -s -p1 -d $@.new <$(dir $(tool))../share/arcprof/linux.patch
	mv $@.new $@

training: options := CONFIG_ARCPROF=y
optimised: private use := ARCPROF_DB=$(profile)
optimised: $(profile)
plain training optimised: | $(out)/linux
	{ cat $(here)/config; echo $(options); } >$(out)/$@.config
	+$(kbuild) KCONFIG_ALLCONFIG=$(out)/$@.config allnoconfig
	+$(kbuild) $(use) bzImage modules

$(out)/train: $(here)/train.c | $(out)/linux
	$(GCC) -O2 -static $< -o $@

# The reset drops the counts of booting.  QEMU's processors take turns, or they would spend half of
# the training in spinning for one that the host has put aside.
$(profile): $(out)/train | training
	cd $(out) && $(here)/boot.sh training 'cd /sys/kernel/debug/arcprof; echo >reset; \
		/host/train; cat profile >/host/linux.raw' -accel tcg,thread=single
	$(tool) merge -o $@ $(out)/linux.raw
