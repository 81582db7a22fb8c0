"""The least that makes an .xlsx file: one sheet of headings over rows of formulas."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, get_args
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

MOST_COLUMNS, LONGEST_FORMULA, LONGEST_TEXT_IN_FORMULA = 16_384, 8192, 255

UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # in XML
_UNLISTABLE = re.compile(rf'^[-+=@]|[",]|{UNWRITABLE.pattern}')  # a choice would become a formula, or two choices

Look = Literal["typed", "answer", "aside"]


class SheetColumn(NamedTuple):
    heading: str
    look: Look
    choices: Sequence[str] = ()  # that its cells offer
    limits: Sequence[float] = ()  # the lowest and highest number that its cells take without a warning


_LAST_ROW = 1_048_576
_NARROWEST, _WIDEST = 11, 30  # in characters
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _RELATIONS = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_RELATIONSHIPS = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{{}}</Relationships>'
_RELATIONSHIP = f'<Relationship Id="{{0}}" Type="{_RELATIONS}/{{0}}" Target="{{1}}"/>'
_FONTS = ("", "<b/>", '<color rgb="FF767676"/>')
_FILLS = ('patternType="none">', 'patternType="gray125">', 'patternType="solid"><fgColor rgb="FFE3F2E9"/>')
_STYLES = ((0, 0), (1, 0), (0, 2), (1, 2), (2, 0), (2, 0))  # the font and fill of each look's cells, then its heading
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": _RELATIONSHIPS.format(_RELATIONSHIP.format("officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": _RELATIONSHIPS.format(
        _RELATIONSHIP.format("worksheet", "worksheets/sheet1.xml") + _RELATIONSHIP.format("styles", "styles.xml")
    ),
    "xl/styles.xml": f'<styleSheet xmlns="{_MAIN}"><fonts>'
    + "".join(f'<font>{font}<sz val="11"/><name val="Calibri"/></font>' for font in _FONTS)
    + "</fonts><fills>"
    + "".join(f"<fill><patternFill {fill}</patternFill></fill>" for fill in _FILLS)
    + '</fills><borders><border/></borders><cellStyleXfs><xf numFmtId="0"/></cellStyleXfs><cellXfs>'
    + "".join(f'<xf xfId="0" fontId="{font}" fillId="{fill}" applyFont="1" applyFill="1"/>' for font, fill in _STYLES)
    + '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
    "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
    '<sheets><sheet name="Network" sheetId="1" r:id="worksheet"/></sheets><calcPr fullCalcOnLoad="1"/></workbook>',
}


def column_letters(index: int) -> str:
    """A for 0, and AA for 26."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def workbook_bytes(columns: Sequence[SheetColumn], rows: Iterable[Sequence[str]]) -> bytes:
    """An .xlsx file. Each row has a formula, or "", under each heading. A heading is always text."""
    places = [(column_letters(index), 2 * get_args(Look).index(one.look)) for index, one in enumerate(columns)]
    texts = (escape(UNWRITABLE.sub(" ", one.heading)) for one in columns)
    lines = [
        [
            f'<c r="{at}1" s="{style + 1}" t="inlineStr"><is><t>{text}</t></is></c>'
            for (at, style), text in zip(places, texts, strict=True)
        ]
    ]
    for number, row in enumerate(rows, 2):
        filled = ((*place, escape(cell)) for place, cell in zip(places, row, strict=True) if cell)
        lines.append([f'<c r="{at}{number}" s="{style}"><f>{cell}</f></c>' for at, style, cell in filled])
    cells = "".join(f'<row r="{number}">{"".join(line)}</row>' for number, line in enumerate(lines, 1))
    widths = (min(max(len(one.heading) + 2, _NARROWEST), _WIDEST) for one in columns)
    sizes = "".join(f'<col min="{at}" max="{at}" width="{one}" customWidth="1"/>' for at, one in enumerate(widths, 1))
    checks = "".join(_validation(at, one) for (at, _), one in zip(places, columns, strict=True))
    sheet = (
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        '<selection pane="bottomLeft" activeCell="A2" sqref="A2"/></sheetView></sheetViews>'
        f"<cols>{sizes}</cols><sheetData>{cells}</sheetData>"
        f"{checks and f'<dataValidations>{checks}</dataValidations>'}</worksheet>"
    )
    contents = io.BytesIO()
    with ZipFile(contents, "w") as archive:
        for name, part in (_PARTS | {"xl/worksheets/sheet1.xml": sheet}).items():
            archive.writestr(ZipInfo(name), f'<?xml version="1.0" encoding="UTF-8"?>\n{part}', ZIP_DEFLATED)
    return contents.getvalue()


def _validation(letters: str, column: SheetColumn) -> str:
    """A warning for a typed cell outside the column's limits or choices. Not every choice can be listed."""
    listed = ",".join(column.choices)
    if column.limits:
        kind, warning = "decimal", "This is beyond the range that the network learned, so its answer is a guess."
        rule = "<formula1>{:.15G}</formula1><formula2>{:.15G}</formula2>".format(*column.limits)
    elif 0 < len(listed) <= LONGEST_TEXT_IN_FORMULA and not any(map(_UNLISTABLE.search, column.choices)):
        kind, warning = "list", "The network never saw this, and will take it for a missing cell."
        rule = f'<formula1>"{escape(listed)}"</formula1>'
    else:
        return ""
    return (
        f'<dataValidation type="{kind}" sqref="{letters}2:{letters}{_LAST_ROW}" allowBlank="1" showErrorMessage="1" '
        f'errorStyle="warning" error="{warning}">{rule}</dataValidation>'
    )
