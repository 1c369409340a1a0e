# Tests, fuzzing, lint and timings. ONLY=NAME narrows a run, and FILES=... narrows lint and format.
.PHONY: test test-programs unit-programs unit-test system-test sanitized-test fuzz fuzz-run lint \
	lint-each format bench

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/$(or $(ONLY),test_*).c))
SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
PRELOAD_SOURCES := $(wildcard tests/preload/*.c)
PRELOAD := build/tests/libsimumad.so build/tests/libmeter.so
FUZZERS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_$(or $(ONLY),*).c))
FUZZ_SECONDS ?= 2

# The peers are in sbin, and opensm may be only unpacked.
export PATH := $(PATH):/usr/sbin:$(abspath build/peers/usr/sbin)

test:
	+$(PARALLEL) test-programs
	+$(PARALLEL) SANITIZE=address program unit-programs
	+$(PARALLEL) SANITIZE=thread program unit-programs
	$(PYTHON) tests/run.py --unit build build/address build/thread --system

test-programs: program unit-programs $(PRELOAD)

unit-programs: $(UNIT_TESTS)
	@:

unit-test:
	+$(PARALLEL) unit-programs
	$(PYTHON) tests/run.py --unit $(BUILD) $(ONLY:%=--only %)

system-test:
	+$(PARALLEL) program $(PRELOAD)
	FABSCOPE=$(abspath $(PROGRAM)) $(PYTHON) tests/run.py --system $(ONLY:%=--only %)

$(BUILD)/tests/libsupport.a: $(SUPPORT)
	mkdir -p $(@D)
	rm -f $@
	$(AR) rcsT $@ $^

$(BUILD)/tests/test_%: $(BUILD)/obj/tests/unit/test_%.o $(BUILD)/tests/libsupport.a $(LIBRARY)
	echo "  LINK  $@"
	$(CC) $(ALL_LDFLAGS) -o $@ $^ -lcmocka -libmad $(LIBS)

# The simulator behind libibumad's interface. Our own code in it stays hidden from its host.
PRELOAD_LIBRARY_SOURCES := $(filter src/base/% src/model/% src/mad/% src/sim/% src/format/%,$(SOURCES))

build/tests/libsimumad.so: $(PRELOAD_SOURCES:%.c=build/obj/pic/%.o) build/tests/libpic.a
	echo "  LINK  $@"
	$(CC) -shared -pthread -Wl,--as-needed,--exclude-libs,ALL -o $@ $^ $(LIBS)

# Counts and slows the MADs of a program that runs on ibsim.
build/tests/libmeter.so: build/obj/pic/tests/lab/meter.o
	mkdir -p $(@D)
	$(CC) -shared -o $@ $^ -libumad

build/tests/libpic.a: $(PRELOAD_LIBRARY_SOURCES:%.c=build/obj/pic/%.o)
	mkdir -p $(@D)
	rm -f $@
	$(AR) qcs $@ $^

-include $(if $(SANITIZE),$(shell find build/obj/pic -name '*.d' 2>/dev/null))

build/obj/pic/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) -pthread -O1 -fPIC -MMD -MP -c -o $@ $<

fuzz:
	+$(PARALLEL) SANITIZE=fuzzer CC=clang fuzz-run

fuzz-run: $(FUZZERS:%=fuzzed/%)

fuzzed/%: $(BUILD)/fuzz_%
	mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* $(wildcard tests/fuzz/seeds/$*) > $(BUILD)/$*.log 2>&1 \
		|| { tail -n 60 $(BUILD)/$*.log; exit 1; }
	echo "  FUZZ  $*: $$(grep '^Done' $(BUILD)/$*.log)"

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/tests/libsupport.a $(LIBRARY)
	$(CC) $(ALL_LDFLAGS) -fsanitize=fuzzer -o $@ $^ -lcmocka $(LIBS)

FILES = $(shell find include src ui tests -name '*.[ch]')

lint:
	$(PYTHON) tests/lint/layers.py
	clang-format --dry-run -Werror $(filter %.c %.h,$(FILES))
	+$(PARALLEL) -k -Otarget lint-each

lint-each: $(patsubst %,linted/%,$(filter %.c,$(FILES)))

linted/%: $(THEMES)
	$(CC) $(LANGUAGE) $(WARNINGS) -Werror -fsyntax-only $*
	found=$$(clang-tidy --quiet $* -- $(LANGUAGE) 2>&1) || { echo "$$found"; exit 1; }

format:
	clang-format -i $(filter %.c %.h,$(FILES))

bench:
	+$(PARALLEL) program $(PRELOAD)
	$(PYTHON) tests/bench/run.py $(ONLY)
