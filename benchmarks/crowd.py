"""Many clients that each ask again as soon as they are answered, on connections that they keep.

They share the server's cores, so they are one thread that does as little as it can.
"""

import asyncio
import json
import re
import time
from collections.abc import Iterator, Sequence

HEAD = b"POST /api/observe HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"


async def client(port: int, bodies: Iterator[bytes]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for body in bodies:
        writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (HEAD, len(body), body))
        head = await reader.readuntil(b"\r\n\r\n")
        answered = re.match(rb"HTTP/1.1 200 .*Content-Length: (\d+)", head, re.DOTALL)
        assert answered, head
        await reader.readexactly(int(answered[1]))
    writer.close()


def requests_a_second(port: int, clients: int, model: str, prompts: Sequence[str]) -> float:
    bodies = iter([json.dumps({"model": model, "prompt": text}).encode() for text in prompts])

    async def everyone() -> None:
        await asyncio.gather(*(client(port, bodies) for _ in range(clients)))

    began = time.perf_counter()
    asyncio.run(everyone())
    return len(prompts) / (time.perf_counter() - began)
