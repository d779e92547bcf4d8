import os
import sys

import pytest

from knowledge import folder

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names and links")


def skipped(report):
    return {source: reason.en for source, reason in report.skipped}


def test_what_is_no_document_is_ignored_in_silence(embedded):
    litter = ["~$a.docx", "~WRL1.tmp", "a.md~", ".env", ".git/b.md", "x/Thumbs.db", "youju.toml"]
    embedded.write(dict.fromkeys([*litter, "$RECYCLE.BIN/c.md", "__MACOSX/d.md"], "# Nothing"))
    embedded.write({"a.md": "A.", "~5 tips.md": "B."})
    embedded.data = embedded.folder / "state"
    embedded.write({"state/notes.md": "Ours."})
    for _ in range(2):
        assert embedded.sync().skipped == []
        assert embedded.sources() == ["a.md", "~5 tips.md"]


def test_a_bad_file_is_named_and_not_parsed_again_until_it_changes(shelf, parsed):
    shelf.write({"a.md": "Refund.", "photo.bmp": b"\x89PNG", "b.txt": b"\0\1\2\3\0\0\xff" * 9})
    report = shelf.sync()
    assert report[:4] == (1, 0, 0, 1)
    assert list(skipped(report)) == ["b.txt", "photo.bmp"]
    assert "unsupported" in skipped(report)["photo.bmp"]
    parsed.clear()
    shelf.write({"c.md": "More."})
    assert shelf.sync().skipped == shelf.view().skipped() == report.skipped
    assert parsed == ["c.md"]
    shelf.write({"b.txt": "Mended.", "a.md": b"\0\1\2\3\0\0\xff" * 9})
    report = shelf.sync()
    assert (report[:4], list(skipped(report))) == ((1, 0, 1, 2), ["a.md", "photo.bmp"])


@posix
def test_links_are_not_followed(embedded, tmp_path):
    embedded.write({"hr/pay.md": "Secret.", ".hidden/a.md": "Hidden."})
    embedded.rules('[[documents]]\nmatch = "hr/**"\nreaders = ["hr"]')
    (tmp_path / "outside.md").write_text("Outside.")
    targets = {"out.md": "../outside.md", "up": "..", "dead.md": "none", "in.md": ".hidden/a.md"}
    for name, target in (targets | {"alias.md": "hr/pay.md", "staff": "hr", "loop": "."}).items():
        (embedded.folder / name).symlink_to(target)
    assert set(skipped(embedded.sync())) == set(targets)
    assert (embedded.sources(), embedded.sources("hr")) == ([], ["hr/pay.md"])


@posix
def test_a_file_swapped_for_a_link_is_not_served(embedded, tmp_path):
    embedded.write({"a.md": "Inside."})
    view = embedded.view()
    assert view.original("a.md") == embedded.folder / "a.md"
    (tmp_path / "outside.md").write_text("Outside.")
    (embedded.folder / "a.md").unlink()
    (embedded.folder / "a.md").symlink_to(tmp_path / "outside.md")
    assert view.original("a.md") is None


@posix
def test_the_knowledge_folder_itself_may_be_a_link(embedded, tmp_path):
    embedded.write({"a.md": "A.", "hr/pay.md": "Secret."})
    embedded.rules('[[documents]]\nmatch = "current/hr"\nreaders = ["hr"]')
    (tmp_path / "current").symlink_to(embedded.folder)
    embedded.folder = tmp_path / "current"
    assert embedded.sources() == ["a.md"]


@posix
def test_odd_names(shelf):
    names = [
        "a b.md",
        "退款 [旧].MD",
        "new\nline.md",
        'q"*?.md',
        "back\\slash.md",
        "长" * 80 + ".md",
    ]
    shelf.write({name: f"Rule {n}." for n, name in enumerate(names)})
    shelf.write({os.fsdecode(b"\xc8\xcb.md"): "Lost.", os.fsdecode(b"\xca\xc2/a.md"): "Lost."})
    os.mkfifo(shelf.folder / "pipe.md")
    assert list(skipped(shelf.sync())) == ["\\xc8\\xcb.md", "\\xca\\xc2", "pipe.md"]
    view = shelf.view()
    assert [view.read(name)[0].text for name in names] == [f"Rule {n}." for n in range(len(names))]


def test_an_unreadable_subfolder_is_named_and_closed(embedded, monkeypatch):
    embedded.write({"a.md": "A.", "sub/b.md": "B."})
    embedded.sync()
    entries = folder._entries

    def denied(path):  # permissions alone would not stop a test that runs as root
        if path.name == "sub":
            raise PermissionError(13, "Permission denied")
        return entries(path)

    with monkeypatch.context() as patch:
        patch.setattr(folder, "_entries", denied)
        assert "Permission denied" in skipped(embedded.sync())["sub/"]
        assert embedded.sources() == ["a.md"]
    assert embedded.sources() == ["a.md", "sub/b.md"]
