"""Limits on text, and the forms in which it is stored and compared."""

import re
import unicodedata

from claimdesk.errors import BadInput

MAX_DOCUMENT_CHARACTERS = 2_000_000
# The models read 512 tokens at once, which must hold the evidence too.
MAX_CLAIM_CHARACTERS = 1000

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_WEB_ADDRESS = re.compile(r"https?://(?!/)[^\s\x00]+", re.IGNORECASE)
_OTHER_SPACE = re.compile("[\t\xa0\u2000-\u200a\u202f\u3000]")


def storable(text: str) -> str:
    """Postgres takes neither NUL nor lone surrogates. They are replaced one for one, which keeps offsets."""
    return _UNSTORABLE.sub(lambda found: " " if found[0] == "\x00" else "\ufffd", text)


def plain_spaces(text: str) -> str:
    """Tabs and no-break spaces as ordinary ones, one for one."""
    return text if text.isascii() and "\t" not in text else _OTHER_SPACE.sub(" ", text)


def canonical(claim: str) -> str:
    """Claims are the same when this is. Case, signs and punctuation all count."""
    return " ".join(unicodedata.normalize("NFC", claim).split())


def is_web_address(url: str | None) -> bool:
    """Strangers write addresses, so only http(s) ones are linked to or fetched."""
    return bool(url and _WEB_ADDRESS.fullmatch(url))


def document_text(text: str) -> str:
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise BadInput(
            f"The text has {len(text):,} characters and the limit is {MAX_DOCUMENT_CHARACTERS:,}. Split it into parts."
        )
    return storable(text)


def claim_text(text: str) -> str:
    claim = canonical(document_text(text))
    if not claim:
        raise BadInput("The claim is empty.")
    if len(claim) > MAX_CLAIM_CHARACTERS:
        raise BadInput(
            f"The claim has {len(claim):,} characters and the limit is {MAX_CLAIM_CHARACTERS:,}. "
            "To find the claims in a longer text, use check."
        )
    return claim
