"""How a model's parameters go into stored runs, replays and journals, and come out again."""

from typing import Any

from workbench.sdk.state import State


class Archive:
    """One is made for each file that is read or written. This one changes nothing.

    A model needs its own if it has come to read some value otherwise than a released version did, because a stored
    value must keep the meaning that it ran with.
    """

    def written(self, data: Any) -> Any:
        """From JSON data that holds parameters anywhere in it, what is to be stored."""
        return data

    def read(self, data: Any) -> Any:
        """Undoes `written`. It also takes what was stored before the model had an archive."""
        return data

    def learn_from(self, state: State) -> None:
        """Is shown each checked state in the file, which may tell more of how its parameters were read."""

    def afresh(self, data: Any) -> Any:
        """Data that `read` gave, as new input."""
        return data

    def misreading(self, data: Any) -> str:
        """In words, how data that `read` gave means something else than it would as new input, if it does."""
        return ""
