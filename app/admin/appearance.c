/* The site's name, logo, colour, regions, and its about and privacy pages. */
#include "app/admin/console.h"
#include "app/store/site_look.h"

static enum status get_look(struct call *call)
{
    struct site_look look;
    const enum status st = site_look_read(call->db, call->arena, &look);
    if (st != ST_OK)
        return st;
    const char *site = call->req->base_path;
    json_put_text(call->doc, call->out, "name", look.name);
    json_put_text(call->doc, call->out, "colour", look.colour);
    json_put_texts(call->doc, call->out, "regions", look.regions);
    json_put_text(call->doc, call->out, "about", look.about);
    json_put_text(call->doc, call->out, "privacy", look.privacy);
    json_put_text(call->doc, call->out, "logo_url",
                  look.logo_tag ? arena_printf(call->arena, "%s/logo?%s", site, look.logo_tag) : NULL);
    return ST_OK;
}

static enum status change_look(struct call *call)
{
    enum status st = ST_OK;
    for (size_t i = 0; st == ST_OK && i < site_look_fields.count; i++) {
        const char *value = call_change(call, site_look_fields.items[i]);
        st = value ? site_look_set(call->db, call->arena, site_look_fields.items[i], span_of(value)) : ST_OK;
    }
    return st == ST_OK ? get_look(call) : st;
}

static enum status set_logo(struct call *call)
{
    const enum status st = site_look_set_logo(call->db, call->arena, call->file.data ? call->file : span_of(NULL));
    return st == ST_OK ? get_look(call) : st;
}

/* clang-format off */
static const struct operation operations[] = {
    { "appearance_get", HTTP_GET, "/api/appearance", ACCESS_READ, "See the site's appearance", .reply = "Appearance",
      .run = get_look },
    { "appearance_change", HTTP_PATCH, "/api/appearance", ACCESS_ADMIN, "Change the site's appearance",
      FIELDS({ "name", FIELD_LINE, "Site name", .blank = "As in the settings" },
             { "colour", FIELD_COLOUR, "Colour", .blank = "#b3301d" },
             { "regions", FIELD_LINE, "Regions offered", "In order, with commas between.", .max = 2000,
               .blank = "All that have articles" },
             { "about", FIELD_TEXT, "About page", "Plain text. A blank line starts a paragraph, and \"# \" a heading.",
               .max = LOOK_TEXT_MAX },
             { "privacy", FIELD_TEXT, "Privacy page", "Shown above our own list of cookies, data and retention.",
               .max = LOOK_TEXT_MAX }),
      "Appearance", .run = change_look, .button = "Save", .done = "Appearance saved. Readers see it within seconds." },
    { "logo_set", HTTP_PUT, "/api/appearance/logo", ACCESS_ADMIN, "Set the site's logo",
      FIELDS({ "logo", FIELD_FILE, "File", "PNG, JPEG, WebP or SVG, best square; up to 256 KB.", .required = true }),
      "Appearance", .run = set_logo, .button = "Upload", .done = "Logo saved." },
    { "logo_remove", HTTP_DELETE, "/api/appearance/logo", ACCESS_ADMIN, "Go back to the standard logo",
      .reply = "Appearance", .run = set_logo, .button = "Remove", .done = "Logo removed." },
    { 0 },
};

static const struct console_page pages[] = {
    { "/admin/appearance", ACCESS_ADMIN, "Appearance", TEMPLATE_ADMIN_APPEARANCE_HTML, CHOICES("appearance_get"),
      .group = MENU_SITE, .icon = "M12 3c4 4.5 6.5 8 6.5 11.5a6.5 6.5 0 0 1-13 0C5.5 11 8 7.5 12 3" },
    { 0 },
};

static const struct shape shapes[] = {
    { "Appearance", "{name:text? colour:text? regions:[text] about:text? privacy:text? logo_url:url?}" },
    { 0 },
};
/* clang-format on */

const struct console_part appearance_part = { "Appearance", operations, pages, .shapes = shapes };
