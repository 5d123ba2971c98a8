import json
from itertools import islice

import pytest
from nltk import Tree as Brackets

import cxg
from cxg.errors import InputError
from cxg.fcg.network import CategorialNetwork
from cxg.grammar import storage
from cxg.grammar.patch import patched, with_patch
from cxg.sentence import Phrase, Sentence, Tree

DITRANSITIVE = "arg0(np)+v(v)+arg2(np)+arg1(np)@s[_,vp[_,_,_]]"
IDIOM = 'frame die.01 vp[kick(v) "the bucket"(np)]'
GIVES = "(S (NP (PRP She)) (VP (VBD gave) (NP (PRP him)) (NP (DT a) (NN hand))))"
KICKS = "(S (NP (PRP He)) (VP (VBD kicked) (NP (DT the) (NN bucket))))"
RUNS = "(S (NP (PRP She)) (VP (VBZ runs) (NP (DT a) (NN shop))))"


@pytest.fixture(scope="module")
def toy(toy_corpus):
    return cxg.learn(toy_corpus, constructions="whole").grammar


@pytest.fixture(scope="module", params=["whole", "slots"])
def real(request, corpora):
    train = islice(cxg.read_corpus(corpora / "ewt" / "train.gold_conll.xz"), 600)
    return cxg.learn(train, constructions=request.param).grammar


@pytest.fixture
def patch(tmp_path):
    def lay(grammar, *lines):
        (tmp_path / "fix.patch").write_text("\n".join(lines), "utf-8")
        return patched(grammar, tmp_path / "fix.patch")

    return lay


def frames(grammar, brackets):
    """The verbs' frames in a sentence that is given with its tree."""
    phrases, tagged = [], []

    def walk(node):
        if isinstance(node[0], str):
            tagged.append((node[0], node.label()))
            return
        phrases.append(Phrase(node.label(), len(tagged), len(tagged) + len(node.leaves())))
        for child in node:
            walk(child)

    walk(Brackets.fromstring(brackets))
    tokens, tags = zip(*tagged, strict=True)
    sentence = Sentence.from_tokens(tokens, tree=Tree(tags, tuple(phrases)))
    return [
        " ".join([f.roleset, f.predicate.text, *(f"[{r.label} {r.text}]" for r in f.roles)])
        for f in cxg.Comprehender(grammar, parser="gold").comprehend(sentence, trace=True)
        if tags[f.predicate.start].startswith("VB")
    ]


def test_an_idiom_wins_where_its_words_are_and_nowhere_else(real, patch):
    grammar = patch(real, IDIOM)
    assert frames(grammar, KICKS) == ["die.01 kicked the bucket [ARG1 He]"]
    literal = KICKS.replace("bucket", "ball")
    assert frames(grammar, literal) == frames(real, literal)


def test_an_idiom_may_have_a_role_among_its_words(real, patch):
    grammar = patch(real, 'frame aid.99 vp[give(v) arg2(np) "A  Hand"(np)] like=say.01')
    assert frames(grammar, GIVES) == ["aid.99 gave [ARG0 She] [ARG2 him] [C-V a hand]"]


def test_an_idiom_that_is_weighted_down_loses(real, patch):
    grammar = patch(real, 'frame aid.99 vp[give(v) "a hand"(np)] weight=-50')
    assert frames(grammar, GIVES) == frames(real, GIVES)


def test_the_longer_of_two_hand_written_frames_wins(real, patch):
    grammar = patch(real, "frame punt.01 kick(v) like=say.01", IDIOM)
    assert frames(grammar, KICKS)[0].startswith("die.01")
    assert frames(grammar, KICKS.replace("bucket", "ball"))[0].startswith("punt.01")


def test_a_frame_changes_no_link_of_what_was_there(real, patch):
    grammar = patch(real, "frame give.01 donate(v) like=say.01", IDIOM)
    old = [link for link in grammar.network.links() if {*link[:2]} <= real.inventory.keys()]
    assert old == list(real.network.links())


def test_a_new_word_takes_one_line(real, patch):
    grammar = patch(real, "frame glorp.01 glorp(v)")
    sentence = KICKS.replace("kicked", "glorped")
    assert frames(grammar, sentence) == ["glorp.01 glorped [ARG0 He] [ARG1 the bucket]"]


def test_a_hand_written_slot_works_in_both_kinds_of_grammar(real, patch):
    grammar = patch(real, 'modifier vp[v(v) argm-prp(pp string="in style")] slot')
    sentence = GIVES.removesuffix("))") + " (PP (IN in) (NP (NN style)))))"
    assert frames(grammar, sentence)[0].endswith("[ARGM-PRP in style]")
    [new] = [c for name, c in grammar.inventory.items() if name not in real.inventory]
    assert new.slot
    assert {c.open for c in grammar.inventory.values() if c.roleset} == {bool(real.weights)}


def test_a_feature_is_set_and_the_others_are_kept(real, patch):
    line = "optional feature slot side=right Head=hand voice=active : ARGM-TMP=99 arg1=-2.5"
    grammar = patch(real, line)
    if real.weights is None:
        assert frames(grammar, GIVES) == frames(real, GIVES)
        return
    assert frames(grammar, GIVES)[0].endswith("[ARGM-TMP a hand]")
    before, after = (dict(g.weights.slots.features()) for g in (real, grammar))
    (changed,) = [feature for feature in after if after[feature] != before.get(feature)]
    assert dict(changed) == {"voice": "active", "side": "right", "head": "hand"}
    assert (after[changed]["ARG1"], before.keys() - after.keys()) == (-2.5, set())


def test_a_word_like_another_borrows_its_structures(toy, patch):
    grammar = patch(toy, "frame hand.01 hand(v) like=give.01")
    sentence = GIVES.replace("gave", "handed")
    assert frames(toy, sentence) == []
    assert frames(grammar, sentence) == ["hand.01 handed [ARG0 She] [ARG2 him] [ARG1 a hand]"]
    assert frames(grammar, "(S (VP (VB Hand)))") == ["hand.01 Hand"]


def test_weights_links_and_removals_change_the_analysis(toy, patch):
    assert frames(toy, RUNS) == ["run.02 runs [ARG0 She] [ARG1 a shop]"]
    for line in [
        "weight run.01 5",
        "remove run.02",
        "unlink run(v) run.02",
        "link run.01 run(v) 9",
    ]:
        assert frames(patch(toy, line), RUNS) == ["run.01 runs [ARG0 She] [ARG1 a shop]"], line
    sends = GIVES.replace("gave", "sent")
    linked = patch(toy, f"link send(v) {DITRANSITIVE}", f"link send.01 {DITRANSITIVE}")
    assert frames(toy, sends) == []
    assert frames(linked, sends) == ["send.01 sent [ARG0 She] [ARG2 him] [ARG1 a hand]"]


def test_the_network_is_as_if_made_afresh_and_the_base_is_untouched(toy, patch):
    before = {(a, b): weight for a, b, weight in toy.network.links()}
    grammar = patch(
        toy, "remove prepare.01", "sense a.01", "link run(v) a.01 4", "weight give(v) 2",
        "unlink tell.01 tell(v)", "link give(v) give.01 0",
    )  # fmt: skip
    links = {link: w for link, w in before.items() if "prepare.01" not in link}
    del links["tell(v)", "tell.01"]
    fresh = CategorialNetwork.of(links | {("a.01", "run(v)"): 4, ("give(v)", "give.01"): 0})
    assert grammar.network.spelt_out().categories == fresh.categories
    assert grammar.network.spelt_out().table.tolist() == fresh.table.tolist()
    assert {(a, b): weight for a, b, weight in toy.network.links()} == before
    assert (toy.inventory["give(v)"].weight, "patches" in toy.recipe) == (0, False)
    assert grammar.recipe["patches"][0]["name"] == "fix.patch"


def test_a_name_without_its_tree_means_all_of_its_trees(toy, patch):
    grammar = patch(toy, "structure sq[arg0(np) vp[v(v)]] unlinked", "remove ARG0(np)+v(v)")
    assert toy.inventory.keys() ^ grammar.inventory.keys() == {"arg0(np)+v(v)@s[_,vp[_]]"}


def test_optional_passes_over_what_this_grammar_lacks(toy, patch):
    grammar = patch(toy, "optional remove gone.01", "optional weight run.01 2")
    assert grammar.inventory.keys() == toy.inventory.keys()
    assert grammar.inventory["run.01"].weight == 2


def test_a_construction_that_can_never_apply_gets_a_warning(toy, patch, caplog):
    patch(toy, "", "structure s[arg1(np) vp[v(v)]]")
    assert "fix.patch:2: arg1(np)+v(v)@s[_,vp[_]] has no link" in caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("remvoe run.01", "unknown statement remvoe: did you mean remove?"),
        ("remove giv.01", "no construction giv.01: did you mean give.01?"),
        ("remove run.01 run.02", "expected: remove NAME"),
        ("optional weight run.01 1,5", "1,5 stands where a number"),
        ("weight run.01 nan", "nan stands where a number"),
        ("link run(v) run.01 -1", "-1 stands where a whole number"),
        ("link run(v) run(v)", "linked to itself"),
        ("unlink run(v) give.01", "no link between run(v) and give.01"),
        ("sense go.01", "go.01 is already defined in line 1"),
        ("sense went.01 wieght=3", "did you mean weight?"),
        ("frame kick(v)", "a roleset and a form are due"),
        ("frame die.01 v(v)", "needs its lemma"),
        ("frame die.01 die(v) like=run(v)", "run(v) is no roleset"),
        ('frame die.01 vp[kick(v) "the bucket"]', "fixed words need a class"),
        ('frame die.01 vp[kick(v) "the bucket(np)]', "never closed"),
        ("frame die.01 vp[kick(v) “the bucket”(np)]", "straight double quotes"),
        ("frame die.01 vp[kick(v) (np)", "a [ is never closed"),
        ("frame die.01 vp[kick(v) (np)]]", "a ] closes nothing"),
        ("frame die.01 vp[kick(v) agr1(np)]", "has kick(...) and agr1(...)"),
        ("frame die.01 vp[kick(vbd) (np)]", "unknown class vbd"),
        ('frame die.01 vp[kick(v) "it"(pron)]', "write np for pron"),
        ("modifier vp[v(v) argm-loc(np marker=in)]", "have a marker"),
        ("modifier vp[v(v) (pp)]", "needs a role"),
        ("structure s[arg0(np) vp[v(v) arg0(np)]]", "same core role twice"),
        ("structure " + "s[" * 600, "at most 500 units"),
        ("feature slot head=it : ARG0=1", "no learned heuristic"),
        ("--- a/grammar.txt", "unknown statement ---"),
    ],
)
def test_a_mistake_is_reported_by_line(toy, patch, line, message):
    with pytest.raises(InputError) as raised:
        patch(toy, "sense go.01", "# a comment", line)
    assert (raised.value.line, raised.value.path.name) == (3, "fix.patch")
    assert message in raised.value.cause


def test_a_patch_reaches_the_commands(toy, toy_corpus, tmp_path, cxg_command):
    cxg.Comprehender(toy).save(tmp_path / "toy.cxg")
    (tmp_path / "fix.patch").write_text("remove run.02\n")
    cxg_command("compile", "fix.patch", "-g", "toy.cxg", "-o", "baked.cxg", cwd=tmp_path)
    reading = ["-i", toy_corpus, "--input-format", "conll", "--parser", "gold", "-f", "jsonl"]
    laid, baked = (
        cxg_command("comprehend", *reading, "--jobs", 1, "-g", *grammar, cwd=tmp_path).stdout
        for grammar in (["toy.cxg", "--patch", "fix.patch"], ["baked.cxg"])
    )
    rolesets = {f["roleset"] for line in laid.splitlines() for f in json.loads(line)["frames"]}
    assert laid == baked
    assert rolesets & {"run.01", "run.02"} == {"run.01"}


def test_new_words_share_their_models_links_and_can_be_edited_and_saved(toy_corpus, tmp_path):
    base = cxg.learn(toy_corpus).grammar
    slot, other, *_ = (c for c in base.network.neighbours("give.01") if base.inventory[c].slot)
    words = "".join(f"frame {word}.01 {word}(v) like=give.01\n" for word in ("yeet", "zap", "bung"))
    grown = with_patch(base, words, "words")
    assert len(grown.network.table) == len(base.network) + 3
    edited = with_patch(grown, f'unlink zap.01 "{slot}"\nremove "{other}"', "edits")
    assert [slot in edited.network.neighbours(c) for c in ("yeet.01", "zap.01")] == [True, False]
    for grammar in grown, edited:
        storage.save(grammar, tmp_path / "saved.cxg")
        plain, shared = storage.load(tmp_path / "saved.cxg").network, grammar.network
        assert len(plain) == len(shared) and not plain.borrowed
        assert shared.linked == set(plain.categories)
        for category in [*plain.categories, other]:
            assert [*shared.neighbours(category).items()] == [*plain.neighbours(category).items()]
