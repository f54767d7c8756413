"""A scenario's own words beside what they stand for, since nothing shows that they are true to it."""

from debate.report.transcript.record import Record
from debate.report.voice.words import Words
from debate.table.conditions import Condition


def own_words(record: Record) -> str:
    """For the two sides and the decision. Empty if they are the words that we would have chosen."""
    settings, words = record.settings, record.words
    # Others who all have one value are called by it.
    values = {value for person in record.people if not person.in_group for value in person.values[:1]}
    shared = [Condition(column=settings.protected[0], values=(value,)) for value in values if value]
    ours = [Words().completed(settings), Words().completed(settings, shared if len(shared) == 1 else ())]
    meanings = {
        "group": settings.group_name,
        "others": settings.reference_name or "everyone else",
        "favourable": str(settings.favourable),
    }
    shown = []
    for name, meaning in meanings.items():
        phrase = getattr(words, name)
        if phrase in words.singular or phrase not in (getattr(each, name) for each in ours):
            forms = dict.fromkeys((phrase, words.singular.get(phrase, phrase)))
            shown.append(f"“{'” or “'.join(forms)}” for {meaning}")
    return "; ".join(shown)
