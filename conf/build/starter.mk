# The starter list, embedded in `tidings`, so that the console can load it wherever that is installed.

JOB_OBJECTS += $(BUILD)/gen/feed_lists.o
GENERATED += $(BUILD)/gen/feed_lists.c

$(BUILD)/gen/feed_lists.c: always
	@conf/build/embed.sh $(basename $@) FEED_LIST conf/starter.opml
