import pytest

from knowledge.errors import YoujuError
from knowledge.passage import Quote
from knowledge.readers import Options, read_document
from knowledge.sentences import spans


class Read:
    """A file as the index would get it."""

    def __init__(self, path, options):
        self.document = read_document(path, path.name, options)
        self.passages = self.document.passages
        self.quotes = [Quote(it, *span) for it in self.passages for span in spans(it.text)]
        self.sentences = [quote.text for quote in self.quotes]
        self.omitted = [str(error) for error in self.document.omitted]

    def __getitem__(self, words):
        """The one sentence that holds these words."""
        (quote,) = [quote for quote in self.quotes if words in quote.text]
        return quote


@pytest.fixture
def read(tmp_path):
    """Reads a file in the test's folder, after writing it if there is content."""

    def read(name, content=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Read(tmp_path / name, Options(**options))

    return read


@pytest.fixture
def refusal(read, tmp_path):
    def refusal(name, content=None):
        with pytest.raises(YoujuError) as caught:
            read(name, content)
        assert str(tmp_path) not in "".join(caught.value.message)
        return caught.value

    return refusal
