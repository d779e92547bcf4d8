"""One search for each thing that a ticket asks."""

from agent.outcome import Intent, Triage
from agent.profiles.tickets import MAX_SEARCHED, ticket_in
from agent.run import Run
from agent.simulator.steps import Script, search
from agent.simulator.wording.intents import intents_in


def script(run: Run) -> Script[Triage]:
    intents: list[Intent] = []
    for text, needs_person in intents_in(ticket_in(run.request.question).text):
        found = (yield from search(run, text)) if len(intents) < MAX_SEARCHED else None
        quotes = found.quotes if found and found.enough else []
        intents.append(Intent(text, quotes, found is not None, needs_person))
    return Triage(intents, {})
