import random
from itertools import pairwise

from knowledge.evidence import lexicon


def test_the_file_is_as_its_search_needs_it():
    lines = lexicon.PATH.read_bytes().split(b"\n")[1:-1]
    assert all(one < other for one, other in pairwise(lines))
    assert max(map(len, lines)) < lexicon.PAGE


def test_a_word_is_found_wherever_it_stands_and_nothing_else_is():
    entries = dict(lexicon.entries())
    words = list(entries)
    for word in [*words[:50], *random.Random(1).sample(words, 3000), *words[-50:]]:
        for asked in (word, word[:-1], word + "a", word + "的"):
            assert lexicon.find(asked) == entries.get(asked)


def test_any_run_is_cut_into_words_that_make_it_up():
    chance = random.Random(2)
    for _ in range(200):
        run = "".join(chance.choices("员工年休假不想干了发票开𠮷龘", k=chance.randrange(12)))
        assert "".join(lexicon.segment(run)) == run
