"""Whether a claim's numbers, dates, codes and links stand in its sources, or follow from them."""

from agent.check.arithmetic import is_constant, operands_of, rates_between
from agent.check.comparison import Comparison
from agent.check.incidental_figures import is_incidental
from agent.check.qualifiers import read
from agent.check.question_figures import is_worded_as_rule, stands_beside, stated_in
from knowledge.figures import Figure, amount_of, figures

MAX_FIGURES = 16  # of one claim, that may come from the question or from arithmetic


def figures_hold(compared: Comparison) -> bool:
    claim, sources = compared.claim, compared.sources
    found = [(part, each) for part in claim.captions for each in figures(part.text, doubtful=True)]
    found += [(claim, each) for each in compared.figures]
    foreign = [
        (part, figure)
        for part, figure in found
        if not _is_stated(figure, compared) and not is_incidental(part, figure, compared)
    ]
    if not foreign:
        return True
    named = list(dict.fromkeys(figure for _, figure in found))[:MAX_FIGURES]
    given = [each for each in named if each.kind != "link" and each in stated_in(compared.question)]
    results, operands = _worked_out(named, given, compared)
    settled = {amount_of(each) for each in (*results, *filter(is_constant, operands))}
    return all(
        amount_of(figure) in settled
        or (
            figure in given
            and (figure in operands or stands_beside(figure, claim, sources))
            and not is_worded_as_rule(part.text, figure, sources)
        )
        for part, figure in foreign
    )


def _is_stated(figure: Figure, compared: Comparison) -> bool:
    if figure.sure and amount_of(figure) in compared.nearest[0].amounts:
        return True  # as most are, which spares reading the figures of whole sources
    stated = [source.stated for source in compared.sources]
    # 一件 is a figure after all where the source says 两件.
    is_figure = figure.sure or any(each.has_like(figure) for each in stated)
    return not is_figure or any(figure in each for each in stated)


def _worked_out(
    named: list[Figure], given: list[Figure], compared: Comparison
) -> tuple[list[Figure], list[Figure]]:
    """The figures that arithmetic reaches from the sources' own, and those that it used."""
    sourced = [each for each in named if any(each in s.stated for s in compared.sources)]
    known = [*filter(is_constant, named), *rates_between(read(compared.claim.text).qualifiers)]
    used: list[Figure] = []
    for figure in named * 2:  # a result may come before the steps that lead to it
        others = [each for each in dict.fromkeys([*sourced, *given, *known]) if each != figure]
        operands = operands_of(figure, others)
        if any(operand in sourced for operand in operands):
            sourced.append(figure)
            used += operands
    return sourced, used
