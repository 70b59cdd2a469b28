# make check                        a plain build
# SANITIZER=xray make check         the same, with a report in build/xray/xray-report
# SANITIZER=xray,address make check any list of xray, address, undefined, thread and leak

XRAYKIT ?= xraykit
CFLAGS ?= -Wall -Wextra

# Each value of the switch builds apart, since Make does not notice a change of compiler.
SWITCH := $(shell printf %s '$(SANITIZER)' | tr 'A-Z,; ' 'a-z---')
BUILD := build/$(or $(SWITCH),plain)
ifneq ($(SWITCH),)
  export SANITIZER
  override CC := $(XRAYKIT) cc $(CC)
endif
ifneq ($(findstring xray,$(SWITCH)),)
  RECORD := $(XRAYKIT) run -o $(BUILD)/xray-report --
endif

TESTS := is_prime count_primes

.PHONY: check clean $(TESTS)

check: $(BUILD)/primes_test
	$(RECORD) $(MAKE) --no-print-directory --keep-going $(TESTS)

# What records into a subfolder of XRAYKIT_DIR is reported as a test of that name.
$(TESTS): $(BUILD)/primes_test
	$(if $(XRAYKIT_DIR),XRAYKIT_DIR="$$XRAYKIT_DIR/$@") $< $@

$(BUILD)/primes_test: $(BUILD)/primes_test.o $(BUILD)/primes.o
	$(CC) $(LDFLAGS) $^ -o $@

$(BUILD)/%.o: %.c primes.h
	@mkdir -p $(BUILD)
	$(CC) $(CFLAGS) -c $< -o $@

clean:
	rm -rf build
