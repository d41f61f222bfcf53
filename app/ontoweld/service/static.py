"""The review page, the examples and the API's documentation. None needs the API key.

Every link in them is relative, so they work behind a proxy with a path prefix.
"""

from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import JSONResponse
from starlette.staticfiles import StaticFiles

from ontoweld.service.access import base_url
from ontoweld.service.middleware import POLICY
from ontoweld.service.openapi import SECURITY_SCHEMES
from ontoweld.settings import Settings

_PACKAGE = Path(__file__).parents[1]


def add_static_routes(app: FastAPI, settings: Settings) -> None:
    page = StaticFiles(directory=_PACKAGE / "service" / "page", check_dir=False)
    in_wheel = _PACKAGE / "examples"
    examples = in_wheel if in_wheel.is_dir() else _PACKAGE.parents[1] / "examples"

    async def index(request: Request) -> Response:
        return await page.get_response("index.html", request.scope)

    async def docs() -> Response:
        response = get_swagger_ui_html(
            openapi_url="openapi.json",
            title=f"{app.title} API",
            swagger_js_url="docs/swagger-ui-bundle.js",
            swagger_css_url="docs/swagger-ui.css",
            swagger_favicon_url="docs/favicon.png",
            swagger_ui_parameters={"validatorUrl": None},
        )
        inline = POLICY.replace("-src 'self';", "-src 'self' 'unsafe-inline';", 2)
        response.headers["Content-Security-Policy"] = inline
        return response

    def schema(request: Request) -> Response:
        document = app.openapi()
        components = document["components"] | {"securitySchemes": SECURITY_SCHEMES}
        servers = [{"url": base_url(request, settings)}]
        return JSONResponse(document | {"components": components, "servers": servers})

    for path in ("/", "/match"):
        app.add_api_route(path, index, methods=["GET", "HEAD"], include_in_schema=False)
    app.add_api_route("/docs", docs, include_in_schema=False)
    app.add_api_route("/openapi.json", schema, include_in_schema=False)
    app.mount("/page", page)
    app.mount("/examples", StaticFiles(directory=examples, check_dir=False))
    app.mount("/docs", StaticFiles(directory=str(files("fastapi_offline") / "static")))
