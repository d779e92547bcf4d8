import pytest

HOLIDAYS = {
    "放假办法(2013-12-11).md": "# 放假办法\n\n春节，放假3天。\n\n植树节不放假。",
    "放假办法(2024-11-10).md": "# 放假办法\n\n春节，放假4天。",
}


def test_the_newest_edition_answers_and_names_the_older(folder):
    docs = folder(HOLIDAYS)
    shown = docs.shown("春节放几天")
    assert "4天" in shown and "3天" not in shown
    assert "旧版：放假办法(2013-12-11).md" in shown
    assert not docs.find("春节放几天").conflicts


@pytest.mark.parametrize(
    ("question", "said"), [("2013年春节放几天", "3天"), ("植树节放假吗", "不放假")]
)
def test_an_older_edition_answers_only_with_a_warning(folder, question, said):
    shown = folder(HOLIDAYS).shown(question)
    assert said in shown
    assert "2024-11-10" in shown.split("\n")[0]


def test_versions_are_editions_but_a_diary_has_none(folder):
    rate = "The mileage rate is {}p a mile.".format
    assert folder({"car v2.md": rate(45), "car v10.md": rate(50)}).sources("mileage rate") == {
        "car v10.md"
    }
    diary = folder({"2024-01-05.md": rate(45), "2024-02-09.md": rate(50)})
    assert diary.find("What is the mileage rate?").conflicts


def policy(year, limit, effective):
    text = f"# Travel policy\n\n{effective}\n\n## Hotels\n\nThe hotel limit is ${limit} a night."
    return {f"travel-{year}.md": text}


@pytest.mark.parametrize(
    "effective",
    [
        "Effective date: 2026-03-01",
        "This policy takes effect on 1 March 2026.",
        "本制度自2026年3月1日起施行。",
        "生效日期：2026/3/1",
    ],
)
def test_a_date_picks_the_edition_that_its_text_says_was_in_force(folder, effective):
    docs = folder(policy(2025, 150, "Effective 2025-01-01") | policy(2026, 190, effective))
    for question, limit in [
        ("What is the hotel limit?", "$190"),
        ("What was the hotel limit in January 2026?", "$150"),
        ("On 2 March 2026, what was the hotel limit?", "$190"),
        ("What was the hotel limit last year?", "$150"),
        ("What is the hotel limit in the 2026 policy?", "$190"),
    ]:
        shown = docs.shown(question)
        assert limit in shown and shown.count("$") == 1, question
        assert "travel-2026.md (effective 2026-03-01)" in shown
    assert docs.find("What was the hotel limit in 2019?").confidence == 0


def test_an_edition_that_is_not_yet_in_force_is_only_announced(folder):
    docs = folder(policy(2025, 150, "") | policy(2026, 190, "Effective from 1 September 2026."))
    warning, _, rule = docs.shown("What is the hotel limit?").split("\n\n")
    assert "2026-09-01" in warning and "$150" in rule


def test_a_year_between_two_editions_gets_the_earlier(folder):
    docs = folder(HOLIDAYS)
    assert "3天" in docs.shown("2020年春节放几天")
    assert "3天" in docs.shown("2024年春节放几天")
    assert "4天" in docs.shown("2024年版春节放几天")
    assert "4天" in docs.find("我是2020年入职的，春节放几天").citations[0].text


def test_a_section_that_was_rewritten_is_not_answered_from_the_older_edition(folder):
    page = "# Travel\n\n{}\n\n## Flights\n\n{} is allowed on flights of over 8 hours.".format
    old = {"travel-2025.md": page("", "Business class")}
    question = "Is business class allowed on flights?"
    docs = folder(old | {"travel-2026.md": page("Effective 1 March 2026.", "A better seat")})
    assert docs.sources(question) in (None, {"travel-2026.md"})
    undated = folder(old | {"travel-2026.md": page("", "A better seat")})
    assert undated.sources(question) == {"travel-2025.md"}
