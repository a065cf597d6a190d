"""The local server. It runs code, so it answers only this machine, only its own page, and only with the token."""

import asyncio
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import ValidationError
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from gdbridge.errors import GdbridgeError
from gdbridge.explorer.simulator import Simulator, State
from gdbridge.files import MEGABYTE

ADDRESS = "127.0.0.1"
SIZE_LIMIT = 2 * MEGABYTE


class Server:
    """The simulator's HTTP server. It listens as soon as it is made, and answers requests inside a `with` block."""

    def __init__(self, simulator: Simulator, port: int = 0) -> None:
        try:
            self._sockets = bind_sockets(port, ADDRESS)
        except OSError as error:
            raise GdbridgeError(f"Port {port} cannot be used: {error.strerror}. Leave --port out.") from None
        port = self._sockets[0].getsockname()[1]
        self.simulator = simulator
        self.origin = f"http://{ADDRESS}:{port}"
        self.hosts = {name + f":{port}" * (port != 80) for name in (ADDRESS, "localhost")}
        self.token = secrets.token_urlsafe(24)
        self.ticket: str | None = secrets.token_urlsafe(24)
        # A search for the cause has a thread of its own, so that it does not delay the updates during a drag.
        self.threads = {examine: ThreadPoolExecutor(1) for examine in (False, True)}

    @property
    def url(self) -> str:
        return f"{self.origin}/?token={self.token}"

    @property
    def launch_url(self) -> str:
        """An address for starting the browser, which works once and redirects to `url`.

        Other users of the machine can read a browser's command line, so the token is kept out of it.
        """
        return f"{self.origin}/launch?token={self.ticket}"

    def __enter__(self) -> "Server":
        self._loop, self._stop = asyncio.new_event_loop(), asyncio.Event()
        # In a thread, so that a signal never lands in the middle of the event loop.
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._serve()], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        for thread in self.threads.values():
            thread.shutdown(wait=False, cancel_futures=True)
        self._loop.close()

    async def _serve(self) -> None:
        routes = [("/", _Page), ("/launch", _Launch), ("/view", _View)]
        application = Application(routes, server=self, log_function=lambda _: None, default_handler_class=_Guarded)
        server = HTTPServer(application, max_body_size=SIZE_LIMIT, body_timeout=30)
        server.add_sockets(self._sockets)
        await self._stop.wait()
        server.stop()
        await server.close_all_connections()
        unanswered = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unanswered:
            task.cancel()
        await asyncio.gather(*unanswered, return_exceptions=True)


class _Guarded(RequestHandler):
    """A handler that refuses any request with the wrong host, origin or token."""

    @property
    def server(self) -> Server:
        return self.settings["server"]  # type: ignore[no-any-return]

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")

    def secret(self) -> str | None:
        return self.server.token

    def prepare(self) -> None:
        """Refuse the request unless its Host, Origin and token are right.

        Checking Host stops a site whose name is made to point at this machine. Checking Origin stops other pages in the
        same browser.
        """
        host, secret = self.request.headers.get("Host"), self.secret()
        given = self.request.headers.get("X-Token") or self.get_query_argument("token", "")
        if host not in self.server.hosts or self.request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            self.refuse(403, "The simulator answers only its own page.")
        elif not (secret and secrets.compare_digest(given.encode(), secret.encode())):
            self.refuse(403, "The token is missing or out of date. Open the address that gdbridge explore printed.")

    def refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(reason.encode(errors="replace"))

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        fault = "gdbridge itself failed on this request. The terminal has the details."
        self.refuse(status_code, fault if status_code == 500 else "The simulator has no such page.")


class _Launch(_Guarded):
    def secret(self) -> str | None:
        return self.server.ticket

    def get(self) -> None:
        self.server.ticket = None
        self.redirect(f"/?token={self.server.token}")


class _Page(_Guarded):
    async def get(self) -> None:
        nonce = secrets.token_urlsafe(16)
        own = f"script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; connect-src 'self'; img-src data:"
        self.set_header(
            "Content-Security-Policy", f"default-src 'none'; {own}; frame-ancestors 'none'; base-uri 'none'"
        )
        loop = asyncio.get_running_loop()
        self.finish(
            await loop.run_in_executor(self.server.threads[False], self.server.simulator.page, nonce, SIZE_LIMIT)
        )


class _View(_Guarded):
    async def post(self) -> None:
        try:
            state = State.model_validate_json(self.request.body)
            thread = self.server.threads[state.examine]
            self.finish(await asyncio.get_running_loop().run_in_executor(thread, self.server.simulator.view, state))
        except ValidationError as error:
            fault = error.errors()[0]
            self.refuse(400, f"The request cannot be read: {'.'.join(map(str, fault['loc']))} {fault['msg']}.")
        except GdbridgeError as error:
            self.refuse(400, str(error))
        except asyncio.CancelledError:  # the server is stopping; tornado would print a traceback
            return
