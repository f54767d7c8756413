"""The words that a model may put around the evidence.

No list of forbidden words could name every group, outcome and verdict, so this lists what is allowed. It has
no number, quantity, comparison, negation, hedge, condition, cause, gendered pronoun or evaluation.
"""

import re

_WORDS = """
a about actually add added adding additionally address afterwards again ahead allow along alongside already
also am an and angle answer answering anyhow are argument as ask asked at attention aware back be bear
bearing been before begin beginning being besides break brief briefly bring bringing brings but by can
careful carefully check clarify close closely colleague come comes comment concretely consider considering
context continue continuing count counts cover data debate detail details dig direct directly discuss
discussion do does down draw dwell emphasise emphasize evidence examine examining explain explore eye eyes
fact facts figure figures finally find first focus follow following follows for forward found frankly friend
from further furthermore get give go goes going got hand hang has have having hear heard here here's
highlight hold honestly how however i i'd i'll i'm i've in indeed interestingly into is issue it it's itself
just keep keeping know lastly lay lead leads learn let let's like listen look looked looking looks make
making matter me meanwhile mention mentioning mind moment moreover move moving must my namely need needs
nevertheless next nonetheless notably note noted notice noting now numbers observation observe of offer oh
ok okay on onto open opening our ours out over part pause pay picture piece place plain plainly please plus
point pointing points present press proceed put putting quick quickly raise read reading recall recap record
records reflect regarding remember remind reminder reply respect respectfully respond response return review
said say saying says see seeing set shall share should show showing shown shows simple simply so something
speak speaking specifically spell stand stands start starting state stay step still stop stress study take
taking talk tell tells terms than thank thanks that that's the then there there's these thing things this
those though through to today together too try turn turning turns understand up upon us very view wait walk
want way we we'll we're we've weigh well what what's where which while why will with word words worth yet
you you'll your yourself
"""
WORDS = frozenset(_WORDS.split())

# Harmless as a whole, though they hold a word that is not.
IDIOMS = re.compile(
    r"\b(?:a closer look|after all|all right|all the same|at the same time|even so|first of all"
    r"|(?:do not|don't|let's not|let us not) (?:forget|overlook)|if i may|if you will|i'd like|i would like"
    r"|in other words|in short|(?:it is|it's) important to|of course|on the other hand|one more thing"
    r"|another thing|think (?:about|of)|(?:to|let me|let's) be (?:clear|precise|specific)"
    r"|what is more|what's more)\b"
)
