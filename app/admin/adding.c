/* Adding sources: by an address, with a preview; by selectors; from a list. A job does each. */
#include "app/admin/console.h"
#include "app/admin/source_fields.h"
#include "app/store/publisher.h"

/* clang-format off */
#define ADDRESS_FIELD(help) { "url", FIELD_URL, "Address", help, .required = true, .blank = "example.org" }
#define ANY_ADDRESS "A site, a section, a feed, a sitemap or a JSON API. We find the best way to read it."

static const struct operation operations[] = {
    { "source_preview", HTTP_POST, "/api/previews", ACCESS_EDIT, "Preview a publisher",
      FIELDS(ADDRESS_FIELD(ANY_ADDRESS), READING_FIELDS), "Preview", .errand = true, .button = "Preview" },
    { "selectors_try", HTTP_POST, "/api/selector-trials", ACCESS_EDIT, "Try selectors",
      FIELDS(ADDRESS_FIELD("A page that lists articles."), SELECTOR_FIELDS(false)), "Preview", .errand = true },
    { "source_add", HTTP_POST, "/api/sources", ACCESS_EDIT, "Add a publisher",
      FIELDS(ADDRESS_FIELD(NULL),
             { "name", FIELD_LINE, "Publisher's name", .max = PUBLISHER_NAME_MAX, .blank = "As the site gives it" },
             PLACE_FIELDS, TIER_FIELD,
             { "publisher_id", FIELD_ID, "Under publisher number", .advanced = true, .blank = "That of its site" },
             READING_FIELDS,
             { "unchecked", FIELD_FLAG, "Add it without fetching it", .advanced = true }),
      "{publisher_id:id source_id:id added:bool page:text}", .run = call_check_publisher, .errand = true,
      .button = "Add publisher", .done = "Added. Its articles come with its first poll, within a minute." },
    { "list_import", HTTP_POST, "/api/imports", ACCESS_EDIT, "Import a list",
      FIELDS({ "file", FIELD_FILE, "File", "OPML, CSV or one address a line; up to 8 MB.", .required = true },
             PLACE_FIELDS),
      "Import", .errand = true, .button = "Import" },
    { "starter_load", HTTP_POST, "/api/imports/starter", ACCESS_EDIT, "Load the starter list", .reply = "Import",
      .errand = true },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/add", ACCESS_EDIT, "Add and import", TEMPLATE_ADMIN_ADD_HTML, .group = MENU_INTAKE,
      .icon = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M12 8v8M8 12h8" },
    { 0 },
};

static const struct shape shapes[] = {
    { "Preview", "{found_url:url way:text found_title:text? caveat:text? known_source_id:id? item_count:int"
                 " unread_count:int items:[{title:text? url:url? summary:text? published_at:time? image:url?}]"
                 " left_out:[{url:url why:text}]}" },
    { "Import", "{added_count:int known_count:int left_out_count:int problems:[text]}" },
    { 0 },
};
/* clang-format on */

const struct console_part adding_part = { "Adding sources", operations, pages, .shapes = shapes };
