import asyncio
import json
import signal
import sqlite3
from contextlib import closing
from subprocess import PIPE, Popen

from mcp import Client, StdioServerParameters

from tests.youju.server.serving import ASK_PARKING, ASK_REFUND, ASK_SALARY, PARKING, REFUND, TEAM
from youju.mcp import MANY_PASSAGES


def session(servers, user, work):
    async def main():
        program, *arguments = servers.command("mcp", "--user", user)
        async with Client(StdioServerParameters(command=program, args=arguments)) as client:
            await work(client)

    asyncio.run(main())


def test_the_official_client_asks_and_searches_read_only(servers, site):
    async def work(client):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["ask", "search_docs", "check_answer"]
        assert all(tool.annotations.read_only_hint for tool in tools)

        answered = await client.call_tool("ask", {"question": ASK_REFUND})
        assert answered.structured_content["citations"][0]["quote"] == REFUND
        assert json.loads(answered.content[0].text) == answered.structured_content
        found = await client.call_tool("search_docs", {"query": ASK_REFUND, "top_k": 1})
        assert found.structured_content["data"]["passages"][0]["source"] == "refund.md"
        for reply in (answered, found):
            assert not reply.is_error
            assert not any(word in reply.content[0].text for word in ("score", "confidence"))

        closed = await client.call_tool("search_docs", {"query": ASK_SALARY})
        assert (closed.is_error, "98765 dollars" in str(closed)) == (False, False)
        for name, arguments in [
            ("ask", {"question": ASK_SALARY, "user": "alice"}),
            ("ask", {"question": "创建任务：写周报"}),
            ("ask", {"question": "x" * 10_001}),
            ("search_docs", {"query": "x", "top_k": True}),
            ("create_task", {"title": "x"}),
        ]:
            assert (await client.call_tool(name, arguments)).is_error

    session(servers, "bob", work)
    with closing(sqlite3.connect(site.data / "store.db")) as store:
        assert not store.execute("SELECT 1 FROM tasks UNION SELECT 1 FROM approvals").fetchall()


def test_a_client_has_its_own_answer_checked(servers):
    async def work(client):
        given = {"answer": "Visitors can enter.", "sources": ["Visitors cannot enter."]}
        report = (await client.call_tool("check_answer", given)).structured_content
        assert (report["supported"], report["claims"][0]["quotes"]) == (False, given["sources"])
        assert (await client.call_tool("check_answer", {"answer": "x"})).is_error

    session(servers, "bob", work)


def test_new_files_and_lost_groups_hold_on_the_next_call(servers, site):
    async def work(client):
        async def answer(question):
            return (await client.call_tool("ask", {"question": question})).content[0].text

        assert "98765" in await answer(ASK_SALARY)
        site.write("parking.md", "The parking fee is 4321 dollars.")
        site.configure(TEAM.replace('alice = ["hr"]', ""))
        assert "4321" in await answer("What is the parking fee?")
        assert "98765 dollars" not in await answer(ASK_SALARY)

    session(servers, "alice", work)


def test_a_huge_folder_is_followed_in_the_background(servers, site):
    site.write("rooms.md", "".join(f"# R{n}\n\nR{n} is free.\n\n" for n in range(MANY_PASSAGES)))

    async def work(client):
        async def answer():
            return (await client.call_tool("ask", {"question": ASK_PARKING})).content[0].text

        assert "4321 dollars" not in await answer()
        site.write("parking.md", PARKING)
        async with asyncio.timeout(120):
            while "4321 dollars" not in await answer():
                await asyncio.sleep(0.1)

    session(servers, "alice", work)


def test_ctrl_c_ends_it_while_it_waits_for_a_line(servers):
    process = servers.enter_context(Popen(servers.command("mcp"), stdin=PIPE, stdout=PIPE))
    servers.callback(process.kill)
    process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
    process.stdin.flush()
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(10) == -signal.SIGINT
