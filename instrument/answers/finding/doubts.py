"""What stands beside an answer and undoes it: a supposition, an alternative, a retraction."""

import re

from instrument.answers.finding import corrections, extremes, wording
from instrument.answers.finding.markup import trimmed
from instrument.answers.finding.nearby import just_before
from instrument.answers.finding.statements import SEVERAL, TAKEN_BACK, Answer, Form, Reader, Statement, Unread

_NOT_ASSERTED = "the answer is only supposed, or is denied"
_PART = "the box is only part of the answer"
_SHORT = 60
_SHORTEST_RETRACTION = len("。不对")
_CLOSING_SENTENCE = 200
_MARKUP = r"[\s$\\()\[\]{}*_`]"
_OPENS = r"(?:[$*( ]|\\[(\[$]){0,8}+\Z"
_NUMBER = r"-?\d[\d./]{0,20}+"
# Takes "If the answer is" and "I do not think the answer is". Leaves "If x is 2, the answer is".
_SUPPOSED = re.compile(
    r"(?:\b(?:if|unless|whether|suppos(?:e|ing)|assum(?:e|ing)|doubt|deny|false)"
    r"|(?:\bnot|n['’]t|never) (?:think|believe|say|claim|mean|sure|true|certain|the case))"
    rf"(?: that)? (?:the|our|my|it is|it['’]s) (?:\w++ )?{_OPENS}",
    re.IGNORECASE,
)
_OR_BEFORE = re.compile(rf"{wording.OR}[ ,}}]++(?:(?:maybe|perhaps|else) )?(?:the )?{_OPENS}", re.IGNORECASE)
_OR_AFTER = re.compile(
    rf"(?:{_MARKUP}|[.,，]|quad|text){{0,30}}+(?:{wording.OR}|(?i:maybe|perhaps|possibly)\b)"
    r"(?!,? (?:equivalent|in other words|about|approximately))"
)
# Takes "not \boxed{5}", "we rule out \boxed{B}" and "a wrong answer is \boxed{5}".
_DENIED_BOX = re.compile(
    rf"(?:(?:{wording.any_of('denials')}|n['’]t)(?: (?:be|equal|es|est|ist))?"
    r"|\b(?:[Ii]t|answer) is not:?\s*+(?:\\\[\s*+|\$\$\s*+)?|\{not ?\}"
    r"|anything but|(?:other|rather) than|instead of|~~"
    r"|\b(?:(?:eliminat|exclud)(?:es?|ing)|rejects?|discards?|rul(?:e[sd]?|ing) out)(?: option| choice)?"
    rf"|\b(?:wrong|incorrect|mistaken) \w++(?: is| would be| was|:)){_OPENS}"
)
# Takes "2 + \boxed{5}", "2^{\boxed{5}}", "x > \boxed{5}" and "3, 4, \boxed{5}". Leaves "2 + 3 = \boxed{5}".
_BOX_BEFORE = re.compile(
    r"(?:\b(?:less|more|greater) than\s*+(?:\\\[\s*+|\$\$\s*+)?"
    r"|\d ?[-+*/^]|(?<=[\s$(])-(?! )|(?:from|between) \d++ (?:to|and)"
    r"|\$\d++\Z"
    r"|(?:[\^_]|frac|\\sqrt|frac\{[^{}]*+\})\{|\^|\\(?:neq?|[lg]eq?|times|cdot|div|log|ln|sin|cos|tan)"
    r"|(?:[\w)}] |(?<![\w<|])\w)[<>≤≥≠]"
    rf"|\d, {_NUMBER},(?: and)?){_OPENS}"
)
# Takes the 1 of "1, \boxed{2}, \boxed{3}". Leaves "For n = 1, \boxed{2} and \boxed{3}".
_MEMBER_BEFORE = re.compile(
    rf"(?:^|:|\bare|\bis)[ $]*+(?:{_NUMBER}|[A-Z])\$?(?:,| and){_OPENS}", re.MULTILINE
)
# Takes "\boxed{5} million" and "\boxed{5}, 6, 7". Leaves "\boxed{5} eggs".
_BOX_AFTER = re.compile(
    r"[ $]*+(?:[+^/!]\s?\d|[-*] ?\d|\^\{\d|[<>≤≥] ?\w\b(?!>)|\\(?:times|cdot|sqrt|pi|pm)"
    r"|(?:hundred|thousand|[mb]illion|trillion)\b"
    rf"|(?:\\\))?(?:[,;] (?:and )?| ?(?:and|to|through) )\$?{_NUMBER}\$?(?:[,;\n]|\.?\s*+\Z)"
    r"|(?:\\\))? ?is (?:wrong|incorrect|not (?:right|correct|the)))"
)
# Takes "18, which is wrong", "18, lo cual es incorrecto", and "is wrong" after a code fence.
_CALLED_WRONG = re.compile(
    rf"{_MARKUP}{{0,8}}+, (?:which|(?:but )?th(?:at|is)|lo (?:cual|que)|ce qui|was|das|что|это) "
    rf"(?:[^\W\d]++ )?{wording.any_of('denials')}(?: right| correct| ist)?(?:[.!]|\s*+\Z)"
    rf"|{_MARKUP}{{0,8}}+is (?:wrong|incorrect|not (?:right|correct|the answer))\b"
)
# Takes "B. C. D." and "True\nFalse". Leaves "B. E. coli" and "B) 12", whose second parts are of another sort.
_BARE_RIVALS = tuple(
    (
        re.compile(sort),
        re.compile(
            rf"(?:(?:\s*+```)?[^\w\n]{{0,8}}+\n\s*+[-•*$( ]{{0,4}}+"
            rf"|[*$)}}]{{0,4}}+[.,;] (?:[Aa]lso )?\(?)({sort})"
            rf"[$*).]{{0,4}}+(?:[ \r]*+(?:\n|\Z)|[,;]? \(?{sort}\b)"
        ),
    )
    for sort in (r"-?\d++(?:[./]\d++)?", "[A-Za-z]", "(?i:true|false|yes|no)")
)
_DISOWNED = re.compile(
    r"\b(?:that|this|(?:that|this|my|the above) answer)(?: is| was|['’]s) "
    r"(?:wrong|incorrect|a mistake|not (?:right|correct))\b(?! (?:because|since|as)\b)"
    r"|\bI (?:made (?:a|an) (?:mistake|error)|was wrong|take (?:that|it) back|retract)"
    r"|\b(?:scratch|ignore|disregard) (?:that|this answer|the above)"
    r"|\b(?:it|answer) (?:could|might|may) (?:also|instead|equally) be\b"
    r"|\b(?:other|alternative) (?:candidates?|possibilit(?:y|ies)|guess(?:es)?)(?: (?:is|are)\b|:)"
    r"|\balternatively[,:]? [$\\(]*+(?:-?\d[\d./]*+|(?-i:[A-Z]))[$\\).]*+(?:\n|\Z)",
    re.IGNORECASE,
)
_SECOND_THOUGHT = re.compile(
    rf"[.!,;—…。，\n][\s*_(]{{0,8}}+(?:(?:but|oh|hmm|no),? )?(?:{wording.any_of('retractions')}"
    r"|or (?:maybe|perhaps|possibly|rather)|I meant?\b|however,? (?=(?:it|that|this)(?: is|['’]s)\b))",
    re.IGNORECASE,
)
_RECHECK = re.compile(r"\W*+let(?: me| us|['’]s) (?:just )?(?:double.?|re-?)?(?:check|verify|confirm)", re.I)
_AGREES = re.compile(
    r",? (?:this|that|we) (?:can also (?:be )?(?:see|show|check|verif)|matches|agrees|checks out)"
)
_CONFIRMED = re.compile(r"\b(?:yes|correct|confirm(?:s|ed)|checks out|holds|matches)\b", re.IGNORECASE)
_VALUE = re.compile(r"\d++|\b[B-HJ]\b")


def check_before(text: str, first: Statement, answer: Answer) -> None:
    """`first` is the first of the statements that make up the answer."""
    if just_before(_SUPPOSED, text, first.opening):
        raise Unread(_NOT_ASSERTED, answer.span)
    if just_before(_OR_BEFORE, text, first.opening):
        raise Unread(SEVERAL, answer.span)


def check_boxes(text: str, first: Statement, last: Statement, answer: Answer, question: str | None) -> None:
    """They are not denied, nor a piece of something longer. `last` is a box."""
    if first.form is Form.BOX:
        # The statement opens earlier than its box where a label leads into it.
        box = text.rindex("\\", first.opening, first.start)
        if just_before(_DENIED_BOX, text, box):
            raise Unread(_NOT_ASSERTED, answer.span)
        extends_list = first is not last and just_before(_MEMBER_BEFORE, text, box)
        if extends_list or just_before(_BOX_BEFORE, text, box):
            raise Unread(_PART, answer.span)
        if extremes.is_only_a_bound(text, box, last, question):
            raise Unread("the answer is only a bound", answer.span)
    if _BOX_AFTER.match(text, last.reach):
        raise Unread(_PART, answer.span)


def check_no_rival(text: str, last: Statement, answer: Answer, reader: Reader) -> None:
    """No other answer follows, after "or" or with only punctuation between."""
    if answer.span[1] == len(text):
        return
    alternative = _OR_AFTER.match(text, last.reach if last.form in (Form.BOX, Form.TAG) else last.end)
    if alternative and not _restates(text, alternative.end(), answer, reader):
        raise Unread(SEVERAL, answer.span)
    for sort, pattern in _BARE_RIVALS:
        rival = sort.fullmatch(answer.value) and pattern.match(text, answer.span[1])
        if rival and rival[1].lower() != answer.value.lower():
            raise Unread(SEVERAL, answer.span)


def _restates(text: str, start: int, answer: Answer, reader: Reader) -> bool:
    """Takes the last words of `\\boxed{1/2} or 0.5`."""
    start, end = trimmed(text, start, len(text))
    if start == end or end - start >= _SHORT:
        return False
    other = reader.read(text, Statement.over(Form.TAG, start, end))
    return other is not None and reader.same(answer, other)


def check_not_retracted(text: str, offset: int, answer: Answer) -> None:
    """Takes "Wait, I misread." Leaves "Wait, let me check: 9 * 2 = 18. Yes, that is correct." """
    if len(text) - offset < _SHORTEST_RETRACTION:
        return
    if _DISOWNED.search(text, offset) or _CALLED_WRONG.match(text, offset):
        raise Unread(TAKEN_BACK)
    corrections.check_no_other_number(text, offset, answer)
    rechecks = False
    for thought in _SECOND_THOUGHT.finditer(text, offset):
        if _AGREES.match(text, thought.end()):
            continue
        if not _RECHECK.match(text, thought.end()):
            raise Unread(TAKEN_BACK)
        rechecks = True
    if rechecks and not _ends_confirmed(text, answer):
        raise Unread("the answer is put in doubt, and never confirmed")


def _ends_confirmed(text: str, answer: Answer) -> bool:
    closing = re.split(r"[.!?]\s|\n", text[-_CLOSING_SENTENCE:].strip())[-1]
    names_another = any(value not in _VALUE.findall(answer.value) for value in _VALUE.findall(closing))
    return bool(_CONFIRMED.search(closing)) and not names_another and not wording.DOUBT.search(closing)
