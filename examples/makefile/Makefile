# topwords, a word counter, built with and without a profile.
#
#   make             out/plain/topwords
#   make train       out/training/topwords, and a fresh profile from its run on TRAINING
#   make optimised   out/optimised/topwords, from that profile
#
# The three builds differ only in PROFILE_FLAGS.

CC = gcc
CFLAGS = -O2 -Wall -Wextra
ARCPROF = arcprof
OUT = out
DB = $(OUT)/topwords.profdb
SOURCES = main.c table.c
# Any text will do here.  A real project names inputs like those of its users.
TRAINING = $(SOURCES)

# make ignores a failure in $(shell), and would go on to build without the profile.
flags = $(or $(shell $(ARCPROF) flags $1 $(DB) --cc '$(CC)'),$(error arcprof flags failed))

# With "=", the flags are asked for only when a recipe needs them.
$(OUT)/training/%: PROFILE_FLAGS = $(call flags,generate)
$(OUT)/optimised/%: PROFILE_FLAGS = $(call flags,use)

.PHONY: plain train optimised clean
.SECONDARY:
.SECONDEXPANSION:

plain: $(OUT)/plain/topwords

# Runs accumulate, so the old profile goes first.
train: $(OUT)/training/topwords
	$(RM) -r $(DB)
	$< $(TRAINING)

optimised: $(OUT)/optimised/topwords
	$(ARCPROF) check --min 90 $(DB) $<

$(OUT)/%/topwords: $(addprefix $(OUT)/%/,$(SOURCES:.c=.o))
	$(CC) $(CFLAGS) $(PROFILE_FLAGS) $(LDFLAGS) $^ -o $@

# -MMD lists the profile among an optimised object's inputs, so new training rebuilds it.
$(OUT)/%.o: $$(notdir $$*).c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(PROFILE_FLAGS) -MMD -MP -c $< -o $@

clean:
	$(RM) -r $(OUT)

-include $(wildcard $(OUT)/*/*.d)
