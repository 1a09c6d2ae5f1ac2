"""Small files of the formats that are not plain text."""

import io
import zipfile

import openpyxl


def a_pdf(*lines, made=""):
    drawn = "BT /F1 10 Tf 12 TL 50 700 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources <</Font<</F1 5 0 R>>>> >>",
        f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< /CreationDate ({made}) >>",
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R /Info 6 0 R >>\n%%EOF\n".encode()


def a_zip(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def a_docx(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return a_zip(
        {
            "word/document.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>',
            "docProps/core.xml": "<core><dcterms:modified>2019-03-14T10:00:00Z</dcterms:modified></core>",
        }
    )


def a_workbook(**sheets):
    """Each sheet is a list of rows, or of cells by their address."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            if isinstance(row, dict):
                for address, value in row.items():
                    sheet[address] = value
            else:
                sheet.append(row)
    book.save(content)
    return content.getvalue()
