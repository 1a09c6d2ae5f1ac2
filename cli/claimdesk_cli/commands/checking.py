"""`check`, `detect` and `verify`: one answer for each row, in order, with no service running."""

from collections.abc import Sequence
from functools import partial
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimdesk.records.claims import Claim, Detection
from claimdesk.records.documents import Document
from claimdesk.records.languages import KNOWN, language_name
from claimdesk.records.verdicts import CheckedDocument, Verdict
from claimdesk_cli import options
from claimdesk_cli.commands.corpus import mention_undated_pages
from claimdesk_cli.researching import failing_singly
from claimdesk_cli.results import claim_json, verdict_json, verdict_text, worded

if TYPE_CHECKING:
    from claimdesk.readers.documents import DocumentRow
    from claimdesk.readers.files import InputFile
    from claimdesk_cli.rows import Rows


def check(
    names: options.OptionalFiles = None,
    text: options.Text = None,
    engine: options.Engine = None,
    research: options.Research = None,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Find each document's claims and verify them."""
    from claimdesk import Checker

    def work(batch: Sequence["DocumentRow"]) -> list[CheckedDocument]:
        return checker.check(row.document for row in batch)

    def describe(row: "DocumentRow", checked: CheckedDocument) -> dict[str, Any] | str:
        if as_json:
            claims = [claim_json(each.claim) | verdict_json(each.verdict) for each in checked.claims]
            return {"id": row.id, "english": checked.english, "language": checked.language, "claims": claims}
        lines = [verdict_text(worded(each.claim), each.verdict) for each in checked.claims]
        return _document_text(row, checked, lines, checker.settings.languages)

    rows = document_rows(names, text, format, encoding, text_field)
    checker = Checker(engine=engine, research=research)
    mention_undated_pages()
    rows.answer(failing_singly(work, checker.settings.research), describe, checker.runtime, as_json=as_json)


def detect(
    names: options.OptionalFiles = None,
    text: options.Text = None,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Show the claims that the workers would take from each document."""
    from claimdesk import Checker

    def describe(row: "DocumentRow", found: Detection) -> dict[str, Any] | str:
        if as_json:
            claims = [claim_json(claim) for claim in found.claims]
            return {
                "id": row.id,
                "text": row.document.text,
                "english": found.english,
                "language": found.language,
                "claims": claims,
            }
        lines = [f"{claim.checkworthy:4.0%} check-worthy  {worded(claim)}" for claim in found.claims]
        return _document_text(row, found, lines, checker.settings.languages)

    rows = document_rows(names, text, format, encoding, text_field)
    checker = Checker()
    rows.answer(lambda batch: checker.detect(row.document for row in batch), describe, checker.runtime, as_json=as_json)


def verify(
    names: options.OptionalFiles = None,
    text: options.Text = None,
    engine: options.Engine = None,
    research: options.Research = None,
    given: Annotated[bool, typer.Option("--given", help="Judge each row against its own evidence field.")] = False,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Take each row as one claim and verify it."""
    from claimdesk import Checker
    from claimdesk.readers.claims import ClaimRow, read_claims
    from claimdesk.text import claim_text
    from claimdesk_cli.rows import Rows

    def judge(batch: Sequence[ClaimRow]) -> list[Verdict]:
        if given:
            return checker.verify_given((row.claim, row.evidence) for row in batch)
        return checker.verify(row.claim for row in batch)

    def describe(row: ClaimRow, verdict: Verdict) -> dict[str, Any] | str:
        if as_json:
            return {"id": row.id, "claim": row.claim.text, **verdict_json(verdict)}
        return verdict_text(row.claim.text, verdict)

    if given and text is not None:
        raise typer.BadParameter("--given takes a FILE whose rows have evidence.")
    if given and research:
        raise typer.BadParameter("--given judges each row by its own evidence alone, so it takes no --research.")
    typed = [] if text is None else [ClaimRow(None, Claim(claim_text(text)))]
    files = _input_files(names, text, format, encoding, text_field)
    checker = Checker(engine=engine, research=research)
    if not given:
        mention_undated_pages()
    rows = Rows(typed, files, partial(read_claims, with_evidence=given), lambda row: len(row.claim.text))
    rows.answer(failing_singly(judge, checker.settings.research), describe, checker.runtime, as_json=as_json)


def _input_files(names: list[str] | None, text: str | None, *reading: str | None) -> list["InputFile"]:
    if bool(names) == (text is not None):
        raise typer.BadParameter("Give either a FILE or --text.")
    return options.input_files(names, *reading) if names else []


def document_rows(names: list[str] | None, text: str | None, *reading: str | None) -> "Rows[DocumentRow]":
    from claimdesk.readers.documents import DocumentRow, read_documents
    from claimdesk.text import document_text
    from claimdesk_cli.rows import Rows

    typed = [] if text is None else [DocumentRow(None, Document(document_text(text)))]
    return Rows(typed, _input_files(names, text, *reading), read_documents, lambda row: len(row.document.text))


def _document_text(
    row: "DocumentRow", found: Detection | CheckedDocument, lines: list[str], languages: Sequence[str]
) -> str:
    body = "\n".join(lines) or _why_no_claims(found.language, languages)
    return body if row.id is None else f"{row.id}\n{indent(body, '  ')}"


def _why_no_claims(language: str, languages: Sequence[str]) -> str:
    if language in languages:
        return "No claims."
    if language in KNOWN:
        return f"It is in {language_name(language)}, which is off. Add {language} to CLAIMDESK_LANGUAGES."
    return f"It is in {language_name(language)}, which the models do not read."
