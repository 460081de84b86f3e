"""Characters and phrases that are settled before the grammar sees a text."""

import re
import unicodedata

_GREEK = dict(
    zip(
        "αβγδεζηθϑκλμµνξρστφϕχψωℓΓΔΘΛΣΦΨΩ",
        [
            "alpha",
            "beta",
            "gamma",
            "delta",
            "epsilon",
            "zeta",
            "eta",
            "theta",
            "theta",
            "kappa",
            "lambda",
            "mu",
            "mu",
            "nu",
            "xi",
            "rho",
            "sigma",
            "tau",
            "phi",
            "phi",
            "chi",
            "psi",
            "omega",
            "ell",
            "Gamma",
            "Delta",
            "Theta",
            "Lambda",
            "Sigma",
            "Phi",
            "Psi",
            "Omega",
        ],
        strict=True,
    )
)
# Unicode's own folding would make the letter R of ℝ, and a letter o of the º that stands for a degree sign.
_SYMBOLS = str.maketrans(
    {letter: f"\\{name} " for letter, name in _GREEK.items()}
    | {"ℝ": "\\mathbb{R}", "ℤ": "\\mathbb{Z}", "ℕ": "\\mathbb{N}", "º": "°", "。": ".", "′": "'", "’": "'"}
)
_RAISED = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱˣ]+")
_LOWERED = re.compile("[₀-₉₊₋ₙₖ]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
# JSON reads the start of \frac, \times, \boxed, \right and \neq as an escape.
_ESCAPED = re.compile(r"[\f\b](?=[a-z])|\t(?=imes|ext|an|heta|frac)|\r(?=ight|floor|ceil|angle)|\n(?=eq?\b)")
_ESCAPE_LETTERS = {"\f": "\\f", "\b": "\\b", "\t": "\\t", "\r": "\\r", "\n": "\\n"}
# A backslash that was doubled once too often: `\\frac`, but not the `\\` that ends a row.
_DOUBLED = re.compile(r"\\\\(?=[A-Za-z]{2})")
# Statements set one to a line. It takes \begin{cases} x = 1 \\ y = 2 \end{cases}, but not after `f(x) =`.
_LINES = re.compile(r"[$ ]*+\\begin\{(cases|aligned|gathered)\}(.*)\\end\{\1\}[$ .]*+")
# A contest prints the option's letter before its value: \textbf{(C) }12.
_OPTION_LETTER = re.compile(r"\A([$ ]*+(?:\\(?:text|textbf|mathrm)\{)?)\([A-E]\)(?=[ }\\])(?![ }\\$]*+\Z)")
_MERIDIEM = re.compile(r"(?<![A-Za-z\\])([ap])\. ?m\b\.?", re.IGNORECASE)
_FINAL_STOP = re.compile(r"(?<![.t])\.(?=(?:[ $}]|\\[)\]])*+\Z)|(?<!\\right)(?<=t)\.\Z")

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_NUMBER_WORDS = {
    **{word: n for n, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen".split())},
    **{
        word: n * 10
        for n, word in enumerate(
            ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2
        )
    },
}
_IN_WORDS = re.compile(r"(?:\\text\{)?(?:([a-z]+ty)[- ](?=[a-z]))?([a-z]+)\}?", re.IGNORECASE)

# A closing remark that only says what the letters range over. It takes ", k \in \mathbb{Z}" and
# "for all positive integers n". It leaves "for x > 0" and "where n is odd".
_OPENS_REMARK = re.compile(
    r"(?<![A-Za-z\\])(?:for|where|with)\b|\\forall|∀"
    r"|(?:[,;(]|\\q?quad)[ $\\,]{0,12}+(?=[a-zA-Z] ?(?:\\in|∈) ?\\mathbb)"
)
_REMARK_PIECE = re.compile(r"\\?[A-Za-z]++|[^\s$,(){}\\.~]")
_PLAIN_REMARK = frozenset(
    [
        "for",
        "where",
        "with",
        "all",
        "any",
        "every",
        "each",
        "some",
        "is",
        "are",
        "a",
        "an",
        "and",
        "arbitrary",
        "constant",
        "constants",
        "real",
        "reals",
        "number",
        "numbers",
        "integer",
        "integers",
        "positive",
        "natural",
        "of",
        "integration",
        "∈",
        "∀",
        "^",
        "+",
        "*",
        "_",
        "\\in",
        "\\forall",
        "\\mathbb",
        "\\text",
        "\\quad",
        "\\left",
        "\\right",
    ]
)
_RANGES = {
    "positive integers": re.compile(r"positive integer|natural|mathbb\{?(?:N|Z\}? ?[\^_])"),
    "integers": re.compile(r"integer|mathbb\{?Z"),
    "rationals": re.compile(r"mathbb\{?Q"),
    "positive reals": re.compile(r"positive|mathbb\{?R\}? ?[\^_]"),
    "reals": re.compile(r"real|mathbb\{?R"),
}


def respelt(text: str) -> str:
    if not text.isprintable():
        text = _ESCAPED.sub(lambda escape: _ESCAPE_LETTERS[escape[0]], text)
    if not text.isascii():
        text = _without_unicode_forms(text)
    if "\\\\" in text and "\\begin" not in text:
        text = _DOUBLED.sub(r"\\", text)
    text = " ".join(text.split())
    if lines := _LINES.fullmatch(text):
        text = ", ".join(line.strip(" ,") for line in lines[2].replace("&", "").split("\\\\"))
    text = _OPTION_LETTER.sub(r"\1", text)
    if "." in text:
        text = _FINAL_STOP.sub("", _MERIDIEM.sub(r"\1m", text))
    return _in_digits(text)


def split_remark(text: str) -> tuple[str, str | None]:
    """The text without a closing remark on its letters, and what that says they range over."""
    opening = _OPENS_REMARK.search(text, 1)
    if not opening:
        return text, None
    remark = text[opening.start() :].removeprefix(";")
    if any(piece not in _PLAIN_REMARK and not _is_letter(piece) for piece in _REMARK_PIECE.findall(remark)):
        return text, None
    kept = text[: opening.start()].rstrip(" ,$(").removesuffix("\\text{").rstrip(" ,$(")
    kept += "\\}" if remark.endswith("\\}") else ""
    return kept, next((name for name, pattern in _RANGES.items() if pattern.search(remark)), None)


def _is_letter(piece: str) -> bool:
    return len(piece) == 1 and piece.isalpha()


def _without_unicode_forms(text: str) -> str:
    text = _RAISED.sub(r"^{\g<0>}", text.translate(_SYMBOLS))
    text = _LOWERED.sub(r"_{\g<0>}", text)
    text = _VULGAR_FRACTION.sub(_as_fraction, text)
    return unicodedata.normalize("NFKC", text).replace("−", "-")


def _as_fraction(vulgar: re.Match[str]) -> str:
    above, below = unicodedata.normalize("NFKC", vulgar[0]).split("⁄")
    return f"\\frac{{{above}}}{{{below}}}"


def _in_digits(text: str) -> str:
    """A number below a hundred, in English words and alone."""
    words = _IN_WORDS.fullmatch(text)
    if not words:
        return text
    tens, last = (_NUMBER_WORDS.get((word or "zero").lower()) for word in words.groups())
    if tens is None or last is None or (tens and not 0 < last < 10):
        return text
    return str(tens + last)
