#include "app/core/stem.h"

#include <libstemmer.h>

#include "app/core/buf.h"

/* Lists are of folded text, parted by spaces, the longest first. */
struct light_rules {
    const char *endings;
    const char *softenings; /* "z=h": before some endings the stem's last sound changes, as in Praha, Praze */
    size_t shortest_stem;   /* bytes */
    bool drops_fleeting_e;  /* Karel, Karla */
};

struct stemmer {
    const char *language;
    const struct light_rules *rules; /* NULL for Snowball's */
    struct sb_stemmer *snowball;
};

static const struct light_rules czech = {
    "atech ovych ovymi oveho ovemu etem atum ovou ovym ovia ovej ech ich ych ach eho emu iho imu emi ami ymi imi ove "
    "ovi ova ovy ovu ovo och em im ym um am om ou mi ej ov a e i o u y",
    "z=h c=k", 3, true
};
static const struct light_rules polish = {
    "owie iego iemu iach iami ach ami ego emu ych ich ymi imi owi iem iej iom ie ia iu ej om ow em ym im a e i o u y",
    "dz=g rz=r c=k", 3, true
};
static const struct light_rules ukrainian = {
    "ого ому ими ами ями ові еві ою ею ий ій их ім им ів ам ям ах ях ом ем ої ей а я и і у ю е о ь", "ц=к з=г", 6, false
};
static const struct light_rules persian = { "هايشان هايش هايي ترين هاي ها ان ات تر اي يي ي", "", 6, false };

/* clang-format off */
static struct stemmer stemmers[] = {
    { .language = "en" }, { .language = "ca" }, { .language = "da" }, { .language = "de" }, { .language = "es" },
    { .language = "eu" }, { .language = "fi" }, { .language = "fr" }, { .language = "ga" }, { .language = "hu" },
    { .language = "id" }, { .language = "it" }, { .language = "lt" }, { .language = "nl" }, { .language = "no" },
    { .language = "pt" }, { .language = "ro" }, { .language = "sv" }, { .language = "tr" }, { .language = "sr" },
    { .language = "cs", &czech }, { .language = "sk", &czech }, { .language = "pl", &polish },

    { .language = "ar" }, { .language = "el" }, { .language = "hi" }, { .language = "hy" }, { .language = "ne" },
    { .language = "ru" }, { .language = "ta" }, { .language = "uk", &ukrainian }, { .language = "fa", &persian },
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

static struct span stem_lightly(const struct light_rules *rules, struct span word)
{
    static char storage[2 * WORD_MAX];
    for (struct span rest = span_of(rules->endings); rest.len;) {
        const struct span ending = span_cut(&rest, " ");
        if (ends_with(word, ending, rules->shortest_stem)) {
            word.len -= ending.len;
            break;
        }
    }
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

struct span stem_word(struct stemmer *stemmer, struct span folded)
{
    if (!stemmer)
        return folded;
    if (stemmer->rules)
        return stem_lightly(stemmer->rules, folded);
    if (!stemmer->snowball)
        stemmer->snowball = sb_stemmer_new(stemmer->language, "UTF_8");
    const sb_symbol *stem =
        stemmer->snowball ? sb_stemmer_stem(stemmer->snowball, (const sb_symbol *)folded.data, (int)folded.len) : NULL;
    const size_t len = stem ? (size_t)sb_stemmer_length(stemmer->snowball) : 0;
    return len ? (struct span){ (const char *)stem, len } : folded;
}
