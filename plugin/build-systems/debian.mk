# arcprof for a Debian package.  At the end of debian/rules:
#
#   include /usr/share/arcprof/debian.mk
#
# A copy of the package is built first, and its tests are the training.  Before that line, set:
#
#   ARCPROF_TRAIN    to a command that trains in their place, from the top of the built copy
#   ARCPROF_EXCLUDE  to source files and folders that are left out of the profile, such as tests
#   ARCPROF_DB       to a committed profile, so that there is no training
#
# The flags are added whenever GCC starts, so none gets into the package's .pc files or scripts.

# The calls that dh makes of these rules are within the first, and have its environment.
ifndef ARCPROF_OPTIMIZE_JOURNAL
ifneq ($(filter build build-arch binary binary-arch,$(MAKECMDGOALS)),)

ARCPROF := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../../bin/arcprof)
arcprof_word = '$(subst ','\'',$1)'
arcprof_shell = $(shell $1)$(if $(filter 0,$(.SHELLSTATUS)),,$(error arcprof: $2 failed))
arcprof_comma := ,
arcprof_exclude := $(if $(ARCPROF_EXCLUDE),--exclude=$(subst $() ,$(arcprof_comma),$(strip $(ARCPROF_EXCLUDE))))
arcprof_is_cross := $(if $(shell dpkg-architecture -e"$$(dpkg-architecture -qDEB_BUILD_ARCH)" && echo no),,yes)
arcprof_obstacle := $(if $(filter noopt,$(DEB_BUILD_OPTIONS)),DEB_BUILD_OPTIONS has noopt,$(if \
	$(ARCPROF_DB),,$(if $(arcprof_is_cross),a cross build cannot train)))

ifneq ($(arcprof_obstacle),)
$(if $(filter-out 0,$(ARCPROF_REQUIRED)),$(error arcprof: $(arcprof_obstacle)))
$(warning arcprof: the profile is not used: $(arcprof_obstacle))
else

ifndef ARCPROF_DB
# dh_clean removes this folder.
arcprof_work := debian/.debhelper/arcprof
ARCPROF_DB := $(arcprof_work)/profile
# The package must be the same under nocheck, so tests that are the training still run.
arcprof_train = set -e; exec >&2; work=$$PWD/$(arcprof_work); rm -rf "$$work"; mkdir -p "$$work/tree"; \
	tar -c --exclude=./debian/.debhelper . | tar -x -C "$$work/tree"; cd "$$work/tree"; \
	export DEB_BUILD_OPTIONS='$(filter-out nocheck,$(DEB_BUILD_OPTIONS)) $(if $(ARCPROF_TRAIN),nocheck)'; \
	counting() { $(ARCPROF) exec generate "$$work/counts" $(if $(arcprof_exclude),$(call \
		arcprof_word,$(arcprof_exclude))) "$$@"; }; \
	counting -- debian/rules build-arch; \
	$(if $(ARCPROF_TRAIN),rm -rf "$$work/counts"; counting --quiet -- sh -c $(call arcprof_word,$(ARCPROF_TRAIN));) \
	test -d "$$work/counts" || { echo "arcprof: training ran nothing that was built; set ARCPROF_TRAIN"; exit 1; }; \
	$(ARCPROF) merge -o "$$work/profile" "$$work/counts"; cd /; chmod -R u+w "$$work"; rm -rf "$$work/tree" "$$work/counts"
$(if $(wildcard $(ARCPROF_DB)),,$(call arcprof_shell,$(arcprof_train),the training))
endif

arcprof_cc := $(if $(filter default,$(origin CC)),$(shell dpkg-architecture -qDEB_HOST_GNU_TYPE)-gcc,$(CC))
ifneq ($(call arcprof_shell,$(ARCPROF) flags use $(ARCPROF_DB) --lines --cc $(call arcprof_word,$(arcprof_cc)) \
	$(if $(filter-out 0,$(ARCPROF_REQUIRED)),,--optional),using the profile),)
.SHELLFLAGS := exec use $(ARCPROF_DB) --quiet $(arcprof_exclude) -- $(SHELL) $(.SHELLFLAGS)
SHELL := $(ARCPROF)
endif

endif
endif
endif
