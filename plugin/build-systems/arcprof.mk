# arcprof for GNU make 4.3 or later.  At the end of a Makefile:
#
#   ARCPROF_DB = app.profdb
#   -include arcprof.mk
#
# "make ARCPROF_MODE=generate" then builds for training, and "make" with the profile.  The other
# modes are refine and off.  A new mode, profile or guide rebuilds everything.  With
# ARCPROF_REQUIRED=1 it is an error if the profile cannot be used.

ARCPROF := $(dir $(lastword $(MAKEFILE_LIST)))../bin/arcprof
ARCPROF_DB ?= arcprof.profdb
ARCPROF_MODE ?= use
ARCPROF_STAMP ?= .arcprof-stamp

arcprof_ask = $(shell '$(ARCPROF)' flags $(ARCPROF_MODE) '$(ARCPROF_DB)' --cc '$(subst ','\'',$(CC))' $1 \
	--or-into arcprof-counts $(if $(filter-out 0,$(ARCPROF_REQUIRED)),,--optional))$(if \
	$(filter 0,$(.SHELLSTATUS)),,$(error arcprof flags failed))
ARCPROF_CFLAGS := $(if $(filter-out off,$(ARCPROF_MODE)),$(call arcprof_ask,--cflags))
ifneq ($(ARCPROF_CFLAGS),)
ARCPROF_LDFLAGS := $(call arcprof_ask,--ldflags)
# A target may have LDFLAGS of its own, and then only its CFLAGS can bring the runtime.
arcprof_runtime := $(filter-out -fplugin%,$(ARCPROF_LDFLAGS))
override CFLAGS += $(ARCPROF_CFLAGS) $(arcprof_runtime)
override CXXFLAGS += $(ARCPROF_CFLAGS) $(arcprof_runtime)
override LDFLAGS += $(ARCPROF_LDFLAGS)
endif

# The stamp changes with the flags and the profile.  A folder is read through its snapshot.
arcprof_state := $(ARCPROF_CFLAGS) $(if $(filter use refine,$(ARCPROF_MODE)), \
	$(shell cat '$(ARCPROF_DB)' '$(ARCPROF_DB)/snapshot' 2>/dev/null | cksum))
ifneq ($(strip $(file <$(ARCPROF_STAMP))),$(strip state $(arcprof_state)))
$(file >$(ARCPROF_STAMP),state $(arcprof_state))
endif
.EXTRA_PREREQS += $(ARCPROF_STAMP) $(patsubst -fplugin-arg-arcprof-guide=%,%, \
	$(filter -fplugin-arg-arcprof-guide=%,$(CFLAGS) $(CXXFLAGS)))

# In case "make clean all" removes it.  This must not become the default goal.
arcprof_goal := $(.DEFAULT_GOAL)
$(ARCPROF_STAMP): .EXTRA_PREREQS :=
$(ARCPROF_STAMP):
	$(file >$@,state $(arcprof_state))
.DEFAULT_GOAL := $(arcprof_goal)
