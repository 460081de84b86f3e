"""One party is one party, however its name was typed."""

from instrument.banks.evidence import same_party


def test_an_accent_may_be_stored_apart():
    assert same_party("Zo\u00eb  A", "zoe\u0308 a")
    assert not same_party("Zo\u00eb", "Zoe")
