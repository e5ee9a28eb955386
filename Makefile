# Builds arcprof into build/, laid out as it will be installed.
#
#   make [GCC=gcc-11]       the tool, and the plugin and runtime for that GCC
#   make setup              installs the packages that are missing
#   make demo | check | check-long | lint | bench
#   make install [PREFIX=DIR] [DESTDIR=DIR]

VERSION := 0.1.0
GCC ?= gcc
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
OBJCOPY ?= objcopy
BUILD ?= build

GCC_ID := $(shell $(GCC) -dumpmachine)/$(shell $(GCC) -dumpfullversion)
OBJ := $(BUILD)/obj
GCC_OBJ := $(OBJ)/$(GCC_ID)
GCC_LIB := lib/arcprof/$(GCC_ID)
# Read when it is used, as "make setup demo" installs the headers on the way.
PLUGIN_HEADERS = $$($(GCC) -print-file-name=plugin)/include

TOOL := $(BUILD)/bin/arcprof
PLUGIN := $(BUILD)/$(GCC_LIB)/arcprof.so
RUNTIME := $(BUILD)/$(GCC_LIB)/libarcprof.a
HEADERS := $(patsubst runtime/%,$(BUILD)/lib/arcprof/%,$(wildcard runtime/include/*.h))
PROFDB := $(OBJ)/libprofdb.a

PROFDB_SOURCES := $(wildcard profdb/graph/*.c profdb/store/*.c)
PASSES_SOURCES := $(wildcard passes/*.c)
SAMPLE_SOURCES := $(wildcard profdb/sample/*.c)
TOOL_SOURCES := $(wildcard profdb/tool/*.c)
PLUGIN_C_SOURCES := $(wildcard plugin/*.c) $(PASSES_SOURCES)
PLUGIN_CXX_SOURCES := $(wildcard plugin/*.cc passes/*.cc)
RUNTIME_SOURCES := $(wildcard runtime/*.c)
UNIT_SOURCES := $(wildcard testsuite/unit/*.c)
UNIT_SUPPORT := $(wildcard testsuite/unit/support/*.c)
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(OBJ)/%)

# The lint sets WERROR; a user's newer compiler must not fail the build with a new warning.
WARNINGS := -Wall -Wextra -Wshadow $(WERROR)
OUR_CPPFLAGS := -I. -D_GNU_SOURCE -DARCPROF_VERSION='"$(VERSION)"'
OUR_CFLAGS := -std=c11 -pedantic $(WARNINGS) -Wstrict-prototypes -fPIC -fvisibility=hidden \
	-isystem /usr/include/libiberty -DHAVE_DECL_BASENAME=1
OUR_CXXFLAGS := -std=gnu++14 $(WARNINGS) -Wno-shadow -fPIC -fno-rtti -fno-exceptions
DEPEND := -MMD -MP

.PHONY: all setup requirements demo check check-long lint bench install clean
.DELETE_ON_ERROR:

all: $(TOOL) $(PLUGIN) $(RUNTIME) $(HEADERS)

setup:
	@testsuite/packages.sh install '$(GCC)' build check lint $(filter bench,$(MAKECMDGOALS)) \
		$(if $(filter check-long,$(MAKECMDGOALS)),long)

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
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -liberty -ljson-c -lelf -lm -pthread -o $@

# GCC's symbols are made weak, so that another GCC can load the plugin and be told what is wrong.
$(GCC_OBJ)/%.o: %.cc | requirements
	@mkdir -p $(@D)
	$(CXX) $(OUR_CPPFLAGS) -isystem "$(PLUGIN_HEADERS)" $(CPPFLAGS) $(OUR_CXXFLAGS) $(CXXFLAGS) \
		-fno-lto $(DEPEND) -c $< -o $@
	@$(OBJCOPY) --weaken $@

# A weak reference takes nothing from an archive, so the plain C is linked as objects.
$(PLUGIN): plugin/exports.map $(PLUGIN_CXX_SOURCES:%.cc=$(GCC_OBJ)/%.o) \
		$(PLUGIN_C_SOURCES:%.c=$(OBJ)/%.o) $(PROFDB_SOURCES:%.c=$(OBJ)/%.o)
	@mkdir -p $(@D)
	$(CXX) -shared $(CXXFLAGS) $(LDFLAGS) -Wl,--version-script=$^ -Wl,-u,cplus_demangle_v3 -liberty -lm -o $@

# The runtime goes into the user's programs, so their compiler builds it, with none of CFLAGS.
# It runs before a static program has set up the stack protector.
$(GCC_OBJ)/runtime/%.o: runtime/%.c | requirements
	@mkdir -p $(@D)
	$(GCC) $(OUR_CPPFLAGS) -std=c11 $(WARNINGS) -O2 -g -ffile-prefix-map='$(CURDIR)'=. -fPIC \
		-fno-stack-protector $(DEPEND) -c $< -o $@

$(RUNTIME): $(RUNTIME_SOURCES:%.c=$(GCC_OBJ)/%.o)
	@mkdir -p $(@D)
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/lib/arcprof/include/%.h: runtime/include/%.h
	install -D -m 644 $< $@

$(UNIT_TESTS): %: %.o $(UNIT_SUPPORT:%.c=$(OBJ)/%.o) $(PROFDB)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -liberty -lelf -lm -o $@

demo: all
	@examples/demo.sh '$(GCC)' $(TOOL) $(BUILD)/demo

# SUITES picks some suites (see testsuite/run.sh); RUNTESTFLAGS goes to DejaGnu.
check: all $(UNIT_TESTS)
	@testsuite/packages.sh require '$(GCC)' check
	@RUNTESTFLAGS='$(RUNTESTFLAGS)' testsuite/run.sh '$(GCC)' $(BUILD) $(SUITES)

check-long: all
	@testsuite/packages.sh require '$(GCC)' check long
	@RUNTESTFLAGS='$(RUNTESTFLAGS)' testsuite/run.sh --long '$(GCC)' $(BUILD) $(SUITES)

lint: | requirements
	@testsuite/packages.sh require '$(GCC)' lint
	@$(MAKE) --no-print-directory -s BUILD=$(BUILD)/lint WERROR=-Werror CFLAGS=-O1 all \
		$(UNIT_SOURCES:%.c=$(BUILD)/lint/obj/%)
	@testsuite/lint.sh "$(PLUGIN_HEADERS)"

# BENCHFLAGS=--help lists the benchmark's options.
bench: all
	python3 testsuite/bench --gcc '$(GCC)' --arcprof $(TOOL) $(BENCHFLAGS)

install: all
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(TOOL)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/$(GCC_LIB)' $(PLUGIN) $(RUNTIME)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/lib/arcprof/include' $(HEADERS)
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/include' runtime/include/arcprof.h
	install -D -m 644 -t '$(DESTDIR)$(PREFIX)/share/man/man1' doc/arcprof.1

clean:
	$(RM) -r $(BUILD)

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
