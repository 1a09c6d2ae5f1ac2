"""Check now: pasted text, or the page at a pasted address, goes ahead of the backlog."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimdesk.errors import BadInput
from claimdesk.net.client import Client
from claimdesk.readers.documents import read_documents
from claimdesk.readers.downloads import download
from claimdesk.readers.files import InputFile
from claimdesk.readers.rows import Rejected
from claimdesk.records.documents import Document
from claimdesk.text import is_web_address
from claimdesk_dashboard.context import desk, transaction, wake
from claimdesk_db.ingest import documents
from claimdesk_db.jobs.queues import Priority, Stage

SOURCE = "Check now"
# A person is waiting, and so is one of the server's threads.
MAX_FETCH_SECONDS = 20
ARTICLE_FORMATS = ("html", "pdf")

pages = Blueprint("checking", __name__)


@pages.route("/check", methods=["GET", "POST"])
def paste() -> ResponseReturnValue:
    if request.method != "POST":
        return _page()
    try:
        document = _document(request.form.get("text", "").replace("\r\n", "\n").strip())
        with transaction() as connection:
            (key,) = documents.add(connection, [document], SOURCE, Priority.PERSON).keys
            revision_id = documents.current_revision(connection, key)
    except BadInput as problem:
        flash(str(problem), "problem")
        return _page(), 422
    wake(*Stage)
    return redirect(url_for("document.show", id=revision_id), 303)


def _page() -> str:
    return render_template("check.html", providers=desk().settings.research)


def _document(pasted: str) -> Document:
    if not pasted:
        raise BadInput("Paste a claim, an article, a transcript or a page's address.")
    address = f"https://{pasted}" if pasted.lower().startswith("www.") else pasted
    return _fetched(address) if is_web_address(address) else Document(pasted)


def _fetched(address: str) -> Document:
    """A checker pastes what strangers sent, so the address is not trusted."""
    client = Client(trusted=False, allow_private=desk().settings.allow_private_links, max_seconds=MAX_FETCH_SECONDS)
    with TemporaryDirectory() as folder:
        file = download(InputFile(address), Path(folder), client)
        if (file.format or file.path.suffix.lower().lstrip(".")) not in ARTICLE_FORMATS:
            raise BadInput("That address is neither a web page nor a PDF. Paste its text, or add a feed as a source.")
        row = next(read_documents(file))
    if isinstance(row, Rejected):
        raise BadInput(f"{row.cause} You can paste its text instead.")
    return replace(row.document, url=file.url)
