"""Turning a phrase that completes "They …" into its singular, its negative and a noun."""

import re

from debate.report.voice.lexicon import is_adjective

_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "get": "gets", "belong": "belongs"}
_BARE = {"got": "get", "had": "have"}
_ONE = {"people": "person", "women": "woman", "men": "man"}
_NEXT_PHRASE = re.compile(rf" and (?=(?:{'|'.join(_SINGULAR)}) )")
_NEEDS_NO_VERB = ("aged", "of", "in", "from", "outside", "marked", "not marked", "listed")


def singular(phrase: str) -> str:
    """
    >>> singular("are Black women and have 2 children")
    'is a Black woman and has 2 children'
    """
    return " and ".join(map(_singular, _NEXT_PHRASE.split(phrase)))


def _singular(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    if verb == "are" and _is_noun(rest):
        rest = f"{'an' if rest[0] in 'AEIOaeio' else 'a'} {one_of(rest)}"
    return _SINGULAR.get(verb, verb) + space + rest


def negated(phrase: str) -> str:
    """
    >>> negated("were approved"), negated("were not denied"), negated("got bail"), negated("get parole")
    ('were not approved', 'were denied', 'did not get bail', 'do not get parole')
    """
    verb, _, rest = phrase.partition(" ")
    if verb in ("are", "were"):
        return f"{verb} {rest.removeprefix('not ')}" if rest.startswith("not ") else f"{verb} not {rest}"
    if verb in _BARE or verb in ("get", "have"):
        return f"did not {_BARE[verb]} {rest}" if verb in _BARE else f"do not {phrase}"
    return "did not get the favourable decision"


def would_have(phrase: str) -> str:
    """
    >>> would_have("were not denied"), would_have("get parole")
    ('would not have been denied', 'would have got parole')
    """
    verb, _, rest = phrase.partition(" ")
    if verb in ("are", "were"):
        return f"would not have been {rest[4:]}" if rest.startswith("not ") else f"would have been {rest}"
    return f"would have got {rest if verb in ('get', 'got') else 'the favourable decision'}"


def had_they(phrase: str) -> str:
    """
    >>> had_they("are men"), had_they("are not Black"), had_they("own a home")
    ('had they been men', 'had they not been Black', 'had they been outside the group')
    """
    verb, _, rest = phrase.partition(" ")
    if verb not in ("are", "have") or _NEXT_PHRASE.search(phrase):
        return "had they been outside the group"
    if verb == "have":
        return f"had they had {rest}"
    return f"had they not been {rest[4:]}" if rest.startswith("not ") else f"had they been {rest}"


def noun(phrase: str, people: str, count: int) -> str:
    """Those of whom the phrase is true.

    >>> noun("are Black", "applicants", 2), noun("are women", "people", 1), noun("have a car", "people", 1)
    ('Black applicants', 'woman', 'person with a car')
    """
    head = one_of(people) if count == 1 else people
    verb, _, rest = phrase.partition(" ")
    if not _NEXT_PHRASE.search(phrase):
        if verb == "are" and _is_noun(rest):
            return one_of(rest) if count == 1 else rest
        if verb == "are" and is_adjective(rest):
            return f"{rest} {head}"
        if verb == "are" and rest.startswith(tuple(f"{start} " for start in _NEEDS_NO_VERB)):
            return f"{head} {rest}"
        if verb == "have":
            return f"{head} with {rest}"
    return f"{head} who {singular(phrase) if count == 1 else phrase}"


def one_of(plural: str) -> str:
    *before, last = plural.split(" ")
    return " ".join([*before, _ONE.get(last, last.removesuffix("s"))])


def _is_noun(text: str) -> bool:
    *before, last = text.split(" ")
    return last in ("women", "men") and (not before or is_adjective(" ".join(before)))
