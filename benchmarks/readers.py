"""CPU time and peak memory of the readers on awkward files, at two sizes: python benchmarks/readers.py

Each file is read in a process of its own, under a cap on memory.
"""

import gzip
import io
import json
import resource
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

MEMORY_CAP_BYTES = 1_500_000_000
SCALES = (1, 10)


def blank_lines(scale: int) -> bytes:
    return gzip.compress(b"\n" * 150_000_000) * scale


def stray_cell(scale: int) -> bytes:
    import openpyxl

    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["text"])
    book.active.append(["Mars has two moons."])
    book.active[f"XFD{5000 * scale}"] = " "
    book.save(content)
    return content.getvalue()


def stray_quotes(scale: int) -> bytes:
    return b"size,text\n" + b'6","Mars has two moons\n' * 8000 * scale


def empty_cells(scale: int) -> bytes:
    entry = f"<item><title>A</title><description><![CDATA[x{'<td>' * 80_000 * scale}y]]></description></item>"
    return f'<rss version="2.0"><channel>{entry}</channel></rss>'.encode()


def unclosed_tags(scale: int) -> bytes:
    lines = (f"<font>In its year {n} the council built {n} new schools and a road.<br>" for n in range(400 * scale))
    return f"<html><body>{''.join(lines)}</body></html>".encode()


def one_line(scale: int) -> bytes:
    return json.dumps([{"id": n, "text": "Mars has two moons. " * 9} for n in range(90_000 * scale)]).encode()


def font_table(scale: int) -> bytes:
    return rb"{\rtf1{\fonttbl" + rb"\f1\fcharset0" * 20_000 * scale + b"}Mars has two moons.}"


FILES: dict[str, Callable[[int], bytes]] = {
    "blank_lines.jsonl.gz": blank_lines,
    "stray_cell.xlsx": stray_cell,
    "stray_quotes.csv": stray_quotes,
    "empty_cells.rss": empty_cells,
    "unclosed_tags.html": unclosed_tags,
    "one_line.json": one_line,
    "font_table.rtf": font_table,
}


def measure(name: str) -> None:
    from claimdesk.readers.documents import read_documents
    from claimdesk.readers.files import InputFile

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP_BYTES, MEMORY_CAP_BYTES))
    rows = Counter(type(row).__name__ for row in read_documents(InputFile(name)))
    peak_kb = next(line.split()[1] for line in Path("/proc/self/status").read_text().split("\n") if "VmHWM" in line)
    used = resource.getrusage(resource.RUSAGE_SELF)
    print(f"{used.ru_utime + used.ru_stime:6.1f} s {int(peak_kb) // 1000:5} MB  {dict(rows)}")


def main() -> None:
    with TemporaryDirectory() as folder:
        for name, write in FILES.items():
            for scale in SCALES:
                (path := Path(folder, name)).write_bytes(write(scale))
                print(f"{name:22} x{scale:<3} {path.stat().st_size:>12,} bytes", end="", flush=True)
                subprocess.run([sys.executable, __file__, path], check=True)


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
