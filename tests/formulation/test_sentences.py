"""Frames from sentences, moods and modals, and frames within frames."""

from dataclasses import replace

import pytest

from cxg.errors import CxgError
from cxg.formulation.usage import Usage


def clauses(grammar, text, lemma):
    found = grammar.comprehend(text)
    [frame] = [frame for frame in found if frame.lemma == lemma]
    return grammar.formulate(replace(found, frames=(frame,)), n_best=4), frame


@pytest.mark.parametrize(
    "text, lemma, others",
    [
        ("She lent her brother the money.", "lend", ["She lent the money to her brother."]),
        ("We paid the plumber fifty dollars.", "pay", ["We paid fifty dollars to the plumber."]),
        ("He ran the company.", "run", []),
        ("She told him a lie.", "tell", ["She told a lie to him."]),
        ("She taught the children French.", "teach", ["She taught French to the children."]),
        ("She sent it to Rome.", "send", []),
        (
            "The farmer loaded the truck with hay.",
            "load",
            [
                "The farmer loaded hay into the truck.",
                "The farmer loaded hay onto the truck.",
                "The truck was loaded with hay by the farmer.",
                "Hay was loaded into the truck by the farmer.",
                "Hay was loaded onto the truck by the farmer.",
            ],
        ),
        ("The minister announced on Monday that taxes would rise.", "announce", []),
        ("He baked bread for the wedding.", "bake", []),
        ("He hung the picture on the wall.", "hang", []),
        ("Thank you.", "thank", []),
        ("Who broke the vase?", "break", []),
        ("Why did she leave?", "leave", []),
        ("Is she coming?", "come", []),
        ("She wrote her mother a letter.", "write", ["She wrote a letter to her mother."]),
        ("The board persuaded Sarah to sell the company.", "persuade", []),
        ("Please close the door.", "close", []),
        ("He baked a cake for the party.", "bake", []),
        ("Who is that man?", "be", []),
        ("Who did you give the keys to?", "give", []),
        ("Which firm did he sell it to?", "sell", []),
        ("Perhaps she learnt it.", "learn", []),
        ("So thank you for the question.", "thank", []),
        ("The cars were all sold by Sarah.", "sell", []),
        (
            "Danish scientists discovered the virus.",
            "discover",
            ["The virus was discovered by Danish scientists."],
        ),
    ],
)
def test_own_words_come_first_and_no_wrong_ones_follow(bundled, text, lemma, others):
    (own, *rest), frame = clauses(bundled, text, lemma)
    assert (own.text, own.frame.constructions) == (text, frame.constructions)
    assert {clause.text for clause in rest} <= set(others)


@pytest.mark.parametrize(
    "text, lemma, clause, construction",
    [
        (
            "The army's destruction of the city shocked everyone.",
            "destroy",
            "The army destroyed the city.",
            "transitive",
        ),
        ("She failed to pay the bill.", "pay", "She did not pay the bill.", "transitive"),
        ("I know people who hate dogs.", "hate", "Some people hate dogs.", "transitive"),
        ("She tried to open the box.", "open", "She tried to open the box.", "transitive"),
        ("She made a decision.", "decide", "She decided.", "intransitive"),
        ("The exam was difficult.", "difficult", "The exam was difficult.", "attributive"),
    ],
)
def test_an_inner_frame_takes_the_tense_round_it(bundled, text, lemma, clause, construction):
    (best, *_), _ = clauses(bundled, text, lemma)
    assert best.text == clause and construction in best.frame.constructions


@pytest.mark.parametrize(
    "text, lemma, clause",
    [
        ("The board persuaded Sarah to sell it.", "sell", "Sarah was persuaded to sell it."),
        ("He is not expected to win.", "win", "He is not expected to win."),
        ("She went to the shop to buy milk.", "buy", "She aimed to buy milk."),
        ("After selling the car, she bought a bike.", "sell", "She sold the car."),
        ("I know what she sold.", "sell", "She sold something."),
        ("The vase is considered to be a fake.", "be", "The vase is reportedly a fake."),
        ("The police found the stolen car.", "steal", "The car was stolen."),
        ("I met a tall, thin man, who smiled.", "smile", "A tall, thin man smiled."),
        ("A barking dog woke us.", "bark", "The dog barked."),
        ("He is willing to pay.", "pay", "He is willing to pay."),
        ("Those who arrived late missed the show.", "arrive", "Some arrived late."),
        ("If I won the lottery, I would buy a house.", "win", "I might win the lottery."),
        ("If it is not ready, we will wait.", "be", "It might not be ready."),
        ("I hope that she passed it.", "pass", "She might have passed it."),
        ("The children were afraid of the dog.", "fear", "The children were afraid of the dog."),
    ],
)
def test_an_inner_frame_claims_no_more_than_its_sentence(bundled, text, lemma, clause):
    found = bundled.comprehend(text)
    frame = [frame for frame in found if frame.lemma == lemma][-1]
    said = bundled.formulate(replace(found, frames=(frame,)), n_best=4)
    assert [each.text for each in said] == [clause]


@pytest.mark.parametrize(
    "text, lemma, other",
    [
        ("Sarah gave Peter a book.", "give", "Sarah gave a book to Peter."),
        ("She bought her son a bicycle.", "buy", "She bought a bicycle for her son."),
        ("She bought some flowers for me.", "buy", "She bought me some flowers."),
        ("He stuffed the bag with clothes.", "stuff", "He stuffed clothes into the bag."),
        ("He piled books on the desk.", "pile", "He piled the desk with books."),
    ],
)
def test_an_attested_alternation_is_offered(bundled, text, lemma, other):
    found, _ = clauses(bundled, text, lemma)
    assert [clause.text for clause in found if " by " not in clause.text] == [text, other]


def test_a_verbnet_class_lends_its_forms(bundled):
    dative = frozenset({("ARG1", "np", ""), ("ARG2", "pp", "to")})
    rolesets = {name: each._replace(verbnet=()) for name, each in bundled.grammar.rolesets.items()}
    rolesets["zorb.01"] = rolesets["give.01"]
    assert not Usage(replace(bundled.grammar, rolesets=rolesets)).has_form("zorb.01", dative)
    for name in ("give.01", "sell.01", "zorb.01"):
        rolesets[name] = rolesets[name]._replace(verbnet=("give-13.1",))
    assert Usage(replace(bundled.grammar, rolesets=rolesets)).has_form("zorb.01", dative)


@pytest.mark.parametrize(
    "text, lemma, message",
    [
        ("I know which car she sold.", "sell", "“which car” asks nothing here"),
        ("I doubt that she will come.", "come", "“come” is left in doubt"),
        ("I don't think she will come.", "come", "“come” is left in doubt"),
        ("If she can pay, we will ship it.", "pay", "“pay” is left in doubt"),
        ("She wishes that she had a dog.", "have", "“had” is only spoken of"),
        ("She would have to leave.", "leave", "“leave” is only spoken of"),
        ("She may try to leave.", "leave", "“leave” is only spoken of"),
        ("He denied that he had stolen the money.", "steal", "only with the verb above it"),
        ("She made a decision.", "make", "the frame is that of “decision”"),
        ("We study naturally occurring conversations.", "converse", "has no role that could be"),
        ("This is the only car that she likes.", "like", "“the only car” has its meaning only"),
    ],
)
def test_a_frame_that_cannot_stand_alone_is_refused(bundled, text, lemma, message):
    with pytest.raises(CxgError, match=message):
        clauses(bundled, text, lemma)


def test_words_in_no_role_are_kept_and_not_called_a_role(bundled):
    found = bundled.comprehend(text := "The clerk sold the car on Monday.")
    frame = replace(found.frames[0], roles=found.frames[0].roles[:2])
    [clause] = bundled.formulate(replace(found, frames=(frame,)), n_best=4)
    assert clause.text == text
    assert [role.text for role in clause.frame.roles] == ["The clerk", "the car"]


@pytest.mark.parametrize(
    "text",
    ["The clerk who left said that she wanted to sell the car.", "If it rains, we must stay."],
)
def test_a_record_gives_back_its_sentence(bundled, text):
    assert [clause.text for clause in bundled.formulate(bundled.comprehend(text))] == [text]


@pytest.mark.parametrize(
    "frame, options, clause",
    [
        ("sell.01 ARG0=she ARG1=it", {"mood": "question", "tense": "past"}, "Did she sell it?"),
        ("sell.01 ARG0=she ARG1=it", {"tense": "future"}, "She will sell it."),
        ("sell.01 ARG0=you ARG1=it polarity=negative", {"mood": "order"}, "Do not sell it."),
        ("sell.01 ARG0=Sarah ARG1=what", {}, "What does Sarah sell?"),
        ("be.01 ARG1=she ARG2=happy mood=question", {}, "Is she happy?"),
        ("sell.01 ARG0=she ARG1=it modality=obligation", {}, "She must sell it."),
        ("sell.01 ARG0=she ARG1=it modality=ability tense=past", {}, "She could sell it."),
        ("swim.01 ARG0=she modality=ability tense=future", {}, "She will be able to swim."),
        ("swim.01 ARG0=she modality=obligation tense=future", {}, "She will have to swim."),
        ("swim.01 ARG0=we modality=permission", {"tense": "future"}, "We will be allowed to swim."),
        ("swim.01 ARG0=she ARGM-MOD=can", {"tense": "future"}, "She will be able to swim."),
        ("swim.01 ARG0=we mood=order", {}, "We should swim."),
        ("know.01 ARG0=I ARG1=(buy.01 ARG0=she ARG1=what)", {}, "I know what she buys."),
        (
            'sleep.01 ARG0=(give.01 ARG0=I ARG1=milk ARG2="the cat" about=ARG2)',
            {},
            "The cat that I give milk to sleeps.",
        ),
        ("let.01 ARG0=she ARG1=(leave.11 ARG0=he)", {}, "She lets him leave."),
        ("want.01 ARG0=Sarah ARG1=(leave.11 ARG0=Sarah)", {}, "Sarah wants to leave."),
        ("order.01 ARG0=she ARG1=them ARG2=(stop.01 ARG0=they)", {}, "She orders them to stop."),
        ("promise.01 ARG0=she ARG1=me ARG2=(come.01 ARG1=she)", {}, "She promises me to come."),
        ("enjoy.01 ARG0=we ARG1=(swim.01 ARG0=we)", {}, "We enjoy swimming."),
        (
            "persuade.01 ARG0=we ARG1=Tom ARG2=(sell.01 ARG0=Tom ARG1=it polarity=negative)",
            {},
            "We persuade Tom not to sell it.",
        ),
        (
            "say.01 ARG0=she ARG1=(rise.01 ARG1=taxes tense=future)",
            {},
            "She says that taxes will rise.",
        ),
        (
            'like.01 ARG0=I ARG1=(sell.01 ARG0=Sarah ARG1="the car" about=ARG1 tense=past)',
            {},
            "I like the car that Sarah sold.",
        ),
        (
            {
                "roleset": "want.01",
                "roles": {"ARG0": "I", "ARG1": {"roleset": "leave.11", "roles": {"ARG0": "he"}}},
            },
            {},
            "I want him to leave.",
        ),
    ],
)
def test_moods_modals_and_inner_frames(bundled, frame, options, clause):
    assert [each.text for each in bundled.formulate(frame, **options)] == [clause]
