import asyncio
import json

import pytest

from agent.check import check_reply
from knowledge.readers import read_document


@pytest.fixture(scope="session")
def check(tmp_path_factory):
    """Checks a reply against a Markdown document, whose passages are p1, p2 and so on.

    `opinion` is the second opinion's verdict on every claim, or its whole reply.
    """
    path = tmp_path_factory.mktemp("check") / "policy.md"

    def run(reply, document, question="", opinion=None, **options):
        async def ask(prompt, message):
            run.asked.append(asked := json.loads(message))
            verdicts = [{"n": claim["n"], "supported": opinion} for claim in asked["claims"]]
            return opinion if isinstance(opinion, str) else json.dumps({"verdicts": verdicts})

        run.asked = []
        path.write_text(document, encoding="utf-8")
        passages = enumerate(read_document(path, path.name).passages, 1)
        context = {f"p{n}": passage._replace(id=f"p{n}") for n, passage in passages}
        asking = None if opinion is None else ask
        return asyncio.run(check_reply(reply, question, context, asking, **options))

    return run
