"""Uploads and pinned answers, below HTTP."""

import threading
from datetime import date, timedelta

import pytest

from knowledge.errors import YoujuError
from knowledge.uploads import Owner
from tests.knowledge.access.accidents import REFUND, RULE, SALARY
from tools.store import Store, StoreSettings
from tools.store.backup import backup, restore

OLGA = Owner("olga", "Olga Berg", frozenset(["owners"]))
HANA = Owner("hana", "Hana Ito", frozenset(["owners", "hr"]))
PARKING = b"# Parking\n\nThe car park closes at ten."


@pytest.fixture
def team(shelf):
    shelf.write({"hr/salary.md": SALARY, "refund.md": REFUND})
    shelf.rules(RULE)
    shelf.library = shelf.open()
    shelf.uploads = shelf.library.uploads
    return shelf


def states(team, owner=HANA):
    team.library.sync()
    return {each.source: each.state for each in team.uploads.listed(owner)}


def refusal(change, *arguments, **options):
    with pytest.raises(YoujuError) as raised:
        change(*arguments, **options)
    return raised.value.code


def test_an_upload_holds_from_the_next_question_in_another_process(team, parsed):
    other = team.open()
    assert team.found("car park", library=other) == []
    team.uploads.put("office/停车.md", PARKING, OLGA, None)
    assert [each.state for each in team.uploads.listed(OLGA)] == ["indexing"]
    assert team.found("car park", library=other) == ["The car park closes at ten."]
    assert team.view(library=other).original("office/停车.md").read_bytes() == PARKING
    team.uploads.put("Office/停车.MD", PARKING.replace(b"ten", b"six"), OLGA, None)
    assert team.found("car park", library=other) == ["The car park closes at six."]
    assert states(team) == {"office/停车.md": "ready"}
    team.uploads.remove("office/停车.md", OLGA)
    assert team.found("car park", library=other) == []
    assert parsed.count("refund.md") == 1
    assert not list(team.data.rglob("uploads/*"))
    assert sorted(path.name for path in team.folder.iterdir()) == ["hr", "refund.md"]


@pytest.mark.services
def test_a_second_server_shares_uploads_and_holds_through_postgresql(shelf, postgres_url):
    shelf.write({"hr/salary.md": SALARY, "refund.md": REFUND})
    shelf.rules(RULE)
    shelf.store_url = postgres_url
    first, second = (shelf.open(data=shelf.data / name) for name in "ab")
    first.sync()
    shelf.move("hr/salary.md", "pay.md")
    for number in range(5):
        first.uploads.put("parking.md", PARKING + b" Gate %d." % number, OLGA, None)
        found = []
        threads = [
            threading.Thread(
                target=lambda at=at, to=found: to.extend(shelf.found("gate", library=at))
            )
            for at in (first, second)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert [text[-2] for text in found] == [str(number)] * 2
    pin = second.uploads.pin("Is there a gym?", "Yes, in the basement.", OLGA)
    assert shelf.sources(library=first) == ["parking.md", pin, "refund.md"]
    assert shelf.sources(library=second) == ["parking.md", pin, "refund.md"]


def test_a_replacement_keeps_its_readers_until_it_is_opened_on_purpose(team):
    for readers, group in ((["hr"], "hr"), (None, "hr"), (["legal"], "legal")):
        team.uploads.put("parking.md", PARKING, OLGA, readers)
        assert "parking.md" in team.sources(group)
        assert "parking.md" not in team.sources(*{"hr", "legal"} - {group})
    team.uploads.remove("parking.md", OLGA)
    team.uploads.put("again.md", PARKING, OLGA, None)
    assert team.sources() == ["refund.md"]
    for readers in (["everyone"], None):
        team.uploads.put("again.md", PARKING, OLGA, readers)
        assert team.sources() == ["again.md", "refund.md"]


def test_rules_front_matter_and_holds_apply_to_uploads(team):
    team.library.sync()
    team.uploads.put("hr/parking.md", PARKING, OLGA, ["everyone"])
    team.uploads.put("own.md", b"---\nreaders: [hr]\n---\nThe safe is upstairs.", OLGA, None)
    team.uploads.put("pay.txt", SALARY.encode(), OLGA, None)
    assert team.sources(library=team.library) == ["refund.md"]
    assert {each.audience for each in team.uploads.listed(OLGA)} == {(("hr",),)}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        *((path, "BAD_PATH") for path in ("../a.md", "/a.md", "a//b.md", "a\\..\\b.md", "", "a/")),
        *((path, "BAD_PATH") for path in ("C:/a.md", "a\0.md", ".a.md", "a/./b.md", "．．／a.md")),
        *(
            (path, "BAD_PATH")
            for path in ("youju.toml", "x/YouJu.toml.txt", "~$a.docx", "\ud800.md")
        ),
        ("a" * 500 + ".md", "BAD_PATH"),
        ("a.exe", "UNSUPPORTED"),
        *((path, "PATH_TAKEN") for path in ("Refund.md", "hr/salary.md", "pinned/0123456789.md")),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_path_that_is_refused(embedded, path, code):
    embedded.write({"hr/salary.md": SALARY, "refund.md": REFUND})
    uploads = embedded.open().uploads
    assert refusal(uploads.check, path, OLGA) == refusal(uploads.put, path, b"", OLGA, None) == code


def test_bad_readers_and_an_oversized_body_are_refused(team, monkeypatch):
    for readers in ([], [" "], ["hr", "everyone"]):
        assert refusal(team.uploads.put, "a.md", PARKING, OLGA, readers) == "INVALID_REQUEST"
    monkeypatch.setattr("knowledge.uploads.editing.MAX_BYTES", 10)
    assert refusal(team.uploads.put, "a.md", PARKING, OLGA, None) == "TOO_LARGE"
    assert states(team, OLGA) == {}


def test_an_owner_changes_only_what_they_added_or_may_read(team):
    team.uploads.put("hr/parking.md", PARKING, HANA, None)
    team.uploads.put("theirs.md", b"The safe is upstairs.", OLGA, ["hr"])
    assert refusal(team.uploads.put, "HR/parking.md", b"x", OLGA, ["everyone"]) == "FORBIDDEN"
    assert refusal(team.uploads.remove, "hr/parking.md", OLGA) == "FORBIDDEN"
    assert list(states(team, OLGA)) == ["theirs.md"]
    team.uploads.remove("theirs.md", HANA)
    assert refusal(team.uploads.remove, "theirs.md", HANA) == "NOT_FOUND"


def test_an_upload_that_is_not_read_says_why(team):
    team.uploads.put("broken.txt", b"\0\1\2\3\0\0\xff" * 9, OLGA, None)
    team.uploads.put("parking.md", PARKING, OLGA, None)
    team.write({"parking.md": "The car park is shut."})
    team.uploads.put("empty.md", b"", OLGA, None)
    assert states(team, OLGA) == dict.fromkeys(["broken.txt", "empty.md", "parking.md"], "skipped")
    assert all(each.reason for each in team.uploads.listed(OLGA))
    assert team.found("car park") == ["The car park is shut."]


def test_a_backup_carries_uploads_of_many_pieces(embedded, tmp_path):
    content = PARKING + b"\n" * 200_000
    embedded.open().uploads.put("parking.md", content, OLGA, ["hr"])
    stores = [Store(path, StoreSettings(url=None)) for path in (embedded.data, tmp_path / "new")]
    backup(stores[0], tmp_path / "saved")
    restore(tmp_path / "saved", stores[1])
    for store in stores:
        store.close()
    embedded.data = tmp_path / "new"
    assert embedded.sources() == []
    assert embedded.view("hr").original("parking.md").read_bytes() == content


def test_a_process_killed_during_an_upload_leaves_the_old_file(embedded):
    embedded.open().uploads.put("parking.md", PARKING, OLGA, None)
    code = """
from knowledge.uploads import Owner
class Dying(bytes):
    def __getitem__(self, piece):
        return os._exit(9) if piece.start > 3_000_000 else bytes.__getitem__(self, piece)
library.uploads.put("parking.md", Dying(b"New. " * 1_000_000), Owner("olga", "", frozenset()), None)
"""
    assert embedded.process(code).wait() == 9
    assert embedded.view().original("parking.md").read_bytes() == PARKING


def test_a_pinned_answer_is_signed_and_may_name_readers_and_an_end(team):
    today, question = date.today(), "Can I bring my <dog> to\nthe office? #1"
    source = team.uploads.pin(question, "Yes, on Fridays.", OLGA, ["staff"], today)
    [passage] = team.view("staff", day=today).read(source)
    assert (passage.heading, passage.text) == (" ".join(question.split()), "Yes, on Fridays.")
    assert passage.version == f"Olga Berg, {today}"
    assert team.found("dogs in the office", "staff", day=today)[0] == "Yes, on Fridays."
    assert team.sources(day=today) == team.sources("staff", day=today + timedelta(1))
    team.uploads.pin(question, "No.", OLGA, expires=today - timedelta(1), replacing=source)
    assert states(team, OLGA) == {source: "expired"}
    assert refusal(team.uploads.pin, " ", "Yes.", OLGA) == "INVALID_REQUEST"


def test_a_rule_that_has_lost_its_folder_holds_uploads_but_no_pinned_answer(team):
    team.library.sync()
    team.move("hr", "people")
    team.uploads.put("people/parking.md", PARKING, OLGA, None)
    pin = team.uploads.pin("Is there a gym?", "Yes, in the basement.", OLGA)
    assert team.sources() == [pin, "refund.md"]


def test_a_pinned_answer_follows_the_passage_that_it_rests_on(team):
    [passage] = team.view("hr").read("hr/salary.md")
    pin = "What do engineers earn?", "Just under a hundred thousand."
    assert refusal(team.uploads.pin, *pin, OLGA, passage_id=passage.id) == "NOT_FOUND"
    source = team.uploads.pin(*pin, HANA, ["everyone"], passage_id=passage.id)
    assert source in team.sources("hr") and source not in team.sources()
    team.rules(RULE.replace('["hr"]', '["legal"]'))
    assert source in team.sources("legal") and source not in team.sources("hr")
    team.write({"hr/salary.md": f"{SALARY}\n# Other\n\nAn unrelated section."})
    assert team.view("legal", library=team.library).read(source)
    team.write({"hr/salary.md": SALARY.replace("98765", "12345")})
    view = team.view("legal", library=team.library)
    assert view.read(source) == view.skipped() == []
    assert states(team) == {source: "outdated"}
    (team.folder / "hr/salary.md").unlink()
    assert (states(team), states(team, OLGA)) == ({source: "outdated"}, {})
    team.write({"hr/salary.md": SALARY})
    assert states(team) == {source: "ready"}
