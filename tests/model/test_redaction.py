import json
from urllib.parse import quote_plus

from hypothesis import given
from hypothesis import strategies as st

from trout_nb.model.redaction import hide_secret, redact


@given(st.text('XYZ &"\\é%', min_size=6, max_size=12).map(lambda text: f"Q{text}Q"))
def test_a_secret_is_hidden_however_it_is_spelled(secret):
    hide_secret(secret)

    assert "Q" not in redact(f"fill({secret}) sent {json.dumps(secret)} as {quote_plus(secret)}")


def test_tokens_addresses_queries_and_terminal_codes_are_taken_out():
    said = "\x1b[2J ada@example.com eyJhbGci.eyJzdWIi.c2ln /notes?token=abc"

    assert redact(said) == "[2J ••• ••• /notes•••"
