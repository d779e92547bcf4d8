"""What may still be shown of a result that was kept, now that permissions may have changed."""

from collections.abc import Callable

from agent.result import Result


def still_readable(result: Result, may_read: Callable[[str], bool]) -> Result | None:
    """None if it rests on a document that is closed to the user now, or gone."""
    traced = [source for step in result["trace"] for source in step.get("sources", {}).values()]
    rests_on = {citation["source"] for citation in result["citations"]}
    rests_on |= {source["source"] for source in traced if "source" in source}
    if any(step["tool"] == "list_doc_files" for step in result["trace"]):  # it cites none
        rests_on.update(map(str, (result["data"] or {}).get("files", ())))
    if not all(map(may_read, rests_on)):
        return None
    near = [*result["candidates"], *result["closest"]]
    if closed := {hit["source"] for hit in near if not may_read(hit["source"])}:
        if any(source in result["answer"] for source in closed):
            return None
        for hits in (result["candidates"], result["closest"]):
            hits[:] = [hit for hit in hits if hit["source"] not in closed]
        result["notices"] = []  # one may tell of another edition, or of a conflict
    return result
