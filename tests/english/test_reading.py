import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxg.corpus.jsonl import from_record
from cxg.display import as_table
from cxg.english import prose
from cxg.english.reading import masked, read_span
from cxg.english.text import split_sentences, tokenise
from cxg.english.words import plain
from cxg.interop import to_events, to_graph

NEGATED = [
    "Acme did _not_ buy Borealis.",
    "Acme did ***not*** buy `Borealis`.",
    "Acme **did**n't buy Borealis.",
    "Acme did not ~~try to sell~~ buy Borealis.",
    "Acme did not <del>sell</del> buy Borealis.",
    "<s>Acme did not buy Borealis.</s>",  # as corpora mark a sentence
    "Acme did <b>not</b> buy Borealis.",
    '<p>Acme did&nbsp;<span class="a b">not</span> buy Borealis.</p>',
    "Acme did &lt;em&gt;not&lt;/em&gt; buy Borealis.",
    "Acme did [b]not[/b] buy Borealis.",
    "Acme didn&rsquo;t buy Borealis.",
    "Acme didn&amp;#39;t buy Borealis.",
    "Acme didnâ€™t buy Borealis.",
    "Acme didnÃ¢â‚¬â„¢t buy Borealis.",
    "Acme didn‚Äôt buy Borealis.",
    "Acme didn\x92t buy Borealis.",
    "Acme didn\ufffdt buy Borealis.",
    "Acme didn?t buy Borealis.",
    "Acme didnâ€TMt buy Borealis.",
    "Acme didnât buy Borealis.",
    "Acme didn\\u2019t buy Borealis.",
    "Acme didn\\'t buy Borealis.",
    "> [Acme](http://acme.com/a_(b)) did\n> not buy [Borealis][1].",
    "## Acme[2] did not buy Borealis.[3]",
    "- [x] Acme did not buy Bore-\nalis.",
]


def words(text):
    return " ".join(map(plain, tokenise(text).tokens))


@pytest.mark.parametrize("text", NEGATED)
def test_markup_and_damage_hide_no_role(bundled, text):
    frameset = bundled.comprehend(text)
    [frame] = [frame for frame in frameset if frame.roleset == "buy.01"]
    roles = {role.label: plain(role.text) for role in frame.roles}
    assert (frame.status, roles["ARG0"], roles["ARG1"]) == ("negated", "Acme", "Borealis")
    assert all(text[r.span.start_char : r.span.end_char] == r.text for r in frame.roles)
    assert from_record(frameset.to_record()).sentence == frameset.sentence


@pytest.mark.parametrize(
    "typed, read",
    [
        ("AT&amp;T&#x27;s caf&eacute; â€œZoÃ«â€\x9d", 'AT&T \'s café " Zoë "'),
        ("**_Truly_** un**believ**able ![a cat](a.png)", "Truly unbelievable"),
        ("<org>Acme</org> <!-- so\nthey say --> won<script>a<b</script>", "Acme won"),
        ("It[3] fell [2, 3] as in [4], by 5 m².", "It fell as in [ 4 ] , by 5 m2 ."),
        ("pur-\nchase be-\r\n  cause PUR-\nCHASE", "purchase because PURCHASE"),
        ("pur\u00ad\nchase or pur- chase", "purchase or purchase"),
        ("well-\nknown Sydney-\nbased Anglo-\nSaxon", "well - known Sydney - based Anglo - Saxon"),
        ("pre-\nand post-war", "pre - and post-war"),
        ("In Aurora, Ill. it is", "In Aurora , Ill . it is"),
        ("Aurora, Ill. closed", "Aurora , Ill. closed"),
        ("a) fire Bob", "fire Bob"),
    ],
)
def test_words_as_read(typed, read):
    assert words(typed) == read


@pytest.mark.parametrize(
    "text",
    [
        "If a<b and c>d, mail <jo@a.example> or <your name>.",
        "snake_case is 2*3*4 in a 5* hotel, f**k ^_^ :*",
        "CAFÉ” São Tomé… naïve Åland «é»",
        "R&D; AT&T, [sic] [t]he year [2019]",
        "See fig.4 Then stop at 3.5",
        ">5 came",
        "# of people - and others",
    ],
)
def test_what_only_looks_like_markup_is_text(text):
    assert masked(text) == text


PAGE = """<!DOCTYPE html><style>
p {a: b}
</style><h1>Acme grows</h1><p>Acme <a
href="a. B">hired</a> Tom.</p><!-- No.

No --><ul><li
>hire Tom</li
><li>fire Bob</li></ul>Tom left<br>Bob stayed<br/>here."""
NOTES = """# Acme grows
Acme hired Tom.
> hire Tom
>
> fire Bob

| Tom left | Bob stayed here. |
|---|---|
[1]: http://a.example
"""


@pytest.mark.parametrize("text", [PAGE, NOTES])
def test_blocks_are_sentences(text):
    assert [*map(words, split_sentences(text))] == [
        *("Acme grows", "Acme hired Tom .", "hire Tom", "fire Bob"),
        *("Tom left", "Bob stayed here ."),
    ]
    assert [*prose.sentences(iter(text))] == [*prose.sentences([text])]


def test_an_unclosed_comment_loses_nothing():
    assert [*split_sentences("Type <!-- first.\nTom left.")] == ["Type <!-- first.", "Tom left."]


def test_events_their_graph_and_the_table_hold_plain_text(bundled):
    framesets = [bundled.comprehend("[AT&amp;T](http://a.example) pur-\nchased **Zoë** Systems.")]
    [event] = to_events(framesets)[["who", "predicate", "what"]].to_numpy().tolist()
    assert event == ["AT&T", "purchased", "Zoë Systems"]
    assert {label for _, label in to_graph(framesets).nodes("label")} == {"AT&T", "Zoë Systems"}
    assert "  Zoë Systems  " in as_table(framesets[0])


def test_a_span_reads_without_half_marks():
    sentence = tokenise("[Acme](http://acme.com) &amp; **Sons** left")
    span = sentence.span(0, 3)
    assert (span.start_char, read_span(sentence, span)) == (1, "Acme & Sons")


PARTS = [*"<>[]()*_`&;#|\\ \n.aÃ©â€™1-", "<b>", "<p>", "&amp;", "&fjlig;", "&#0;", "\x92", "# "]


@given(st.lists(st.sampled_from(PARTS) | st.characters(), max_size=30).map("".join))
def test_a_mask_is_as_long_as_its_text(text):
    assert len(masked(text)) == len(text)
