# A small x86-64 kernel that profiles itself (doc/freestanding.md).
#
#   make             out/plain/kernel
#   make train       boots out/training/kernel, which sends out/kernel.profile over a serial port
#   make optimised   out/optimised/kernel, from that profile
#   make boot-plain, make boot-optimised

CC = gcc
CFLAGS = -O2 -Wall -Wextra
ARCPROF = arcprof
OUT = out
PROFILE = $(OUT)/kernel.profile
SCRIPT = kernel.ld
OBJECTS = boot.o main.o serial.o timer.o

# An interrupt would overwrite the red zone, and nothing here saves the vector registers.
KERNEL_FLAGS = -ffreestanding -fno-pie -fno-stack-protector -fno-asynchronous-unwind-tables \
	-mno-red-zone -mgeneral-regs-only
# A build without arcprof's flags has to find arcprof.h by itself.
KERNEL_FLAGS += -idirafter ../../runtime/include
# The first serial port is the console.
QEMU = qemu-system-x86_64 -accel tcg -m 32 -nodefaults -nic none -display none -no-reboot \
	-serial stdio

# make ignores a failure in $(shell), and would go on to build without the profile.
flags = $(or $(shell $(ARCPROF) flags $1 $(PROFILE) --freestanding --cc '$(CC)'), \
	$(error arcprof flags failed))

$(OUT)/training/%: PROFILE_FLAGS = $(call flags,generate)
$(OUT)/optimised/%: PROFILE_FLAGS = $(call flags,use)

.PHONY: plain train optimised clean
.SECONDARY:
.SECONDEXPANSION:

plain: $(OUT)/plain/kernel

# "show" fails if the profile did not arrive whole.
train: $(OUT)/training/kernel
	$(QEMU) -serial file:$(PROFILE) -kernel $< </dev/null
	$(ARCPROF) show $(PROFILE)

optimised: $(OUT)/optimised/kernel
	$(ARCPROF) check --min 99 $(PROFILE) $<

boot-%: $(OUT)/%/kernel
	$(QEMU) -kernel $< </dev/null

$(OUT)/%/kernel: $(addprefix $(OUT)/%/,$(OBJECTS)) $(SCRIPT)
	$(CC) $(KERNEL_FLAGS) $(CFLAGS) $(PROFILE_FLAGS) -nostdlib -static -no-pie \
		-Wl,--build-id=none -T $(SCRIPT) $(LDFLAGS) $(filter %.o,$^) -o $@

$(OUT)/%/boot.o: boot.S
	@mkdir -p $(@D)
	$(CC) -c $< -o $@

$(OUT)/%.o: $$(notdir $$*).c
	@mkdir -p $(@D)
	$(CC) $(KERNEL_FLAGS) $(CFLAGS) $(PROFILE_FLAGS) -MMD -MP -c $< -o $@

clean:
	$(RM) -r $(OUT)

-include $(wildcard $(OUT)/*/*.d)
