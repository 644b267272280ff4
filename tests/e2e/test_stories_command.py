"""`tidings cluster`, which needs no database."""
import subprocess

import pytest

from tests.samples.newsroom import STORIES
from tests.support.stack import BUILD, environment
from tests.support.stories import BUDGET, FERRY

HEADER = "published\tpublisher\ttitle\tsummary\n"
# Two reports of one event, and between them one of another.
LANGUAGES = {
    "cs": ["Požár v Olomouci zničil sklad nábytku", "Vláda se dohodla, že důchody příští rok porostou",
           "Hasiči bojovali s požárem skladu, Olomouc zahalil kouř"],
    "ru": ["Пожар уничтожил склад мебели в Самаре", "Правительство повысило пенсии",
           "Самара: на складе потушили пожар"],
    "fa": ["آتش‌سوزی در انبار مبل شیراز", "دولت حقوق بازنشستگان را افزایش داد", "مهار آتش‌سوزی انبارهای شیراز"],
    "zh": ["青岛家具仓库发生火灾", "政府宣布提高养老金", "消防员扑灭青岛仓库火灾"],
    "ja": ["横浜の家具倉庫で火災が発生", "政府が年金の引き上げを発表", "倉庫火災を消防が鎮火、横浜"],
    "th": ["ไฟไหม้โกดังเฟอร์นิเจอร์ที่เชียงใหม่", "รัฐบาลประกาศขึ้นเงินบำนาญ", "เชียงใหม่ควบคุมไฟไหม้โกดังได้แล้ว"],
}


def cluster(table, *args):
    return subprocess.run([BUILD / "tidings", "cluster", *args], input=table, capture_output=True, encoding="utf-8",
                          env=environment())


def stories(titles, days_apart=0, summaries=None):
    rows = [f"2026-03-{1 + n * days_apart:02}T09:{n:02}:00Z\tpaper{n}\t{title}\t{summaries[n] if summaries else ''}\n"
            for n, title in enumerate(titles)]
    done = cluster(HEADER + "".join(rows))
    assert done.returncode == 0, done.stderr
    return [int(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("language", LANGUAGES)
def test_words_are_broken_and_stemmed_in_each_script(language):
    assert stories(LANGUAGES[language]) == [1, 2, 1]


def test_each_row_gets_its_final_story():
    apart = ["Earthquake shakes Valdoria", "Tessaly dam bursts", *BUDGET[:2]]
    assert stories(apart) == [1, 2, 3, 3]
    assert stories([*apart, "Valdoria earthquake: Tessaly dam bursts"]) == [2, 2, 3, 3, 2]


def test_time_and_summaries_are_evidence():
    assert stories(FERRY[:2], days_apart=1) == [1, 1]
    assert stories([FERRY[0]] * 2, days_apart=5) == [1, 2]
    assert stories(["A night at sea", "Stuck fast"]) == [1, 2]
    assert stories(["A night at sea", "Stuck fast"], summaries=FERRY[:2]) == [1, 1]


def test_a_word_or_a_few_small_ones_in_common_are_not_enough():
    assert stories(["Weather", "Weather", "", "...", "The end of the road for a bridge", "The rise of a chef"]) == [
        1, 2, 3, 4, 5, 6]


def test_a_bad_table_is_refused_by_its_line():
    assert (cluster(HEADER).returncode, cluster(HEADER).stdout) == (0, "")
    assert cluster(f"{HEADER}2026-03-01\tA\tOne\n", "--json").stdout == '{"story_id":"1"}\n'
    for table, words in [(f"{HEADER}2026-03-01\tA\tOne\nsoon\tA\tTwo\n", "line 3"), ("title\nOne\n", "published")]:
        done = cluster(table)
        assert (done.returncode, done.stdout, words in done.stderr) == (1, "", True)


@pytest.mark.parametrize("start", [0, 70, 140])
def test_thin_matches_among_the_samples_stay_apart(start):
    """One publisher's feed has bare headlines, such as "Island caps visitors at 400 a night"."""
    samples = STORIES[start:] + STORIES[:start]
    rows = [f"2026-03-01T{n // 60:02}:{n % 60:02}:00Z\t{sample.publisher.slug}\t{sample.title}\t"
            f"{'' if sample.publisher.slug == 'southernreef' else sample.summary}\n"
            for n, sample in enumerate(samples)]
    found = cluster(HEADER + "".join(rows)).stdout.split()
    events = {(story, sample.event or sample.title) for story, sample in zip(found, samples, strict=True)}
    assert len(events) == len(set(found)) < len(samples)


def test_a_headline_too_short_to_tell_its_language_is_stemmed_all_the_same():
    assert stories(["Sněmovna schválila rozpočet na příští rok se schodkem 241 miliard",
                    "Rozpočet prošel Sněmovnou. Opozice kritizuje schodek"]) == [1, 1]


def test_japanese_grammar_is_no_evidence():
    assert stories(["新型iPhoneが発売されました", "新しい図書館が開館されました"]) == [1, 2]


@pytest.mark.parametrize("footer", ["Subscribe to read more.", "Local people gave their views on it this morning."])
def test_a_footer_that_summaries_share_is_no_evidence(footer):
    titles = ["Cork hospital opens cancer unit", "Giraffe born at Fota", "Ponies fetch record prices in Clifden",
              "Ferry returns to Rathlin", "Council votes against parking charges", "Storm closes Donegal schools"]
    assert stories(titles, summaries=[f"{title}. {footer}" for title in titles]) == [1, 2, 3, 4, 5, 6]
