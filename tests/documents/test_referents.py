import json
from dataclasses import replace

import pytest

import cxg
from cxg.documents import memory, referents
from cxg.documents.memory import Memory
from cxg.documents.notes import Noter
from cxg.documents.ranker import PLAIN, fingerprint, load_ranker, ranker_for
from cxg.documents.reading import read
from cxg.english.text import tokenise
from cxg.parser.parsers import SHIPPED, load_parser


def mentions(grammar, text, **options):
    """The last mention with each head."""
    return {m.head.text: m for each in grammar.read(text, **options) for m in each.mentions}


@pytest.mark.parametrize(
    "text, head, name",
    [
        ("Maria Lopez founded a bakery. She sold it.", "She", "Maria Lopez"),
        ("Maria Lopez founded a bakery. She sold it.", "it", "a bakery"),
        ("Mr. Reed met Ms. Lopez. She thanked him.", "him", "Mr. Reed"),
        ("The drivers went on strike. They want more pay.", "They", "The drivers"),
        ("Acme Corp. bought a mill. The company paid in cash.", "company", "Acme Corp."),
        ("The chief executive, Maria Lopez, resigned.", "executive", "Maria Lopez"),
        ("Tom Reed, a lawyer, spoke. The lawyer left.", "lawyer", "Tom Reed"),
        ("Tom Reed spoke. The clerk blamed himself.", "himself", "The clerk"),
        ("Maria Elena Lopez spoke. Dr. Lopez left.", "Dr. Lopez", "Maria Elena Lopez"),
        ("Maria Lopez met Juan Lopez. Lopez left.", "Lopez", "Lopez"),
        ("Mr. Lopez spoke. Mrs. Lopez left.", "Mrs. Lopez", "Mrs. Lopez"),
        ("It rained in New Mexico. Mexico was dry.", "Mexico", "Mexico"),
        ("Acme Corp. grew. Acme hired Tom.", "Acme", "Acme Corp."),
        ("The World Trade Organization met. The WTO agreed.", "WTO", "World Trade Organization"),
        ("Lopez resigns\n\nMaria Lopez has left.", "Maria Lopez", "Maria Lopez"),
        ("Maria Lopez met Tom Reed. He smiled.", "He", "Tom Reed"),
        ("Bill Clinton spoke. Mrs. Clinton left.", "Mrs. Clinton", "Mrs. Clinton"),
        ("President Barack Obama spoke. The President left.", "President", "Barack Obama"),
        ("Bill Clinton met Mrs. Clinton. Clinton smiled.", "Clinton", "Clinton"),
        ('Tom Reed said: "It is over. He lied."', "He", None),
        ("She left.", "She", None),
        ("Mr. Reed thanked him.", "him", None),
        ("Mr. Reed arrived. She left.", "She", None),
        ("Acme built a dam. It is likely that prices will rise.", "It", None),
    ],
)
def test_a_mention_has_its_entitys_name(bundled, text, head, name):
    assert mentions(bundled, text)[head].name == name


def test_types(bundled):
    found = mentions(bundled, "On Monday, Tom Reed paid Borealis Ltd. 5% for a boat in Germany.")
    types = {"Monday": "time", "Tom Reed": "person", "Borealis Ltd.": "organization", "%": "amount"}
    types |= {"boat": "other", "Germany": "place"}
    assert {head: mention.type for head, mention in found.items()} == types


def test_the_trace_says_why(bundled):
    text = "The founder, Maria Lopez, spoke. She left. Lopez returned."
    found = mentions(bundled, text, trace=True)
    assert found["founder"].trace == {"construction": "name-after-noun"}
    assert found["Lopez"].trace == {"rule": "short name", "of": "Maria Lopez"}
    [name, chance], *_ = found["She"].trace["candidates"]
    assert (name, found["She"].trace["ranker"]) == ("Maria Lopez", "bundled") and chance > 0.5
    assert mentions(bundled, text)["She"].trace is None


@pytest.mark.parametrize("name", SHIPPED)
def test_each_shipped_parser_has_a_ranker_that_was_trained_on_it(name):
    assert load_ranker(name).parser == fingerprint(load_parser(name).heads), (
        "train the rankers again: see docs/documents.md"
    )


def test_another_parser_gets_the_ranker_without_vectors(bundled):
    [[parse]] = bundled.parser.parse([tokenise("She left.")])
    heads = object.__new__(type(parse.vectors.heads))
    heads.weights = {name: each + 1 for name, each in parse.vectors.heads.weights.items()}
    assert ranker_for(replace(parse.vectors, heads=heads)).name == PLAIN

    class Bare:
        def parse(self, sentences):
            found = bundled.parser.parse(sentences)
            return [[each._replace(vectors=None) for each in parses] for parses in found]

    grammar = cxg.Comprehender(bundled.grammar, parser=Bare())
    she = mentions(grammar, "Ms. Lopez sold the shop. She retired.", trace=True)["She"]
    assert (she.name, she.trace["ranker"]) == ("Ms. Lopez", PLAIN)


def test_the_memory_is_bounded_and_survives_json(bundled, monkeypatch):
    monkeypatch.setattr(memory, "NAMES", 3)
    monkeypatch.setattr(memory, "OTHERS", 3)
    monkeypatch.setattr(referents, "OTHERS", 3)
    texts = [
        f'"I sold a {n}," Mr. {n.title()}son said.' for n in ("car", "van", "hat", "pen", "cup")
    ]
    details = cxg.api.Details(noting=Noter(bundled.engine.stages))
    noted = cxg.api.comprehended(bundled.engine, bundled.parser, map(tokenise, texts), details)
    list(read(noted, kept := Memory()))
    assert len(kept.named) == len(kept.unnamed) == len(kept.nouns) == 3 and kept.speaker
    assert Memory.from_record(json.loads(json.dumps(kept.to_record()))) == kept


def test_a_firms_name_that_opens_a_sentence_is_no_common_noun(bundled):
    _, second, third = bundled.read(
        "Apple Inc. bought a mine. Apple must sell it. Water is scarce."
    )
    assert (second.mentions[0].name, third.mentions[0].name) == ("Apple Inc.", "Water")
