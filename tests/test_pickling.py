import multiprocessing
import pickle

import cxg

TEXTS = ["Sarah gives Peter a watch.", "The old dog kicked the bucket."]


def test_the_bundled_grammar_works_in_another_process(bundled):
    expected = [bundled.comprehend(text).to_record() for text in TEXTS]  # which fills its caches
    assert len(pickle.dumps(bundled)) < 1000
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        found = pool.map_async(bundled.comprehend, TEXTS, len(TEXTS)).get(300)
    assert [each.to_record() for each in found] == expected


def test_any_other_grammar_travels_whole_with_its_options(toy_corpus, tmp_path):
    cxg.learn(toy_corpus).save(path := tmp_path / "toy.cxg")
    grammar = cxg.load(path, heuristic="frequency", parser="gold")
    sentences = [each.sentence for each in cxg.read_corpus(toy_corpus)]
    expected = [each.to_record() for each in grammar.pipe(sentences, trace=True)]
    pickled = pickle.dumps(grammar)
    path.unlink()
    found = pickle.loads(pickled).pipe(sentences, trace=True)
    assert [each.to_record() for each in found] == expected


def test_written_constructions_and_results_can_be_pickled(bundled):
    expected = bundled.comprehend(TEXTS[0], trace=True, meaning=True, n_best=2)
    copy = pickle.loads(pickle.dumps(type(bundled)(bundled.grammar)))
    found = copy.comprehend(TEXTS[0], trace=True, meaning=True, n_best=2)
    assert pickle.loads(pickle.dumps(found)).to_record() == expected.to_record()
