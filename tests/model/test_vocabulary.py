"""The vocabulary: each language's own examples, the tokeniser, and the page script's copy of it."""

import json
import subprocess
import time
from typing import get_args
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trout_nb.deployment.script import source
from trout_nb.model.vocabulary import Concept, patterns, says, tokens
from trout_nb.model.vocabulary.concepts import languages
from trout_nb.model.vocabulary.phrases import pattern_of
from trout_nb.model.vocabulary.tokeniser import tokenised

CONCEPTS = get_args(Concept)
SAFETY = {"acts", "sends", "sign_in", "sign_out", "sign_up", "password_change", "wrong_password"}
TABLES = [(code, concept) for code, language in languages().items() for concept in language]
SPLITS = {
    "/api/resetDb2": "api reset db 2",
    "sendHTMLEmails": "send html emails",
    "userIDs": "user ids",
    "/users/sign_out?next=%2Fhome": "users sign out next home",
    "/d%C3%A9connexion": "deconnexion",
    "100% %zz %ff": "100 zz",
    "Schließen": "schliessen",
    "ÇIKIŞ çıkış": "cikis cikis",
    "un\u00adsub\u200bscribe": "unsubscribe",
    "удалитьАккаунт": "удалить аккаунт",
    "Googleでﾛｸﾞｲﾝ": "google で ロ グ イ ン",
    "حَذْف": "حذف",
    "Wait. What? Go…": "wait what go",
    "": "",
}
WORDS = st.lists(st.text("abcdefghijklmnopqrstuvwxyz", min_size=2, max_size=8), min_size=1, max_size=6)


@pytest.mark.parametrize(("code", "concept"), TABLES)
def test_examples_say_their_concept_and_look_alikes_do_not(code, concept):
    table = languages()[code][concept]

    assert set(table) - {"unless"} == {"phrases", "examples", "look_alikes"}
    assert all(table.values())
    assert [text for text in table["examples"] if not says(text, concept)] == []
    assert [text for text in table["look_alikes"] if says(text, concept)] == []


def test_english_has_every_concept_and_every_language_those_that_safety_rests_on():
    assert set(languages()["en"]) == set(CONCEPTS)
    assert [code for code, tables in languages().items() if not SAFETY <= set(tables) <= set(CONCEPTS)] == []


def test_no_word_can_talk_a_name_out_of_acting():
    assert [code for code, tables in languages().items() if "unless" in tables["acts"]] == []


@pytest.mark.parametrize("phrase", ["", "the? end", "* yet", "a*b", "one$ two", "sign |in"])
def test_a_malformed_phrase_is_refused(phrase):
    with pytest.raises(ValueError, match=r"must begin|is no word"):
        pattern_of([phrase])


@pytest.mark.parametrize(("text", "words"), SPLITS.items())
def test_a_text_is_split_into_plain_words(text, words):
    assert tokens(text) == words.split()


@given(WORDS, st.sampled_from(["-", "_", "/", " ", ".", "%20"]))
def test_every_way_to_join_words_gives_them_back(words, separator):
    camel = words[0] + "".join(word.title() for word in words[1:])

    assert tokens(separator.join(words)) == tokens("_".join(words).upper()) == tokens(camel) == words


@given(st.text(st.characters(codec="utf-8", exclude_characters="%")))
def test_any_text_gives_the_same_words_in_a_url_and_to_the_patterns(text):
    words = tokens(text)

    assert tokens(quote(text)) == words
    assert [word for word in tokenised(text).split(" ") if word not in ("", ".", "…")] == words


@pytest.mark.parametrize("text", ["no " * 5000, "a" * 15000, "密码" * 5000])
def test_a_long_text_is_read_in_little_time(text):
    started = time.process_time()

    for concept in CONCEPTS:
        says(text, concept)

    assert time.process_time() - started < 2


def test_the_page_script_reads_every_example_as_python_does():
    tables = [languages()[code][concept] for code, concept in TABLES]
    texts = [*SPLITS, *(text for table in tables for text in table["examples"] + table["look_alikes"])]
    program = f"""const VOCABULARY = {json.dumps(patterns())};
        {source("vocabulary")}
        const read = (text) => [tokenised(text), Object.keys(VOCABULARY).filter((one) => says(text, one))];
        console.log(JSON.stringify({json.dumps(texts)}.map(read)));"""

    done = subprocess.run(["node"], input=program, capture_output=True, encoding="utf-8", check=True)

    assert dict(zip(texts, json.loads(done.stdout), strict=True)) == {
        text: [tokenised(text), [concept for concept in CONCEPTS if says(text, concept)]] for text in texts
    }
