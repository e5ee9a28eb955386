# arcprof for GNU make 4.3 or later.  At the end of a Makefile:
#
#   ARCPROF_DB = app.profdb
#   include arcprof.mk
#
# "make ARCPROF_MODE=generate" then builds for training, and "make" with the profile.  The other
# modes are refine and off.  A new mode or profile rebuilds everything.

ARCPROF := $(dir $(lastword $(MAKEFILE_LIST)))../bin/arcprof
ARCPROF_DB ?= arcprof.profdb
ARCPROF_MODE ?= use
ARCPROF_STAMP ?= .arcprof-stamp

ifeq ($(ARCPROF_MODE):$(shell test -e '$(ARCPROF_DB)' || echo absent),use:absent)
$(warning there is no profile $(ARCPROF_DB) yet; train a build made with ARCPROF_MODE=generate)
else ifneq ($(ARCPROF_MODE),off)
arcprof_ask = $(shell '$(ARCPROF)' flags $(ARCPROF_MODE) '$(ARCPROF_DB)' --cc '$(CC)' $1)$(if \
	$(filter 0,$(.SHELLSTATUS)),,$(error arcprof flags failed))
ARCPROF_CFLAGS := $(call arcprof_ask,--cflags)
ARCPROF_LDFLAGS := $(call arcprof_ask,--ldflags)
override CFLAGS += $(ARCPROF_CFLAGS)
override CXXFLAGS += $(ARCPROF_CFLAGS)
override LDFLAGS += $(ARCPROF_LDFLAGS)
endif

# The stamp changes with the flags and the profile.  A folder is read through its snapshot.
arcprof_state := $(ARCPROF_CFLAGS) $(if $(filter use refine,$(ARCPROF_MODE)), \
	$(shell cat '$(ARCPROF_DB)' '$(ARCPROF_DB)/snapshot' 2>/dev/null | cksum))
ifneq ($(strip $(file <$(ARCPROF_STAMP))),$(strip state $(arcprof_state)))
$(file >$(ARCPROF_STAMP),state $(arcprof_state))
endif
.EXTRA_PREREQS += $(ARCPROF_STAMP)

# In case "make clean all" removes it.  This must not become the default goal.
arcprof_goal := $(.DEFAULT_GOAL)
$(ARCPROF_STAMP): .EXTRA_PREREQS :=
$(ARCPROF_STAMP):
	$(file >$@,state $(arcprof_state))
.DEFAULT_GOAL := $(arcprof_goal)
