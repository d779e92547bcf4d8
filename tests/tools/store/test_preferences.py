from datetime import UTC, datetime, timedelta, timezone

import pytest

from knowledge.errors import YoujuError
from tools.store import preferences
from tools.store.preferences import drop, recall, remember


def test_preferences_are_per_user_oldest_first_and_never_repeated(store):
    assert recall(store, "ann") == []
    for text in ("简洁回答", "use tables", "详细回答", " 简洁回答 "):
        remember(store, "ann", text, None)
    assert recall(store, "ann") == ["use tables", "详细回答", "简洁回答"]
    assert recall(store, "bob") == []


def test_an_expiry_is_an_instant_in_any_zone(store):
    hour = timedelta(hours=1)
    remember(store, "ann", "kept", datetime.now(timezone(-11 * hour)) + hour)
    remember(store, "ann", "local", datetime.now() + hour)
    remember(store, "ann", "for ever", datetime.max)
    remember(store, "ann", "gone", datetime.now(timezone(11 * hour)) - hour)
    assert recall(store, "ann") == ["kept", "local", "for ever"]
    remember(store, "ann", "gone", None)
    assert recall(store, "ann")[-1] == "gone"


def test_drop_removes_one_of_ones_own(store):
    for user, text in (("ann", "a"), ("ann", "b"), ("bob", "a")):
        remember(store, user, text, None)
    assert drop(store, "ann", "a")
    assert not drop(store, "ann", "a")
    assert (recall(store, "ann"), recall(store, "bob")) == (["b"], ["a"])


@pytest.mark.parametrize("text", ["  ", "x" * (preferences.MAX_LENGTH + 1)], ids=len)
def test_a_blank_or_overlong_preference_is_refused(store, text):
    with pytest.raises(YoujuError, match="characters"):
        remember(store, "ann", text, None)


def test_a_full_memory_refuses_more_and_loses_nothing(store, monkeypatch):
    monkeypatch.setattr(preferences, "MAX_PREFERENCES", 2)
    remember(store, "ann", "a", None)
    remember(store, "ann", "expired, so not counted", datetime(2020, 1, 1, tzinfo=UTC))
    remember(store, "ann", "b", None)
    remember(store, "ann", "a", None)
    with pytest.raises(YoujuError, match="Remove one"):
        remember(store, "ann", "c", None)
    assert recall(store, "ann") == ["b", "a"]
