"""Markdown, without its marks, code and pictures."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from claimdesk.readers.rows import Row

_FRONT_MATTER = re.compile(r"---\n(.*?\n)(?:---|\.\.\.)\n", re.DOTALL)
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(markdown: str) -> Row:
    fields = {}
    if front := _FRONT_MATTER.match(markdown):
        fields = dict(re.findall(r"""^(title|url|author|date): *["']?(.*?)["']? *$""", front[1], re.MULTILINE))
        markdown = markdown[front.end() :]
    text = []
    for opening, token in pairwise(_PARSER.parse(markdown)):
        if token.type == "inline":
            text.append(words := _words(token))
            if opening.tag == "h1":
                fields.setdefault("title", words)
            text.append(" | " if opening.tag in ("th", "td") else "\n\n")
        elif token.type == "tr_close":
            text[-1] = "\n"
    return Row(None, {**fields, "text": "".join(text)})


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
