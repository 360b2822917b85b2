"""What the line client needs of each game."""

from abc import ABC, abstractmethod

from ketting.protocol import Player, Snapshot
from ketting_client.terminal.session.room_session import RoomSession, Update


class GameView(ABC):
    """One room's game: how it is shown, and what the lines mean that are no command."""

    def __init__(self, session: RoomSession) -> None:
        self.session = session

    @property
    def room(self) -> Snapshot:
        assert self.session.room
        return self.session.room

    @property
    def players(self) -> tuple[Player, ...]:
        """The players by seat, as they are shown."""
        return self.session.shown(self.room).players

    @property
    @abstractmethod
    def expects_input(self) -> bool:
        """Whether the game is waiting for this person."""

    @abstractmethod
    def help(self) -> list[str]: ...

    @abstractmethod
    def picture(self) -> list[str]:
        """Show the game as it stands."""

    @abstractmethod
    def after(self, update: Update) -> list[str]:
        """Return what to show on top of an update's news."""

    @abstractmethod
    async def play(self, line: str) -> None: ...

    def in_words(self) -> list[str]:
        """Tell the picture for a screen reader."""
        return self.picture()

    def claims(self, line: str) -> bool:
        """Whether the line is an answer, even though it starts like a command."""
        return False
