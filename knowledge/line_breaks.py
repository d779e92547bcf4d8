"""Takes the breaks out of text that was wrapped, so that it reads as its writer meant it."""

from knowledge.sentences import is_code, lines


def one_line(text: str) -> str:
    return " ".join(text.split())


def unwrap(text: str) -> str:
    """Wrapped lines as one. Chinese is written without spaces, so a break in it leaves none."""
    if "\n" not in text:
        return one_line(text)
    parts: list[str] = []
    for line in filter(None, map(one_line, text.split("\n"))):
        spaced = parts and not (is_wide(parts[-1][-1]) or is_wide(line[0]))
        parts.append(f" {line}" if spaced else line)
    return "".join(parts)


def is_wide(letter: str) -> bool:
    """Whether it is a Chinese or Japanese character, or their punctuation."""
    return "\u2e80" <= letter <= "\u9fff" or "\uff00" <= letter <= "\uffef"


def without_wrapping(text: str) -> str:
    """Only the breaks that wrapping made are taken out: items, rows and code keep theirs."""
    parts, done = [], 0
    for start, stop in lines(text) if "\n" in text else ():
        if "\n" in text[start:stop] and not is_code(text, start, stop):
            parts += [text[done:start], unwrap(text[start:stop])]
            done = stop
    return "".join([*parts, text[done:]])
