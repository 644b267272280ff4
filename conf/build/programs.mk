# How the programs are compiled. BUILD=dir chooses where; SANITIZE=1 adds ASan and UBSan; WERROR=1 stops at a warning.

BUILD ?= build
CFLAGS ?= -O2 -g

# The web program links no HTTP client, XML parser or image library: loading them makes plain CGI three times slower.
COMMON_LIBRARIES := libpq json-c inih libutf8proc libidn2 libcrypto libxxhash libdeflate hiredis libpsl
WEB_LIBRARIES := $(COMMON_LIBRARIES) fcgi libmemcached libmaxminddb
JOB_LIBRARIES := $(COMMON_LIBRARIES) libcurl libxml-2.0 gumbo icu-i18n icu-uc libjpeg lcms2 libmemcached
# See jobs/thumbs/libgd.h.
LOADED_LIBRARIES := gdlib

# Expanded on first use, which is after a missing package has been installed.
library_cflags = $(eval library_cflags := $(patsubst -I%,-isystem %,\
	$(shell pkg-config --cflags $(sort $(WEB_LIBRARIES) $(JOB_LIBRARIES) $(LOADED_LIBRARIES)))))$(library_cflags)
link_with = -Wl,--as-needed $(shell pkg-config --libs $(1)) -lstemmer -lm -ldl

WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wwrite-strings $(if $(WERROR),-Werror)
ifdef SANITIZE
MODE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -DTIDINGS_SANITIZE
# The tests start thousands of processes, and so each starts a third sooner. Clang links its runtime in by itself.
LINK_MODE := -no-pie $(if $(findstring clang,$(CC)),,-static-libasan -static-libubsan)
else
MODE := -fstack-protector-strong
endif
LANGUAGE = -std=c11 -D_GNU_SOURCE -I. -I$(BUILD)/gen $(library_cflags)
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(MODE) -MMD -MP
LINK = $(CC) $(CFLAGS) $(MODE) $(LINK_MODE) $(LDFLAGS)

objects_in = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %/main.c,$(wildcard $(addsuffix /*.c,$(1)))))
COMMON_OBJECTS := $(call objects_in,app/core app/store) \
	$(addprefix $(BUILD)/gen/,queries.o migrations.o scripts.o phrases.o)
WEB_OBJECTS := $(call objects_in,app/http app/site app/admin) $(BUILD)/gen/templates.o
JOB_OBJECTS := $(call objects_in,jobs/*)
GENERATED := $(addprefix $(BUILD)/gen/,queries.c migrations.c scripts.c templates.c phrases.c)
include conf/build/topics.mk conf/build/starter.mk
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))

.PHONY: programs unit-tests bench-programs generated always
programs: $(BUILD)/tidings $(BUILD)/tidings.fcgi
unit-tests: $(UNIT_TESTS)
bench-programs: $(BENCH_PROGRAMS)
generated: $(GENERATED)

$(BUILD)/tidings: $(BUILD)/obj/jobs/cli/main.o $(BUILD)/libjobs.a $(BUILD)/libcommon.a
	@echo "link $@"
	@$(LINK) -o $@ $^ $(call link_with,$(JOB_LIBRARIES))

$(BUILD)/tidings.fcgi: $(BUILD)/obj/app/main.o $(BUILD)/libweb.a $(BUILD)/libcommon.a
	@echo "link $@"
	@$(LINK) -o $@ $^ $(call link_with,$(WEB_LIBRARIES))

# A unit test is named test_LAYER_subject.c, and links that layer and those below it.
define unit_test_rule
$(BUILD)/unit/test_$(1)_%: $(BUILD)/obj/tests/unit/test_$(1)_%.o $(2) $(BUILD)/libcommon.a
	@mkdir -p $$(@D)
	@$$(LINK) -o $$@ $$^ $$(call link_with,$(3) cmocka)
endef
$(eval $(call unit_test_rule,core,,$(COMMON_LIBRARIES)))
$(eval $(call unit_test_rule,web,$(BUILD)/libweb.a,$(WEB_LIBRARIES)))
$(eval $(call unit_test_rule,jobs,$(BUILD)/libjobs.a,$(JOB_LIBRARIES)))

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(BUILD)/libjobs.a $(BUILD)/libcommon.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(call link_with,$(JOB_LIBRARIES) fcgi)

$(BUILD)/libcommon.a: $(COMMON_OBJECTS)
$(BUILD)/libweb.a: $(WEB_OBJECTS)
$(BUILD)/libjobs.a: $(JOB_OBJECTS)
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c conf/build/programs.mk | $(GENERATED)
	@echo "cc $<"
	@mkdir -p $(@D)
	@$(COMPILE) -c -o $@ $<

$(BUILD)/gen/%.o: $(BUILD)/gen/%.c
	@$(COMPILE) -c -o $@ $<

# A header is written with its .c. Without this rule, make would go by the time that it had before.
$(GENERATED:.c=.h): %.h: %.c ;

# Always run, since make cannot see a file being removed; the script touches nothing that is unchanged.
$(BUILD)/gen/queries.c: always
	@conf/build/embed.sh $(basename $@) SQL $(sort $(wildcard sql/queries/*.sql))
$(BUILD)/gen/migrations.c: always
	@conf/build/embed.sh $(basename $@) MIGRATION $(sort $(wildcard sql/migrations/*.sql))
$(BUILD)/gen/scripts.c: always
	@conf/build/embed.sh $(basename $@) SCRIPT $(sort $(wildcard app/store/*.lua))
$(BUILD)/gen/templates.c: always
	@conf/build/embed.sh $(basename $@) TEMPLATE $(sort $(wildcard app/*/templates/*))
$(BUILD)/gen/phrases.c: always
	@conf/build/embed.sh $(basename $@) PHRASES $(sort $(wildcard app/site/strings/*.txt))

.SECONDARY:
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
