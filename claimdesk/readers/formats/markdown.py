"""Markdown, without its marks, code and pictures. Quoted paragraphs begin with "> "."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from claimdesk.readers.rows import Row

_FRONT_MATTER = re.compile(r"\s*--- *\n(.*?\n)(?:---|\.\.\.) *\n", re.DOTALL)
_FIELD = re.compile(r"^(title|url|author|date):(.*)", re.MULTILINE)
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(markdown: str) -> Row:
    fields = {}
    if front := _FRONT_MATTER.match(markdown):
        fields = {name: _unquoted(value.strip()) for name, value in _FIELD.findall(front[1])}
        markdown = markdown[front.end() :]
    text = []
    quotations = 0
    for opening, token in pairwise(_PARSER.parse(markdown)):
        quotations += opening.nesting if opening.tag == "blockquote" else 0
        if token.type == "inline":
            words = _words(token)
            text.append(f"> {words}" if quotations else words)
            if opening.tag == "h1":
                fields.setdefault("title", words)
            text.append(" | " if opening.tag in ("th", "td") else "\n\n")
        elif token.type == "tr_close":
            text[-1] = "\n"
    return Row(None, {**fields, "text": "".join(text)})


def _unquoted(value: str) -> str:
    return value[1:-1] if value[:1] in "\"'" and value[:1] == value[-1:] else value


def _words(inline: Token) -> str:
    words, struck_out = [], False
    for token in inline.children or ():
        if token.tag == "s":
            struck_out = token.nesting > 0
        elif token.type in ("softbreak", "hardbreak"):
            words.append(" ")
        elif token.type in ("text", "code_inline") and not struck_out:
            words.append(token.content)
    return "".join(words)
