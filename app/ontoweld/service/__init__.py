"""The HTTP service."""

from typing import TYPE_CHECKING, Any

from ontoweld.service.server import serve

if TYPE_CHECKING:
    from ontoweld.service.app import create_app

__all__ = ["create_app", "serve"]


def __getattr__(name: str) -> Any:
    # Imported late, so that `serve` can open its port before FastAPI has loaded.
    if name == "create_app":
        from ontoweld.service.app import create_app

        return create_app
    raise AttributeError(name)
