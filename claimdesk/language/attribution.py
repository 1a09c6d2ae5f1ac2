"""Which words of a sentence are its writer's own statement, and which are reported, supposed or asked."""

import re
from functools import partial

from claimdesk.language.sentences import split_sentences

_ALLEGES = (
    r"claim(?:s|ed|ing)?|alleg(?:e[sd]?|ing|ations?)|accus(?:e[sd]?|ing|ations?)|insist(?:s|ed|ing)?|blam(?:e[sd]?|ing)"
    r"|assert(?:s|ed|ing)|believ(?:e[sd]?|ing)|argu(?:e[sd]?|ing)|contend(?:s|ed)?|suspect(?:s|ed)? (?:that|of)|thinks?"
    r"|speculat\w+|purport\w*|rumou?r(?:s|ed)?|myth|hoax|conspiracy theor\w+|tweet(?:s|ed)"
    r"|(?:maintain(?:s|ed)?|fear(?:s|ed)?|boast(?:s|ed)|warn(?:s|ed|ing)?|den(?:y|ies|ied)|posted|wrote) that"
    r"|(?:den(?:y|ies|ied|ying)|dismiss\w*|reject\w*|play\w* down) (?:\w+ ){0,2}?(?:reports?|suggestions?|talk)"
    r"|den(?:y|ies|ied) (?:\w+ing|it|he|she|they)"
    r"|(?:court|jury|jurors|tribunal|inquest|inquiry|hearing|trial) (?:(?:has|have) )?(?:heard|(?:been|was|were) told)"
)
_SAYS = (
    r"sa(?:id|ys?|ying)|(?:told|tells)(?! (?:the|a) (?:story|tale))|declar(?:ed|es) that|stat(?:ed|es) that"
    r"|suggest(?:s|ed(?! by))?\b|testified|add(?:ed|s|ing) that|(?<=but )added(?= (?:the|it|he|she|they|there)\b)"
)
_DOUBTS = r"whether|allegedly|apparently|purportedly|reportedly|reputedly|supposedly"
_SUPPOSES = (
    r"could|might|(?-i:may)(?! \d)|propos(?:e[sd]?|als?) (?:to|that|an?|\w+ing)"
    r"|(?:plans?|planning|hopes?|aims?|intends?|expected|expects?|promised|pledged|vowed|seeks?|wants?) to"
    r"|(?:is|are) (?:considering|weighing|due to)|in (?:talks|negotiations) (?:to|over|with)"
    # A history's "would later win" tells what happened.
    r"|would(?! (?:later|eventually|ultimately|then|soon|often|also|never|not|go on|come to|become|remain|continue)\b)"
)
# Those whose word a newsroom takes on the facts that they keep.
_RECORDS = re.compile(
    r"\b(?:data|figures|statistics|census|records|study|studies|survey|research|analysis|audit|report|inquiry|filings?"
    r"|officials|authorities|police|court|coroner|agency|department|ministry|office|bureau|regulator|commission"
    r"|(?:central|world) bank|monetary fund|health organi[sz]ation|united nations|(?-i:[A-Z]{3,5}))\b",
    re.IGNORECASE,
)

_CLAUSE_END = r"(?=;|,? (?:but|however|yet|although|though|while|whereas)\b|$)"
# What is supposed in an aside, as in "the mill, which may be sold, burned down", ends with that aside.
_ASIDE = re.compile(r", (?:which|who) [^,]+(?=,)")
_REPORTED = re.compile(rf"\b(?:(?P<says>{_SAYS})|{_ALLEGES}|{_DOUBTS})\b.*?{_CLAUSE_END}", re.IGNORECASE)
_REPORTED_OR_SUPPOSED = re.compile(
    rf"\b(?:(?P<says>{_SAYS})|{_ALLEGES}|{_DOUBTS}|{_SUPPOSES})\b.*?{_CLAUSE_END}", re.IGNORECASE
)
_PRECEDING = re.compile(
    r"[,\"”'’] (?!(?:which|who|whom|whose|where|when|and|but|after|before|while|(?:al)?though)\b)"
    rf"(?P<who>(?:[^\s,]+ ){{0,8}}?(?:(?P<says>{_SAYS}|wrote|added)|{_ALLEGES})\b(?: [^\s,]+){{0,8}})\W*$",
    re.IGNORECASE,
)
_ACCORDING = re.compile(r"\baccording to (?P<who>[^,.;]+)", re.IGNORECASE)
_CONDITION = re.compile(
    r"^\W*(?:if|had (?:the|it|he|she|they)|under (?:\S+ ){1,3}?(?:propos\w+|plans?|draft))\b",
    re.IGNORECASE,
)
_HELD_UP = re.compile(r"\W*(?:the )?(?:claim|myth|rumou?r)\w* ?:", re.IGNORECASE)
_ONE_SIDED = re.compile(r"\b(?:[Ii]n|[Bb]y) (?:his|her|their|[A-Z]\w+['’]s) (?:telling|account|view|opinion|version)\b")
_FICTION = (
    r"(?:novel(?:la)?|film|movie|play|opera|(?:short )?story|storyline|plot|tale|fable|legend|comics?|cartoon|sitcom"
    r"|episode|sketch|skit|spoof|parody|satire|video game|dream|alternat\w+ (?:history|timeline|universe))"
)
_SET_IN_FICTION = re.compile(
    rf"(?:^|, )[Ii]n (?:the|this|that|an?|one|his|her|their|(?:[A-Z]\S+ ){{0,2}}\S+['’]s) (?:[\w-]+ ){{0,3}}?{_FICTION}"
    r"(?:['’]s \w+(?: \w+)?)?(?: [\"“(A-Z0-9]\S*(?: \S+){0,6}?)?, "
)
_ABOUT_FICTION = re.compile(
    rf"\b(?:{_FICTION}s?|book|series|fiction\w*|characters?|roles?|play(?:ed|ing)|portray\w+|star(?:s|red)|voice[sd])\b",
    re.IGNORECASE,
)
# A straight mark opens a quotation only before its first word. Others close one, or are left from an export.
_QUOTED = re.compile(r'“[^”]*”?|(?<![^\s(\[:—])"(?=[^\s"])[^"]*"(?!" ?[A-Z])|^"(?=\S)[^"]*$')
_ASKED = re.compile(r"(?:^|(?<=:))[^:]*\?\W*$")
# A shorter quotation, or one in capitals, is a term or a title.
MIN_SPOKEN_WORDS = 4
_REPORTS = re.compile(
    rf"\b(?:{_ALLEGES}|{_SAYS}|{_DOUBTS}|according to|wrote|stated|called|described|announced|promis\w+|pledg\w+"
    r"|propos\w+|suggest\w+|warn\w+|den(?:y|ie[sd])|admit\w+|critici[sz]\w+|declar\w+|affirm\w+|report(?:s|ed)"
    r"|instruct\w+|order(?:s|ed)|urg(?:es|ed)|vow\w+|spoke)\b"
    # Marks around a few words of the claim's own sentence name no speaker.
    r"|(?:^|[:,] ?)[\"“]",
    re.IGNORECASE,
)
_ALLEGATION = re.compile(rf"\b(?:{_ALLEGES}|{_DOUBTS})\b", re.IGNORECASE)
_LOOKS_AHEAD = re.compile(
    rf"\b(?:{_SUPPOSES}|plan(?:s|ned|ning)?|considering|weighing|talks|hop(?:es|ing)|test(?:ing|ed)"
    r"|will|would|can|(?:un)?able|if)\b",
    re.IGNORECASE,
)
_SPEAKS_FOR_ITSELF = re.compile(
    r"\b(?:he|she|it|they|the (?!post|video|message|claim|rumou?r|article)\w+) (?:\w+ )?(?:said|says|told|tells)\b",
    re.IGNORECASE,
)
# A headline puts what it does not vouch for in single marks.
_UNVOUCHED = re.compile(
    r"^If .* (?:could|might) "
    r"|\b(?:reportedly|allegedly|(?:is|are|was|were) (?:said|reported|rumou?red|alleged|thought|believed) to)\b"
    r"|(?<!\S)['‘][a-z]\w* [^'‘’]+['’]\W*$"
)
_PRAISE_OR_BLAME = re.compile(
    r"(?:\b(?:is|are|was|were)|['’](?:s|re)) (?:(?:not|so|just|such|pretty|absolute|total|complete|\w+ly|an?) ){0,3}"
    r"(?:amazing|awesome|awful|beautiful|boring|brilliant|crazy|disgrace(?:ful)?|disgusting|evil|fantastic|genius|great"
    r"|hilarious|horrible|idiot|incredible|joke|legend|overrated|pathetic|ridiculous|rubbish|stupid|terrible|wonderful)"
    r"(?=\W*$|[,;]| and )"
)
_NEGATION = re.compile(r"\b(?:not|never|no)\b|n['’]t\b", re.IGNORECASE)
_DENIED_VERB = re.compile(
    r"\b(is|are|was|were|has|have|had|does|do|did)(?: not|n['’]t)\b(?! (?:only|just|yet|until)\b)"
)
_FINDS_FALSE = re.compile(
    r"\b(?:false(?:ly)?|fake|untrue|not true|wrong(?:ly)?|incorrect(?:ly)?|myth|hoax|debunk\w+|misleading|baseless"
    r"|fabricated|doctored|satir\w+|unfounded|discredited|retracted|contrary to|no basis|bogus|misquot\w+"
    r"|no (?:\w+ )?(?:evidence|record|proof))\b",
    re.IGNORECASE,
)
_INTRODUCES_A_CLAIM = re.compile(r"\W*(?:the )?(?:claim|myth|rumou?r)\W*|.*\b(?:claim|post|message)\w*(?: \w+)?:", re.I)
_UNTRUE = r"(?:false|untrue|not true|a (?:lie|myth|hoax))(?! that| to)"
_SAY_SO = r"the (?:claim|message|rumou?r|allegation)|what (?:\w+ ){1,4}?(?:says?|claims?)"
_TAKES_BACK = re.compile(
    r"(?:(?:but|or|at least,?) )*(?:so (?:\w+ ){0,4}?(?:says?|claims?|goes|runs|believe)\b"
    rf"|(?:that|this|it)(?:, at least,| claim)? ?(?:is|was|['’]s) (?:\w+ )?(?:{_UNTRUE}|{_SAY_SO})"
    r"|(?:that|this|it) (?:is|was)n['’]t true(?! that)|(?:(?:verdict|rating): )?(?:false|fake|not true|not so)\W*$)",
    re.IGNORECASE,
)


def own_words(text: str, *, with_suppositions: bool = False) -> str:
    """The text without what it only reports, supposes or asks. A question that it goes on to answer stays."""
    *earlier, last = split_sentences(text) or [""]
    own = partial(_own_words, with_suppositions=with_suppositions)
    return " ".join([*(one if one.endswith("?") else own(one) for one in earlier), own(last)])


def _own_words(sentence: str, *, with_suppositions: bool) -> str:
    if _HELD_UP.match(sentence) or _ONE_SIDED.search(sentence):
        return ""
    if _CONDITION.match(sentence) and not with_suppositions:
        return ""
    if (cited := _ACCORDING.search(sentence)) and not _RECORDS.search(cited["who"]):
        return ""
    if speaker := _PRECEDING.search(sentence):
        return sentence[: speaker.start()] if speaker["says"] and _RECORDS.search(speaker["who"]) else speaker["who"]

    def kept(reported: re.Match[str]) -> str:
        if reported["says"] and _RECORDS.search(reported.string, 0, reported.start()):
            return _own_words(reported[0][len(reported["says"]) :], with_suppositions=with_suppositions)
        return " "

    unowned = _REPORTED if with_suppositions else _REPORTED_OR_SUPPOSED
    return unowned.sub(kept, _ASIDE.sub(lambda aside: unowned.sub(kept, aside[0]), _unquoted(sentence)))


def _unquoted(sentence: str) -> str:
    def kept(quoted: re.Match[str]) -> str:
        is_spoken = sum(word.islower() for word in quoted[0].split()) >= MIN_SPOKEN_WORDS
        # The song "Just a Rumour" makes no rumour of what follows it.
        return " " if is_spoken else _ALLEGATION.sub(" ", quoted[0])

    return _ASKED.sub(" ", _QUOTED.sub(kept, sentence))


def outside_quotations(text: str) -> str:
    return _QUOTED.sub(" ", text)


def is_set_in_fiction(sentence: str) -> bool:
    """Whether it tells what happens in a story: "In the novel, the king abdicates"."""
    return bool(_SET_IN_FICTION.search(sentence))


def is_about_fiction(claim: str) -> bool:
    return bool(_ABOUT_FICTION.search(claim))


def is_held_up_for_checking(before: str, after: str) -> bool:
    """Whether its neighbours show that a bare statement is not the page's own: "… Or so a post claims"."""
    return bool(_INTRODUCES_A_CLAIM.fullmatch(before) or _TAKES_BACK.match(after))


def is_about_words(claim: str) -> bool:
    """Whether a claim is itself about what was said. A report of that can settle it."""
    return bool(_REPORTS.search(claim))


def has_an_allegation(text: str) -> bool:
    return bool(_ALLEGATION.search(text))


def looks_ahead(claim: str) -> bool:
    """Whether a claim is about what is planned, or can or may be. A page's own supposition can settle it."""
    return bool(_LOOKS_AHEAD.search(claim))


def has_an_unnamed_speaker(sentence: str) -> bool:
    """Whether it reports the words of someone named earlier: "she said", "the firm says"."""
    return bool(_SPEAKS_FOR_ITSELF.search(sentence))


def is_unvouched(claim: str) -> bool:
    """Whether a claim only passes on a report or a supposition: "She is said to have resigned"."""
    return bool(_UNVOUCHED.search(claim))


def is_opinion(claim: str) -> bool:
    """Whether it praises or blames, as "The bridge is a disgrace" does."""
    return bool(_PRAISE_OR_BLAME.search(claim))


def is_negative(text: str) -> bool:
    return bool(_NEGATION.search(text))


def affirmed(claim: str) -> str:
    """ "It was not built in 1902" without its "not". A claim with another denial too stays as it is."""
    plain = _DENIED_VERB.sub(r"\1", claim, count=1)
    return claim if is_negative(plain) else plain


def finds_false(sentence: str) -> bool:
    """Whether a sentence calls something false in its own voice, as a debunk does."""
    return bool(_FINDS_FALSE.search(sentence) and _FINDS_FALSE.search(_unquoted(sentence)))


def denies(text: str) -> bool:
    return is_negative(text) or finds_false(text)
