"""What the reader cannot settle for itself, gathered so that one refusal asks it all."""

from collections.abc import Iterator
from contextlib import contextmanager

from rocnb.errors import InputError


class Questions:
    """A step that asks goes on with the likeliest answer, so that later steps can ask too."""

    def __init__(self) -> None:
        self._open: dict[str, InputError] = {}

    def ask(self, question: str | InputError) -> None:
        """Say what was found and where; then, on a line of its own, what answers it."""
        self._open[str(question)] = InputError(question) if isinstance(question, str) else question

    def add(self, lines: str, *, to: str) -> None:
        """Say more under the question that begins with these words."""
        for asked in self._open:
            if lines and asked.startswith(to):
                self._open[asked] = InputError(f"{asked}\n{lines}")

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """A refusal inside ends only this block, and is asked with the rest."""
        try:
            yield
        except InputError as refusal:
            self.ask(refusal)

    def settle(self) -> None:
        """Stop here if anything is open."""
        asked, self._open = list(self._open.values()), {}
        if len(asked) == 1:
            raise asked[0] from None
        if asked:
            numbered = (f"{i}. " + str(one).replace("\n", "\n   ") for i, one in enumerate(asked, 1))
            raise InputError("\n\n".join([f"There are {len(asked)} things to settle.", *numbered])) from None
