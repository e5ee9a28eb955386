# arcprof for GNU make 4.3 or later.  At the end of a Makefile:
#
#   ARCPROF_DB = app.profdb
#   -include arcprof.mk
#
# "make ARCPROF_MODE=generate" then builds for training, and "make" with the profile.  The other
# modes are refine and off.  With ARCPROF_REQUIRED=1 it is an error if the profile cannot be used.
# ARCPROF_GUIDE names a guide.  A new mode, profile or guide rebuilds the objects and programs in the
# folders of ARCPROF_OUTPUT.

ARCPROF := $(dir $(lastword $(MAKEFILE_LIST)))../bin/arcprof
ARCPROF_DB ?= arcprof.profdb
ARCPROF_MODE ?= use
ARCPROF_OUTPUT ?= .
ARCPROF_STAMP ?= .arcprof-stamp$(if $(filter-out .,$(ARCPROF_OUTPUT)),-$(firstword \
	$(shell echo '$(ARCPROF_OUTPUT)' | cksum)))

arcprof_ask = $(shell '$(ARCPROF)' flags $(ARCPROF_MODE) '$(ARCPROF_DB)' --cc '$(subst ','\'',$1)' $2 \
	--or-into arcprof-counts $(if $(filter-out 0,$(ARCPROF_REQUIRED)),,--optional))$(if \
	$(filter 0,$(.SHELLSTATUS)),,$(error arcprof flags failed))
ARCPROF_CFLAGS := $(if $(filter-out off,$(ARCPROF_MODE)),$(call arcprof_ask,$(CC),--cflags))
# Either compiler may link.
ifneq ($(and $(ARCPROF_CFLAGS),$(filter-out default,$(origin CXX))),)
ARCPROF_CFLAGS := $(if $(call arcprof_ask,$(CXX),--ldflags),$(ARCPROF_CFLAGS))
endif

ifneq ($(ARCPROF_CFLAGS),)
arcprof_guide := $(addprefix -fplugin-arg-arcprof-guide=,$(abspath $(ARCPROF_GUIDE)))
ARCPROF_CFLAGS += $(arcprof_guide)
ARCPROF_LDFLAGS := $(call arcprof_ask,$(CC),--ldflags) $(arcprof_guide)
# A target may have LDFLAGS of its own, and then only its CFLAGS can bring the runtime.
arcprof_runtime := $(filter-out -fplugin%,$(ARCPROF_LDFLAGS))
override CFLAGS += $(ARCPROF_CFLAGS) $(arcprof_runtime)
override CXXFLAGS += $(ARCPROF_CFLAGS) $(arcprof_runtime)
override LDFLAGS += $(ARCPROF_LDFLAGS)
# The variables that have already copied those, as in "ALL_CFLAGS := $(CFLAGS) -I.".
arcprof_copies = $(filter-out CFLAGS CXXFLAGS LDFLAGS,$(foreach name,$(sort $(shell sed -nE \
	's/^ *(override +|export +)*(\w*FLAGS\w*) *(::?|\+)=.*[$$][({]($1)[})].*/\2/p' $(MAKEFILE_LIST))), \
	$(if $(filter simple,$(flavor $(name))),$(name))))
$(foreach name,$(call arcprof_copies,CFLAGS|CXXFLAGS),$(eval override $(name) += $$(ARCPROF_CFLAGS) $$(arcprof_runtime)))
$(foreach name,$(call arcprof_copies,LDFLAGS),$(eval override $(name) += $$(ARCPROF_LDFLAGS)))
endif

# A folder is read through its snapshot.
arcprof_state := $(ARCPROF_CFLAGS) $(if $(findstring -use=,$(ARCPROF_CFLAGS)), \
	$(shell cat '$(ARCPROF_DB)' '$(ARCPROF_DB)/snapshot' $(ARCPROF_GUIDE) 2>/dev/null | cksum))

# What a compiler made is dated back, so that its own rule makes it again, in whichever Makefile.  As
# a prerequisite of everything, the stamp would also rerun a rule that copies a default over the
# user's file.
ifneq ($(strip $(file <$(ARCPROF_STAMP))),$(strip $(arcprof_state)))
$(shell find -H $(wildcard $(ARCPROF_OUTPUT)) -name .git -prune -o -type f \
	\( -name '*.o' -o -name '*.lo' -o -name '*.so*' -o -perm -u+x \) -print0 | \
	LC_ALL=C xargs -0r grep -alZ -m 1 -E '^(.ELF|pic_object=)' | xargs -0r touch -c -d @1)
$(file >$(ARCPROF_STAMP),$(strip $(arcprof_state)))
endif

# A dependency file may name a profile that has since been deleted or moved.
/%/last-run: ;
/%/snapshot: ;
/%/$(notdir $(ARCPROF_DB)): ;
