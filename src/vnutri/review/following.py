"""A batch's tables follow what is changed on the page."""

import threading

from vnutri.common.errors import VNutriError
from vnutri.output.cards import Cards
from vnutri.output.summary import DayLines, batch_tables
from vnutri.records import tables

_QUIET_S = 0.5


class Follower:
    """Writes them a moment after a change, in a thread of its own, so that no correction waits.
    They are made from the results as they are, so the next start makes up for a write that a
    crash cut off."""

    def __init__(self, cards: Cards) -> None:
        self.cards, self._days = cards, DayLines()
        self.problem = ""
        """Why a table is out of date, if one is."""
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()

    def write_soon(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(_QUIET_S, self._write)
            self._timer.start()

    def finish(self) -> None:
        """Returns when all that was asked for is written."""
        with self._lock:
            timer, self._timer = self._timer, None
        if timer and timer.is_alive():
            timer.cancel()
            self._write()

    def _write(self) -> None:
        try:
            if not self.cards.roster():
                return
            with tables.locked(self.cards.out) as written:
                cards = self.cards.all()
                users = written.update(batch_tables(cards, self._days))
                self.cards.store(cards)
            self.problem = " ".join(
                f"{name} has been edited, so it does not follow the corrections. Move or rename "
                "it, and it is written anew."
                for name in users
            )
        except VNutriError as error:
            self.problem = f"The batch's tables are out of date. {error}"
