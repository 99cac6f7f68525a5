"""What a name, a short text or a path says, in every language of `languages/`.

A language is one TOML file with a table for each concept that it covers:

- `phrases`: any of them makes a text say the concept. `phrases.py` has their notation.
- `unless`: any of them, anywhere in the text, cancels that.
- `examples` and `look_alikes`: texts that must and must not say it, whatever the other languages hold.

The language of a text is never known, so all are tried at once.
"""

from trout_nb.model.vocabulary.concepts import Concept, patterns, says
from trout_nb.model.vocabulary.tokeniser import tokens

__all__ = ["Concept", "patterns", "says", "tokens"]
