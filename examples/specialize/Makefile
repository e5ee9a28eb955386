# blur() is nearly always given one window, by a caller in another unit.  "make" builds and runs the
# program three times: plain, with the profile but no clone, and with blur() specialised.
# doc/benchmark.md has the gain.

CC = gcc
CFLAGS = -O2 -Wall -Wextra
ARCPROF = arcprof
OUT = out
SOURCES = main.c blur.c

flags = $(or $(shell $(ARCPROF) flags $1 $(OUT)/profile --cc '$(CC)'),$(error arcprof flags failed))

.PHONY: compare clean

compare: $(OUT)/plain $(OUT)/general $(OUT)/specialised
	@for program in $^; do printf '%-12s ' "$${program##*/}"; "$$program" || exit; done

$(OUT)/plain: $(SOURCES) blur.h
	@mkdir -p $(OUT)
	$(CC) $(CFLAGS) $(SOURCES) -o $@

$(OUT)/guide: $(SOURCES) blur.h
	@mkdir -p $(OUT)
	$(CC) $(CFLAGS) $(call flags,generate) $(SOURCES) -o $(OUT)/training
	$(RM) -r $(OUT)/profile
	$(OUT)/training
	$(ARCPROF) analyze $(OUT)/profile >$@

$(OUT)/general: $(OUT)/guide
	$(CC) $(CFLAGS) $(call flags,use) -fplugin-arg-arcprof-disable=specialize $(SOURCES) -o $@

# The guide is only there to be read: use= takes the same decision by itself.
$(OUT)/specialised: $(OUT)/guide
	$(CC) $(CFLAGS) $(call flags,use) $(SOURCES) -o $@

clean:
	$(RM) -r $(OUT)
