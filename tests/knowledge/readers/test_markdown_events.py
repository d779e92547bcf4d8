import random

from knowledge.readers import markdown, markdown_events

PIECES = [
    "# 退款",
    "Underlined\n===",
    "A paragraph that is\nwrapped, with **bold** and 中文。",
    "```sh\n# no heading\n\nls\n```",
    "1. One\n\n   More of it.\n1. Two\n   - Inner",
    "| a | b |\n| - | - |\n| 1 | 2 |",
    "> Quoted\nlazily.",
    "    indented = code",
    "<!-- hidden\n\nstill hidden -->",
    "See [the form][form] and a note.[^1]",
    '[form]: https://example.com/form "Form"',
    "[^1]: The note.",
    "---",
]


def test_a_text_parsed_in_stretches_gives_the_blocks_of_the_whole(monkeypatch):
    chance = random.Random(1)
    for _ in range(300):
        text = "\n\n".join(chance.choices(PIECES, k=12))
        monkeypatch.setattr(markdown_events, "STRETCH", 10_000)
        whole = list(markdown.blocks(text))
        monkeypatch.setattr(markdown_events, "STRETCH", chance.randint(1, 120))
        assert list(markdown.blocks(text)) == whole, text
