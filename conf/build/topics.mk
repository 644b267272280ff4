# The word files that categories and language detection start from, embedded in `tidings`.

JOB_OBJECTS += $(BUILD)/gen/word_files.o
GENERATED += $(BUILD)/gen/word_files.c

$(BUILD)/gen/word_files.c: always
	@conf/build/embed.sh $(basename $@) WORD_FILE $(sort $(wildcard conf/topics/*.txt))
