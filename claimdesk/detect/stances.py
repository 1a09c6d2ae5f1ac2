"""The words around a statement that deny, question or merely quote it, such as "It is false that X"."""

import re
from dataclasses import dataclass

from claimdesk.detect.saying import ASSERTIONS, PARTICIPLES
from claimdesk.language.clauses import is_clause
from claimdesk.language.sentences import Span
from claimdesk.language.words import CONJUNCTIONS, PREPOSITIONS
from claimdesk.records.claims import Stance

_WHAT = r"(?P<what>\S.*)"
_ASKED = r"(?P<what>[^?]+?)[?!.]*"
_VERY = (
    r"(?:(?:just|an?|all|pure|[a-z]+ly|complete|total|utter|plain|flat[- ]out|outright|common|dangerous|absolute|old"
    r"|blatant|popular|widespread|another|(?:load|pack|bunch) of) ){0,3}"
)
# These call a statement false wherever they stand.
_UNTRUE = (
    r"untrue|false(?:ly|hoods?)?|myths?|lies?(?! in )|lied|lying|hoax(?:es)?|nonsense|rubbish|incorrect|inaccurate"
    r"|misconception|fake(?: news)?|baseless|unfounded|groundless|unsubstantiated|bogus|fabricat(?:ion|ed)|fiction"
    r"|fantasy|garbage|debunk(?:ed|s|ing)?|disprove[dn]|discredited|refuted|fallacy|[md]isinformation|propaganda|bunk"
    r"|baloney|hogwash|bullshit|bs|made[- ]up|urban (?:myth|legend)|old wives['’] tale|conspiracy theory|mistaken"
    r"|misleading|erroneous|spurious|canard|smear"
)
_TRUE = r"true|correct|accurate|the case|a fact"
# "It is not right that X" takes X for granted, so these count only in a question.
_SO = rf"{_TRUE}|right|real|legit"
_GROUNDS = r"evidence|proof|truth|basis|foundation|merit|substance|data|study|studies|research|records?|signs?|source"
_NOT = r"(?:\b(?:not|no|never|zero|nothing|without|little|hardly|cannot)\b|n['’]t\b)"
_FALSE = rf"{_VERY}(?:not (?:[a-z]+ly |at all )?(?:{_TRUE})|far from (?:true|the truth)|wrong|{_UNTRUE})"
_IT_IS = r"(?:it['’]?s|it is|it was|it would be|it has been)"
_TO_SAY = r"to (?:say|claim|suggest|pretend|argue|think|believe|assert|state)"
_IN_SAYING = rf"(?:{_TO_SAY}|when (?:he|she|they|it) (?:said|says?|claim(?:ed|s)?)|in (?:saying|claiming))"
_ANYONE = r"(?:any|some)(?:one|body)"
_THOSE_WHO_SAY = (
    r"(?:whoever|(?:anyone|anybody|people|those)(?: who)?)"
    r" (?:says?|claims?|thinks?|believes?|tells? you|told you|saying|claiming|telling you)(?: that)?"
)
_HEARD = (
    r"(?:(?:I(?:['’]ve| have)? (?:just |keep )?|just |(?=heard))(?:heard?|hearing|read|reading|saw|was told|been told)"
    r"(?: (?:somewhere|online|today|on \w+))?|(?:someone|somebody|(?:a|my) \w+) told me)"
)
_CARRIERS = r"posts?|messages?|videos?|headlines?|tweets?|memes?|articles?|photos?|images?|graphics?|letters?|notices?"
_SPREADING = r"(?: (?:[a-z]+ing|going (?:a?round|viral)|online|shared|made|(?:on|in|by|from) [\w ]{1,25}?)){0,2}"
_SAYING = rf"(?:{PARTICIPLES}|suggesting|(?:that|which) (?:says?|claims?))"
# As in "the viral claim that" and "posts on Facebook saying".
RUMOUR = rf"(?:[\w'’.-]+ ){{0,4}}?(?:{ASSERTIONS}|{_CARRIERS}){_SPREADING} (?:{_SAYING}(?: that)?|that)"

# What ends "The claim that X …", if it rejects the claim.
_IS = (
    r"(?:is|are|was|were|remains?|ha(?:s|ve) (?:\w+ )?been|turn(?:ed|s) out to be|proved)"
    r"(?: (?:proven|proved|(?:shown|found) to be|rated))?"
)
_IS_REJECTED = (
    rf"(?:{_IS} {_FALSE}|(?:is|are|was|were)n['’]t (?:{_TRUE})|(?:ha(?:s|ve) no|lacks?|{_IS} without) (?:\w+ )?"
    rf"(?:{_GROUNDS})(?: in \w+)?|do(?:es)?(?: not|n['’]t) (?:hold|stand|add) (?:up|water)"
    rf"|{_IS} not (?:supported|backed|borne out)(?: by [\w ]+)?)"
)
_AS_IS_SAID = r"(?:, (?:[^,]+ (?:said|says?|found|shows?)|according to [^,]+))?\W*"

# Each has the whole sentence, and names the statement in it `what`.
_FORMS = {
    Stance.DENIES: [
        rf"(?:no, )?{_IT_IS} (?:{_FALSE}|{_VERY}(?:absurd|ridiculous|dishonest)) {_TO_SAY}(?: that)? {_WHAT}",
        rf"[^,]{{2,60}}? (?:{_IS} {_VERY}(?:wrong|mistaken|lying)|lie[ds]) {_IN_SAYING}(?: that)? {_WHAT}",
        rf"(?P<what>[\"“][^\"“”]+[\"”]) {_IS_REJECTED}\W*",
        rf"(?:that|{_TO_SAY}(?: that)?|saying(?: that)?|{RUMOUR}) (?P<what>.+?),? {_IS_REJECTED}{_AS_IS_SAID}",
        rf"(?:\w+ ){{0,2}}?(?<!not )(?<!no )(?:{_UNTRUE}|not true|wrong)(?: claim| alert| rumou?r)?(?: #?\d+)?"
        rf"(?: ?:| [-–—|]) {_WHAT}",
        rf"(?:please )?(?:ignore|disregard|(?:don['’]t|do not) (?:believe|fall for|share|be fooled by|listen to))"
        rf" (?:{RUMOUR}|{_THOSE_WHO_SAY}) {_WHAT}",
        rf"(?:we|I) (?:rate|rated|find|found|consider) {RUMOUR} (?P<what>.+?) (?:as |to be )?(?:mostly )?{_FALSE}\W*",
        rf"{_THOSE_WHO_SAY} (?P<what>.+?) (?:is|are) (?:{_FALSE}|(?:an? )?(?:liars?|fools?))\W*",
        rf"(?:please )?(?:stop|quit) (?:saying|claiming|pretending|telling people)(?: that)? {_WHAT}",
    ],
    Stance.QUESTIONS: [
        rf"(?:\w+,? ){{0,2}}?(?:is it|can it be|could it be) (?:\w+ly )?(?:{_SO})(?: {_TO_SAY})?(?: that)? {_ASKED}",
        rf"(?:can|could|will|would|has) (?:{_ANYONE}|you)(?: (?:please|here|else))?"
        rf" (?:confirm|verif|check|fact[- ]?check|tell me)(?:y|ied|ed)?(?: that| if| whether|:)? {_ASKED}",
        rf"(?:please |pls )?(?:verify|confirm|fact[- ]?check)(?: this)?: {_ASKED}",
        rf"(?:true or false|fact or fiction|real or fake|is (?:this|it) true) ?[:?,] {_ASKED}",
        rf"(?:{_HEARD}(?: that)? )?(?P<what>[^?]+?)(?:,| [-–—])"
        rf" (?:is (?:this|that|it) (?:{_SO})|true or false|true|can {_ANYONE} (?:confirm|verify)(?: this)?)\?+",
    ],
    Stance.QUOTES: [
        rf"(?:the |viral )?(?:claim|rumou?r) ?: {_WHAT}",
        r"[\w' ]{0,40}?(?:(?:forwarded|sent|shared|got|received|saw)(?: me| us)? this|going a?round|circulating)"
        r"[\w ]{0,30}: (?P<what>[\"“].*)",
        rf"(?:rumou?r has it|word is|{_HEARD}|{_IT_IS} (?:claimed|said|rumou?red|alleged)) that {_WHAT}",
    ],
    Stance.ASSERTS: [
        rf"did you know(?: that)? {_ASKED}",
        rf"(?:{_IT_IS} (?:true|a fact)|the (?:fact|truth|reality) is,?) that {_WHAT}",
    ],
}
_PATTERNS = [(re.compile(form, re.DOTALL | re.IGNORECASE), stance) for stance in _FORMS for form in _FORMS[stance]]
# Most sentences have none of these forms, and this says so quickly.
_CUE = re.compile(
    rf"\b(?:that|whether|if|know|when|who|whoever|{PARTICIPLES}|suggesting|{_TO_SAY})\b|[:?]|^[\"“]|^.{{0,25}} [-–—|] ",
    re.IGNORECASE,
)

# Any other wording: some words, then a clause that hangs on the last of them. Those words show the stance.
_CHECKING = (
    r"confirm(?:ed|ing)?|verif(?:y|ied|ying)|check(?:ed|ing)?|find out|tell me|known?|(?:un)?sure|(?:un)?clear"
    r"|uncertain|wonder(?:ing)?"
)
_CREDITING = r"believe|accept|buy|convinced|persuaded|suggest(?:s|ing)?|show(?:s|ing|n|ed)?|found|supports?|prove[sdn]?"
_HANGS_ON = "|".join(
    [_UNTRUE, _TRUE, _GROUNDS, ASSERTIONS, _CARRIERS, _CHECKING, _CREDITING, "whatsoever|at all|exists|is it"]
)
_LINK = re.compile(r" (?:that|whether|if) ", re.IGNORECASE)
_HANGING = re.compile(
    rf"""(?P<lead>[^"“”?]{{0,120}}?\b(?:{_HANGS_ON}){_SPREADING}) (?P<link>that|whether|if)"""
    r"(?: (?:says|shows|suggests|proves)(?: that)?)? (?P<what>[^?]+)[?!]*",
    re.IGNORECASE,
)
_CALLS_IT_UNTRUE = re.compile(rf"\b(?:{_UNTRUE})(?: [\w-]+){{0,3}}$|\bdismiss", re.IGNORECASE)
_FINDS_NO_GROUNDS = rf"{_NOT}(?: [\w'’]+){{0,4}} (?:{_TRUE}|{_GROUNDS})\b|\bnothing to (?:{_CREDITING})$"
# Only the speaker's own disbelief counts, and "I can't believe that X" is surprise.
_DISBELIEVES = rf"^(?!.*\bcan)(?:(?:I|we|please|do)\b.{{0,12}}|do)?{_NOT}(?: [\w'’]+){{0,3}} (?:{_CREDITING})$"
_DOUBTS_ITS_GROUNDS = re.compile(f"{_FINDS_NO_GROUNDS}|{_DISBELIEVES}", re.IGNORECASE)
_NEGATION = re.compile(_NOT, re.IGNORECASE)
_ASKS_FOR_GROUNDS = re.compile(rf"\b(?:{_TRUE}|{_UNTRUE}|{_GROUNDS}|{_CHECKING})\b", re.IGNORECASE)
# The speaker's own doubt, as in "I'd like to know whether". "Police will check whether" is news.
_OWN_DOUBT = re.compile(
    r"(?i)(?!.*\b(?:I|we|me|us) know$)(?:I|we|it|not|please|pls|can|any\w+|some\w+|wondering|unsure)\b"
)

# "Wrong" is left out, since it as often means "unjust".
_REJECTION = (
    rf"(?:(?:which|that|this|it) ?(?:is|['’]s|was) ?(?!{_VERY}wrong){_FALSE}"
    rf"|(?:which|that|this|it) (?:(?:simply|just) )?(?:is|was)n['’]t (?:{_TRUE})|(?:that|this|it) never happened"
    r"|(?:it|they) (?:is|are|was|were|do|does|did|has|have)(?:n['’]t| not)"
    rf"|there(?:['’]s| is) no (?:{_GROUNDS})(?: (?:for|of|to|in) (?:that|this|it))?)[.!]*"
)
AFTERTHOUGHT = re.compile(rf"(?:[,;]| [-–—]|(?= but ))(?: (?:but|and|though|yet))? {_REJECTION}$")
_REPLIES = {
    Stance.DENIES: re.compile(rf"(?i)(?:but )?{_REJECTION}|(?:{_FALSE}|no|nope)[.!]*"),
    Stance.QUESTIONS: re.compile(
        rf"(?i)(?:(?:is (?:this|that|it) (?:really |even )?(?:{_SO})|true|real|correct)"
        rf"(?: or (?:false|fake|not))?|can {_ANYONE} (?:please )?(?:confirm|verify)(?: this| that)?)\?+"
    ),
}


@dataclass(frozen=True, slots=True)
class Taken:
    """A stance, and the place of the statement that it is taken on."""

    stance: Stance
    span: Span


def stance_in(text: str, span: Span) -> Taken | None:
    """The stance of a sentence that has one of the usual forms."""
    if not _CUE.search(text[slice(*span)]):
        return None
    for pattern, stance in _PATTERNS:
        if (found := pattern.fullmatch(text, *span)) and not found["what"].startswith(("this", "it?")):
            return Taken(stance, found.span("what"))
    return None


def stance_before_clause(text: str, span: Span) -> Taken | None:
    """The stance that any words take on the clause that follows them: "There is not a shred of proof that X"."""
    if not _LINK.search(text, *span) or not (found := _HANGING.fullmatch(text, *span)):
        return None
    earlier, _, lead = found["lead"].rpartition(", ")
    states_more = is_clause(earlier) and earlier.split()[0].lower() not in PREPOSITIONS | CONJUNCTIONS | {"contrary"}
    if states_more or not is_clause(found["what"]) or found["what"].lower().startswith("you "):
        return None
    stance = _stance_of_lead(lead, opens_question=found["link"].lower() != "that", asks=found[0].endswith("?"))
    return Taken(stance, found.span("what")) if stance else None


def stance_of_reply(sentence: str) -> Stance | None:
    """The stance that a sentence such as "That's a lie" or "Is this true?" takes on the one before it."""
    return next((stance for stance, reply in _REPLIES.items() if reply.fullmatch(sentence)), None)


def _stance_of_lead(lead: str, *, opens_question: bool, asks: bool) -> Stance | None:
    if asks or opens_question:
        return Stance.QUESTIONS if _ASKS_FOR_GROUNDS.search(lead) and (asks or _OWN_DOUBT.match(lead)) else None
    if _CALLS_IT_UNTRUE.search(lead):
        # "It is no myth that X" asserts it.
        return None if _NEGATION.search(lead) else Stance.DENIES
    return Stance.DENIES if _DOUBTS_ITS_GROUNDS.search(lead) else None
