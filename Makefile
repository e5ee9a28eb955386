# Builds arcprof into build/, laid out as it will be installed.
#
#   make [GCC=gcc-11]       the tool, and the plugin and runtime for that GCC
#   make setup [GOAL...]    installs the packages that the build, and each GOAL, lacks
#   make demo | check | check-long | lint | bench | figures
#   make install | uninstall [PREFIX=DIR] [DESTDIR=DIR]
#   make dist | deb         a source archive, or a Debian package, in build/

VERSION := 0.1.0
GCC ?= gcc
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
OBJCOPY ?= objcopy
BUILD ?= build
# Where the lint builds, with warnings as errors.  It must hold no objects that were built without.
LINT_BUILD ?= $(BUILD)/lint

GCC_ID := $(shell $(GCC) -dumpmachine)/$(shell $(GCC) -dumpfullversion)
OBJ := $(BUILD)/obj
GCC_OBJ := $(OBJ)/$(GCC_ID)
GCC_LIB := lib/arcprof/$(GCC_ID)
# Read when it is used, as "make setup demo" installs the headers on the way.
PLUGIN_HEADERS = $$($(GCC) -print-file-name=plugin)/include

TOOL := $(BUILD)/bin/arcprof
PLUGIN := $(BUILD)/$(GCC_LIB)/arcprof.so
# "." and the folder of each other ABI whose C library is installed, such as "32" for -m32.  The
# runtime has no port to x32.
abi_flags = $(subst @, -,$(shell $(GCC) -print-multi-lib | sed -n 's|^$(1);||p'))
ABIS := . $(foreach abi,$(filter-out . x32,$(shell $(GCC) -print-multi-lib | cut -d ';' -f 1)),$(shell \
	$(GCC) $(call abi_flags,$(abi)) -E -include errno.h -x c /dev/null >/dev/null 2>&1 && echo $(abi)))
RUNTIME := $(ABIS:%=$(BUILD)/$(GCC_LIB)/%/libarcprof.a)
HEADERS := $(patsubst runtime/%,$(BUILD)/lib/arcprof/%,$(wildcard runtime/include/*.h)) \
	$(BUILD)/lib/arcprof/include/arcprof-linux.c
PRELOAD := $(BUILD)/lib/arcprof/preload.so
# Where each of plugin/build-systems/ goes.
SUPPORT := $(addprefix $(BUILD)/,include/arcprof.mk share/aclocal/arcprof.m4 \
	share/arcprof/debian.mk share/arcprof/arcprof.bzl \
	lib/cmake/arcprof/arcprof-config.cmake lib/cmake/arcprof/arcprof-config-version.cmake \
	lib/pkgconfig/arcprof.pc lib/pkgconfig/arcprof-generate.pc lib/pkgconfig/arcprof-use.pc)
OTHERS := $(addprefix $(BUILD)/,include/arcprof.h share/man/man1/arcprof.1 \
	share/bash-completion/completions/arcprof share/arcprof/linux.patch)
DATA := $(PLUGIN) $(RUNTIME) $(PRELOAD) $(HEADERS) $(SUPPORT) $(OTHERS)
PROFDB := $(OBJ)/libprofdb.a

# The plugin has none of profdb that needs libelf, nor the tool's use of the passes.
SAMPLE_SOURCES := $(wildcard profdb/elf/*.c profdb/emulate/*.c profdb/sample/*.c)
TOOL_SOURCES := $(filter-out %/preload.c,$(wildcard profdb/tool/*.c profdb/tool/*/*.c)) passes/advice.c
PROFDB_SOURCES := $(filter-out $(SAMPLE_SOURCES) $(TOOL_SOURCES),$(wildcard profdb/*/*.c))
PASSES_SOURCES := $(filter-out $(TOOL_SOURCES),$(wildcard passes/*.c passes/*/*.c))
PLUGIN_C_SOURCES := $(wildcard plugin/*/*.c) $(PASSES_SOURCES)
PLUGIN_CXX_SOURCES := $(wildcard $(foreach top,plugin passes,$(top)/*.cc $(top)/*/*.cc))
RUNTIME_SOURCES := $(wildcard runtime/*.c)
UNIT_SOURCES := $(wildcard testsuite/unit/*.c testsuite/tools/*.c)
UNIT_SUPPORT := $(wildcard testsuite/unit/support/*.c)
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(OBJ)/%)
FAULTY_PLUGIN := $(GCC_OBJ)/faulty/arcprof.so

# The lint sets WERROR; a user's newer compiler must not fail the build with a new warning.
WARNINGS := -Wall -Wextra -Wshadow $(WERROR)
OUR_CPPFLAGS := -I. -D_GNU_SOURCE -DARCPROF_VERSION='"$(VERSION)"'
OUR_CFLAGS := -std=c11 -pedantic $(WARNINGS) -Wstrict-prototypes -fPIC -fvisibility=hidden \
	-isystem /usr/include/libiberty -DHAVE_DECL_BASENAME=1
OUR_CXXFLAGS := -std=gnu++14 $(WARNINGS) -Wno-shadow -fPIC -fno-rtti -fno-exceptions
TOOL_LIBRARIES := -ldw -lelf -lzstd -lZydis -lm
DEPEND := -MMD -MP

.PHONY: all setup requirements demo check check-long lint bench figures install uninstall dist deb clean
.DELETE_ON_ERROR:
.PRECIOUS: $(OBJ)/%.o

all: $(TOOL) $(DATA)

setup:
	@testsuite/packages.sh install '$(GCC)' build $(filter demo check check-long lint bench figures,$(MAKECMDGOALS))

requirements: $(filter setup,$(MAKECMDGOALS))
	@testsuite/packages.sh require '$(GCC)' build

$(OBJ)/%.o: %.c | requirements
	@mkdir -p $(@D)
	$(CC) $(OUR_CPPFLAGS) $(CPPFLAGS) $(OUR_CFLAGS) $(CFLAGS) $(DEPEND) -c $< -o $@

$(PROFDB): $(patsubst %.c,$(OBJ)/%.o,$(PROFDB_SOURCES) $(SAMPLE_SOURCES) $(PASSES_SOURCES))
	$(RM) $@
	$(AR) rcs $@ $^

$(TOOL): $(TOOL_SOURCES:%.c=$(OBJ)/%.o) $(PROFDB)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -liberty -ljson-c $(TOOL_LIBRARIES) -pthread -o $@

$(OBJ)/profdb/tool/report/page.o: $(wildcard $(addprefix profdb/tool/report/*.,html css js))

# It is loaded into other people's programs, so it has none of CFLAGS.
$(PRELOAD): profdb/tool/optimize/preload.c profdb/tool/optimize/interception.h
	@mkdir -p $(@D)
	$(CC) $(OUR_CPPFLAGS) $(OUR_CFLAGS) -O2 -shared $< -o $@

COMPILE_PLUGIN = $(CXX) $(OUR_CPPFLAGS) -isystem "$(PLUGIN_HEADERS)" $(CPPFLAGS) $(OUR_CXXFLAGS) \
	$(CXXFLAGS) -fno-lto $(DEPEND)

# Reading GCC's headers would take most of each file's time.
$(GCC_OBJ)/precompiled.h.gch: plugin/base/gcc.h | requirements
	@mkdir -p $(@D) && echo '#include "$<"' >$(basename $@)
	$(COMPILE_PLUGIN) -x c++-header -c $(basename $@) -o $@

# GCC's symbols are made weak, so that another GCC can load the plugin and be told what is wrong.
$(GCC_OBJ)/%.o: %.cc $(GCC_OBJ)/precompiled.h.gch
	@mkdir -p $(@D)
	$(COMPILE_PLUGIN) -include $(GCC_OBJ)/precompiled.h -c $< -o $@
	@$(OBJCOPY) --weaken $@

# A weak reference takes nothing from an archive, so the plain C is linked as objects.  Nor does it
# make libstdc++ needed, of which the compiler has only the parts that it uses itself.
PLUGIN_OBJECTS := $(PLUGIN_CXX_SOURCES:%.cc=$(GCC_OBJ)/%.o) \
	$(patsubst %.c,$(OBJ)/%.o,$(PLUGIN_C_SOURCES) $(PROFDB_SOURCES))
$(PLUGIN): $(PLUGIN_OBJECTS)
$(FAULTY_PLUGIN): $(filter-out %/pass-table.o,$(PLUGIN_OBJECTS)) $(GCC_OBJ)/testsuite/tools/faulty-table.o
$(PLUGIN) $(FAULTY_PLUGIN): plugin/exports.map
	@mkdir -p $(@D)
	$(CXX) -shared $(CXXFLAGS) $(LDFLAGS) -Wl,--version-script=$^ -Wl,-u,cplus_demangle_v3 \
		-liberty -lm -Wl,--no-as-needed -o $@

# The runtime goes into the user's programs, so their compiler builds it, with none of CFLAGS.
# It runs before a static program has set up the stack protector.  One object without marks on its
# branch targets would take that protection from the whole program.
BRANCH_MARKS := $(if $(filter x86_64-% i686-%,$(GCC_ID)),-fcf-protection) \
	$(if $(filter aarch64-%,$(GCC_ID)),-mbranch-protection=standard)
# Its definitions are weak, as each partial link may take a copy.  Its references are not, or they
# would take nothing from the archive.
target_tool = "$$($(GCC) -print-prog-name=$(1))"
weaken_definitions = $(call target_tool,objcopy) $$($(call target_tool,nm) -g --defined-only $(1) | \
	sed -n '/arcprof_/s/.* /--weaken-symbol=/p') $(1)
define runtime_rules
$(GCC_OBJ)/$(1)/runtime/%.o: runtime/%.c | requirements
	@mkdir -p $$(@D)
	$(GCC) $(call abi_flags,$(1)) $(OUR_CPPFLAGS) -U_FORTIFY_SOURCE -std=c11 $(WARNINGS) \
		-Wno-psabi $(BRANCH_MARKS) -O2 -g -ffile-prefix-map='$(CURDIR)'=. -fPIC -fno-plt -fno-stack-protector \
		$(DEPEND) -c $$< -o $$@
	@$$(call weaken_definitions,$$@)

$(BUILD)/$(GCC_LIB)/$(1)/libarcprof.a: $(RUNTIME_SOURCES:%.c=$(GCC_OBJ)/$(1)/%.o)
	@mkdir -p $$(@D)
	$(RM) $$@
	$(AR) rcs $$@ $$^
endef
$(foreach abi,$(ABIS),$(eval $(call runtime_rules,$(abi))))

$(BUILD)/lib/arcprof/include/%.h: runtime/include/%.h
	install -D -m 644 $< $@

$(BUILD)/include/arcprof.h: runtime/include/arcprof.h
$(BUILD)/share/man/man1/arcprof.1: doc/arcprof.1
$(BUILD)/share/bash-completion/completions/arcprof: profdb/tool/completion.sh
$(BUILD)/share/arcprof/linux.patch: runtime/linux/linux.patch
$(BUILD)/lib/arcprof/include/arcprof-linux.c: runtime/linux/arcprof-linux.c
$(OTHERS) $(BUILD)/lib/arcprof/include/arcprof-linux.c:
	install -D -m 644 $< $@

# The name of this file changes with GCC=, so that the pkg-config files do.
$(GCC_OBJ)/chosen:
	@mkdir -p $(@D) && $(RM) $(OBJ)/*/*/chosen && touch $@

.SECONDEXPANSION:
$(SUPPORT): plugin/build-systems/$$(@F) $(GCC_OBJ)/chosen
	@mkdir -p $(@D)
	sed 's|@VERSION@|$(VERSION)|; s|@GCC_ID@|$(GCC_ID)|' $< >$@

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT:%.c=$(OBJ)/%.o) $(PROFDB)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -liberty $(TOOL_LIBRARIES) -o $@

# For testsuite/arcprof.long-fuzz, which sets CC and CFLAGS.
$(BUILD)/fuzz-%: $(OBJ)/testsuite/fuzz/%.o $(OBJ)/testsuite/fuzz/harness.o \
		$(filter-out %/main.o,$(TOOL_SOURCES:%.c=$(OBJ)/%.o)) $(PROFDB)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -Wl,--wrap=exit,--wrap=file_map,--wrap=file_unmap $^ \
		-liberty -ljson-c $(TOOL_LIBRARIES) -o $@

demo: all
	@examples/demo.sh '$(GCC)' $(TOOL) $(BUILD)/demo

# SUITES picks some suites (see testsuite/run.sh); RUNTESTFLAGS goes to DejaGnu.
check: all $(UNIT_TESTS) $(FAULTY_PLUGIN)
	@testsuite/packages.sh require '$(GCC)' check
	@RUNTESTFLAGS='$(RUNTESTFLAGS)' testsuite/run.sh '$(GCC)' $(BUILD) $(SUITES)

check-long: all $(UNIT_TESTS) $(FAULTY_PLUGIN)
	@testsuite/packages.sh require '$(GCC)' check-long
	@RUNTESTFLAGS='$(RUNTESTFLAGS)' testsuite/run.sh --long '$(GCC)' $(BUILD) $(SUITES)

lint: | requirements
	@testsuite/packages.sh require '$(GCC)' lint
	@$(MAKE) --no-print-directory -s BUILD=$(LINT_BUILD) WERROR=-Werror all \
		$(UNIT_SOURCES:%.c=$(LINT_BUILD)/obj/%)
	@mkdir -p $(BUILD)/lint
	@testsuite/lint.sh "$(PLUGIN_HEADERS)" $(BUILD)/lint

# BENCHFLAGS=--help lists the benchmark's options.
bench: all $(OBJ)/testsuite/tools/synthesise
	python3 testsuite/bench --gcc '$(GCC)' --arcprof $(TOOL) $(BENCHFLAGS)

# Rewrites every measured figure in the manual.  It takes hours, and resumes where it was stopped.
figures:
	@$(MAKE) --no-print-directory bench BENCHFLAGS=--figures

install: all
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(TOOL)
	for file in $(DATA:$(BUILD)/%=%); do \
		install -D -m 644 $(BUILD)/$$file '$(DESTDIR)$(PREFIX)'/$$file || exit; done

# With the plugins of every GCC.
uninstall:
	cd '$(DESTDIR)$(PREFIX)' && $(RM) -r bin/arcprof lib/arcprof lib/cmake/arcprof share/arcprof \
		$(DATA:$(BUILD)/%=%)

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/arcprof-$(VERSION).tar.gz --transform 's|^|arcprof-$(VERSION)/|' --sort=name \
		--owner=0 --group=0 --numeric-owner --exclude=__pycache__ --exclude='examples/*/out' \
		.ci .clang-format .clang-tidy .gitignore CHANGELOG.md LICENSE Makefile README.md \
		doc examples passes plugin profdb runtime testsuite

deb: all
	$(RM) -r $(BUILD)/deb
	@$(MAKE) --no-print-directory -s install PREFIX=/usr DESTDIR=$(BUILD)/deb
	plugin/build-systems/package-deb.sh $(BUILD)/deb $(VERSION) '$(GCC)'

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
