"""A sheet with new columns, as `.xlsx`.

The cells are put into the XML of the user's own workbook, and every other part is copied. To load
and save it with openpyxl would drop the formulas' results, the charts and the pictures.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from lxml import etree

from ontoweld.errors import LimitError, ParseError
from ontoweld.io import tables, xmlsafe
from ontoweld.io.sheet_writing import Additions, Cell, merged
from ontoweld.io.sheets import Sheet, column_letters, column_number
from ontoweld.progress import checked, checkpoint

MAX_ROWS, MAX_CHARACTERS = 1 << 20, 32_767  # as in Excel

_OFFICE = "http://schemas.openxmlformats.org"
_MAIN = f"{_OFFICE}/spreadsheetml/2006/main"
_LINKS = f"{_OFFICE}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_WORKBOOK, _NEW_SHEET = "xl/workbook.xml", "xl/worksheets/sheet1.xml"
_BOLD = "1"  # the second style below
_NEW_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
    '<Default Extension="rels"'
    ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/{_WORKBOOK}" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/{_NEW_SHEET}" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="{_WORKBOOK}"/>'
    "</Relationships>",
    _WORKBOOK: f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
    '<sheets><sheet name="Terms" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_LINKS}/worksheet" Target="worksheets/sheet1.xml"/>'
    f'<Relationship Id="rId2" Type="{_LINKS}/styles" Target="styles.xml"/></Relationships>',
    "xl/styles.xml": f'<styleSheet xmlns="{_MAIN}"><fonts count="2">'
    '<font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="2"><xf xfId="0"/><xf fontId="1" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>",
}
_NUMBER = re.compile(r"0|-?[1-9]\d{0,10}|-?(?=.{3,11}$)(?!0\.0000)(?:0|[1-9]\d*)\.\d*[1-9]", re.A)
"""Those that a spreadsheet shows just as they are written here."""
_SPECIAL = re.compile("[&<>\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_REFERENCE = re.compile(r"([A-Z]+)(\d+)")
_REFERS_TO_CELLS = re.compile(
    rb"<(?:\w+:)?(?:f|definedName|mergeCell|hyperlink|conditionalFormatting|dataValidation"
    rb"|autoFilter|drawing|legacyDrawing|tablePart|worksheetSource)[ />]"
)
_WIDEST = 60  # characters; a column of long texts is cut off on the screen
_ROWS_GO_HERE = "rows-go-here"


def write(sheet: Sheet, additions: Additions) -> bytes:
    """The workbook that the sheet is from or, for any other sheet, a new one."""
    if len(sheet.rows) >= MAX_ROWS or max(additions.columns) >= tables.MAX_COLUMNS:
        cause = f"a workbook holds {MAX_ROWS:,} rows and {tables.MAX_COLUMNS:,} columns"
        raise LimitError(f"{cause}; ask for CSV", "format")
    if sheet.workbook:
        parts = _edited(sheet, additions)
    else:
        parts = {name: xml.encode() for name, xml in _NEW_PARTS.items()}
        parts[_NEW_SHEET] = b"".join(map(str.encode, _new_sheet(sheet, additions)))
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 3)
    return written.getvalue()


def has_room_for_headings(sheet: Sheet, first: int) -> bool:
    """Whether a sheet without a header can get one above the row `first`.

    That row is blank, or else the rows can move down, since nothing refers to their cells.
    """
    if not sheet.workbook or _is_blank(sheet, first - 1):
        return True
    xml = (content for name, content in _parts(sheet).items() if name.endswith(".xml"))
    return not any(map(_REFERS_TO_CELLS.search, xml))


def _is_blank(sheet: Sheet, row: int) -> bool:
    return row >= 0 and not sheet.rows[row]


def _cell(letters: str, row: int, value: Cell, style: str | None = None) -> str:
    """A text is marked as one, so it is never a formula, a date or a number."""
    start = f'<c r="{letters}{row + 1}"' + (f' s="{int(style)}"' if style else "")
    if not isinstance(value, str):
        return f"{start}><v>{value!r}</v></c>"
    if not value:
        return f"{start}/>" if style else ""
    if len(value) > MAX_CHARACTERS:
        cause = f"a workbook's cell holds {MAX_CHARACTERS:,} characters; ask for CSV"
        raise LimitError(cause, "source", row + 1)
    text = _SPECIAL.sub(lambda odd: _ENTITIES.get(odd[0]) or f"_x{ord(odd[0]):04X}_", value)
    return f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _new_sheet(sheet: Sheet, additions: Additions) -> Iterator[str]:
    """With a bold header that stays in view, filters, and columns as wide as their cells."""
    rows, header = list(merged(sheet, additions)), additions.header
    letters = [column_letters(column) for column in range(len(rows[0]))]
    widths = additions.widths()
    for column in (column for column in range(len(letters)) if column not in widths):
        texts = [str(row[column]) for row in rows[header:]]
        widths[column] = max(map(len, texts))
        # A column with one "007" or "1.50" is codes, and all of it stays text.
        if all(map(_NUMBER.fullmatch, filter(None, texts[1:]))):
            for row, text in zip(rows[header + 1 :], texts[1:], strict=True):
                row[column] = text and (float(text) if "." in text else int(text))
    extent = f"{letters[-1]}{len(rows)}"
    yield (
        f'<worksheet xmlns="{_MAIN}"><dimension ref="A1:{extent}"/>'
        f'<sheetViews><sheetView workbookViewId="0"><pane ySplit="{header + 1}"'
        f' topLeftCell="A{header + 2}" activePane="bottomLeft" state="frozen"/>'
        "</sheetView></sheetViews><cols>"
    )
    for column, width in sorted(widths.items()):
        yield etree.tostring(etree.Element("col", _width(column, width)), encoding="unicode")
    yield "</cols><sheetData>"
    for number, row in enumerate(checked(rows)):
        style = _BOLD if number == header else None
        cells = (_cell(at, number, value, style) for at, value in zip(letters, row, strict=True))
        yield f'<row r="{number + 1}">{"".join(cells)}</row>'
    yield f'</sheetData><autoFilter ref="A{header + 1}:{extent}"/></worksheet>'


def _width(column: int, characters: int) -> dict[str, str]:
    """The attributes of a `col`. There is room for a filter's button."""
    at, width = str(column + 1), str(min(characters, _WIDEST) + 4)
    return {"min": at, "max": at, "width": width, "customWidth": "1"}


def _parts(sheet: Sheet) -> dict[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(sheet.workbook))
    if sum(entry.file_size for entry in archive.infolist()) > tables.MAX_BYTES:
        raise LimitError(f"the workbook holds over {tables.MAX_BYTES >> 20} MB", "source")
    try:
        return {entry.filename: archive.read(entry) for entry in archive.infolist()}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise ParseError(f"broken workbook: {error!s:.200}", "source") from None


def _linked(parts: dict[str, bytes], part: str, element: Any) -> str:
    """The name of the part that an element of another part points to."""
    folder, name = posixpath.split(part)
    wanted = next(value for key, value in element.items() if key.endswith("}id"))
    links = xmlsafe.parse(parts[f"{folder}/_rels/{name}.rels"], "source")
    target = next(str(link.get("Target")) for link in links if link.get("Id") == wanted)
    return posixpath.normpath(posixpath.join(folder, target)).lstrip("/")


def _edited(sheet: Sheet, additions: Additions) -> dict[str, bytes]:
    parts = _parts(sheet)
    try:
        listed = xmlsafe.parse(parts[_WORKBOOK], "source").iter("{*}sheet")
        part = _linked(parts, _WORKBOOK, next(s for s in listed if s.get("name") == sheet.name))
        root, rows = _with_cells(parts[part], sheet, additions)
        _set_widths(root, sheet, additions)
        for each in root.iterfind("{*}autoFilter"):
            _widen(each, additions)
        for each in root.iter("{*}tablePart"):
            table = _linked(parts, part, each)
            parts[table] = _widened_table(parts[table], additions)
    except LimitError:
        raise
    except (LookupError, StopIteration, TypeError, ValueError, etree.XMLSyntaxError) as error:
        raise ParseError(f"broken workbook: {error!r:.200}", "source") from None
    root.find("{*}sheetData").append(etree.Comment(_ROWS_GO_HERE))
    before, _, after = _serialised(root).partition(f"<!--{_ROWS_GO_HERE}-->".encode())
    parts[part] = b"".join([before, *rows, after])
    return parts


def _serialised(root: Any) -> bytes:
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True))


def _with_cells(xml: bytes, sheet: Sheet, additions: Additions) -> tuple[Any, list[bytes]]:
    """A sheet's XML without its rows, and the rows with their new cells, read one at a time."""
    header, missing = additions.header, additions.missing_headings
    moves = False
    new = {row: dict(zip(additions.columns, c, strict=True)) for row, c in additions.rows.items()}
    headings: dict[int, Cell] = dict(zip(additions.columns, additions.headings, strict=True))
    if missing is None:
        new[header] = headings
    elif has_room_for_headings(sheet, header):
        moves = not _is_blank(sheet, header - 1)
        new = {row + moves: cells for row, cells in new.items()}
        new[header := header - (not moves)] = dict(enumerate(missing)) | headings
    else:  # A workbook that is sent over HTTP has no other place for a warning.
        first, last = (column_letters(additions.columns[at]) for at in (0, -1))
        note = f"Insert a header row: columns {first} to {last} are {', '.join(additions.headings)}"
        new.setdefault(header, {})[max(additions.columns) + 1] = note

    width = max(max(map(len, sheet.rows)), *(max(cells) + 1 for cells in new.values()))
    written: dict[int, bytes] = {}
    parsed, number = xmlsafe.elements(xml, "{*}row"), -1
    for _, row in parsed:
        if not row.getparent().tag.endswith("}sheetData"):
            continue  # as in the anchor of a control
        checkpoint()
        number = int(float(row.get("r", number + 2))) - 1
        at = number + (moves and number >= header)
        written[at] = _row(row, at, new.pop(at, {}), is_header=at == header)
        row.clear()
        if (previous := row.getprevious()) is not None:
            row.getparent().remove(previous)
    root = parsed.root
    root.find("{*}sheetData").clear()
    for at, cells in new.items():
        row = root.makeelement(etree.QName(etree.QName(root).namespace, "row"), nsmap=root.nsmap)
        written[at] = _row(row, at, cells, is_header=False)
    for dimension in root.iterfind("{*}dimension"):
        dimension.set("ref", f"A1:{column_letters(width - 1)}{max(written) + 1}")
    return root, [written[at] for at in sorted(written)]


def _row(row: Any, number: int, new: dict[int, Cell], *, is_header: bool) -> bytes:
    """The XML of a row, at this number and with these cells. New headings look like the last."""
    if not new and row.get("r") == str(number + 1):
        return _within_sheet(row)
    cells, column, style = {}, -1, None
    for cell in row.iterfind("{*}c"):
        place = _REFERENCE.fullmatch(cell.get("r", ""))
        column = column_number(place[1]) if place else column + 1
        cell.set("r", f"{column_letters(column)}{number + 1}")
        cells[column] = cell
        if is_header and len(cell):
            style = cell.get("s")
    made = []
    for column, value in new.items():
        old = cells.get(column)
        if old is None or old.find("{*}f") is None:  # Other parts list a formula, so it must stay.
            own = None if old is None else cells.pop(column).get("s")
            if xml := _cell(column_letters(column), number, value, style or own):
                made.append((column, xml))
    namespace = etree.QName(row).namespace
    parsed = etree.fromstring(f'<row xmlns="{namespace}">{"".join(x for _, x in made)}</row>')
    cells |= zip((column for column, _ in made), parsed, strict=True)
    row[:] = [*(cells[column] for column in sorted(cells)), *row.iterfind("{*}extLst")]
    row.set("r", str(number + 1))
    row.attrib.pop("spans", None)
    return _within_sheet(row)


def _within_sheet(row: Any) -> bytes:
    """A row's XML without the sheet's namespaces, which lxml would declare again in each row."""
    xml = bytes(etree.tostring(row, encoding="UTF-8", with_tail=False))
    for prefix, iri in row.getroottree().getroot().nsmap.items():
        xml = xml.replace(f' xmlns{f":{prefix}" if prefix else ""}="{iri}"'.encode(), b"", 1)
    return xml


def _set_widths(root: Any, sheet: Sheet, additions: Additions) -> None:
    """Give each new column its width. One from an earlier run stays as the user has left it."""
    data, namespace = root.find("{*}sheetData"), etree.QName(root).namespace
    if (columns := root.find("{*}cols")) is None:
        data.addprevious(columns := root.makeelement(etree.QName(namespace, "cols")))
    spans = [dict(each.attrib) for each in columns]
    for column, width in additions.widths().items():
        if sheet.cell(additions.header, column):
            continue
        at = column + 1
        old = next((s for s in spans if int(s["min"]) <= at <= int(s["max"])), None)
        if old:
            spans.remove(old)
            rest = old | {"max": str(at - 1)}, old | {"min": str(at + 1)}
            spans += [span for span in rest if int(span["min"]) <= int(span["max"])]
        spans.append(_width(column, width))
    spans.sort(key=lambda span: int(span["min"]))
    columns[:] = [root.makeelement(etree.QName(namespace, "col"), span) for span in spans]


def _widen(element: Any, additions: Additions) -> list[str]:
    """Let a filter or a table that ends beside the new columns take them in; give their headings.

    Otherwise, sorting it would part the rows from their answers.
    """
    start, _, end = element.get("ref", "").partition(":")
    first, last = _REFERENCE.fullmatch(start), _REFERENCE.fullmatch(end)
    if not (first and last and int(first[2]) == additions.header + 1):
        return []
    headings = dict(zip(additions.columns, additions.headings, strict=True))
    column, added = column_number(last[1]), []
    while column + 1 in headings:
        added.append(headings[column := column + 1])
    element.set("ref", f"{start}:{column_letters(column)}{last[2]}")
    return added


def _widened_table(xml: bytes, additions: Additions) -> bytes:
    table: Any = xmlsafe.parse(xml, "source")
    if table.get("headerRowCount") == "0" or table.get("tableType", "worksheet") != "worksheet":
        return xml
    if not (added := _widen(table, additions)):
        return xml
    for each in table.iterfind("{*}autoFilter"):
        _widen(each, additions)
    columns = table.find("{*}tableColumns")
    highest = max(int(each.get("id")) for each in columns)
    for number, heading in enumerate(added, highest + 1):
        etree.SubElement(columns, columns[0].tag, id=str(number), name=heading)
    columns.set("count", str(len(columns)))
    return _serialised(table)
