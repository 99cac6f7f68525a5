// What a text says, by the patterns in VOCABULARY. It is split into words as in model/vocabulary/tokeniser.py.

const tokenised = (() => {
  const UNSPACED = "\u0e01-\u0e30\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3";
  const IGNORED = /[\u00ad\u0300-\u036f\u0640\u064b-\u065f\u0670\u200b-\u200f\u2060\ufeff]/g;
  const HUMP = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[а-я])(?=[А-Я])/g;
  const PLAIN = { "ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ı": "i", "đ": "d", "ł": "l", "ς": "σ", "ى": "ي", "ة": "ه" };
  const WORD = new RegExp(`[0-9]+|[${UNSPACED}]|(?:(?![0-9${UNSPACED}])[\\p{L}\\p{N}])+`, "gu");
  const SENTENCE_END = /[.:;!?|][ \n]|[。—–]| - |(?<=[^ -~])[:!?]/;
  const TRAILING_DOTS = /\.\.[ \n]*$/;

  const decoded = (escapes) => new TextDecoder().decode(Uint8Array.from(escapes.slice(1).split("%"), (hex) => parseInt(hex, 16)));

  return (text) => {
    const bare = text.replace(/(%[0-9a-f]{2})+/gi, decoded).normalize("NFKD").replace(IGNORED, "").normalize("NFC");
    const folded = bare.replace(HUMP, " ").toLowerCase().replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);
    const sentences = folded.split(SENTENCE_END).map((part) => part.match(WORD)?.join(" ")).filter(Boolean);
    return ` ${sentences.join(" . ")} ${TRAILING_DOTS.test(folded) ? "… " : ""}`;
  };
})();

const compiledConcepts = new Map();

function says(text, concept) {
  if (!compiledConcepts.has(concept)) {
    // A RegExp of nothing would match every text.
    if (!VOCABULARY[concept]) throw new Error(`The page was given no words for "${concept}".`);
    compiledConcepts.set(concept, new RegExp(VOCABULARY[concept]));
  }
  return compiledConcepts.get(concept).test(tokenised(text));
}
