VERSION := 1.0.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PYTHON ?= python3
JOBS ?= $(shell nproc)

# SANITIZE=address (with undefined behaviour), thread or fuzzer builds into a folder of its own.
BUILD := build$(SANITIZE:%=/%)
SANITIZE_address := -fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1
SANITIZE_thread := -fsanitize=thread -O1 -g1
SANITIZE_fuzzer := $(SANITIZE_address) -fsanitize=fuzzer-no-link

# Expanded at first use, so that `make deps demo` asks pkg-config only after installing.
PACKAGES := ncursesw libibumad libxml-2.0 inih zlib
PACKAGE_CFLAGS = $(eval PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(filter -I%,\
	$(shell pkg-config --cflags $(PACKAGES)))))$(PACKAGE_CFLAGS)
PACKAGE_LIBS = $(eval PACKAGE_LIBS := $(shell pkg-config --libs $(PACKAGES)))$(PACKAGE_LIBS)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat-security \
	$(if $(findstring clang,$(CC)),,-Wno-format-truncation)
LANGUAGE = -std=gnu11 -D_GNU_SOURCE -DFABSCOPE_VERSION='"$(VERSION)"' -Iinclude -Ibuild/gen \
	$(PACKAGE_CFLAGS)
ALL_CFLAGS = $(LANGUAGE) $(WARNINGS) -pthread $(CPPFLAGS) $(CFLAGS) $(SANITIZE_$(SANITIZE))
ALL_LDFLAGS = -pthread $(CFLAGS) $(SANITIZE_$(SANITIZE)) -Wl,--as-needed $(LDFLAGS)
LIBS = $(PACKAGE_LIBS) -lm $(LDLIBS)

SOURCES := $(sort $(shell find src ui -name '*.c'))
LIBRARY_SOURCES := $(filter-out src/cli/main.c,$(SOURCES))
THEMES := $(patsubst themes/%,build/gen/%.inc,$(wildcard themes/*.ini))
PROGRAM := $(BUILD)/fabscope
LIBRARY := $(BUILD)/libfabscope.a

ifndef V
.SILENT:
endif
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all program demo deps clean

# A sub-make, so that a plain `make` uses every core.
PARALLEL = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

all:
	+$(PARALLEL) program

program: $(PROGRAM)
	@:

demo: all
	$(PROGRAM) --demo

deps:
	sh packaging/install-deps build $(if $(filter-out deps all demo install uninstall,$(MAKECMDGOALS)),test)

clean:
	rm -rf $(filter-out build/peers,$(wildcard build/*))

$(PROGRAM): $(SOURCES:%.c=$(BUILD)/obj/%.o)
	echo "  LINK  $@"
	$(CC) $(ALL_LDFLAGS) -o $@ $^ $(LIBS)

# Thin, so that files of one name in two folders stay apart. The folders notice a removed file.
$(LIBRARY): $(LIBRARY_SOURCES:%.c=$(BUILD)/obj/%.o) $(sort $(dir $(LIBRARY_SOURCES)))
	rm -f $@
	$(AR) rcsT $@ $(filter %.o,$^)

$(BUILD)/obj/%.o: %.c | $(THEMES)
	echo "  CC    $<"
	mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

build/gen/%.ini.inc: themes/%.ini
	mkdir -p $(@D)
	od -An -v -tx1 $< | sed 's/ \(..\)/0x\1,/g' > $@

include tests/tests.mk
include packaging/install.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
