"""Nonsense with the form of real text: the features see case, length and punctuation, never meaning."""

import random
from string import ascii_lowercase

HAN = [chr(code) for code in range(0x4E10, 0x4F00)]
ARABIC = "بتثجحخدسشصطعفقكلمنه"


class Filler:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self.letters = rng.choices([ascii_lowercase, HAN, ARABIC], [66, 27, 7])[0]
        self.wide = self.letters is HAN

    def words(self, count: int) -> str:
        rng = self._rng
        lengths = (
            rng.choice([1, 2, 2] if self.wide else [1, 2, 3, 3, 4, 4, 5, 6, 7, 9]) for _ in range(count)
        )
        return ("" if self.wide else " ").join("".join(rng.choices(self.letters, k=n)) for n in lengths)

    def speech(self, count: int, *, punctuated: bool) -> str:
        rng = self._rng
        # Words of Chinese are narrower, so a row holds more of them.
        count = round(count * rng.uniform(1, 1.7)) if self.wide and count > 2 else count
        text = self.words(count)
        if count == 1 and rng.random() < 0.15:
            text = rng.choice("一二三" if self.wide else ["I", "Oh", "Hi", "1", "O"])
        elif rng.random() < 0.04:
            text = f"{text} {rng.randrange(200)}" if count > 1 else str(rng.randrange(20))
        elif count > 2 and rng.random() < (0.3 if punctuated else 0.1):
            text = self._clauses(count)
        if rng.random() < (0.8 if punctuated else 0.35):
            text = text.title() if count == 2 and rng.random() < 0.2 else text.capitalize()
        return text + rng.choice("....??!,") * (rng.random() < (0.8 if punctuated else 0.04))

    def marks(self) -> str:
        """A cue of next to no letters."""
        return self._rng.choice(["?", "!", "?!", "...", "…", "……", "I", "I...", "I?", "一", "二", "一…"])

    def heading(self, count: int) -> str:
        rng, text = self._rng, self.words(count)
        if count > 1 and rng.random() < 0.15:
            text += f" {rng.randrange(2030)}"
        elif count > 1 and rng.random() < 0.06:
            text = self._clauses(count)
        cased = rng.choices([text.upper(), text.title(), text.capitalize(), text], [35, 30, 28, 7])[0]
        return cased + rng.choices(["", ":", "?", "!", "."], [80, 11, 3, 4, 2])[0]

    def credit(self) -> list[str]:
        """The rows of a card: what someone did, and their name."""
        rng = self._rng
        task = rng.choice([self.words(2).capitalize(), self.words(1).capitalize(), self.words(2).upper()])
        names = [self.words(rng.choice([2, 2, 3])).title() for _ in range(rng.choice([1, 1, 1, 2]))]
        return [task] * (rng.random() < 0.75) + names

    def date(self) -> str:
        rng = self._rng
        word = rng.choice([str.lower, str.title, str.title, str.upper])(self.words(1))
        form = rng.choice(["{0} {1}, {2}", "{1} {0} {2}", "{0}, {2}", "{1}.11.{2}", "{0} {1}"])
        return form.format(word, rng.randint(1, 31), rng.randint(1900, 2030))

    def brand(self) -> str:
        rng = self._rng
        if self.letters != ascii_lowercase and rng.random() < 0.4:
            return self.words(rng.randint(1, 3))
        name = "".join(rng.choices(ascii_lowercase, k=rng.randint(2, 10)))
        more = rng.choices(
            ["", " tv", f" {name[::-1]}", str(rng.randrange(25)), ".com"], [50, 10, 15, 10, 15]
        )[0]
        text = rng.choices(["", "@", "www."], [88, 8, 4])[0] + name + more
        return rng.choices([text.upper(), text.title(), text], [50, 30, 20])[0]

    def figures(self) -> str:
        rng = self._rng
        form = rng.choice(
            ["{}", "{}", "{}", "{}:{:02}", "{}:{:02}:17", "{}-{}", "{}0$", "{}.{}%", "{}{} km", "{},{}00"]
        )
        return form.format(rng.randrange(rng.choice([10, 100])), rng.randrange(60))

    def scrap(self) -> str:
        """What a recogniser makes of a fence or a wheel."""
        rng = self._rng
        marks = rng.choice(
            ["1Il0OoH-.:", "一二三川口", ascii_lowercase, ascii_lowercase.upper(), "0123456789", HAN]
        )
        if rng.random() < 0.06:
            return rng.choice("♪♫")
        return "".join(rng.choices(marks, k=rng.choice([1, 1, 1, 1, 2, 2, 3, 5])))

    def _clauses(self, count: int) -> str:
        first = self._rng.randrange(1, count)
        return self.words(first) + ("，" if self.wide else ", ") + self.words(count - first)
