"""Show the ranked passages for a query, the words that matched, and what would be quoted."""

from argparse import ArgumentParser, Namespace

from agent.result import candidate
from knowledge.evidence.matched_terms import matched_terms
from knowledge.evidence.settings import DEFAULT_BUDGET, DEFAULT_TOP_K, MAX_TOP_K
from knowledge.language import Message, language_of
from youju import arguments
from youju.app import App
from youju.result_text import where
from youju.terminal import BOLD, DIM, indented, print_json, styled

MATCHED = Message("score {score:.2f} · matched: {terms}", "得分 {score:.2f} · 匹配：{terms}")
NOTHING = Message("No passage matches.", "没有匹配的段落。")
VERDICTS = {
    True: Message("Confidence {sure:.2f}: enough to answer.", "置信度 {sure:.2f}：足以回答。"),
    False: Message(
        "Confidence {sure:.2f}: too little to answer.", "置信度 {sure:.2f}：不足以回答。"
    ),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="QUERY")
    parser.add_argument(
        "--top-k",
        type=arguments.whole(1, MAX_TOP_K),
        default=DEFAULT_TOP_K,
        metavar="N",
        help=f"how many passages, up to {MAX_TOP_K} (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    arguments.add_user(parser)
    arguments.add_places(parser)


def run(options: Namespace) -> int:
    query = " ".join(options.words)
    language = language_of(query)
    arguments.request_from(options, query).check()
    with App.from_options(options) as app:
        app.warn_of_samples()
        app.sync()
        view = app.view(options.user, options.as_of)
        found = view.search(query, budget=DEFAULT_BUDGET, top_k=options.top_k)
    hits = [
        (candidate(*hit), matched_terms(query, hit.passage))
        for hit in found.candidates[: options.top_k]
    ]
    if options.json:
        candidates = [{**hit, "matched": terms} for hit, terms in hits]
        print_json(
            {"candidates": candidates, "confidence": found.confidence, "enough": found.enough}
        )
        return 0
    for rank, (hit, terms) in enumerate(hits, 1):
        print(styled(f"{rank}. {where(hit, language)}", BOLD))
        matched = MATCHED.say(language, score=hit["score"], terms=", ".join(terms))
        print(styled(f"   {matched}", DIM))
        print(indented(hit["text"], "   "), end="\n\n")
    verdict = VERDICTS[found.enough] if hits else NOTHING
    print(verdict.say(language, sure=found.confidence))
    return 0
