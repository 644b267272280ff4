#include "app/core/stem.h"

#include <libstemmer.h>

#include "app/core/buf.h"

/* Lists are of folded text, parted by spaces, the longest first. */
struct light_rules {
    const char *endings;
    const char *lookalikes; /* endings that may be the stem's own, and so go from every form: problém, problémy */
    const char *irregulars; /* "dum=dom": whole words, and their stems */
    const char *softenings; /* "z=h": before some endings the stem's last sound changes, as in Praha, Praze */
    size_t shortest_stem;   /* bytes */
    bool drops_fleeting_e;  /* Karel, Karla */
};

struct stemmer {
    const char *language;
    const struct light_rules *rules; /* NULL for Snowball's */
    const struct light_rules *after; /* what Snowball's leaves undone */
    bool has_article;                /* joined to the word, as in Arabic */
    struct sb_stemmer *snowball;
};

static const struct light_rules czech = {
    .endings = "atech ovych ovymi oveho ovemu etem atum ovou ovym ovia ovej ech ich ych ach eho emu iho imu emi ami "
               "ymi imi ove ovi ova ovy ovu ovo och ouv em im ym um am om ou mi ej ov uv us yj a e i o u y",
    .lookalikes = "ech ich ych ach och ouv em im ym um am om ej ov uv us",
    .irregulars = "dum=dom vuz=voz stul=stol snih=snh dite=det ditete=det cesi=cech cesti=cesk rusti=rusk",
    .softenings = "ict=ick ect=eck jst=jsk lst=lsk nst=nsk vst=vsk zst=zsk rm=r z=h g=h c=k",
    .shortest_stem = 3,
    .drops_fleeting_e = true,
};
static const struct light_rules polish = {
    .endings = "owie iego iemu iach iami ach ami ego emu ych ich ymi imi owi iem iej iom ie ia iu ej om ow em ym im a "
               "e i o u y",
    .lookalikes = "ach ych ich iej ej om ow em ym im",
    .softenings = "dz=g rz=r c=k",
    .shortest_stem = 3,
    .drops_fleeting_e = true,
};
static const struct light_rules ukrainian = {
    .endings = "ого ому ими ами ями ові еві ою ею ий ій их ім им ів ам ям ах ях ом ем ої ей а я и і у ю е о ь",
    .lookalikes = "им ам ом ем",
    .softenings = "ок=к ц=к з=г",
    .shortest_stem = 6,
};
static const struct light_rules persian = {
    .endings = "هايشان هايش هايي ترين هاي يان ها ان ات تر اي يي ي",
    .lookalikes = "يان ان ات تر",
    .irregulars = "استان=استان ميدان=ميدان درمان=درمان كرمان=كرمان",
    .softenings = "دگ=ده تگ=ته",
    .shortest_stem = 6,
};
static const struct light_rules arabic = { .endings = "ات ا ه ي", .lookalikes = "ا ي", .shortest_stem = 6 };
static const struct light_rules russian = { .endings = "ем", .softenings = "ок=к ек=к ец=ц", .shortest_stem = 7 };

/* clang-format off */
static struct stemmer stemmers[] = {
    { .language = "en" }, { .language = "ca" }, { .language = "da" }, { .language = "de" }, { .language = "es" },
    { .language = "eu" }, { .language = "fi" }, { .language = "fr" }, { .language = "ga" }, { .language = "hu" },
    { .language = "id" }, { .language = "it" }, { .language = "lt" }, { .language = "nl" }, { .language = "no" },
    { .language = "pt" }, { .language = "ro" }, { .language = "sv" }, { .language = "tr" }, { .language = "sr" },
    { .language = "cs", &czech }, { .language = "sk", &czech }, { .language = "pl", &polish },

    { .language = "el" }, { .language = "hi" }, { .language = "hy" }, { .language = "ne" }, { .language = "ta" },
    { .language = "ar", .after = &arabic, .has_article = true }, { .language = "ru", .after = &russian },
    { .language = "uk", &ukrainian }, { .language = "fa", &persian },
};
/* clang-format on */

enum { LATIN_STEMMERS = 23 }; /* the first of them */

struct stemmer *stemmer_latin(size_t index)
{
    return index < LATIN_STEMMERS ? &stemmers[index] : NULL;
}

const char *stemmer_language(const struct stemmer *stemmer)
{
    return stemmer->language;
}

struct stemmer *stemmer_for(const char *language)
{
    struct span rest = span_of(language);
    struct span code = span_cut(&rest, "-_");
    if (span_is_fold(code, "nb") || span_is_fold(code, "nn"))
        code = span_of("no");
    for (size_t i = 0; i < COUNT_OF(stemmers); i++)
        if (span_is_fold(code, stemmers[i].language))
            return &stemmers[i];
    return NULL;
}

static bool ends_with(struct span word, struct span ending, size_t shortest_stem)
{
    return word.len >= shortest_stem + ending.len &&
           memcmp(word.data + word.len - ending.len, ending.data, ending.len) == 0;
}

static bool is_consonant(char c)
{
    return ascii_is_letter(c) && !strchr("aeiouy", c);
}

/* Takes off the first of `endings` that it has, and says whether there was one. */
static bool cut_ending(struct span *word, const char *endings, size_t shortest_stem)
{
    for (struct span rest = span_of(endings); rest.len;) {
        const struct span ending = span_cut(&rest, " ");
        if (ends_with(*word, ending, shortest_stem)) {
            word->len -= ending.len;
            return true;
        }
    }
    return false;
}

/* Empty if it is regular. */
static struct span irregular_stem(const struct light_rules *rules, struct span word)
{
    for (struct span rest = span_of(rules->irregulars); rest.len;) {
        struct span stem = span_cut(&rest, " ");
        const struct span form = span_cut(&stem, "=");
        if (form.len == word.len && ends_with(word, form, 0))
            return stem;
    }
    return (struct span){ 0 };
}

static struct span stem_lightly(const struct light_rules *rules, struct span word)
{
    static char storage[2 * WORD_MAX];
    const char *endings = rules->endings;
    do {
        const struct span irregular = irregular_stem(rules, word);
        if (irregular.len)
            return irregular;
    } while (cut_ending(&word, endings, rules->shortest_stem) && (endings = rules->lookalikes));
    struct buf stem = buf_over(storage, sizeof storage);
    buf_add_span(&stem, word);
    for (struct span rest = span_of(rules->softenings); rest.len && stem.len;) {
        struct span hard = span_cut(&rest, " ");
        const struct span soft = span_cut(&hard, "=");
        if (ends_with(word, soft, rules->shortest_stem - 1)) {
            stem.len -= soft.len;
            buf_add_span(&stem, hard);
            break;
        }
    }
    char *end = storage + stem.len;
    if (rules->drops_fleeting_e && stem.len > 3 && is_consonant(end[-1]) && end[-2] == 'e' && is_consonant(end[-3])) {
        end[-2] = end[-1];
        stem.len--;
    }
    return stem.len ? buf_span(&stem) : word;
}

/* Snowball misses the article after "and", and cuts a word's end in another way when it has one. */
static struct span without_article(struct span word)
{
    static const char *const articles[] = { "وبال", "وال", "بال", "كال", "فال", "ولل", "ال", "لل" };
    for (size_t i = 0; i < COUNT_OF(articles); i++)
        if (span_starts(word, articles[i]) && word.len >= strlen(articles[i]) + strlen("حج"))
            return span_skip(word, strlen(articles[i]));
    return word;
}

struct span stem_word(struct stemmer *stemmer, struct span folded)
{
    if (!stemmer)
        return folded;
    if (stemmer->rules)
        return stem_lightly(stemmer->rules, folded);
    if (stemmer->has_article)
        folded = without_article(folded);
    if (!stemmer->snowball)
        stemmer->snowball = sb_stemmer_new(stemmer->language, "UTF_8");
    const sb_symbol *stem =
        stemmer->snowball ? sb_stemmer_stem(stemmer->snowball, (const sb_symbol *)folded.data, (int)folded.len) : NULL;
    const size_t len = stem ? (size_t)sb_stemmer_length(stemmer->snowball) : 0;
    const struct span found = len ? (struct span){ (const char *)stem, len } : folded;
    return stemmer->after ? stem_lightly(stemmer->after, found) : found;
}
