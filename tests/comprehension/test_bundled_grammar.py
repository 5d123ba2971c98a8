import pytest

import cxg
from cxg.evaluation.metrics import calibration_error, score


def outline(frameset):
    return [(frame.roleset, [(r.label, r.text) for r in frame.roles]) for frame in frameset]


def test_sarah_gives_peter_a_new_watch(bundled):
    frameset = bundled.comprehend("Sarah gives Peter a new watch.", meaning=True)
    roles = [("ARG0", "Sarah"), ("ARG2", "Peter"), ("ARG1", "a new watch")]
    assert outline(frameset)[0] == ("give.01", roles)
    assert frameset.frames[0].roles[0].description == "giver"
    assert frameset.extras["meaning"][:2] == [
        ["frame", "give.01", "gives-1"],
        ["frame-element", "arg0", "gives-1", "sarah-0"],
    ]


@pytest.mark.parametrize("text", ["", "  ", "The red table.", "?!"])
def test_a_sentence_without_a_predicate_has_no_frames(bundled, text):
    frameset = bundled.comprehend(text)
    assert (frameset.frames, frameset.error) == ((), None)


def test_an_unknown_verb_gets_its_roles_and_a_guessed_roleset(bundled):
    frameset = bundled.comprehend("The committee blorfed the proposal yesterday.")
    frame = frameset.frames[0]
    assert frame.guessed and frame.roleset == "blorf.01"
    assert [role.label for role in frame.roles] == ["ARG0", "ARG1", "ARGM-TMP"]


def test_a_particle_is_part_of_the_predicate_wherever_it_stands(bundled):
    together, apart = bundled.pipe(["She gave up the job.", "She gave the job up."])
    assert (together.frames[0].lemma, together.frames[0].predicate.text) == ("give_up", "gave up")
    assert outline(apart) == [("give_up.07", [("ARG0", "She"), ("ARG1", "the job"), ("C-V", "up")])]


@pytest.mark.parametrize(
    ("parser", "span", "sense"), [("gold", 86.5, 92.8), ("bundled", 82.2, 91.5), ("fast", 80, 91)]
)
def test_accuracy_and_calibration_on_ewt_dev(bundled, corpora, parser, span, sense):
    golds = list(cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz"))
    system = cxg.Comprehender(bundled.grammar, parser=parser)
    pairs = list(zip(golds, system.pipe(gold.sentence for gold in golds), strict=True))
    counts = score(pairs)
    assert calibration_error(pairs) <= 0.03
    assert counts["span"].f1 >= span and counts["sense"].f1 >= sense


def test_no_gold_reaches_the_bundled_parser(bundled, dev):
    with_trees = bundled.pipe(gold.sentence for gold in dev)
    without = bundled.pipe(cxg.Sentence.from_tokens(gold.tokens, gold.id) for gold in dev)
    assert [f.to_record() for f in with_trees] == [f.to_record() for f in without]


def test_a_result_does_not_depend_on_its_batch(bundled, dev):
    sentences = [gold.sentence for gold in dev]
    alone = [bundled.comprehend(sentence).to_record() for sentence in sentences]
    assert [each.to_record() for each in bundled.pipe(sentences)] == alone
    assert [each.to_record() for each in bundled.pipe(sentences[::-1])] == alone[::-1]


@pytest.mark.parametrize("heuristic", ["learned", "learned:0.5,network:0.1", "locality"])
def test_a_traces_parts_add_up_to_its_score(bundled, dev, heuristic):
    system = cxg.Comprehender(bundled.grammar, heuristic=heuristic)
    sentences = [gold.sentence for gold in dev[:25]]
    traced = list(system.pipe(sentences, trace=True))
    assert traced == list(system.pipe(sentences))
    traces = [frame.extras["trace"] for frameset in traced for frame in frameset]
    assert len(traces) > 50
    for trace in traces:
        steps = trace["steps"]
        assert sum(step["score"] for step in steps) - trace["par"] == pytest.approx(trace["score"])
        for step in steps:
            assert sum(step["shares"].values()) == pytest.approx(step["score"], abs=1e-4)
            features = sum(feature["weight"] for feature in step.get("features", ()))
            assert features == pytest.approx(step["shares"].get("learned", 0), abs=1e-4)


def test_n_best_gives_different_framesets_in_order(bundled):
    sentence = "She left the keys on the table and ran."
    record = bundled.comprehend(sentence, n_best=5).to_record()
    ranked = [record, *record["alternatives"]]
    assert record["frames"] == bundled.comprehend(sentence).to_record()["frames"]
    assert [each["score"] for each in ranked] == sorted((e["score"] for e in ranked), reverse=True)
    assert len({str(each["frames"]) for each in ranked}) == 5


@pytest.mark.parametrize(
    "name",
    ["v(v)+arg1(np)@vp[_,_]", "arg0(np)+v(v)@s[_,vp[_]]", "say.01", "attack.01", "attack(n)"],
)
def test_deleting_a_construction_removes_exactly_its_analyses(bundled, dev, tmp_path, name):
    def analyses(system):
        found = {}
        sentences = [gold.sentence for gold in dev]
        batch = list(zip(sentences, system.parser.parse(sentences), strict=True))
        for [(sentence, structure, _, search)] in system.engine.windows(batch):
            for best in search.best(structure):
                found[sentence.id, best.word.start] = [
                    (step.construction.name, repr(step.roles)) for step in best.steps
                ]
        return found

    (tmp_path / "patch").write_text(f"remove {name}\n")
    before, after = analyses(bundled), analyses(cxg.load(patch=tmp_path / "patch"))
    users = {word for word, steps in before.items() if name in [step[0] for step in steps]}
    assert users
    changed = {word for word in before | after if before.get(word) != after.get(word, [])}
    assert users <= changed
    for word in changed - users:  # a phrase that only its path reached may now be proposed
        assert any("@proposed" in step[0] for step in after[word])
    assert name not in [step[0] for steps in after.values() for step in steps]


def test_a_list_of_tokens_is_not_taken_for_a_sentence(bundled):
    with pytest.raises(TypeError, match=r"Sentence\.from_tokens"):
        bundled.comprehend(["She", "sleeps"])
