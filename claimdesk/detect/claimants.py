"""The name of whoever a sentence reports. A claimant is a name that the document gives, or nobody."""

import re
from collections import defaultdict
from functools import cached_property

from claimdesk.language.names import (
    GENDERED_TITLES,
    TITLES,
    is_organisation,
    is_person,
    is_place,
    names_in,
    without_titles,
)
from claimdesk.language.words import words

# At the start of a sentence these look like names.
_NAMELESS = words(
    """police people research evidence data science government state media staff management industry intelligence
    someone somebody everyone everybody others local senior opposition health social official ministers officials
    analysts experts critics sources reports studies figures polls posts users doctors scientists study report"""
)
_PLURAL = re.compile(r"[A-Z][a-z]+(?:ers|ors|ists|ians|ents|ants|als|ics|ies|ives|ees|ions|ses|men)|[A-Z]+s")
PUBLICATIONS = "[Rr]eport|[Ss]tudy|[Ss]urvey|[Pp]oll|[Aa]nalysis|[Rr]esearch|[Ff]igures|[Dd]ata|[Ss]tatistics|audit"
_PUBLISHED_BY = re.compile(rf"\b(?:{PUBLICATIONS}) (?:from|(?:published |released )?by) (?:the )?$")
_PUBLICATION = re.compile(rf" (?:{PUBLICATIONS})$")
_SPEAKS_FOR = re.compile(r"\b(?:spokes(?:man|woman|person)|statement) (?:for|from|by) (?:the )?$")
_SPOKESPERSON = re.compile(r" (?:spokes(?:man|woman|person)|statement)\b")
# What comes after the head of a phrase: "Ann Lee | of Gartner".
_AFTER_HEAD = re.compile(
    r" (?:at|from|in|on|for|with|during|after|who|last|yesterday|today|\(|news agency|newspaper|police)"
)


class Cast:
    """The people that a text names."""

    def __init__(self, text: str) -> None:
        self._text = text

    def claimant(self, source: str) -> str | None:
        """The name in words such as "Trade Minister Mara Quill" or "the bank's economist, Ann Lee"."""
        head, *descriptions = source.split(", ")[:2]
        for phrase in (head, *descriptions):
            if (name := self._name_in(phrase)) and (phrase is head or is_person(name)):
                return self.in_full(name)
        return None

    def in_full(self, name: str) -> str:
        """ "Mara Quill" for "Ms Quill", if the text has one Quill."""
        first, *others = name.split()
        surname = " ".join(others) if others and first.rstrip(".").lower() in TITLES else name
        whole = {one for one in self._people[surname.rpartition(" ")[2]] if one.endswith(f" {surname}")}
        # "Mrs Clinton" need not be the Bill Clinton who is also named.
        titles = self._titles[surname.rpartition(" ")[2]]
        spouse = first.rstrip(".").lower() in ("mrs", "lady") or len(titles) > 1
        return whole.pop() if len(whole) == 1 and not spouse else name

    def is_person(self, name: str) -> bool:
        return is_person(name) or bool(" " not in name and (self._people[name] or self._titles[name]))

    def may_be(self, name: str, pronoun: str) -> bool:
        """Whether this may be the "he" or "she" of a later sentence."""
        title = GENDERED_TITLES.get(name.split()[0].rstrip(".").lower())
        known = {title} if title else self._titles[name.rpartition(" ")[2]]
        return self.is_person(name) and known <= {pronoun}

    def _name_in(self, phrase: str) -> str | None:
        cut = _AFTER_HEAD.search(phrase)
        for start, name in names_in(phrase):
            before, after = phrase[:start], phrase[start + len(name) :]
            if _SPEAKS_FOR.search(before) or (_SPOKESPERSON.match(after) and not re.search("[A-Z]", after)):
                return name
            is_body = (is_organisation(name) or name.isupper()) and not is_place(name)
            if (_PUBLISHED_BY.search(before) and not after) or (is_body and _PUBLICATION.match(after)):
                return without_titles(name)
            person, *employer = re.split(" of | for ", name)
            if employer and is_person(person):
                name, after = person, ""
            is_head = (not after or _AFTER_HEAD.match(after)) and not (cut and cut.start() < start)
            if is_head and not re.search(r"\b(?:of|by|to|and) (?:the )?$", before) and self._is_name(name, before):
                return without_titles(name)
        return None

    def _is_name(self, name: str, before: str) -> bool:
        office = name.lower().partition(" of ")[0].rpartition(" ")[2]
        if office in TITLES | {"i"}:
            return False
        if " " in name or name.startswith("@") or is_place(name):
            return True
        if name.lower() in _NAMELESS or (is_organisation(name) and before.strip().lower() == "the"):
            return False
        return not _PLURAL.fullmatch(name) or bool(before) or name in self._capitalised_inside

    @cached_property
    def _capitalised_inside(self) -> set[str]:
        """The words that have a capital in the middle of a sentence."""
        return set(re.findall(r"(?<=[a-z,] )[A-Z]\w+", self._text))

    @cached_property
    def _names(self) -> set[str]:
        return {re.split(" of | for ", name)[0] for _, name in names_in(self._text)}

    @cached_property
    def _people(self) -> defaultdict[str, set[str]]:
        """Whole names by surname."""
        people = defaultdict(set)
        for name in map(without_titles, filter(is_person, self._names)):
            if name.split()[0].rstrip(".").lower() not in TITLES:
                people[name.rpartition(" ")[2]].add(name)
        return people

    @cached_property
    def _titles(self) -> defaultdict[str, set[str]]:
        """The pronouns that each surname's titles imply."""
        pronouns = defaultdict(set)
        for first, *others in map(str.split, self._names):
            if others and (pronoun := GENDERED_TITLES.get(first.rstrip(".").lower())):
                pronouns[others[-1]].add(pronoun)
        return pronouns
