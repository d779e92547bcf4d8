"""Each accident, on each engine, from the command line and under a running server."""

import json
import shlex
import shutil
from datetime import date

import pytest

from tests.knowledge.access.accidents import (
    ACCIDENTS,
    FIGURE,
    QUESTION,
    REFUND,
    RULE,
    SALARY,
    USERS,
    copied_out,
    renamed_folder,
)
from tests.youju.server.serving import Site, until


class Config:
    """The settings file, which keeps its `[index]` whatever befalls its rules."""

    def __init__(self, site, index):
        keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in index.items())
        self.site, self.head = site, f"[index]\n{keys}"

    def write_text(self, text):
        self.site.configure(self.head + text)


@pytest.fixture
def team(shelf, tmp_path):
    site = Site(tmp_path, script=None)
    files = {"hr/salary.md": SALARY, "refund.md": REFUND, "old.md": "The car park closes at ten."}
    shelf.write(files)
    site.rules, site.lose_index = Config(site, shelf.index), shelf.lose_index
    site.rules.write_text(USERS + RULE)
    yield site
    site.stop()


@pytest.mark.parametrize("index", ["kept", "lost"])
@pytest.mark.parametrize("accident", ACCIDENTS)
def test_from_the_command_line(team, youju, accident, index):
    def ask(question, user):
        return youju("ask", question, "--user", user, "--json", *team.places)

    assert youju("index", *team.places).returncode == 0
    source = accident(team.docs, team.rules)
    if index == "lost":
        team.lose_index()
    outsider = ask(QUESTION, "bob")
    assert outsider.json["status"] == "NO_EVIDENCE"
    assert FIGURE not in outsider.stdout and source not in outsider.stdout
    assert ask("When is a refund paid?", "bob").json["status"] == "ANSWERED"
    with_groups = youju("search", QUESTION, "--user", "alice", *team.places)
    assert FIGURE in with_groups.stdout


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_under_a_running_server(team, accident):
    alice, bob = team.start().user("alice"), team.user("bob")
    source = accident(team.docs, team.rules)

    def indexed():
        assert FIGURE not in bob.post("/v1/ask", json={"question": QUESTION}).text
        passages = team.app.library.view(frozenset(["hr"]), date.today()).read(source)
        return any(FIGURE in passage.text for passage in passages)

    until(indexed, 30)
    assert FIGURE in str(alice.ask(QUESTION)["candidates"])
    assert FIGURE not in str(bob.ask(QUESTION))
    assert source not in bob.get("/v1/documents").text
    assert bob.ask("When is a refund paid?")["status"] == "ANSWERED"


def test_the_listed_command_opens_a_held_file_also_for_a_running_server(team, youju):
    bob = team.start().user("bob")
    copied_out(team.docs, team.rules)
    [held] = youju("index", "--json", *team.places).json["held"]
    assert (held["source"], held["readers"]) == ("pay.md", "hr")
    for command in (["index"], ["doctor", "--model", "simulated"]):
        assert held["command"] in youju(*command, *team.places).stdout
    assert bob.ask(QUESTION)["status"] == "NO_EVIDENCE"
    assert youju(*shlex.split(held["command"])[1:]).returncode == 0
    assert [each["source"] for each in bob.ask(QUESTION)["candidates"]][:1] == ["pay.md"]


def test_open_says_what_it_cannot_do(team, youju):
    assert "in hr: 0 of 1. The rest" in youju("index", "--open", "hr", *team.places).stdout
    by_full_path = youju("index", "--open", team.docs / "hr/salary.md", *team.places)
    assert "hr/salary.md is still closed" in by_full_path.stdout
    assert "nearest path is 'hr/'" in youju("index", "--open", "hrr", *team.places).stderr
    assert youju("index", "--open", "..", *team.places).returncode == 1
    assert FIGURE not in youju("ask", QUESTION, *team.places).stdout


def test_index_warns_of_a_group_that_nobody_is_in(team, youju):
    for number, readers in enumerate(["HR", "【hr】", "[hr, board]", "[]"]):
        team.write(f"{number}.md", f"---\nreaders: {readers}\n---\nNote {number}.")
    sign_on = '[server.oidc]\nissuer = "https://id.example"\naudience = "youju"\nscope = "ask"\n'
    team.rules.write_text(USERS + RULE + sign_on + 'groups = { "Docs.Board" = "board" }')
    warnings = youju("index", *team.places).stderr.splitlines()
    assert [warning.split("'")[1] for warning in warnings] == ["HR", "【hr】"]


def test_a_mistyped_rule_stops_all_answers_and_only_the_operator_learns_paths(team, youju):
    bob = team.start().user("bob")
    team.rules.write_text(USERS + RULE.replace("hr/**", "hrr/**"))
    failed = youju("ask", "When is a refund paid?", "--json", *team.places)
    assert (failed.returncode, failed.json["error"]["code"]) == (1, "RULE_UNMATCHED")
    assert "'hrr/**'" in failed.stdout and "'hr/'" in failed.stdout
    for reply in (bob.post("/v1/ask", json={"question": QUESTION}), bob.get("/v1/documents")):
        assert "RULE_UNMATCHED" in reply.text
        assert not any(word in reply.text for word in ("hrr", "hr/", FIGURE))
    until(lambda: "RULE_UNMATCHED" in bob.get("/readyz").text, 20)
    team.rules.write_text(USERS + RULE)
    assert bob.ask("When is a refund paid?")["status"] == "ANSWERED"


def test_a_server_that_starts_under_a_mistyped_rule_names_no_path(team):
    team.rules.write_text(USERS + RULE.replace("hr/**", "hrr/**"))
    bob = team.start(wait=False).user("bob")
    until(lambda: "RULE_UNMATCHED" in bob.get("/healthz").text)
    for path in ("/healthz", "/readyz", "/v1/documents"):
        assert "hr" not in bob.get(path).text


def test_a_closed_subfolder_as_the_knowledge_folder(team, youju):
    team.write("youju.toml", RULE + RULE.replace("hr/**", "legal/**"))
    team.rules.write_text(USERS)
    team.docs /= "hr"
    assert youju("ask", QUESTION, "--json", *team.places).json["status"] == "NO_EVIDENCE"
    assert FIGURE in team.start().user("alice").ask(QUESTION)["answer"]
    assert FIGURE not in str(team.user("bob").ask(QUESTION))


@pytest.mark.parametrize("top", ["# Pay\nreaders: [hr]\n", "readers: [hr]\n"])
def test_a_readers_line_out_of_place(team, youju, top):
    team.write("new.md", top + "The bonus of the chief is 4242 dollars.")
    [skipped] = youju("index", "--json", *team.places).json["skipped"]
    assert skipped["source"] == "new.md" and "front matter" in skipped["reason"]
    result = str(team.start().user("bob").ask("What is the bonus of the chief?"))
    assert "4242" not in result and "new.md" not in result


def test_an_evaluation_heeds_the_record(team, youju, tmp_path):
    youju("index", *team.places)
    renamed_folder(team.docs, team.rules)
    team.lose_index()
    cases = tmp_path / "cases.csv"
    cases.write_text(f"question,answer\n{QUESTION},{FIGURE} dollars\n")
    for user, accuracy in (("bob", 0), ("alice", 1)):
        ran = youju("eval", cases, "--json", "--user", user, *team.places)
        assert ran.json["accuracy"] == accuracy


def test_a_restored_store_holds_what_a_new_one_took_for_open(team, youju, tmp_path):
    youju("index", *team.places)
    youju("backup", tmp_path / "saved", "--data-dir", team.data)
    (team.docs / "hr/salary.md").rename(team.docs / "pay.md")
    team.lose_index()
    shutil.rmtree(team.data)
    assert FIGURE in youju("ask", QUESTION, *team.places).stdout
    assert youju("backup", "--restore", tmp_path / "saved", "--data-dir", team.data).returncode == 0
    assert FIGURE not in youju("ask", QUESTION, *team.places).stdout
