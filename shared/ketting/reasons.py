"""The causes that people meet, each under a key that a client can translate by."""

from enum import Enum

from ketting.errors import Cause
from ketting.text import shortened


class Reason(Enum):
    """A cause's text. Its name in lower case is an `error`'s `reason`, and so never changes.

    >>> Reason.UNKNOWN_ROOM(code="k7m2qx")[:3]
    ("there is no room 'k7m2qx'", 'unknown_room', {'code': 'k7m2qx'})
    """

    def __call__(self, **args: str | int) -> Cause:
        shown = {key: shortened(arg) if isinstance(arg, str) else arg for key, arg in args.items()}
        return Cause(self.value.format_map(shown), self.name.lower(), shown)

    # Names
    NAME_TOO_LONG = "a name has at most {n} characters"
    NAME_UNPRINTABLE = "a name holds only printable characters"
    NAME_BLANK = "a name needs at least one visible character"
    NAME_INVISIBLE = "a name can't hold a character that shows nothing"
    NAME_LOOKS_ALIKE = "that name looks too much like '{name}'"
    NAME_OF_HOUSE_BOT = "'{name}' is reserved for a house bot"
    NAME_RESERVED = "'{name}' is reserved for the server's own use"
    NAME_BANNED = "the operator has banned '{name}'"
    NAME_ERASED = "the operator has erased this name"
    PASSWORD_WANTED = "this server asks for its password"
    # Looking things up
    UNKNOWN_PLAYER = "nobody is called '{name}'"
    UNKNOWN_ROOM = "there is no room '{code}'"
    UNKNOWN_TOURNAMENT = "there is no tournament '{code}'"
    LESSON_CLOSED = "this lesson is over, and only its host and its players can see it"
    TABLE_SEALED = "this table is closed until the tournament is over"
    # In a room
    GAME_OVER = "the game is over"
    ALREADY_OUT = "you are already out"
    RESIGNED = "you have resigned"
    KICKED = "the host has removed you from this room"
    SEATS_KEPT = "the seats in this room are kept for other players"
    NO_SEAT = "'{name}' has no seat in this room"
    SEATS_EMPTY = "too few players: {seated} seated, and it takes {n}"
    AMONG_EQUALS = "in this room, no player has a say over another"
    SCHEDULE_DECIDES = "a tournament's schedule says who plays"
    NO_REMATCH = "a rematch follows a game that has been played out"
    NO_MOVE_TO_TAKE_BACK = "you have no move to take back"
    TOO_MANY_TAKEBACKS = "this game has had all the takebacks that it can hold"
    CHAT_LENGTH = "a chat line has 1 to {n} characters"
    CHAT_FOR_PLAYERS = "only the players and the host can chat"
    CHAT_OFF = "the host has switched chat off"
    MUTED = "the host has muted you"
    # Finding rivals
    QUEUE_PAUSED = "you often left a game before your first move; queue again in {n} min"
    CHALLENGE_ONESELF = "you can't challenge yourself, or anybody twice"
    CHALLENGE_OVER = "this challenge is no longer open"
    CHALLENGE_NOT_RATED = "a game from a position, or on puzzles that may be known, can't be rated"
    TOO_MANY_CHALLENGES = "you have {n} challenges waiting; withdraw one first"
    CHALLENGES_UNANSWERED = "'{name}' has not accepted {n} challenges of yours in the last day"
    RATED_TOO_OFTEN = "'{name}' and '{other}' have had {n} rated challenges in the last day"
    # Settings
    NO_OPEN_CELL = "the board has no open cell"
    TOO_FEW_CELLS = "{seats} seats need {n} open cells, and this board has {cells}"
    TOO_MANY_BOARDS = "give at most {n} boards"
    RACE_ROUNDS = "a race has 1 to {n} rounds"
    ROUNDS = "rounds is 1 to {n}"
    TITLE_TOO_LONG = "a title has at most {n} characters"
    # Tournaments and leagues
    NOT_ORGANISER = "only the {what}'s organiser can do that"
    NOT_OPENER = "only whoever opened a {what} chooses co-organisers"
    TOO_MANY_CO_ORGANISERS = "a {what} has at most {n} co-organisers"
    TOO_MANY_ENTRANTS = "a {what} has at most {n} entrants"
    ROSTER_TOO_LONG = "a roster has at most {n} names"
    NOT_ON_ROSTER = (
        "'{name}' is not on the roster; use your first and last name as the organiser has them"
    )
    ROSTER_LINE_TAKEN = "'{name}' has already entered under your name on the roster"
    START_PASSED = "the start time has passed"
    START_TOO_FAR = "the start time is more than a year away"
    LATE_ENTRY = "late entry needs Swiss pairing, or two seats and everyone meeting everyone"
    TOURNAMENT_STARTED = "the tournament has started"
    TOURNAMENT_OVER = "the tournament is over"
    NOT_ENTERED = "'{name}' has not entered this tournament"
    WITHDRAWN = "you have withdrawn from this tournament"
    REMOVED_FROM_TOURNAMENT = "the organiser has removed you from this tournament"
    REMOVED_FROM_LEAGUE = "the organiser has removed you from this league"
    LEAGUE_CLOSED = "the operator has closed this league"
    DEADLINE_PASSED = "the hand-in is closed: the deadline has passed"
    FINAL_BEGUN = "the hand-in is closed: the final has begun"
    LATE_WHILE_WAITING = (
        "the deadline has passed, and your entry waits to be built: only if it fails can you hand "
        "in another"
    )
    FINAL_PLAYED = "reopening discards the final's standings; games played so far: {n}"
    NOTHING_HANDED_IN = "'{name}' has handed in nothing"
    FILE_GONE = "that version's file is no longer kept"
    GAME_GONE = "that game has not been played, or is no longer kept"
    # Groups
    UNKNOWN_GROUP = "there is no group '{code}'"
    FOR_MEMBERS = "this is only for the members of its group"
    UNKNOWN_INVITATION = "that is no invitation, or it has been replaced"
    INVITATION_USED = "that invitation has been used; ask for a new one"
    MEMBER_ALREADY = "'{name}' is a member of that group already"
    ORGANISER_NO_MEMBER = "'{name}' is or was an organiser of that group, and can't be a member"
    MEMBER_NO_ORGANISER = "'{name}' is a member of this group, and can't be an organiser"
    GROUP_DECIDES = "its group has the roster and the organisers"
    TOO_MANY_GROUPS = "a name can have {n} groups"
    TOO_MANY_EVENTS = "a group has at most {n} events"
    TOO_MANY_SETS = "a group keeps at most {n} sets of puzzles"
    STUDENT_ID_TWICE = "the student number '{id}' is there twice"
    NO_TITLE = "give it a title"
    PROJECTOR_EXPIRED = "that link is wrong, or its lesson is over"
    # Keeping the peace
    BLOCK_ONESELF = "you can't block yourself"
    TOO_MANY_BLOCKS = "you have blocked {n} players; unblock one first"
    REPORT_ONESELF = "you can't report yourself"
    REPORT_LENGTH = "a report has 1 to {n} characters"
    TOO_MANY_REPORTS = "the operator has yet to read your {n} reports of the last day"
    UNKNOWN_REPORT = "there is no report '{code}'"
    ADDRESS_SHUT = "for now, a new name from this network needs an invitation to a group"
    ADDRESS_UNKNOWN = "no address is kept for '{name}'; that takes a new attempt to sign in"
    # Web Push
    UNKNOWN_PUSH_SERVICE = "this server sends nothing to that browser's push service"
    # Files
    FILE_EMPTY = "the file is empty"
    PIECE_MISSING = "a piece of the file is missing: send it again from the start"
    NO_TEXT = "this is no text: save the list as CSV, .xlsx or .ods"
    TEXT_TOO_LONG = "the text is over the limit of {n} KiB"
    WORKBOOK_UNREADABLE = (
        "this is not an .xlsx or .ods file that can be read: save it as CSV or plain text"
    )
    WORKBOOK_TOO_LARGE = "the workbook is larger than the limit of {what}"
    NO_NAMES = "there are no names in it"
    NO_SUCH_COLUMN = "the file has no column {n}"
    NO_TABLE = "the file holds no table of numbers"
    TOO_MANY_TABLES = "the file has more tables than the limit of {n}"
    PUZZLES_TOO_LARGE = "the puzzles are over the limit of {n} KiB"
    TABLE_RAGGED = "the table is ragged: this row has length {n}, and {what} has {first}"
    TABLE_ONE_ROW = "this table has only one row; take out the gap or the words beside it"
    TABLE_NUMBERED_ROWS = (
        "the first column looks like row numbers; delete it, or name the columns A, B, C to keep it"
    )
    TABLE_NUMBERED_COLUMNS = (
        "the first row looks like column numbers; delete it, or name the columns A, B, C to keep it"
    )
    TABLE_SUM_ROW = "the last row is the sum of the others; delete it, or move it up to keep it"
    TABLE_SUM_COLUMN = (
        "the last column is the sum of the others; "
        "delete it, or name the columns A, B, C to keep it"
    )
    CELL_EMPTY = "the cell is empty"
    CELL_NO_NUMBER = "'{cell}' is not a number"
    CELL_NOT_WHOLE = "'{cell}' is not a whole number; write no fractions or thousands marks"
    CELL_TOO_LARGE = "'{cell}' is too large"
    NO_WORDS = "the file holds no words"
    TOO_MANY_WORDS = "{found} words, and the limit is {n}"
    TOO_FEW_WORDS = (
        "a list needs {n} different words of two or more different letters, "
        "and this one has {found}"
    )
    WORD_LENGTH = "a word has 1 to {n} letters, unlike '{word}'"
    NOT_A_LETTER = "'{letter}' in '{word}' is not a letter with a capital"
    # The server's limits
    TOO_OFTEN = "too many {what}; try again in {n} s"
    SERVER_FULL = "the server is full, at {n} unfinished rooms"
    TOO_MANY_ROOMS = "you are in {n} unfinished rooms; finish or leave one first"
    TOO_MANY_SPECTATORS = "the room already has {n} spectators"
    TOO_MANY_WAITING = "you have {n} tournaments that have not started; stop one"
    TOO_MANY_RUNNING = "you have {n} tournaments that run or have a start time; stop one"
    TOO_MANY_REVIEWS = "too many games are being reviewed; try again in a moment"
    TOO_LONG_TO_REVIEW = "this game is over {n} turns long; `ketting analyse` takes it"
    NO_HOUSE_BOTS = "this server has no house bots"
    HOUSE_BOTS_BUSY = "all house bots are busy"
