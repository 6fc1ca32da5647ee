"""Numbers to and from text. Decimal is the way around Python's limit on an integer's digits."""

from decimal import Decimal
from fractions import Fraction
from numbers import Rational

Number = int | float | Fraction | Decimal | str


def spell(number: object) -> str:
    """A float comes out as the shortest decimal that gives it back."""
    if isinstance(number, Rational):
        top, bottom = Decimal(int(number.numerator)), Decimal(int(number.denominator))
        return f"{top:f}" if bottom == 1 else f"{top:f}/{bottom:f}"
    return str(number)


def fraction(text: str | int) -> Fraction:
    top, _, bottom = str(text).partition("/")
    return Fraction(int(Decimal(top)), int(Decimal(bottom))) if bottom else Fraction(Decimal(top))
