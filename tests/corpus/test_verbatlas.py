from cxg.corpus import frame_files, verbatlas
from cxg.frames import Frame, FrameSet
from cxg.sentence import Sentence


def test_phrasal_rolesets_are_mapped_and_never_to_another_sense(corpora):
    atlas = verbatlas.load(corpora / "verbatlas")
    rolesets = frame_files.load(corpora / "frames" / "propbank-frames-3.1.tar.xz")
    mapped = {name: found for name in rolesets if (found := verbatlas.find(name, atlas))}
    assert sum("_" in name for name in mapped) > 700
    assert len(set(map(id, mapped.values()))) == len(mapped)

    sentence = Sentence.from_tokens(["Hand", "over"])
    frameset = FrameSet(sentence, (Frame("hand_over.02", sentence.span(0, 1), ()),))
    assert [frame.roleset for frame in verbatlas.relabel(frameset, atlas)] == ["GIVE_GIFT"]
