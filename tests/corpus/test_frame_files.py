import re
import shutil

from cxg.corpus import fetching, frame_files, read_corpus
from cxg.learning.rolesets import join


def test_a_roleset_defined_twice_is_reported(tmp_path, caplog):
    for name, ids in [("a", ["go.01", "go.02"]), ("b", ["Go.01"])]:
        rolesets = "".join(f'<roleset id="{each}" name="in {name}"/>' for each in ids)
        (tmp_path / f"{name}.xml").write_text(f"<f><predicate>{rolesets}</predicate></f>")
    assert frame_files.load(tmp_path)["go.01"].description == "in b"
    [warning] = caplog.messages
    assert warning.endswith("the later definition is used: go.01 (a.xml and b.xml)")


def test_a_later_release_gives_its_links_to_the_rolesets_that_stand(tmp_path):
    earlier = '<aliases><alias pos="v" framenet="getting Taking" verbnet="-">buy</alias></aliases>'
    later = '<lexlinks><lexlink class="get-13.5.1" resource="VerbNet"/></lexlinks>'
    releases = []
    for inside in (earlier, later):
        roleset = f'<roleset id="buy.01" name="purchase">{inside}</roleset>'
        (tmp_path / "buy.xml").write_text(f"<f><predicate>{roleset}</predicate></f>")
        releases.append(frame_files.load(tmp_path))
    buy = join(releases).rolesets["buy.01"]
    assert (buy.framenet, buy.verbnet) == (("Getting", "Taking"), ("get-13.5.1",))


def test_a_roleset_that_is_replaced_leaves_its_links_to_verbnet(tmp_path):
    link = '<lexlinks><lexlink class="get-13.5.1" resource="VerbNet"/></lexlinks>'
    for name, inside in (("first", link), ("second", "")):
        roleset = f'<roleset id="buy.01" name="{name}">{inside}</roleset>'
        (tmp_path / f"{name}.xml").write_text(f"<f><predicate>{roleset}</predicate></f>")
    buy = frame_files.load_all([tmp_path / "first.xml", tmp_path / "second.xml"])["buy.01"]
    assert (buy.description, buy.verbnet) == ("second", ("get-13.5.1",))


def test_conll2012s_old_senses_get_one_warning(corpora, tmp_path, caplog):
    list(read_corpus(corpora / "formats" / "propbank-release.gold_conll"))
    assert not caplog.messages
    for name in "ab":
        shutil.copy(
            corpora / "formats" / "relaid.v4_gold_conll", tmp_path / f"{name}.v4_gold_conll"
        )
    list(read_corpus(tmp_path))
    [warning] = caplog.messages
    assert "senses predate the unified frame files" in warning


def test_fetching_frames_3_4_says_that_it_is_past_the_tag(caplog, monkeypatch, tmp_path):
    monkeypatch.setattr(fetching, "_unsound", lambda *_: None)
    fetching.fetch("frames", tmp_path)
    fetching.fetch("frames-3.4", tmp_path)
    [warning] = caplog.messages
    assert f"{fetching.CORPORA['frames-3.4'].sources[0].commit}, which is 104 commits" in warning


def test_real_descriptions_are_short_and_english(corpora):
    rolesets = frame_files.load(corpora / "frames" / "propbank-frames-3.1.tar.xz")
    said = {name: roleset.description for name, roleset in rolesets.items()}
    assert max(map(len, said.values())) < 150
    assert said["anovulation.01"].count("lack ovulation") == 1
    assert (said["die.01"], said["affect.01"]) == ("stop living", "have an effect on")
    assert said["know.02"] == "know; be familiar with, have experienced"
    assert not re.search("sterben|kennen|erwarten", " ".join(said.values()))
