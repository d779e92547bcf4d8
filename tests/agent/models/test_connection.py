import asyncio

from agent.models.connection import http_client

WAITING = 120  # more than a bare transport allows


def test_many_runs_may_wait_on_a_local_model_at_once():
    async def main():
        everyone = asyncio.Barrier(WAITING)

        async def reply(reader, writer):
            await reader.readuntil(b"\r\n\r\n")
            await everyone.wait()
            writer.write(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
            writer.close()

        server = await asyncio.start_server(reply, "127.0.0.1", 0, backlog=WAITING)
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            async with http_client(url) as client, asyncio.timeout(20):
                return await asyncio.gather(*(client.get(url) for _ in range(WAITING)))
        finally:
            server.close()

    assert {each.status_code for each in asyncio.run(main())} == {204}
