"""Inflected forms in search, and first-day categories, with a declared language and without."""
import subprocess
import urllib.parse

import pytest

from tests.support import articles
from tests.support.stack import BUILD, environment

# The first form of each word must find them all, and no other word.
FORMS = {
    "cs": ["Praha Praze Prahou", "problém problému problémy problémem", "program programu", "hokej hokeje hokejem",
           "budova budov budovách", "smlouva smluv", "firma firem", "liga lize", "dům domu", "americký američtí",
           "Babiš Babišův", "Zelenskyj Zelenského", "úspěch úspěchy", "turismus turismu", "sníh sněhu"],
    "ru": ["рынок рынка", "ставка ставок", "певец певцы", "система систем", "Москва Москве"],
    "fa": ["دانشجو دانشجویان", "نماینده نمایندگان", "ایران ایرانی ایرانیان", "استان استانها", "است"],
    "ar": ["حكومة الحكومة والحكومة للحكومة الحكومات", "غزة بغزة لغزة وغزة", "إسرائيل لإسرائيل", "الشركة شركات"],
}
HEADLINES = {
    "Policie obvinila muže z vraždy v Ostravě": "crime",
    "Центробанк повысил ключевую ставку до 21%": "business",
    "پیروزی پرسپولیس مقابل استقلال در دربی تهران": "sports",
    "وزارة الصحة تطلق حملة للتطعيم ضد الحصبة": "health",
    "神舟二十号载人飞船发射成功": "science",
    "台風10号が九州に上陸へ": "weather",
    "ตำรวจจับกุมผู้ต้องหาคดียาเสพติด": "crime",
}


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_word_finds_its_forms(site, is_declared):
    words = [(language, word.split()) for language in FORMS for word in FORMS[language]]
    articles.add_many(site, [{"title": form, "language": language if is_declared else None}
                             for language, forms in words for form in forms])
    found = {forms[0]: {article["title"] for article in
                        site.get(f"/search?q={urllib.parse.quote(forms[0])}").json()["articles"]}
             for _, forms in words}
    assert found == {forms[0]: set(forms) for _, forms in words}


def test_a_lone_headline_gets_a_category_in_each_script():
    guesses = {title: subprocess.check_output([BUILD / "tidings", "classify"], input=f"title\tsummary\n{title}\t\n",
                                              encoding="utf-8", env=environment()).strip() for title in HEADLINES}
    assert guesses == HEADLINES
