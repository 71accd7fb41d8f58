"""The server: a route for each kind of request, the shelf and the static files; and its start and stop."""

import contextlib
import json
import mimetypes
import os
import re
import socket
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import get_type_hints

import uvicorn
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response, StreamingResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hatlab.core.page import Request
from hatlab.runtime.errors import InputError, whole_number
from hatlab.runtime.files import FilePath
from hatlab.runtime.limits import Limit
from hatlab.web.jobs import Jobs
from hatlab.web.routes import routes
from hatlab.web.shelf import Files, Listing

USUAL_PORT = 8428
_LOOPBACK = "127.0.0.1"
REQUEST_BYTES = Limit("bytes in a request", 64_000)

# Any port, so that a tunnel works. Another name may be a stranger's site that resolves to loopback.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@contextlib.contextmanager
def running(paths: Iterable[FilePath], port: int | None) -> Iterator[str]:
    """The address of a server that has its own thread, and so also runs beside a notebook's event loop."""
    files = Files(paths)
    with _listening(port) as listener, contextlib.closing(Jobs()) as jobs:
        config = uvicorn.Config(
            _app(files, jobs),
            log_config=None,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        finally:
            jobs.close()  # first, so that the answers being streamed come to an end
            server.should_exit = True
            thread.join()


def _listening(port: int | None) -> socket.socket:
    wanted = USUAL_PORT if port is None else whole_number("the port", port, 0, 65535)
    try:
        listener = socket.create_server((_LOOPBACK, wanted))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = os.strerror(error.errno).lower() if error.errno else error
        raise InputError(f"cannot listen on port {port}: {cause}. Choose another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer waits 40 ms
    return listener


def _app(files: Files, jobs: Jobs) -> FastAPI:
    # FastAPI's own API pages would load scripts from elsewhere.
    app = FastAPI(title="hatlab", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    app.add_middleware(Guard)

    def add_route(path: str, kind: type[Request]) -> None:
        def ask(request: kind) -> StreamingResponse:  # type: ignore[valid-type]
            lines = jobs.lines(path, request, files.shelf())
            return StreamingResponse(lines, media_type="application/x-ndjson")

        answer = {"model": get_type_hints(kind.answer)["return"], "description": "The last line's `answer`"}
        app.post(f"/api/{path}", name=path, description=kind.__doc__, responses={200: answer})(ask)

    for path, kind in routes().items():
        add_route(path, kind)

    @app.get("/api/shelf")
    def shelf() -> Listing:
        return files.shelf().listing()

    @app.exception_handler(RequestValidationError)
    def refuse(_: object, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:]))[:100] or "the request"
        body = json.dumps({"error": f"{place}: {first['msg']}"})
        return Response(body, 422, media_type="application/json")

    for suffix, media_type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
        mimetypes.add_type(media_type, suffix)  # the Windows registry often has these wrong
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app


class Guard:
    """Only this machine's own page may use the server."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (_refusal(Headers(scope=scope)) or self._app)(scope, receive, send_with_headers)


def _refusal(headers: Headers) -> JSONResponse | None:
    host = headers.get("host", "")
    if not _OWN_HOST.fullmatch(host):
        return JSONResponse({"error": "hatlab answers only at 127.0.0.1 and localhost"}, 403)
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return JSONResponse({"error": "hatlab answers only its own page"}, 403)
    if "transfer-encoding" in headers:
        return JSONResponse({"error": "a request must state its length"}, 411)
    if (length := int(headers.get("content-length", 0))) > REQUEST_BYTES.most:
        return JSONResponse({"error": str(REQUEST_BYTES.passed(length))}, 413)
    return None
