"""Verbs of saying."""

import re

from claimdesk.language.words import any_of, third_person, words


def _past(verb: str) -> str:
    return f"{verb[:-1]}ied" if third_person(verb).endswith("ies") else f"{verb.removesuffix('e')}ed"


def _forms(verbs: str, irregular: str = "") -> frozenset[str]:
    return words(irregular).union(*({verb, third_person(verb), _past(verb)} for verb in verbs.split()))


# These seldom take a plain object, so whatever follows them is a clause.
ONLY_SAYING = _forms("insist argue allege contend assert believe reckon tweet", "say says said think thinks")
TELLING = _forms("inform assure remind", "tell tells told telling")
DENYING = _forms("deny dispute refute")
DOUBTING = _forms("doubt question wonder ask")
SAYING = (ONLY_SAYING | TELLING | DENYING | DOUBTING) - {"telling"}
SAYING |= _forms(
    """claim state warn add announce declare report confirm concede acknowledge maintain suggest explain note stress
    emphasise emphasize reveal disclose testify boast complain estimate predict conclude reply respond remark observe
    recall repeat reiterate caution charge counter protest lament proclaim post indicate mention comment affirm shout
    grumble mutter whisper retort exclaim joke fume attest calculate clarify confess confide divulge enthuse gloat
    imply insinuate intone opine posit profess reassert reaffirm restate scoff speculate surmise theorise theorize
    underline underscore""",
    """admit admits admitted write writes wrote brag brags bragged swear swears swore quips quipped snapped avers
    averred blogged""",
)
# In the present tense these are more often nouns.
SAYING |= frozenset(
    map(
        _past,
        """bark bellow crow gripe groan growl grouse hint holler huff marvel moan murmur muse object preach rage rail
        rant reason recount roar scream shriek sigh snarl sneer sniff snort splutter thunder trumpet venture volunteer
        wail whine yell""".split(),
    )
)
# Any other verb between a name and "that" is one of saying, unless it is one of these.
NOT_SAYING = words(
    """ensured realised realized discovered learned hoped feared worried wished dreamed imagined pretended decided
    demanded ordered proposed requested recommended urged required expected assumed proved showed promised vowed
    agreed arranged directed intended meant noticed pledged preferred regretted remembered ruled suspected"""
)
PARTICIPLES = "saying|claiming|arguing|insisting|adding|warning|alleging|stating|noting|asserting|declaring"
# The nouns for what someone says or spreads.
ASSERTIONS = (
    "claims?|rumou?rs?|reports?|idea|notion|story|stories|suggestions?|theory|allegations?|accusations?|assertions?"
    "|belief|statements?|talk|speculation|myth|view|argument|warning|boast|line|narrative"
)
PHRASES = (
    r"point(?:s|ed)? out|ma(?:de|kes) (?:(?:it )?clear|the (?:claim|point|case))|lets? (?:slip|it be known)"
    r"|(?:hits?|shot|fire[sd]) back|(?:would have|wants) (?:you|us)(?: to)? believe"
    r"|(?:is|was) (?:adamant|of the (?:view|opinion))"
)
# As in "was quoted as saying", "is arguing" and "keeps claiming".
_AFTER_A_VERB = "|".join(
    f"(?<= {verb} )" for verb in "as keep keeps kept is are was were been now still heard record".split()
)
VERB_OF_SAYING = re.compile(rf" ({PHRASES}|{any_of(SAYING)}|(?:{_AFTER_A_VERB})(?:{PARTICIPLES}|telling))\b(?![-'’])")
