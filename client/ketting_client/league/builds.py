"""The entries that one worker has built. Each worker builds for itself, and each entry once."""

import asyncio
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from ketting.errors import InvalidInput, KettingError
from ketting.protocol import Code, Refused
from ketting.protocol.leagues import JobSeat
from ketting_client.connection import Connection
from ketting_client.coursework.same_code import fingerprint
from ketting_client.entries.files import read_upload
from ketting_client.league.transfer import download
from ketting_client.matches.entry_admission import EntryAdmission, admit, refused
from ketting_client.matches.rules import Rules
from ketting_client.matches.workers import WorkProcess
from ketting_client.sandbox.box import SandboxError
from ketting_client.sandbox.bubblewrap import Sandbox
from ketting_client.sandbox.trouble import MachineTrouble, machine_errors


class Built(NamedTuple):
    admission: EntryAdmission
    fingerprint: str | None = None


class _KeptBuild(NamedTuple):
    seat: JobSeat
    folder: Path
    built: Built


class Builds:
    def __init__(
        self, connection: Connection, code: str, rules: Rules, sandbox: Sandbox | None, folder: Path
    ) -> None:
        self._download = partial(download, connection, code)
        self._rules, self._sandbox, self._folder = rules, sandbox, folder
        self._built: dict[str, _KeptBuild] = {}
        self._building: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._in_use: Counter[str | None] = Counter()

    async def get(self, seat: JobSeat, process: WorkProcess, strict: bool = False) -> Built:
        assert seat.entry
        async with self._building[seat.entry]:
            if seat.entry not in self._built:
                with machine_errors():
                    folder = Path(mkdtemp(dir=self._folder))
                built = await self._admit(seat, folder / "entry", process, strict)
                self._built[seat.entry] = _KeptBuild(seat, folder, built)
        return self._built[seat.entry].built

    @contextmanager
    def using(self, seats: Sequence[JobSeat]) -> Iterator[None]:
        """Keep the seats' builds meanwhile, and then delete those that failed or were replaced."""
        entries = Counter(seat.entry for seat in seats)
        self._in_use += entries
        try:
            yield
        finally:
            self._in_use -= entries
            self._tidy()

    async def _admit(
        self, seat: JobSeat, folder: Path, process: WorkProcess, strict: bool
    ) -> Built:
        try:
            upload = await self._download(seat.entry or "")
        except Refused as refusal:
            if refusal.code not in (Code.NOT_ALLOWED, Code.BAD_MESSAGE):
                raise
            return _unable(seat.name, f"it can't be fetched: {refusal}")
        terms = (folder, self._rules, self._sandbox, strict)
        try:
            return await process.do(partial(admit_upload, seat.name, upload, *terms))
        except SandboxError:
            raise
        except MachineTrouble as trouble:  # which may be about this entry alone, such as its size
            return _unable(seat.name, f"{trouble}; that is not its fault")

    def _tidy(self) -> None:
        newest: Counter[str] = Counter()
        for seat, _, (admission, _) in self._built.values():
            newest[seat.name] = max(newest[seat.name], seat.version if admission.spec else 0)
        for entry, (seat, folder, _) in list(self._built.items()):
            if seat.version != newest[seat.name] and not self._in_use[entry]:
                shutil.rmtree(folder, ignore_errors=True)
                del self._built[entry], self._building[entry]


async def admit_upload(
    name: str,
    upload: tuple[str, bytes],
    folder: Path,
    rules: Rules,
    sandbox: Sandbox | None,
    strict: bool,
) -> Built:
    try:
        found = read_upload(*upload)
        return Built(await admit(name, found, folder, rules, sandbox, strict), fingerprint(found))
    except InvalidInput as error:
        return Built(refused(name, str(error)))
    except KettingError:  # such as a sandbox that has stopped working
        raise
    except Exception as error:  # noqa: BLE001 (one entry would end every worker that claims it)
        return _unable(name, f"the worker failed on it: {type(error).__name__}: {error}")


def _unable(name: str, cause: str) -> Built:
    """Refuse an entry on this machine only, which leaves it to another worker."""
    return Built(refused(name, cause)._replace(lacks_tool=True))
