"""A cached property that takes no lock."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from ontoweld.progress import checkpoint

if TYPE_CHECKING:
    lazy = cached_property
else:

    class lazy(cached_property):
        """Before Python 3.12, all instances share one lock for each `cached_property`, so a huge
        request would hold up every small one. Computing a value twice does no harm."""

        def __get__(self, instance: Any, owner: Any = None) -> Any:
            if instance is None:
                return self
            checkpoint()  # Some of these values take long.
            return vars(instance).setdefault(self.attrname, self.func(instance))
