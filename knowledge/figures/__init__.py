"""The numbers, dates, times, codes and links in a text, in one form however they are written."""

from knowledge.figures.figure import Figure, amount_of
from knowledge.figures.finding import figures
from knowledge.figures.matching import Stated, contains, topic_of

__all__ = ["Figure", "Stated", "amount_of", "contains", "figures", "topic_of"]
