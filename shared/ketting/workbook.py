"""The cells of an .xlsx or .ods file, as text.

Calamine reads them. It holds a sheet as a full rectangle and ends the process when that doesn't
fit in memory, and a file of 2 KiB can describe a rectangle of billions of cells. So the XML is
measured first, and calamine gets a copy that holds only what was measured.
"""

import io
import re
import zipfile
import zlib
from xml.parsers import expat

from ketting.errors import InvalidInput
from ketting.reasons import Reason

MAX_UNPACKED_BYTES = 8 * 2**20
MAX_CELLS = 100_000
_MAX_PARTS = 500
_MAX_ELEMENTS = 4 * MAX_CELLS
_MAX_TEXT = 500_000
# Every cell can refer to the same long text, and gets a copy of its own.
_MAX_COPIED_TEXT = 16 * 2**20

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNREADABLE = Reason.WORKBOOK_UNREADABLE()
_CELL_NAME = re.compile("([A-Za-z]{1,3})([0-9]{1,9})")
_VALUE = re.compile("value|formula")
_SHEET, _ROW, _CELL = 1, 2, 3
_XLSX_LEVELS = {"row": _ROW, "c": _CELL}
_ODS_LEVELS = {
    "table:table": _SHEET,
    "table:table-row": _ROW,
    "table:table-cell": _CELL,
    "table:covered-table-cell": _CELL,
}

Sheet = list[list[str]]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(data: bytes) -> list[Sheet]:
    """The visible sheets that hold anything. Rows keep their place, so errors can name it."""
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(_measured_copy(data))
        sheets = [
            book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
    except calamine.CalamineError:
        raise InvalidInput(_UNREADABLE) from None
    cells = (cell for sheet in sheets for row in sheet for cell in row)
    if sum(len(cell) for cell in cells if isinstance(cell, str)) > _MAX_TEXT:
        raise _too_large(f"{_MAX_TEXT} characters")
    texts = ([[_text(cell) for cell in row] for row in sheet] for sheet in sheets)
    return [sheet for sheet in texts if any(map(any, sheet))]


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(str(cell).split())


def _measured_copy(data: bytes) -> io.BytesIO:
    copy, size = io.BytesIO(), _Size()
    with zipfile.ZipFile(copy, "w") as measured:
        for name, content in _xml_parts(data).items():
            if name != "mimetype":
                size.add(content)
            measured.writestr(name, content)
    copy.seek(0)
    return copy


def _xml_parts(data: bytes) -> dict[str, bytes]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        parts = [
            part
            for part in archive.infolist()
            if part.file_size and re.fullmatch(r"mimetype|.*\.(xml|rels)", part.filename)
        ]
        if len(parts) > _MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise _too_large(f"{MAX_UNPACKED_BYTES // 2**20} MiB unpacked, in {_MAX_PARTS} parts")
        if any(part.compress_type > zipfile.ZIP_DEFLATED for part in parts):
            raise InvalidInput(_UNREADABLE)
        # With a size to read, a part that understates its own is not unpacked beyond it.
        return {part.filename: archive.open(part).read(part.file_size) for part in parts}
    except InvalidInput:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError):
        raise InvalidInput(_UNREADABLE) from None


class _Size:
    """Counts the cells from A1 to each sheet's last filled row and column, in either format.

    Where XML is odd, the count may be too high but never too low: the place only moves forward,
    and what could send it back unnoticed is refused.
    """

    def __init__(self) -> None:
        self._elements = self._cells = self._text = self._longest = 0

    def add(self, xml: bytes) -> None:
        parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = lambda text: self._add_text(len(text))
        parser.EntityDeclHandler = _refuse_entity
        parser.buffer_text = True
        self._text, self._levels = 0, [0]
        self._formats: set[bool] = set()
        self._new_sheet()
        try:
            parser.Parse(xml, True)
        except expat.ExpatError:
            raise InvalidInput(_UNREADABLE) from None

    def _new_sheet(self) -> None:
        self._row = self._column = self._height = self._width = 0

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > _MAX_ELEMENTS or _count(attributes, "uniqueCount") > MAX_CELLS:
            raise _too_large(f"{MAX_CELLS} cells")
        if level := _level(tag):
            self._formats.add(tag in _ODS_LEVELS)
            if level <= self._levels[-1] or len(self._formats) > 1:
                raise InvalidInput(_UNREADABLE)
            self._levels.append(level)
        if level == _SHEET:
            self._new_sheet()
        elif level == _ROW:
            self._row += _count(attributes, "table:number-rows-repeated") or 1
            self._row = max(self._row, _count(attributes, "r"))
        elif level == _CELL:
            self._open_cell(attributes)
        elif self._levels[-1] == _CELL:
            self._fill()
            self._add_text(_count(attributes, "text:c"))  # a run of spaces

    def _open_cell(self, attributes: dict[str, str]) -> None:
        row, column = _place(attributes.get("r", "A1"))
        self._column += _count(attributes, "table:number-columns-repeated") or 1
        self._row, self._column = max(self._row, row), max(self._column, column)
        if values := [text for key, text in attributes.items() if _VALUE.search(key)]:
            self._fill()
            self._add_text(sum(map(len, values)))

    def _close(self, tag: str) -> None:
        if level := _level(tag):
            self._levels.pop()
        if level == _ROW:
            self._column = 0
        if level == _CELL or (tag.rpartition(":")[2] == "si" and self._levels == [0]):
            self._text = 0

    def _fill(self) -> None:
        self._cells -= self._height * self._width
        self._height = max(self._height, self._row)
        self._width = max(self._width, self._column)
        self._cells += self._height * self._width
        self._check()

    def _add_text(self, length: int) -> None:
        self._text += length
        self._longest = max(self._longest, self._text)
        self._check()

    def _check(self) -> None:
        if self._cells > MAX_CELLS:
            raise _too_large(f"{MAX_CELLS} cells, from A1 to the last filled row and column")
        if self._cells * self._longest > _MAX_COPIED_TEXT:
            raise _too_large(f"{_MAX_COPIED_TEXT // self._cells} characters in a cell")


def _level(tag: str) -> int:
    return _ODS_LEVELS.get(tag) or _XLSX_LEVELS.get(tag.rpartition(":")[2], 0)


def _count(attributes: dict[str, str], name: str) -> int:
    digits = re.sub("[^0-9]", "", attributes[name]) if name in attributes else ""
    return int(digits.lstrip("0")[:18] or 0)


def _place(cell_name: str) -> tuple[int, int]:
    """The row and the column, from 1.

    >>> _place("AB7")
    (7, 28)
    """
    if not (name := _CELL_NAME.fullmatch(cell_name)):
        raise InvalidInput(_UNREADABLE)
    column = 0
    for letter in name[1].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(name[2]), column


def _refuse_entity(*_: object) -> None:
    raise InvalidInput(_UNREADABLE)


def _too_large(limit: str) -> InvalidInput:
    return InvalidInput(Reason.WORKBOOK_TOO_LARGE(what=limit))
