"""The bundled grammar's written constructions, and patches that build on them, from raw text."""

from pathlib import Path

import pytest

import cxg
from cxg.errors import InputError
from cxg.fcg.units import Unit
from cxg.grammar import text
from cxg.grammar.patch import with_patch

GENERAL = {
    *("attributive", "intransitive", "intransitive-motion", "intransitive-resultative", "passive"),
    *("transitive", "ditransitive", "caused-motion", "resultative"),
}
PATCH = """
frame reveal.01 spill(v) "the beans"(object)
frame die.01 arg1(subject) kick(v) "the bucket"(object)

class vehicle bus train tram
modifier vp[v(v) argm-prp(pp marker=off|into headword=@vehicle)]

set gifts after=argument-structure
construction gift "A double object with give.01"
    ?verb roleset=give.01 valency=ditransitive arg1=?thing
    => ?verb construction+=gift meaning+=own(?verb.arg2,?thing)
"""


@pytest.fixture(scope="module")
def patched(bundled):
    return cxg.Comprehender(with_patch(bundled.grammar, PATCH, "patch"))


def frame_of(system, sentence, word, **details):
    frameset = system.comprehend(sentence, **details)
    return next(frame for frame in frameset if frame.predicate.text.split()[0] == word)


def roles(frame):
    return {role.label: role.text for role in frame.roles}


def test_the_bundled_file_has_the_written_constructions_as_their_text_has_them(bundled):
    source = text.load(Path(__file__).parents[2] / "grammars" / "english")

    def written(grammar):
        found = [(c.name, c.set, c.description, c.written) for c in grammar.inventory.values()]
        return [each for each in found if each[-1]], list(grammar.sets.items()), grammar.classes

    assert written(bundled.grammar) == written(source)


@pytest.mark.parametrize(
    ("sentence", "verb", "expected"),
    [
        ("She has sold the car.", "sold", "subject=she; object=the car; aspect=perfect"),
        ("She will be selling it.", "selling", "tense=future; aspect=progressive; voice=active"),
        ("The car was sold by Tom.", "sold", "subject=by tom; object=the car; voice=passive"),
        ("He was given a watch.", "given", "indirect-object=he; object=a watch; tense=past"),
        ("I met the man who sold it.", "sold", "subject=the man; object=it"),
        ("I like the car that she sold.", "sold", "subject=she; object=the car"),
        ("What did she sell?", "sell", "subject=she; object=what; tense=past"),
        ("They persuaded Sarah to sell it.", "sell", "subject=sarah; object=it"),
        ("They promised to sell it.", "sell", "subject=they"),
        ("She seems to have sold it.", "sold", "subject=she; aspect=perfect"),
        ("She washed the car and sold it.", "sold", "subject=she; object=it"),
        ("Never has she sold a car.", "sold", "subject=she; object=a car"),
        ("Sell the car to Tom.", "sell", "subject=; object=the car; oblique=to tom"),
        ("She said that it rained.", "said", "complement=that it rained"),
    ],
)
def test_clause_constructions_give_functions(bundled, sentence, verb, expected):
    parsed = bundled.comprehend(sentence).sentence
    [[window]] = bundled.engine.windows([(parsed, bundled.parser.parse([parsed])[0])])
    word = next(word for word in window.structure.words if word.word == verb)
    for feature, value in (pair.split("=") for pair in expected.split("; ")):
        found = [each.string if isinstance(each, Unit) else each for each in word.values(feature)]
        assert " ".join(found) == value, feature


@pytest.mark.parametrize(
    ("sentence", "verb", "names"),
    [
        ("She is happy.", "is", ["attributive"]),
        ("She sleeps.", "sleeps", ["intransitive"]),
        ("She went to Rome.", "went", ["intransitive-motion"]),
        ("The leaves turned red.", "turned", ["intransitive-resultative"]),
        ("She sold the car.", "sold", ["transitive"]),
        ("She baked Peter a cake.", "baked", ["double-object", "ditransitive"]),
        ("Get me the best deal.", "Get", ["double-object", "ditransitive"]),
        ("Give him time.", "Give", ["double-object", "ditransitive"]),
        ("He told Reuters that it rained.", "told", ["ditransitive"]),
        ("Thank you guys.", "Thank", ["transitive"]),
        ("They did it themselves.", "did", ["transitive"]),
        ("She gave it to her.", "gave", ["caused-motion"]),
        ("She sneezed the napkin off the table.", "sneezed", ["caused-motion"]),
        ("He coughed the pill into the sink.", "coughed", ["caused-motion"]),
        ("He hammered the metal flat.", "hammered", ["resultative"]),
        ("The car was sold.", "sold", ["passive"]),
        ("He elbowed his way to the front.", "elbowed", ["way", "intransitive-motion"]),
        ("She joked her way into the meeting.", "joked", ["way", "intransitive-motion"]),
        ("A storm is coming our way from the north.", "coming", ["intransitive-motion"]),
        ("He kicked at the ball.", "kicked", ["conative", "intransitive"]),
        ("There is a solution.", "is", ["existential", "attributive"]),
        ("This book reads easily.", "reads", ["middle", "intransitive"]),
        ("She took a walk.", "took", ["light-verb", "transitive"]),
    ],
)
def test_argument_structure_constructions_are_named(bundled, sentence, verb, names):
    found = frame_of(bundled, sentence, verb).constructions
    assert [name for name in found if "@" not in name] == names


def test_no_frame_has_two_general_constructions(bundled, dev):
    frames = [frame for each in bundled.pipe(gold.sentence for gold in dev) for frame in each]
    counts = [len(GENERAL.intersection(frame.constructions)) for frame in frames]
    assert max(counts) == 1 and sum(counts) > 120


def test_a_construction_supplies_roles_and_meaning_that_the_verb_lacks(bundled):
    frameset = bundled.comprehend("She sneezed the napkin off the table.", meaning=True)
    found = roles(frameset.frames[0])
    assert (found["ARG1"], found["ARGM-DIR"]) == ("the napkin", "off the table")
    assert ["move", "the napkin-2", "off the table-4"] in frameset.extras["meaning"]


def test_a_frame_names_the_constellation_that_its_roles_complete(bundled):
    name = frame_of(bundled, "Sarah gave Peter a watch.", "gave").constructions[0]
    assert name == "arg0(np)+v(v)+arg2(np)+arg1(np)@active[_,_,_,_]"
    assert bundled.inventory[name].sentences
    assert {"give(v)", "give.01", "ditransitive"} <= bundled.network.neighbours(name).keys()


@pytest.mark.parametrize(
    ("sentence", "verb", "roleset"),
    [
        ("The beans have been spilled.", "spilled", "reveal.01"),
        ("I met the clerk who seems to have spilled the beans.", "spilled", "reveal.01"),
        ("They persuaded him to spill the beans.", "spill", "reveal.01"),
        ("I regret the beans that she spilled.", "spilled", "reveal.01"),
        ("She spilled the milk.", "spilled", "spill.01"),
        ("He has kicked the bucket.", "kicked", "die.01"),
        ("He will kick the bucket.", "kick", "die.01"),
        ("I knew the man who kicked the bucket.", "kicked", "die.01"),
        ("He kicked the ball.", "kicked", "kick.01"),
    ],
)
def test_one_line_covers_an_idiom_in_every_clause(patched, sentence, verb, roleset):
    assert frame_of(patched, sentence, verb).roleset == roleset


def test_a_form_takes_alternatives_and_word_classes(patched):
    for phrase, matches in [("off the bus", True), ("into a tram", True), ("off the wall", False)]:
        found = roles(frame_of(patched, f"She jumped {phrase}.", "jumped"))
        assert (found.get("ARGM-PRP") == phrase) == matches


def test_a_trace_shows_what_each_construction_matched_and_merged(patched):
    trace = frame_of(patched, "Sarah has given Peter a watch.", "given", trace=True).extras["trace"]
    steps = {each["construction"]: each for each in trace["earlier"] + trace["later"]}
    assert {"subject", "perfect", "two-objects", "ditransitive"} <= steps.keys()
    matched = {each["variable"]: each["start"] for each in steps["two-objects"]["matches"]}
    assert matched == {"?verb": 2, "?first": 3, "?second": 4}
    assert [each["feature"] for each in steps["two-objects"]["merges"]] == [
        "indirect-object",
        "object",
    ]
    assert all(step["matches"] and step["merges"] for step in trace["steps"])


def test_a_construction_builds_on_the_frames_and_names_that_others_gave(patched):
    assert "gift" in frame_of(patched, "Sarah gave Peter a watch.", "gave").constructions
    assert "gift" not in frame_of(patched, "Sarah gave a watch to Peter.", "gave").constructions


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("construction a ?v objetc=* => ?v x=y", "no construction gives a feature objetc: did you"),
        ("construction a ?v object=beans => ?v x=y", "object is a unit"),
        ("construction a ?v voice=pasive => ?v x=y", "voice is never pasive"),
        ("construction a ?v lemma=spilled => ?v x=y", "its lemma is spill"),
        ("construction a ?v lemma=@nothing => ?v x=y", "there is no word class @nothing"),
        ("construction a ?v class=v class=n => ?v x=y", "no class meets all the conditions"),
        ("construction a ?v object=* object!=* => ?v x=y", "must both have and lack"),
        ("construction a ?v roleset=give.77 => ?v x=y", "roleset is never give.77"),
        ("construction a set=clause ?v arg0=* => ?v x=y", "does not come before it"),
        ("construction a ?v class=v ?w class=n => ?v x=y", "no earlier feature leads to ?w"),
        ('frame die.01 kick(v) "the bucket"(objet)', "did you mean object?"),
    ],
)
def test_a_line_that_can_never_match_is_refused(bundled, line, cause):
    with pytest.raises(InputError) as raised:
        with_patch(bundled.grammar, f"# a comment\n{line}", "patch")
    assert raised.value.line == 2 and cause in raised.value.cause


@pytest.mark.parametrize(
    ("contribution", "warning"),
    [
        ("?verb roleset:=reveal.01", "?verb was not matched"),
        ("?v rolset:=reveal.01", "did you mean roleset?"),
        ("?v roleset=reveal.01", "roleset:= replaces it"),
        ("?v argm-temp:=?v.object", "ARGM-TEMP is no label"),
        ("?v arg2:=beans", "beans gives none"),
    ],
)
def test_a_likely_slip_gets_a_warning(bundled, caplog, contribution, warning):
    with_patch(bundled.grammar, f"construction a ?v lemma=spill => {contribution}", "patch")
    assert "patch:1: " in caplog.text and warning in caplog.text


def test_of_several_revisions_in_one_set_the_last_stands(tmp_path):
    (tmp_path / "patch").write_text(
        """
        construction take ?v lemma=give object=?o indirect-object=?i => ?v arg1:=?i arg2:=?o
        construction back ?v lemma=give object=?o indirect-object=?i => ?v arg2:=?i arg1:=?o
        set corrections once
        """
    )
    frame = frame_of(cxg.load(patch=tmp_path / "patch"), "Sarah gave Peter a bicycle.", "gave")
    assert [(role.label, role.text, role.construction) for role in frame.roles[1:]] == [
        ("ARG2", "Peter", "back"),
        ("ARG1", "a bicycle", "back"),
    ]
