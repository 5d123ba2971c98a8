import json
from copy import copy

import pytest

from cxg.api import Comprehender
from cxg.errors import CxgError
from cxg.formulation.formulator import is_same
from cxg.grammar.patch import with_patch

GIFT = 'give.01 ARG0="Sarah" ARG1="a watch" ARG2="Peter"'


def said(grammar, frame, **options):
    return [clause.text for clause in grammar.formulate(frame, **options)]


@pytest.mark.parametrize(
    "frame, clause",
    [
        ("give.01 ARG0=me ARG1=it ARG2=she", "I give it to her."),
        ('eat.01 ARG0="the children" ARG1=fish ARGM-NEG=not', "The children do not eat fish."),
        ("eat.01 ARG0=her ARG1=fish ARGM-NEG=not", "She does not eat fish."),
        ("be.01 ARG1=I ARG2=happy", "I am happy."),
        ('sell.01 ARG1="the cars" tense=past', "The cars were sold."),
        (
            "go.02 ARG0=they ARG4=Rome ARGM-TMP=Monday ARGM-MOD=will",
            "They will go to Rome on Monday.",
        ),
        ('put.01 ARG0=he ARG1=it ARG2="the table" aspect=perfect', "He has put it on the table."),
        ("give_up.07 ARG0=she ARG1=it tense=past", "She gave it up."),
        (
            'buy.01 ARG0="Sarah and Peter" ARG1="a car" ARG2=Tom aspect=progressive',
            "Sarah and Peter are buying a car from Tom.",
        ),
        ('issue.01 ARG0=they ARG1="28 arrest warrants"', "They issue 28 arrest warrants."),
        ('leave.11 ARG0=we ARGM-TMP="January 25, 2005"', "We leave on January 25, 2005."),
        ("wake.01 ARG1=she ARG0=it aspect=perfect", "It has woken her."),
        ('persuade.01 ARG0=we ARG1=he ARG2="to sell"', "We persuade him to sell."),
    ],
)
def test_order_prepositions_agreement_and_case(bundled, frame, clause):
    assert said(bundled, frame) == [clause]


@pytest.mark.parametrize(
    "construction, clause",
    [
        ("ditransitive", "Sarah gave Peter a watch."),
        ("Caused-Motion", "Sarah gave a watch to Peter."),
    ],
)
def test_a_construction_can_be_asked_for(bundled, construction, clause):
    [found] = bundled.formulate(GIFT, construction=construction, tense="past")
    assert found.text == clause and construction.lower() in found.frame.constructions


def test_alternations_are_comprehended_as_the_same_frame(bundled):
    clauses = bundled.formulate(GIFT, n_best=5)
    assert {clause.text for clause in clauses} == {
        "Sarah gives Peter a watch.",
        "Sarah gives a watch to Peter.",
        "Peter is given a watch by Sarah.",
        "A watch is given to Peter by Sarah.",
    }
    for clause in clauses:
        assert any(is_same(frame, clause.frame) for frame in bundled.comprehend(clause.text))


@pytest.mark.parametrize(
    "text", ["The board has not sold the firm to Acme.", "She will not have finished the report."]
)
def test_a_record_keeps_its_tense_aspect_and_negation(bundled, text):
    assert said(bundled, json.dumps(bundled.comprehend(text).to_record())) == [text]


def test_a_json_frame_may_have_a_tense_and_a_sense_its_own_forms(bundled):
    lie = {"roleset": "lie.08", "roles": {"ARG0": "he"}, "tense": "past"}
    assert said(bundled, lie) == ["He lied."]
    assert said(bundled, "bear.01 ARG0=he ARG1=it aspect=perfect") == ["He has borne it."]


def test_what_was_taught_is_said(bundled):
    grammar = copy(bundled)
    grammar.teach("[ARG1 The old dog] <kicked the bucket:die.01>.")
    grammar.teach("[ARG0 She] <zorbed:zorb.01> [ARG1 the rent].")
    assert "He kicks the bucket." in said(grammar, "die.01 ARG1=he", n_best=3)
    assert said(grammar, "zorb.01 ARG0=he ARG1=they tense=past") == ["He zorbed them."]


@pytest.mark.parametrize(
    "frame, options, message",
    [
        ("give.01 ARG0=Sarah ARG1=it", {"construction": "ditransitive"}, "needs ARG2"),
        (GIFT, {"construction": "transitive"}, "ARG. is in the way"),
        ("sleep.01 ARG0=Sarah ARG5=bed", {}, "ARG5 is in the way"),
        ("give.01 ARGM-TEMP=today", {}, "ARGM-TEMP is no role"),
        ("giv.01 ARG0=Sarah", {}, "did you mean give.01"),
        (GIFT, {"construction": "ditransitve"}, "did you mean ditransitive"),
        (GIFT, {"tense": "pluperfect"}, "tense"),
    ],
)
def test_a_refusal_names_its_cause(bundled, frame, options, message):
    with pytest.raises(CxgError, match=message):
        bundled.formulate(frame, **options)


def test_the_command_goes_on_past_a_bad_line_and_traces(cxg_command, tmp_path):
    lines = ["\ufeff# gifts", "", 'give.01 ARG0="Sarah', "\tSLEEP.01  a0=Sarah"]
    (tmp_path / "in").write_text("\r\n".join(lines), "utf-8")
    run = cxg_command("formulate", "-i", "in", "--trace", status=1, cwd=tmp_path)
    assert run.stderr == "cxg: in:3: column 14: this quotation mark is never closed\n"
    assert run.stdout.startswith("Sarah sleeps.\n") and "merged" in run.stdout


PATCH = """
frame help.01 arg0(subject) give(v) arg2(indirect-object) "a hand"(object)
frame rage.01 arg0(subject) lose(v) (object headword=temper possessed=yes role=V)
frame die.01 s[arg1(np) vp[bite(v) "the dust"(np)]]
frame sleep.01 hit(v) (object)
construction seeded-with
    ?word lemma=seed roleset=seed.02 oblique=?role ?role marker=via => ?word arg2:=?role
construction melts-alone
    ?word lemma=melt subject=?role object!=* => ?word arg1:=?role
construction sleeps-tight
    ?word lemma=sleep word-after.word=tight subject=?role => ?word arg0:=?role
construction no-sleeper
    ?word roleset=sleep.01 arg0=?role ?role headword=city => ?word arg0-=?role
"""


@pytest.fixture(scope="module")
def patched(bundled):
    return Comprehender(with_patch(bundled.grammar, PATCH, "patch"), parser=bundled.parser)


@pytest.mark.parametrize(
    "frame, clause",
    [
        ("help.01 ARG0=she ARG2=Peter", "She gives Peter a hand."),
        ("rage.01 ARG0=she", "She loses her temper."),
        ("die.01 ARG1=he", "He bites the dust."),
        ("seed.02 ARG0=we ARG1=it ARG2=plankton", "We seed it via plankton."),
        ("melt.01 ARG1=it", "It melts."),
        ("melt.01 ARG0=we ARG1=it", "We melt it."),
    ],
)
def test_a_patch_is_turned_round(patched, frame, clause):
    assert clause in said(patched, frame, n_best=3)


def test_what_a_patch_says_in_vain_is_named(patched):
    [clause] = patched.formulate("sleep.01 ARG0=Sarah")
    assert clause.text == "Sarah sleeps."
    hit, tight, sleeper = clause.to_record()["unused"]
    assert "hit" in hit and "does not say which words" in hit
    assert tight.startswith("sleeps-tight is not used: it asks for word-after.word=tight")
    assert sleeper.startswith("no-sleeper is not used: it takes arg0 away")
    assert not patched.formulate(GIFT)[0].unused
