"""A callback that no signal handler's exception can escape from."""

import threading
from collections.abc import Callable, Generator
from operator import attrgetter
from typing import Any

__all__ = ["Guard"]


class Guard(threading.local):
    """Calls `answer` with one argument. If that raises, tells `interrupted` and returns 0.

    Python runs pending signal handlers as a function is entered, before any ``try`` in it. So a
    Ctrl-C that came while Prolog ran would be raised where nothing can catch it. Calling a `Guard`
    runs only C code until it resumes a generator, which is inside its ``try`` already.
    """

    __call__: Any = property(attrgetter("handler"))

    def __init__(
        self, answer: Callable[[Any], Any], interrupted: Callable[[BaseException], None]
    ) -> None:
        self._answer = answer
        self._interrupted = interrupted
        self.handler = self._waiting()

    def _waiting(self) -> Callable[[Any], Any]:
        server = self._serve()
        next(server)
        return server.send

    def _serve(self) -> Generator[Any, Any, None]:
        result: Any = 0
        nested = None
        while True:
            try:
                while True:
                    argument = yield result
                    nested = nested or self._waiting()
                    own, self.handler = self.handler, nested
                    try:
                        result = self._answer(argument)
                    finally:
                        self.handler = own
            except GeneratorExit:
                return
            except BaseException as error:
                self._interrupted(error)
                result = 0
