"""Whether a text says what a label says."""

import re
from collections.abc import Sequence
from functools import lru_cache

from knowledge import sentences
from knowledge.evidence.wording import GRAMMAR
from knowledge.figures import Figure, Stated, contains, figures
from knowledge.negation import NEGATION
from knowledge.normalising import HAN, normalise, squashed
from knowledge.terms import stem

PIECE = 6  # letters; evidence is compared in overlapping pieces, so that its edges may differ
MOST = 0.8  # of these pieces

YES = r"yes|true|是的?|对的?|可以|能|行"
NO = r"no|false|否|不是|不对|不可以|不能|不行"
# A question that offers its own answer: "A or B?", "Is it 7 days?"
OFFERS = (
    r"还是|或|哪[个种一]|吗|是否|能否|(.)不\1|\b(?:or|which)\b"
    r"|(?:^|[.,] )(?:is|are|was|can|do|does|did|will|must|should)\b"
)
LOOSE = frozenset("内 后 左 右 需 须 约 即 般 within up about around approximately".split())  # noqa: SIM905

# One answer is compared many times over. Callers must not change what these give.
figures_in = lru_cache(maxsize=1024)(figures)
stated_in = lru_cache(maxsize=256)(Stated)


def says(text: str, label: str, question: str = "") -> bool:
    """Exactly, as 七天 says 7天, or with each clause of the label reworded a little."""
    if contains(text, label):
        return not _only_denies(text, label)
    clauses = [clause for clause in clauses_of(label) if polarity(clause, alone=True) is None]
    if not clauses or not _has(text, figures_in(label)):
        return False
    known = set(words_of(question))
    parts = sentences_of(text)
    news = [
        clause for clause in clauses if set(words_of(clause)) - known or figures_in(clause)
    ] or clauses
    return all(any(_rewords(part, clause, known) for part in parts) for clause in news)


def share_quoted(text: str, evidence: tuple[str, ...]) -> float:
    """How many of these sentences from the documents stand in the text."""
    letters = squashed(text)
    return sum(_holds(text, letters, each) for each in evidence) / len(evidence)


def only_echoes(label: str, question: str) -> bool:
    """Any sentence on the topic would hold such a label, so finding it proves nothing."""
    return contains(question, label) and not re.search(OFFERS, normalise(question))


def polarity(text: str, *, alone: bool = False) -> bool | None:
    """Whether the text opens with a yes or a no, or is nothing else."""
    end = r"\W*$" if alone else r" ?(?:[,.。;:!—]|$)"
    word = re.match(rf"\W*(?:({YES})|{NO}){end}", normalise(text))
    return bool(word[1]) if word else None


def denies(text: str, label: str) -> bool:
    """Whether a text that does not say the label says it with a negation more or less."""
    return contains(_affirmed(text), _affirmed(label))


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentences.spans(text)]


def clauses_of(text: str) -> list[str]:
    """The cells of a row are its clauses."""
    parts = re.split(r"[。；;，！!|\n]|[.,](?:\s|$)", text)
    return [part.strip() for part in parts if part.strip()]


def _affirmed(text: str) -> str:
    return re.sub(NEGATION, "", normalise(text))


def _only_denies(text: str, label: str) -> bool:
    """不可以退款 holds 可以退款, and says the opposite."""
    text, label = normalise(text), re.escape(normalise(label).strip(" .。"))
    denied = re.findall(rf"{NEGATION}(?:可以|能|再|予|是| be| an?)? ?{label}", text)
    return bool(denied) and len(denied) == len(re.findall(label, text))


def _rewords(sentence: str, clause: str, known: set[str]) -> bool:
    """Whether the sentence has the clause's figures and words, and neither denies the other."""
    wanted, words, have = figures_in(clause), words_of(clause), words_of(sentence)
    new = [word for word in words if word not in known]
    if wanted:  # the figure is the answer, so the words around it may differ more
        enough = _has(sentence, wanted) and 2 * sum(word in have for word in new) >= len(new)
    else:
        enough = bool(words) and _in_order(new or words, have, within=2 * len(words) + 1)
    if not enough:
        return False
    closest = max(
        clauses_of(sentence) or [sentence],
        key=lambda part: (len(set(words) & set(words_of(part))), _has(part, wanted)),
    )
    rivals = {figure.dimension for figure in figures_in(closest)}
    contested = [figure for figure in wanted if figure.dimension in rivals]
    return _has(closest, contested) and _is_negative(closest) == _is_negative(clause)


def _in_order(words: Sequence[str], have: Sequence[str], within: int) -> bool:
    stretches = (iter(have[at : at + within]) for at, word in enumerate(have) if word == words[0])
    return any(all(word in stretch for word in words) for stretch in stretches)


def _has(text: str, wanted: list[Figure]) -> bool:
    return all(map(stated_in(text).__contains__, wanted)) if wanted else True


def _is_negative(text: str) -> bool:
    return bool(re.search(NEGATION, normalise(text)))


@lru_cache(maxsize=1024)
def words_of(text: str) -> tuple[str, ...]:
    """English stems and Chinese characters, other than grammar, negations and figures."""
    for figure in reversed(figures_in(text)):
        text = f"{text[: figure.start]} {text[figure.end :]}"
    found = re.findall(rf"{HAN}|[a-z]+", re.sub(NEGATION, " ", normalise(text)))
    acronyms = {word.lower() for word in re.findall("[A-Z]{2,}", text)}  # IT is not "it"
    return tuple(stem(it) for it in found if it in acronyms or not (it in GRAMMAR or it in LOOSE))


def _holds(text: str, letters: str, evidence: str) -> bool:
    wanted = squashed(evidence)
    if len(wanted) <= 2 * PIECE:
        return says(text, evidence)
    pieces = {wanted[at : at + PIECE] for at in range(len(wanted) - PIECE + 1)}
    if sum(piece in letters for piece in pieces) < MOST * len(pieces):
        return False
    # A sentence that differs only in its figure is about another product, or another year.
    one_sentence = len(sentences.spans(evidence)) == 1
    return not one_sentence or all(digits in letters for digits in re.findall(r"\D?\d+\D?", wanted))
