"""Find a file name or a person's id, which must keep its spelling, and take it out of the sentence."""

import re

from debate.chat.language.tokens import Token
from debate.chat.language.vocabulary import Vocabulary

_QUOTED_PATH = re.compile(r"""(?<!\S)(["'`])([^"'`\n]{1,255}\.[A-Za-z]\w{0,7})\1""")
_FILE_NAME = re.compile(r".*[^.]\.(?:json|html?|md|markdown|txt|text|log|csv|pdf|svg|docx?)", re.IGNORECASE)
_SAVE_AS = re.compile(
    r"\b(?:save|export|write)(?: \w+){0,3} (?:as|to) ([\w~./\\-]*\w)\W{0,3}$", re.IGNORECASE
)
_NOT_A_FILE = {"json", "html", "markdown", "md", "text", "txt", "file", "disk", "is", "well"}
_NAMED_SUBJECT = re.compile(
    r"(?:\b(?:row|subject|case|person|id|applicant|candidate|defendant|customer|record)"
    r"(?: (?:number|no\.?|id|to))?[ =:#]{1,3}|#)((?=[\w-]{0,40}\d)\w[\w-]{0,63}(?:,\d{3}){0,2})",
    re.IGNORECASE,
)
_ID = re.compile(r"(?<![\w-])(?!(?:k|n|r|top|under|over)-?\d)[a-z][a-z_-]{0,20}\d[\w-]{0,63}", re.IGNORECASE)


def take_path(text: str) -> tuple[str, str | None]:
    if quoted := _QUOTED_PATH.search(text):
        return text.replace(quoted[0], " "), quoted[2]
    for word in text.split():
        if _FILE_NAME.fullmatch(name := word.lstrip("\"'`(").rstrip("\"'`).,;:!?")):
            return text.replace(word, " "), name
    if (bare := _SAVE_AS.search(text)) and bare[1].lower() not in _NOT_A_FILE:
        return text[: bare.start(1)], bare[1]
    return text, None


def take_subject(text: str, vocabulary: Vocabulary) -> tuple[str, str | None]:
    if named := _NAMED_SUBJECT.search(text):
        return text.replace(named[0], " "), named[1].replace(",", "")
    for match in _ID.finditer(text):
        if isinstance(vocabulary.read(match[0])[0], Token):
            return text.replace(match[0], " "), match[0]
    return text, None
