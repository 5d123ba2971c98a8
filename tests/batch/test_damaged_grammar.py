import pytest
from hypothesis import given
from hypothesis import strategies as st

import cxg


@pytest.fixture(scope="module", params=["whole", "slots"])
def grammar(request, toy_corpus, tmp_path_factory):
    """The sound file's bytes, and a function that comprehends with others in their place."""
    path = tmp_path_factory.mktemp("grammar") / "toy.cxg"
    cxg.learn(toy_corpus, constructions=request.param).save(path)
    sentences = [frameset.sentence for frameset in cxg.read_corpus(toy_corpus)][:4]

    def use(data):
        path.write_bytes(data)
        try:
            grammar = cxg.load(path, parser="gold")
        except cxg.CxgError as error:
            assert "toy.cxg" in str(error)
            return None
        return [frameset.to_record() for frameset in grammar.pipe(sentences)]

    sound = path.read_bytes()
    return sound, use(sound), use


@given(st.data())
def test_damaged_bytes_are_refused_or_change_nothing(grammar, data):
    sound, records, use = grammar
    place = data.draw(st.integers(0, len(sound)))
    rest = sound[place + data.draw(st.sampled_from([0, 1, 4, len(sound)])) :]
    assert use(sound[:place] + data.draw(st.binary(max_size=4)) + rest) in (None, records)
