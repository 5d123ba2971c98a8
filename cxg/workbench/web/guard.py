"""What every request must pass before a route sees it, and the headers that every answer gets."""

from collections.abc import Iterable
from ipaddress import ip_address
from socket import gethostname
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 1 << 20
TOO_LARGE = f"the request is past the limit of {MAX_BODY_BYTES:,} bytes"

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Hosts:
    """The names that the server answers to, so that no other site can point its own name at it.

    >>> "[::1]:8000" in Hosts(), "example.org" in Hosts(), "192.0.2.1:80" in Hosts("0.0.0.0")
    (True, False, True)
    """

    def __init__(self, address: str = "127.0.0.1", more: Iterable[str] = ()) -> None:
        self.any_address = address in ("0.0.0.0", "::")
        own = [gethostname()] if self.any_address else []
        self.names = {name.lower() for name in (*_LOOPBACK, address, *own, *more)}

    def __contains__(self, header: str) -> bool:
        try:
            name = urlsplit(f"//{header}").hostname or ""
            return name in self.names or (self.any_address and bool(ip_address(name)))
        except ValueError:
            return False


class Guard:
    """Middleware that checks the host name and the body's size, and sets the headers."""

    def __init__(self, app: ASGIApp, hosts: Hosts) -> None:
        self.app, self.hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, TOO_LARGE)
            return message

        async def hardened(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if scope["type"] == "http" and Headers(scope=scope).get("host", "") not in self.hosts:
            cause = "this server does not answer to that host name: name it with --allow-host"
            app = JSONResponse({"error": cause}, 400)
        await app(scope, limited, hardened)
