"""Whatever a trace credits has matched: the plain engine gets the same frames from it."""

from collections import Counter
from dataclasses import replace

from cxg.comprehension.engine import Details
from cxg.comprehension.framing import Framing
from cxg.comprehension.trace import Explainer
from cxg.english.text import as_sentences
from cxg.fcg.match import match
from cxg.fcg.merge import merge
from cxg.fcg.stages import Stages
from cxg.frames import Frame, Role
from cxg.grammar.features import is_role
from cxg.parser.parsers import batches, parsed


def place(unit):
    return unit.syn_class, unit.start, unit.end


def replay_step(grammar, structure, step):
    """Match the step's construction on the units that the trace names, and merge it."""
    parts = grammar.inventory[step["construction"]].parts
    named = {
        each["variable"]: (each["class"], each["start"], each["end"]) for each in step["matches"]
    }
    [word] = [w for w in (*structure.words, *structure.readings) if place(w) == named["?fee"]]
    found = [b for b in match(parts, word, grammar) if {v: place(b[v]) for v in b} == named]
    assert found, step["construction"]
    assert merge(parts, found[0])
    return word


def frame_in(sentence, word):
    """The frame that a word's features spell, which are then cleared for `Framing.give`."""
    names = [name for name in word.features if is_role(name)]
    roles = [(name.upper(), unit) for name in names for unit in word.features.pop(name)]
    roleset = word.features["roleset"][0].replace("?", word.lemma).replace(".lv", ".LV")
    spans = [Role(label, sentence.span(unit.start, unit.end)) for label, unit in roles]
    return Frame(roleset, sentence.span(word.start, word.end), tuple(spans))


def replayed(grammar, written, frameset, window):
    """The frames that the plain engine makes with only the constructions in the traces."""
    traces = [frame.extras["trace"] for frame in frameset]
    framing = Framing(window.sentence, window.structure, grammar)
    for trace in traces:
        if words := [replay_step(grammar, window.structure, step) for step in trace["steps"]]:
            framing.give(frame_in(window.sentence, words[0]))
    named = {step["construction"] for trace in traces for step in trace.get("later", ())}
    few = replace(grammar, inventory={c.name: c for c in written if c.name in named})
    framing.finish(Stages(few, patience=10**9))
    return [frame for _, frame in framing.frames()]


def test_every_frame_of_ewt_dev_from_raw_text(bundled, corpora, monkeypatch):
    lines = (corpora / "ewt" / "dev.txt").read_text("utf-8").splitlines()
    engine, grammar, credited = bundled.engine, bundled.grammar, Counter()
    written = [c for c in grammar.inventory.values() if c.written]
    pairs = parsed(bundled.parser, as_sentences(lines), lambda sentence: sentence)
    for number, batch in enumerate(batches(pairs, lambda pair: len(pair[0].tokens), 1000)):
        if number == 2:  # from here on, traces leave out features and rivals, which are no steps
            monkeypatch.setattr(Explainer, "_terms", lambda *_: {})
            monkeypatch.setattr(Explainer, "options", [])
        framesets = engine.comprehend_all(batch, Details(trace=True))
        for frameset, windows in zip(framesets, engine.windows(batch, traced=False), strict=True):
            if not frameset.frames:
                continue
            [window] = windows
            frames = replayed(grammar, written, frameset, window)
            assert frames == list(frameset), frameset.text
            assert [f.constructions for f in frames] == [f.constructions for f in frameset]
            for frame in frameset:
                word = window.structure.word_at(frame.evoking_token)
                lexical = frame.extras["trace"]["steps"][0]["matches"][0]
                credited["second reading"] += lexical["class"] != word.syn_class
                for role in frame.roles:
                    unit = window.structure.covering(role.start, role.end)
                    credited["proposed"] += "@proposed" in role.construction
                    credited["near miss"] += bool(unit and unit.is_near_miss)
            credited["frame"] += len(frames)
    assert credited["frame"] > 4500 and min(credited.values()) > 5, credited
