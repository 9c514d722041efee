"""Each reader's cost on files that repeat one construct, at two sizes. A file may be read or refused, but in linear time."""

import io
import itertools
import zipfile
from collections.abc import Callable, Iterator

from harness import Bench, Command

SIZES = (1 << 17, 1 << 19)

# In a shape, what stands between « and » is repeated to fill the file, with a running number for each §.
SHAPES = {
    "md": [
        *(f"«{run}»x" for run in ("[", "[a]\n", "[a](\n", '[a](b "\n', "*a_ ", "*a*\n\n", "\\``", "<a ", "a<!--", "> ", "- a\n")),
        *("«[»a«]»", "a**b«c* »", "«[§]: u\n»", "«[^§]: u\n\n»«a[^§]\n\n»", "[a]: «u»\n\n«[a]\n\n»"),
        *("a|b\n-|-\n«a|b\n»", "a|b\n-|-\n«`a\\|`|b\n»", "«a|»\n«-|»\n«a\n»"),
    ],
    "html": ["«<p>a b»", "«a</x>»", "«<table>a»", "«<body a§>»", "«<p><b a=§>x»", "<p><b «a§ »>«<p>x»", "<p «a§ »>x"],
    "docx": ["<d>«<p><r><t>a b</t></r></p>»</d>", "<p>«<p><r><t>a</t></r></p>»</p>", "<p><r><t>«&»</t></r></p>"],
    "srt": [*(f"00:01.000 --> 00:02.000\n«{run}»" for run in ("a\n", "<rt><i>", "{\\", "<i ")), "«00:01.000 --> 00:02.000\na\n\n»"],
    "tmx": [
        '<tmx>«<tu><tuv xml:lang="x-§"><seg>a</seg></tuv></tu>»</tmx>',
        '<tmx><tu><tuv xml:lang="en"><seg>«a<ph>&lt;br&gt;</ph>»</seg></tuv></tu></tmx>',
    ],
    "xliff": [
        "<xliff><unit><notes><note>«a »</note></notes>«<segment><source>a</source><target>b</target></segment>»</unit></xliff>",
        '<xliff>«<file target-language="x-§"><trans-unit><source>a</source><target>b</target></trans-unit></file>»</xliff>',
    ],
    "po": ['«msgid "a"\nmsgstr "b"\n\n»', 'msgid "a"\nmsgstr "«\\n»"\n', 'msgid "a"\nmsgstr ""\n«"a"\n»'],
    "csv": ["en,de\n«a b,c d\n»", 'en,de\n"«""»",b\n', 'en,de\n"«a\n»",b\n', "en,de\n«,»\n"],
    "jsonl": ['{«"k§":1,»"en":"a"}\n', '«{"en":"a","k§":1}\n»', '«{"en":"a","m":{"k§":1}}\n»', '{"en":"a","m":[«{"k§":1},»{}]}\n'],
    "xlsx": ['«<row><c t="str"><v>a</v></c></row>»', '<row><c t="inlineStr"><is><t>«_x000D_»</t></is></c></row>'],
}

READERS = {
    **dict.fromkeys(("md", "html", "docx"), "documents: {files: {en: FILE}}"),
    "srt": "subtitles: {files: {en: FILE, de: FILE}}",
    "xlsx": "xlsx: {file: FILE, columns: [en]}",
}


def filled(shape: str, size: int) -> str:
    parts = shape.replace("»", "«").split("«")

    def repeats(run: str) -> Iterator[str]:
        left = size // (len(parts) // 2)
        for n in itertools.count():
            if left <= 0:
                return
            left -= len(text := run.replace("§", str(n)))
            yield text

    return "".join("".join(repeats(part)) if i % 2 else part for i, part in enumerate(parts))


def zipped(members: dict[str, str]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def workbook(rows: str) -> bytes:
    types = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    relation = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    relation += '<Relationship Id="r" Type="' + types + '/{}" Target="{}"/></Relationships>'
    members = {
        "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
        "_rels/.rels": relation.format("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": relation.format("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="{types}">'
        '<sheets><sheet name="A" sheetId="1" r:id="r"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    return zipped(members)


PACKERS: dict[str, Callable[[str], bytes]] = {"docx": lambda text: zipped({"word/document.xml": text}), "xlsx": workbook}


def command(bench: Bench, ending: str, shape: str, size: int) -> Command:
    file = bench.scratch / f"{size}.{ending}"
    file.write_bytes(PACKERS.get(ending, str.encode)(filled(shape, size)))
    reader = READERS.get(ending, ending + ": {file: FILE}").replace("FILE", file.name)
    pipeline = bench.write(f"{size}.yaml", f"{{workdir: out/work, read: [{reader}], write: [jsonl: {{dir: out/rows}}]}}")
    # Only a refusal that names a limit counts as success.
    script = '"$0" run "$1" 2>"$1.log" || grep -E "limit of|levels deep" "$1.log" || { cat "$1.log" >&2; false; }'
    return Command(f"{ending} {shape!r:.28}, {size >> 10} KiB", ["sh", "-c", script, bench.corpus, pipeline], fresh=[bench.scratch / "out"])


def run(bench: Bench) -> None:
    for ending, shapes in SHAPES.items():
        growths = []
        for shape in shapes:
            small, large = bench.compare(*(command(bench, ending, shape, size) for size in SIZES), repeats=1)
            growths.append(large.cpu_seconds / small.cpu_seconds)
        bench.at_most(f"Odd `.{ending}` files, four times as large", "times the CPU, at worst", max(growths), 6)
