"""Whose each statement of a document is, and its wording once that speaker's "I", "he" and "last year" are resolved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from claimdesk.detect.claimants import Cast
from claimdesk.detect.dates import with_dates
from claimdesk.detect.first_person import speaks_as_organisation, with_addressee, with_organisation, with_speaker
from claimdesk.detect.labels import is_role
from claimdesk.detect.pronouns import REACH, Earlier, only_company, speaker_meant, with_antecedent, with_claimant
from claimdesk.detect.stances import stance_of_reply
from claimdesk.detect.statements import Sentence, Statement
from claimdesk.detect.transcript import Transcript, Turn
from claimdesk.language.names import is_person
from claimdesk.records.claims import Stance
from claimdesk.text import MAX_CLAIM_CHARACTERS

_THE_COMPANY = re.compile(r"(?i)the (?:company|firm)")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b|\bago\b")


@dataclass(frozen=True, slots=True)
class Voice:
    """Who takes which stance on a statement. It is `reported` if the document's speaker tells of another's words."""

    claimant: str | None
    stance: Stance
    reported: bool


class Voices:
    """Answers for the statements of `sentences`, each of which is known by its number."""

    def __init__(self, transcript: Transcript, sentences: Sequence[Sentence], time: datetime | None) -> None:
        self._transcript = transcript
        self._sentences = sentences
        self._time = time
        self._cast = Cast(transcript.text)
        self._turns = [transcript.turn_at(sentence.span[0]) for sentence in sentences]
        # In order, since "he said" takes its name from the sentences before it.
        self._read: list[Earlier] = []
        for number, sentence in enumerate(sentences):
            source = sentence.source or sentence.credit
            claimant = self._named(source, number) if source else self._still_quoted(number)
            self._read.append(Earlier(sentence.text, sentence.source, claimant))
        self._name_quotations_from_their_ends()

    def voice(self, number: int, statement: Statement) -> Voice:
        voice = self._own_voice(number, statement)
        reply = self._reply_to(number) if voice.stance is not Stance.DENIES else None
        # After a speaker's own statement, "That's a lie" is about something else. A named source keeps its claim.
        is_unowned = voice.claimant is None if voice.reported else voice.stance is not Stance.ASSERTS
        if reply and (is_unowned or (reply is Stance.QUESTIONS and not voice.reported)):
            return Voice(self._turns[number].speaker, reply, voice.reported)
        return voice

    def wording(self, number: int, statement: Statement) -> str:
        """The statement with whatever the document leaves no doubt about put in."""
        voice = self._own_voice(number, statement)
        if voice.stance is Stance.QUOTES:
            return statement.text
        sentence, turn = self._sentences[number], self._turns[number]
        claim = statement.text
        if statement.framed.direct or sentence.quotation:
            if voice.claimant and self._cast.is_person(voice.claimant) and not (sentence.quotation and sentence.source):
                claim = with_speaker(claim, voice.claimant)
        elif voice.reported:
            # In speech, "he said, I won" is a quotation without its marks.
            if voice.claimant and not turn.labelled:
                claim = with_claimant(claim, voice.claimant, self._earlier(number), self._cast)
        else:
            claim = self._in_own_voice(claim, turn, number)
        # A speaker may quote words of long ago.
        frame = sentence.text.replace(sentence.inner[0].written if sentence.inner else statement.written, "")
        said_then = (voice.reported or sentence.source) and (turn.labelled or _YEAR.search(frame))
        if self._time and not said_then:
            claim = with_dates(claim, self._time)
        return claim if len(claim) <= MAX_CLAIM_CHARACTERS else statement.text

    def _reply_to(self, number: int) -> Stance | None:
        """The stance that the speaker's next sentence takes on this one."""
        if number + 1 == len(self._sentences) or self._turns[number + 1] != self._turns[number]:
            return None
        following = self._sentences[number + 1]
        return None if following.quotation or self._turns[number].quoted else stance_of_reply(following.text)

    def _own_voice(self, number: int, statement: Statement) -> Voice:
        framed, turn = statement.framed, self._turns[number]
        if turn.quoted:
            return Voice(turn.speaker, Stance.QUOTES, reported=False)
        if framed.reported:
            return Voice(self._read[number].claimant if framed.source else None, framed.stance, reported=True)
        if self._sentences[number].quotation:
            claimant = None if self._sentences[number].source else self._read[number].claimant
            unendorsed = claimant is None and framed.stance is Stance.ASSERTS
            return Voice(claimant, Stance.QUOTES if unendorsed else framed.stance, reported=True)
        return Voice(turn.speaker, framed.stance, reported=False)

    def _in_own_voice(self, claim: str, turn: Turn, number: int) -> str:
        # On a stage, "he" and "she" are as often someone present as someone named.
        claim = with_addressee(claim) if turn.labelled else with_antecedent(claim, self._earlier(number), self._cast)
        if not (speaker := turn.speaker) or is_role(speaker):
            return claim
        if speaks_as_organisation(speaker, claim, in_transcript=turn.labelled):
            return with_organisation(claim, speaker)
        is_name = turn.labelled or is_person(speaker) or (speaker.isalpha() and speaker[0].isupper())
        return with_speaker(claim, speaker) if is_name else claim

    def _earlier(self, number: int) -> list[Earlier]:
        """The last few sentences of the same turn."""
        first = number
        while first > max(number - REACH, 0) and self._turns[first - 1] == self._turns[number]:
            first -= 1
        return self._read[first:number]

    def _named(self, source: str, number: int) -> str | None:
        turn, words = self._turns[number], source.lower()
        if words in ("i", "we"):
            return None if self._sentences[number].quotation else turn.speaker
        if words in ("he", "she"):
            return None if turn.labelled else speaker_meant(words, self._earlier(number), self._cast)
        if _THE_COMPANY.fullmatch(source):
            return only_company(self._earlier(number))
        return self._cast.claimant(source)

    def _still_quoted(self, number: int) -> str | None:
        """The speaker of a quoted sentence, if it opens their turn or goes on from the sentence before."""
        if not (quotation := self._sentences[number].quotation):
            return None
        if not number or self._turns[number] != self._turns[number - 1]:
            # As in 'Ann Lee: "X"'.
            return self._turns[number].speaker if self._turns[number].labelled else None
        last = self._sentences[number - 1]
        same_paragraph = "\n" not in self._transcript.text[last.span[1] : self._sentences[number].span[0]]
        left_open = self._transcript.text[last.span[1] - 1] not in '"”'
        goes_on = quotation[0] < last.span[1] or (same_paragraph and last.source) or (left_open and last.quotation)
        return self._read[number - 1].claimant if goes_on else None

    def _name_quotations_from_their_ends(self) -> None:
        """A quotation of several sentences may name its speaker only after the last."""
        for number in reversed(range(len(self._sentences) - 1)):
            quotation, following = self._sentences[number].quotation, self._read[number + 1]
            runs_on = quotation and self._sentences[number + 1].span[0] < quotation[1] - 1
            if runs_on and not self._read[number].source and (following.claimant or following.source):
                self._read[number] = Earlier(self._read[number].text, None, following.claimant)
