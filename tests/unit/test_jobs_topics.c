#include "app/core/buf.h"
#include "app/core/category.h"
#include "jobs/topics/guess.h"
#include "jobs/topics/language_guess.h"
#include "jobs/topics/sections.h"
#include "jobs/topics/trainer.h"
#include "tests/unit/check.h"

#define TEXTS(...) ((struct text_list){ (const char *[]){ __VA_ARGS__ }, COUNT_OF(((const char *[]){ __VA_ARGS__ })) })

static const struct text_list none;

static const char *joined(struct categories categories)
{
    struct buf text = buf_in(&test_arena);
    for (size_t i = 0; i < categories.count; i++)
        buf_printf(&text, "%s%s", i ? " " : "", categories.names[i]);
    return categories.count ? buf_text(&text) : "";
}

static const char *guess(const char *language, const char *title, const struct model *model, struct text_list allowed)
{
    return joined(guess_categories(&(struct wording){ .language = language, .title = span_of(title) }, model, allowed));
}

static void keywords_know_inflections_phrases_and_capitals(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "en-GB", "Goalkeepers shine at the World Cup", "sports" },
        { "en", "Apple is late", "technology" },
        { "en", "An apple is late", "" },
        { "en", "WHO is late", "health" },
        { "en", "Who is late", "" },
        { "en", "A novel by the baker", "books" },
        { "en", "Nothing much in the garden", "" },
        { "en", "The Pope and the vaccine", "health religion" },
        { "en", "", "" },
        { NULL, "Hurricane nears", "weather" },
        { "cs", "Hokejisté porazili Finy a jsou v semifinále", "sports" },
        { "cs", "Poslanci ve sněmovně jednali o nedůvěře vládě", "politics" },
        { "cs", "Vedci objevili novou galaxii", "science" },
        { "cs", "Může to být jinak", "" },
        { "de", "Aktien fallen, die Inflation steigt", "business" },
        { "fr", "Canicule : des orages attendus", "weather" },
        { "es", "Dos recetas de postres", "food" },
        { "ru", "Врачи рассказали о симптомах гриппа", "health" },
        { "fi", "Hurricane", "" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(guess(cases[i][0], cases[i][1], NULL, none), cases[i][2]);
    assert_text(guess("en", "The Pope and the vaccine", NULL, TEXTS("religion", "sports")), "religion");
    assert_text(guess("en", "The Pope and the vaccine", NULL, TEXTS("sports")), "");
}

static void tags_and_addresses_name_categories(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "SPORTS News", "https://a.example/x", "sports" },
        { "Home > Zahraničí", "https://a.example/x", "world" },
        { "Science & Environment", "https://a.example/x", "science environment" },
        { "World Cup", "https://a.example/x", "" },
        { "Film, Music, Books, Games", "https://a.example/books/x", "books film music" },
        { "Media", "https://a.example/art/media/x", "media" },
        { "スポーツ", "https://a.example/x", "sports" },
        { "", "https://a.example/2026/12/25/wirtschaft/x", "business" },
        { "", "https://a.example/%D1%81%D0%BF%D0%BE%D1%80%D1%82/x", "sports" },
        { "", "https://www.tech.a.example/world-news/x", "technology world" },
        { "", "https://money.co.uk/x", "" },
        { "", "https://www.money.example/sport/", "" },
        { "", "https://a.example/x?from=/sport/y", "" },
        { "Field Notes", "https://a.example/x", "field-notes" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(joined(sections_named(TEXTS(cases[i][0]), cases[i][1], TEXTS("field-notes"))), cases[i][2]);
}

static void a_language_is_named_only_when_the_text_tells(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "The ferry will return to the island after a year", "en" },
        { "Přívoz se podle radnice vrátí už v květnu, řekl starosta", "cs" },
        { "Kompa sa podľa radnice vráti už v máji, čo ľudia vítajú", "sk" },
        { "Prom wróci już w maju, co cieszy mieszkańców", "pl" },
        { "Die Fähre wird nach einem Jahr wieder fahren", "de" },
        { "Le bac sera de retour dans un mois, selon la mairie", "fr" },
        { "El ferri vuelve a la isla tras más de un año sin servicio", "es" },
        { "A balsa não vai voltar à ilha após um ano", "pt" },
        { "Il traghetto torna dopo un anno, ma non per tutti", "it" },
        { "Паром вернётся уже в мае, и это был выбор жителей", "ru" },
        { "Пором повернеться вже у травні, і це рішення є остаточним", "uk" },
        { "العبارة تعود إلى الجزيرة بعد عام من التوقف", "ar" },
        { "این کشتی پس از یک سال به جزیره بازگشت", "fa" },
        { "フェリーが一年ぶりに運航を再開", "ja" },
        { "iPhone 渡轮停运一年后恢复", "zh" },
        { "여객선 운항 재개", "ko" },
        { "Dvořák, Janáček, Martinů", NULL },
        { "Real Madrid 2 Los Angeles 1", NULL },
        { "2026 \xFF", NULL },
        { "", NULL },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(language_guess(span_of(cases[i][0]), span_of(NULL), NULL), cases[i][1]);
    assert_text(language_guess(span_of("Sparta Praha"), span_of(NULL), "cs"), "cs");
    assert_text(language_guess(span_of("The Sparta"), span_of(NULL), "cs"), NULL);
    assert_text(language_guess(span_of("東京株式市場"), span_of(NULL), "ja"), "ja");
}

/* Eight invented words, of the `topic` or common to all. */
static const char *invented_text(uint64_t *seed, size_t topic)
{
    struct buf text = buf_in(&test_arena);
    for (int i = 0; i < 8; i++)
        buf_printf(&text, "w%zux%u ", i % 2 ? topic + 1 : 0, seeded_random(seed, 12));
    return buf_text(&text);
}

static struct model learn(struct trainer *trainer, struct text_list labels, size_t each, const char *words)
{
    uint64_t seed = 1;
    *trainer = (struct trainer){ .arena = &test_arena };
    for (size_t i = 0; i < each * labels.count; i++) {
        const size_t topic = i % labels.count;
        const struct wording wording = { "en", span_of(invented_text(&seed, topic)), span_of(topic ? NULL : words),
                                         span_of(NULL) };
        assert_ok(trainer_add(trainer, &wording, (struct text_list){ labels.items + topic, 1 }, 1));
    }
    struct model model;
    assert_ok(trainer_finish(trainer, &model));
    assert_true(model_is_sound(&model));
    return model;
}

static void a_model_learns_its_labels_and_the_same_each_time(void **state)
{
    (void)state;
    struct trainer first, second;
    const struct model model = learn(&first, built_in_categories, 20, NULL);
    assert_true(span_equal(model.table, learn(&second, built_in_categories, 20, NULL).table));
    uint64_t seed = 2;
    for (size_t i = 0; i < 300; i++) {
        const size_t topic = i % built_in_categories.count;
        const struct wording wording = { .language = "en", .title = span_of(invented_text(&seed, topic)) };
        assert_text(guess_label(&wording, &model), built_in_categories.items[topic]);
    }
}

static void a_narrow_model_leaves_the_rest_to_the_keywords(void **state)
{
    (void)state;
    struct trainer trainer;
    const struct model model = learn(&trainer, TEXTS("cars", "food"), 500, "jaguar safari");
    uint64_t seed = 2;
    assert_text(guess("en", invented_text(&seed, 1), &model, none), "food");
    assert_text(guess("en", invented_text(&seed, 1), &model, TEXTS("cars")), "");
    assert_text(guess("en", "Senate votes on the election", &model, none), "politics");
    assert_text(guess("en", "w0x1 w0x2 and nothing else", &model, none), "");
    assert_text(guess("en", "Jaguar safari", NULL, none), "travel");
    assert_text(guess("en", "Jaguar safari", &model, none), "cars travel");

    assert_true(guess_can_use(&model));
    const struct model young = learn(&trainer, TEXTS("cars", "food"), 9, NULL);
    assert_false(guess_can_use(&young));
}

static void a_damaged_model_is_noticed(void **state)
{
    char *full = memset(arena_bytes(*state, 70), 1, 70);
    assert_false(model_is_sound(&(struct model){ TEXTS("a", "b"), NULL, { full, 70 } }));
    memset(full, 0, 7);
    assert_true(model_is_sound(&(struct model){ TEXTS("a", "b"), NULL, { full, 70 } }));
    assert_false(model_is_sound(&(struct model){ TEXTS("a", "b"), NULL, { full, 69 } }));
    assert_false(model_is_sound(&(struct model){ TEXTS("a", "b"), NULL, { full, 0 } }));
}

static void training_fails_cleanly_wherever_memory_ends(void **state)
{
    (void)state;
    enum status st = ST_NO_MEMORY;
    for (size_t limit = 0; st == ST_NO_MEMORY; limit += 16) {
        struct arena arena = arena_make(limit);
        struct trainer trainer = { .arena = &arena };
        st = trainer_add(&trainer, &(struct wording){ .title = span_of("one two") }, TEXTS("a"), 1);
        if (st == ST_OK)
            st = trainer_finish(&trainer, &(struct model){ 0 });
        arena_free(&arena);
    }
    assert_ok(st);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(keywords_know_inflections_phrases_and_capitals), TEST(tags_and_addresses_name_categories),
        TEST(a_language_is_named_only_when_the_text_tells),   TEST(a_model_learns_its_labels_and_the_same_each_time),
        TEST(a_narrow_model_leaves_the_rest_to_the_keywords), TEST(a_damaged_model_is_noticed),
        TEST(training_fails_cleanly_wherever_memory_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
