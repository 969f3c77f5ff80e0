"""Data that cannot be changed, so that a run can share it with any caller. `copy.deepcopy` gives it back as plain."""

from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("this belongs to a run and cannot be changed; make a copy with copy.deepcopy")


class FrozenDict(dict[Any, Any]):
    """It is a dict so that JSON, TOML and the checks of fields take it for one."""

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[Any, Any]]]:
        return dict, (dict(self),)


class FrozenList(list[Any]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[type, tuple[list[Any]]]:
        return list, (list(self),)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be made writeable again. The array's memory is not copied."""
    return np.asarray(array.data.toreadonly())


def frozen(data: Any) -> Any:
    """A frozen copy of nested dicts and lists. Arrays among them become read-only views, and are not copied."""
    if isinstance(data, FrozenDict | FrozenList):
        return data
    if isinstance(data, Mapping):
        return FrozenDict((key, frozen(value)) for key, value in data.items())
    if isinstance(data, list | tuple):
        return FrozenList(map(frozen, data))
    return read_only(data) if isinstance(data, np.ndarray) else data
