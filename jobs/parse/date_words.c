#include "jobs/parse/date_words.h"

#include <utf8proc.h>

#include "app/core/scan.h"
#include "app/core/utf8.h"
#include "jobs/parse/html_scan.h"
#include "jobs/parse/language.h"

enum { SHORTEST_ABBREVIATION = 3, MONTHS = 12, LONGEST_DECOMPOSITION = 4 };

/* Twelve months apart by spaces, each with its forms apart by bars, folded. A name of two words is written as one. */
/* clang-format off */
static const struct {
    const char *languages;
    const char *months;
} calendars[] = {
    { "fr",
      "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre" },
    { "de",
      "januar|janner februar|feber marz|maerz|mrz april mai juni juli august september oktober november "
      "dezember" },
    { "es gl",
      "enero|xaneiro febrero|febreiro marzo abril mayo|maio junio|xuno julio|xullo agosto "
      "septiembre|setiembre octubre noviembre diciembre|decembro" },
    { "pt",
      "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro" },
    { "it",
      "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre" },
    { "ca",
      "gener febrer marc abril maig juny juliol agost setembre octubre novembre desembre" },
    { "ro",
      "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie" },
    { "nl af",
      "januarie februarie maart|mrt april mei junie julie augustus september oktober november "
      "december|desember" },
    { "sv da no nb nn",
      "januari februari mars|marts april maj|mai juni juli augusti september oktober november "
      "december|desember" },
    { "fi",
      "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesakuuta heinakuuta elokuuta syyskuuta "
      "lokakuuta marraskuuta joulukuuta" },
    { "et",
      "jaanuar veebruar marts aprill mai juuni juuli august september oktoober november detsember" },
    { "lv",
      "janvaris|janvari februaris marts|marta aprilis maijs|maija junijs|junija julijs|julija "
      "augusts|augusta septembris oktobris novembris decembris" },
    { "lt",
      "sausio|sausis vasario|vasaris kovo|kovas balandzio|balandis geguzes birzelio|birzelis liepos|liepa "
      "rugpjucio|rugpjutis rugsejo|rugsejis spalio|spalis lapkricio|lapkritis gruodzio|gruodis" },
    { "pl",
      "stycznia|styczen lutego|luty marca|marzec kwietnia|kwiecien maja czerwca|czerwiec lipca|lipiec "
      "sierpnia|sierpien wrzesnia|wrzesien pazdziernika listopada grudnia|grudzien" },
    { "cs",
      "ledna|leden unora brezna|brezen dubna|duben kvetna|kveten cervna|cerven|cvn cervence|cervenec|cvc "
      "srpna|srpen zari rijna|rijen listopadu prosince|prosinec" },
    { "sk",
      "januara februara marca|marec aprila maja juna jula augusta septembra oktobra novembra decembra" },
    { "sl sr bs",
      "januarja februarja marca|marta aprila maja junija julija avgusta septembra oktobra novembra "
      "decembra" },
    { "hr",
      "sijecnja|sijecanj veljace|veljaca ozujka|ozujak travnja|travanj svibnja|svibanj lipnja|lipanj "
      "srpnja|srpanj kolovoza rujna|rujan listopada studenoga|studeni prosinca|prosinac" },
    { "hu",
      "januar februar marcius aprilis majus junius julius augusztus szeptember oktober november december" },
    { "tr",
      "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik" },
    { "id ms",
      "januari februari maret|mac april mei juni juli|julai agustus|agt|ags|ogos september oktober "
      "november|nopember desember|disember" },
    { "el",
      "ιανουαριου|ιανουαριοσ φεβρουαριου|φεβρουαριοσ μαρτιου|μαρτιοσ απριλιου|απριλιοσ μαιου|μαιοσ "
      "ιουνιου|ιουνιοσ ιουλιου|ιουλιοσ αυγουστου|αυγουστοσ σεπτεμβριου|σεπτεμβριοσ οκτωβριου|οκτωβριοσ "
      "νοεμβριου|νοεμβριοσ δεκεμβριου|δεκεμβριοσ" },
    { "ru",
      "января|январь февраля|февраль марта апреля|апрель мая|маи июня|июнь июля|июль августа "
      "сентября|сентябрь октября|октябрь ноября|ноябрь|нояб декабря|декабрь" },
    { "uk",
      "січня|січень лютого|лютии березня|березень квітня|квітень травня|травень червня|червень "
      "липня|липень серпня|серпень вересня|вересень жовтня|жовтень листопада грудня|грудень" },
    { "bg mk sr",
      "януари|јануари|јануара февруари|фебруара март април|априла маи|маја юни|јуни|јуна юли|јули|јула "
      "август септември|септембра|септембар октомври|октобра|октобар ноември|новембра|новембар "
      "декември|децембра|децембар" },
    { "he",
      "ינואר|בינואר פברואר|בפברואר מרץ|במרץ אפריל|באפריל מאי|במאי יוני|ביוני יולי|ביולי אוגוסט|באוגוסט "
      "ספטמבר|בספטמבר אוקטובר|באוקטובר נובמבר|בנובמבר דצמבר|בדצמבר" },
    { "ar",
      "يناير|جانفي فبراير|فيفري مارس ابريل|افريل مايو يونيو|يونيه|جوان يوليوز|يوليه|جويلية اغسطس|غشت|اوت "
      "سبتمبر|شتنبر اكتوبر نوفمبر|نونبر ديسمبر|دجنبر" },
    { "ar",
      "كانونالثاني شباط اذار نيسان ايار حزيران تموز اب ايلول تشرينالاول تشرينالثاني كانونالاول" },
    { "hi",
      "जनवरी फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर|सितम्बर अक्टूबर|अक्तूबर नवंबर|नवम्बर "
      "दिसंबर|दिसम्बर" },
    { "bn",
      "জানুযারি|জানুযারী ফেব্রুযারি|ফেব্রুযারী মার্চ এপ্রিল মে জুন জুলাই আগস্ট|আগষ্ট সেপ্টেম্বর অক্টোবর "
      "নভেম্বর ডিসেম্বর" },
    { "th",
      "มกราคม|มค กุมภาพันธ์|กพ มีนาคม|มีค เมษายน|เมย พฤษภาคม|พค มิถุนายน|มิย กรกฎาคม|กค สิงหาคม|สค "
      "กันยายน|กย ตุลาคม|ตค พฤศจิกายน|พย ธันวาคม|ธค" },
};

/* Where an abbreviation has several meanings, those for certain languages come before the usual one. */
static const struct {
    int minutes;
    const char *names;
    const char *languages;
} zones[] = {
    { 0, "gmt utc ut z wet", NULL },
    { 480, "cst", "zh" },          { 480, "pst", "fil tl en-PH" },  { 360, "bst", "bn en-BD" },
    { 120, "ist", "he en-IL" },    { 60, "ist", "ga en-IE" },       { 180, "ast", "ar" },
    { -600, "hst", NULL },         { -540, "akst", NULL },          { -480, "pst pt akdt", NULL },
    { -420, "mst mt pdt", NULL },  { -360, "cst ct mdt", NULL },    { -300, "est et cdt cot pet", NULL },
    { -240, "edt ast clt vet", NULL },                              { -210, "nst", NULL },
    { -180, "adt brt art clst uyt", NULL },                         { -150, "ndt", NULL },
    { -120, "brst", NULL },        { 60, "bst cet mez met west wat", NULL },
    { 120, "cest mesz mest eet sast cat", NULL },                   { 180, "eest msk мск eat trt idt", NULL },
    { 210, "irst", NULL },         { 240, "gst msd", NULL },        { 300, "pkt", NULL },
    { 330, "ist", NULL },          { 345, "npt", NULL },            { 360, "bdt", NULL },
    { 390, "mmt", NULL },          { 420, "wib ict", NULL },        { 480, "hkt sgt myt pht awst wita", NULL },
    { 540, "jst kst wit", NULL },  { 570, "acst", NULL },           { 600, "aest", NULL },
    { 630, "acdt", NULL },         { 660, "aedt", NULL },           { 720, "nzst", NULL },
    { 780, "nzdt", NULL },
};
/* clang-format on */

static bool is_dropped(int32_t rune)
{
    const bool accent = (rune >= 0x300 && rune <= 0x36F) || (rune >= 0x64B && rune <= 0x65F);
    const bool nukta = rune == 0x93C || rune == 0x9BC;
    return accent || nukta || utf8proc_category(rune) == UTF8PROC_CATEGORY_CF;
}

static int32_t fold_rune(int32_t rune)
{
    /* Of the Arabic, Persian, Devanagari, Bengali, Gurmukhi, Gujarati, Tamil, Thai, Myanmar and full-width digits. */
    static const int32_t zeros[] = { 0x660, 0x6F0, 0x966, 0x9E6, 0xA66, 0xAE6, 0xBE6, 0xE50, 0x1040, 0xFF10 };
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        if (rune >= zeros[i] && rune <= zeros[i] + 9)
            return '0' + rune - zeros[i];
    if (rune > 0xFF00 && rune < 0xFF5F)
        return ascii_lower((char)(rune - 0xFF00 + ' '));
    const utf8proc_category_t category = utf8proc_category(rune);
    if (rune == 0x2212 || category == UTF8PROC_CATEGORY_PD)
        return '-';
    if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_ME) /* neither a letter nor a mark */
        return ' ';

    /* An accented letter comes apart into its base and accents. Hangul and the Indic vowels must stay whole. */
    int32_t parts[LONGEST_DECOMPOSITION];
    const utf8proc_ssize_t count = utf8proc_decompose_char(rune, parts, COUNT_OF(parts), UTF8PROC_DECOMPOSE, NULL);
    if (count > 1 && count <= LONGEST_DECOMPOSITION && is_dropped(parts[1]))
        rune = parts[0];
    return utf8proc_tolower(utf8proc_toupper(rune)); /* by way of capitals, for the dotless i and the final sigma */
}

void date_words_fold(struct buf *out, struct span text)
{
    while (text.len) {
        int32_t rune = (unsigned char)text.data[0];
        const size_t len = rune < 0x80 ? 1 : utf8_decode(text, &rune);
        if (len == 1)
            buf_add_char(out, ascii_lower((char)rune));
        else if (len && !is_dropped(rune))
            utf8_add(out, fold_rune(rune));
        scan_take(&text, len ? len : 1);
    }
}

/* A bit for each month that `word` is a form of; or, if there is none, for each that it abbreviates. */
static unsigned months_matching(const char *months, struct span word)
{
    if (!memmem(months, strlen(months), word.data, word.len))
        return 0;
    unsigned whole = 0;
    unsigned abbreviated = 0;
    unsigned month = 1;
    for (const char *form = months; *form;) {
        const size_t len = strcspn(form, " |");
        if (len >= word.len && memcmp(form, word.data, word.len) == 0)
            *(len == word.len ? &whole : &abbreviated) |= 1U << month;
        month += form[len] == ' ';
        form += len + (form[len] != '\0');
    }
    return whole || span_characters(word) < SHORTEST_ABBREVIATION ? whole : abbreviated;
}

static int english_month(struct span word)
{
    static const char *const names[MONTHS] = { "january", "february", "march",     "april",   "may",      "june",
                                               "july",    "august",   "september", "october", "november", "december" };
    for (int i = 0; i < MONTHS && word.len >= SHORTEST_ABBREVIATION; i++)
        if (names[i][0] == word.data[0] && scan_same_fold(scan_head(span_of(names[i]), word.len), word))
            return i + 1;
    return 0;
}

int date_words_month(struct span word, const char *language)
{
    /* English comes first, as feeds in any language use it. Its weekdays are spared the search. */
    static const char *const weekdays[] = { "mon", "tue", "wed", "thu", "fri", "sat", "sun" };
    const int english = english_month(word);
    if (english || word.len < SHORTEST_ABBREVIATION || SPAN_IN(word, weekdays))
        return english;

    unsigned anywhere = 0;
    unsigned in_language = 0;
    for (size_t i = 0; i < COUNT_OF(calendars); i++) {
        const unsigned found = months_matching(calendars[i].months, word);
        anywhere |= found;
        if (found && language_is_among(language, calendars[i].languages))
            in_language |= found;
    }
    const unsigned months = in_language ? in_language : anywhere;
    for (int month = 1; month <= MONTHS; month++)
        if (months == 1U << month)
            return month;
    return months ? -1 : 0;
}

bool date_words_zone(struct span word, const char *language, int64_t *seconds)
{
    for (size_t i = 0; i < COUNT_OF(zones); i++) {
        if (scan_has_word(span_of(zones[i].names), word) &&
            (!zones[i].languages || language_is_among(language, zones[i].languages))) {
            *seconds = zones[i].minutes * MINUTE;
            return true;
        }
    }
    return false;
}

enum date_half date_words_half(struct span word)
{
    if (scan_has_word(span_of("am πμ 上午 凌晨 午前 오전 ص صباحا sa sang पूर्वाह्न পূর্বাহ্ণ এএম"), word))
        return HALF_AM;
    if (scan_has_word(span_of("pm μμ 下午 晚上 午後 오후 م مساء ch chieu अपराह्न অপরাহ্ণ পিএম"), word))
        return HALF_PM;
    return HALF_UNSAID;
}
