"""`reviewlens serve`."""

import re
import socket
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from reviewlens.errors import ReviewlensError
from reviewlens.files import PathLike
from reviewlens.progress import log
from reviewlens.store.database import check_study
from reviewlens.views.chart import vega_script
from reviewlens.web.api import api
from reviewlens.web.guard import Guard, is_loopback
from reviewlens.web.uploads import Uploads

_STATIC = Path(__file__).parent / "static"


def create_app(study: PathLike, token: str | None = None) -> FastAPI:
    """The study need not exist yet."""
    check_study(Path(study), may_be_new=True)
    # FastAPI's own documentation pages load their scripts from the network.
    app = FastAPI(
        title="reviewlens",
        version=version("reviewlens"),
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False},
    )
    app.state.study = Path(study).absolute()
    app.state.uploads = Uploads(app.state.study)
    app.add_middleware(Guard, token=token)
    app.include_router(api)
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.exception_handler(ReviewlensError)
    def explain(_: Request, error: ReviewlensError) -> Response:
        return JSONResponse({"detail": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    def explain_invalid(_: Request, error: RequestValidationError) -> Response:
        """Without the input itself, which may be huge."""
        reasons = (
            f"{'.'.join(map(ascii, own['loc']))}: {own['msg']!a}".replace("'", "")
            for own in error.errors()[:5]
        )
        return JSONResponse({"detail": "; ".join(reasons)[:2000]}, 422)

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.get("/base.css", include_in_schema=False)
    def styles_shared_with_the_report() -> Response:
        return FileResponse(_STATIC.parents[1] / "views" / "templates" / "base.css")

    @app.get("/vega.js", include_in_schema=False)
    def vega() -> Response:
        return Response(vega_script(), media_type="text/javascript")

    return app


def serve(
    study: PathLike, host: str = "127.0.0.1", port: int = 8000, token: str | None = None
) -> None:
    """Until interrupted. Port 0 takes any free one."""
    if token is None and not is_loopback(host):
        raise ReviewlensError(f"Others could reach {host}. Give --token, or set REVIEWLENS_TOKEN.")
    if token is not None and not re.fullmatch(r"[\w.~-]{8,200}", token, re.ASCII):
        raise ReviewlensError("That token will not do. Use 8 or more letters, digits, - or _.")
    app = create_app(study, token)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise ReviewlensError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another --port."
        ) from error
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    log.info("Open %s%s (Ctrl-C stops it)", address, "?token=TOKEN, with your token" * bool(token))
    uvicorn.Server(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")).run(
        [listener]
    )
