"""What money, dates and percentages look like on a screen."""

import re
from collections.abc import Iterable

CURRENCY = (
    r"(?:[$€£¥₹₩₦₽₺元円]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|INR|BRL|MXN|XOF|F?CFA|KES|KSh|Rp|Rs|RM|kr|zł)(?![a-z]))"
)
_NUMBER = r"\d{1,3}(?:[ .,]\d{3})+(?:[.,]\d{1,2})?(?!\d)|\d+(?:[.,]\d+)?"
MONTH = (
    r"(?:jan|ene|f[eé][bv]|m[aä]r|a[pvb]r|ma[yi]|jui?[nl]|a[uo][gû]|ago|se[pt]|o[cku]t|nov|d[eéi][cz])"
    r"(?:uary|ruary|ch|il|e|y|ust|t?ember|ober|vier|rier|r|v|s|let|t|t?embre|obre|ro|rero|zo|o|io|sto|z|i|uar|ruar)?"
)

FORMATS = {
    "money": re.compile(rf"{CURRENCY} ?-?({_NUMBER})|({_NUMBER}) ?F? ?{CURRENCY}"),
    "a date": re.compile(
        rf"\b{MONTH}\.? \d{{1,4}}(?:st|nd|rd|th)?\b|\b\d{{1,2}}(?:st|nd|rd|th|er|\.)? (?:de )?{MONTH}\b"
        r"|\b\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}\b(?!T)|\d+月\d+日"
        r"|\b(?:\w+ ago|just now|today|yesterday|il y a|hace \w+|vor \d+)\b",
        re.I,
    ),
    "a percentage": re.compile(r"\d ?%"),
}


def running_text(texts: Iterable[str]) -> str:
    """One line for each run of text, with a lone currency sign and lone cents joined to their figure."""
    text = re.sub(r"(?<=\d)\n(?=[.,]\d\d$)", "", "\n".join(texts), flags=re.M)
    text = re.sub(rf"^({CURRENCY})\n(?=[\d., ]+$)", r"\1", text, flags=re.M)
    return re.sub(rf"(?<=\d)\n({CURRENCY}|%)$", r" \1", text, flags=re.M)


def amounts(text: str) -> list[str]:
    """The figures of the sums of money in `text`, as they are written."""
    return [before or after for before, after in FORMATS["money"].findall(text)]


def has_cents(amount: str) -> bool:
    return re.search(r"[.,]\d\d$", amount) is not None


def value_of(amount: str) -> float:
    """A last group of three digits is thousands; any other is a fraction."""
    whole, fraction = amount, "0"
    if (found := re.fullmatch(r"(.*)[.,](\d+)", amount)) and len(found[2]) != 3:
        whole, fraction = found[1], found[2]
    return float(re.sub(r"\D", "", whole) + "." + fraction)
