# The Like service: its program, its own SQL, and the files that it carries.

LIKE_GENERATED := $(addprefix $(BUILD)/gen/,like_queries.c like_migrations.c like_files.c)
LIKE_OBJECTS := $(call objects_in,app/likes app/likes/graphql)

programs: $(BUILD)/tidings-likes.fcgi
generated: $(LIKE_GENERATED)

$(BUILD)/tidings-likes.fcgi: $(BUILD)/obj/app/likes/main.o $(addprefix $(BUILD)/,liblikes.a libweb.a libcommon.a)
	@echo "link $@"
	@$(LINK) -o $@ $^ $(call link_with,$(WEB_LIBRARIES))

$(BUILD)/liblikes.a: $(LIKE_OBJECTS) $(BUILD)/gen/like_files.o
$(BUILD)/libcommon.a: $(BUILD)/gen/like_queries.o $(BUILD)/gen/like_migrations.o

# Every object and lint stamp waits for queries.c, and so for these.
$(BUILD)/gen/queries.c: | $(LIKE_GENERATED)
$(LIKE_GENERATED:.c=.h): %.h: %.c ;
$(BUILD)/gen/like_queries.c: always
	@conf/build/embed.sh $(basename $@) LIKE_SQL $(sort $(wildcard sql/likes/queries/*.sql))
$(BUILD)/gen/like_migrations.c: always
	@conf/build/embed.sh $(basename $@) LIKE_MIGRATION $(sort $(wildcard sql/likes/migrations/*.sql))
$(BUILD)/gen/like_files.c: always
	@conf/build/embed.sh $(basename $@) LIKE_FILE app/likes/button.js app/likes/schema.graphql \
		app/likes/graphql/builtin.graphql
