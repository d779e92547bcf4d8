from knowledge.index import rows


def test_a_document_of_many_batches_is_indexed_as_one_of_a_single_batch(shelf, monkeypatch):
    text = "\n\n".join(f"# Part {n}\n\nThe fee for part{n} is {n} yuan." for n in range(11))

    def indexed():
        entry = shelf.open()._current().entries["fees.md"]
        return entry.passages, entry.length, shelf.found("fee"), shelf.found("part10")

    shelf.write({"fees.md": text})
    whole = indexed()
    monkeypatch.setattr(rows, "BATCH", 3)
    shelf.write({"fees.md": text + "\n"})
    assert shelf.sync().changed == 1
    assert indexed() == whole
    assert whole[0] == 11
