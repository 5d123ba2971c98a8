"""The indexed search against trying every construction on every unit, in every combination."""

import re
from itertools import combinations, islice, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxg
from cxg.comprehension.derender import english
from cxg.comprehension.engine import Engine
from cxg.comprehension.trace import steps_of
from cxg.constructions.construction import Kind, proposal, shape
from cxg.fcg.match import match
from cxg.fcg.plain import explore
from cxg.fcg.units import Unit
from cxg.frames import Frame, FrameSet, Role
from cxg.heuristics.registry import BUILT_IN
from cxg.parser.parsing import Parse
from cxg.search.candidates import Step
from cxg.search.decoding import Completion, Option, best_packings, footprint
from cxg.search.patterns import Match
from cxg.sentence import Phrase, Sentence, Tree


def bindings(form, place, unit, word):
    """Every way to lay the part of a form below `place` over the tree below `unit`."""
    pattern = form.units[place]
    syn_class = unit.syn_class if unit is word else unit.slot_class
    if (place == form.evoker) != (unit is word) or pattern.syn_class not in (syn_class, "*"):
        return
    if any(unit.feature(name) != value for name, value in pattern.words):
        return
    below = [lower for lower, other in enumerate(form.units) if other.parent == place]
    for children in combinations(unit.children, len(below)):
        ways = [list(bindings(form, *pair, word)) for pair in zip(below, children, strict=True)]
        for parts in product(*ways):
            yield {place: unit} | {key: value for part in parts for key, value in part.items()}


def matches(construction, word):
    top = word
    while top:
        for bound in bindings(construction.form, 0, top, word):
            roles = [(label, bound[place]) for place, label in construction.roles]
            has_particle = "particle" in dict(construction.form.units[0].words)
            yield (*roles, ("V", word.particle)) if has_particle else tuple(roles)
        top = top.parent


def fit_together(steps):
    roles = [role for step in steps for role in step.roles]
    tokens = [token for _, unit in roles for token in range(unit.start, unit.end)]
    core = [label for label, _ in roles if re.fullmatch(r"ARG[0-9A]", label)]
    return len(set(tokens)) == len(tokens) and len(set(core)) == len(core)


def all_packings(options, applied=(), complete=lambda steps: 0.0):
    """The score of each set of options that can be added to the steps applied."""
    yield complete(applied)
    for place, option in enumerate(options):
        if fit_together([option]) and all(fit_together([option, step]) for step in applied):
            later = all_packings(options[place + 1 :], (*applied, option), complete)
            yield from (option.score + score for score in later)


class BruteForce:
    def __init__(self, grammar, heuristic):
        self.heuristic = BUILT_IN[heuristic]
        self.links = {}
        for first, second, weight in grammar.network.links():
            self.links[first, second] = self.links[second, first] = weight
        self.kinds = {kind: [] for kind in (*Kind, "slot")}
        for construction in grammar.inventory.values():
            self.kinds["slot" if construction.slot else construction.kind].append(construction)

    def steps(self, kind, word, *linked_to):
        for construction in self.kinds[kind]:
            links = [self.links.get((construction.category, other)) for other in linked_to]
            if not (construction.linked and None in links):
                for roles in matches(construction, word):
                    step = Step(construction, None, word, roles, tuple(filter(None, links)))
                    step.score = 1 + construction.form.size + construction.weight
                    step.score += self.heuristic(step)
                    yield step

    def best_whole(self, word):
        scores = []
        for lexical in self.steps(Kind.LEXICAL, word):
            category = lexical.construction.category
            modifiers = list(self.steps(Kind.MODIFIER, word, category))
            for whole in self.steps(Kind.ARGUMENT_STRUCTURE, word, category):
                for sense in self.steps(Kind.SENSE, word, category, whole.construction.category):
                    if fit_together(opening := (lexical, whole, sense)):
                        best = max(all_packings(modifiers, opening))
                        scores.append(sum(step.score for step in opening) + best)
        return max(scores, default=None)

    def best_slots(self, word, opening):
        slots = list(self.steps("slot", word, opening[-1].construction.category))
        return max(all_packings(slots, opening))


def searched(engine, sentence, parses=None):
    """The search, and each word that could evoke a frame."""
    for _, structure, _, search in engine.windows([(sentence, parses or [Parse(sentence.tree)])])[
        0
    ]:
        yield from ((search, word) for word in structure.words if search.rows(word))


def goals(engine, sentence):
    """Each word of a sentence, with the best that the engine finds for it."""
    found = {word.start: next(search.analyses(word)) for search, word in searched(engine, sentence)}
    words = english()(sentence.tokens, Parse(sentence.tree)).words
    return [(word, found.get(word.start)) for word in words]


@st.composite
def annotated(draw, longest=6):
    """A small tree over few words and classes, so that constructions match in many ways."""
    words = [("run", "VB"), ("given", "VBN"), ("it", "PRP"), ("in", "IN"), ("up", "RP")]
    tagged = draw(st.lists(st.sampled_from(words), min_size=1, max_size=longest))
    verb = draw(st.integers(0, len(tagged)))
    tagged.insert(verb, draw(st.sampled_from(words[:2])))

    def phrases(start, end):
        yield Phrase(draw(st.sampled_from(["VP", "NP", "PP"])), start, end)
        cuts = [start, *(cut for cut in range(start + 1, end) if draw(st.booleans())), end]
        for first, last in pairwise(cuts):
            if 1 < last - first < end - start:
                yield from phrases(first, last)

    tokens, tags = zip(*tagged, strict=True)
    tree = Tree(tags, tuple(phrases(0, len(tags))))
    sentence = Sentence.from_tokens(tokens, tree=tree)
    spans = [*((p.start, p.end) for p in tree.phrases), *((t, t + 1) for t in range(len(tags)))]
    labels = draw(st.permutations(["ARG0", "ARG1", "ARG2", "ARGM-TMP", "ARGM-TMP", "ARGM-LOC"]))
    roles, taken = [], {verb}
    for label, span in zip(
        labels, draw(st.lists(st.sampled_from(spans), max_size=4)), strict=False
    ):
        if taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            roles.append(Role(label, sentence.span(*span)))
    roles.sort(key=lambda role: role.start)
    predicate = sentence.span(verb, verb + 1 + (tags[verb + 1 : verb + 2] == ("RP",)))
    roles = [role for role in roles if role.start >= predicate.end or role.end <= verb]
    return FrameSet(
        sentence, (Frame(draw(st.sampled_from(["a.01", "a.02"])), predicate, (*roles,)),)
    )


generated = st.lists(annotated(), min_size=2, max_size=12)


@settings(max_examples=150)
@given(generated, st.sampled_from(list(BUILT_IN)))
def test_whole_constructions_on_generated_trees(corpus, heuristic):
    grammar = cxg.learn(corpus[1:], constructions="whole").grammar
    engine, brute = Engine(grammar, heuristic), BruteForce(grammar, heuristic)
    pairs = [pair for gold in corpus for pair in goals(engine, gold.sentence)]
    assert any(goal for _, goal in pairs)
    for word, goal in pairs:
        assert (goal and goal.score) == pytest.approx(brute.best_whole(word))


@settings(max_examples=25)
@given(generated, st.sampled_from(list(BUILT_IN)))
def test_slots_on_generated_trees(corpus, heuristic):
    grammar = cxg.learn(corpus[1:]).grammar
    engine, brute = Engine(grammar, heuristic), BruteForce(grammar, heuristic)
    for gold in corpus:
        for search, word in searched(engine, gold.sentence):
            goal = next(search.analyses(word))
            steps = steps_of(search, goal)
            assert fit_together(steps)
            best = brute.best_slots(word, steps[:2])
            assert sum(step.score for step in steps[2:]) == pytest.approx(best)
            category = steps[0].construction.category
            senses = [
                lexical.score + sense.score
                for lexical in brute.steps(Kind.LEXICAL, word)
                if ("*" in lexical.construction.name) == ("*" in category)
                for sense in brute.steps(Kind.SENSE, word, lexical.construction.category)
            ]
            assert goal.score == pytest.approx(max(senses))


def explored(grammar, word):
    """Each analysis that the plain engine reaches, with the constellation that it completes."""
    searched = [c for c in grammar.inventory.values() if not c.written and "*" not in c.name]
    wholes = [c for c in searched if c.kind is Kind.CONSTELLATION]
    for applied in explore([c for c in searched if c not in wholes], word, grammar):
        if word.values("roleset"):
            names = [each.construction.name for each in applied]
            names += [c.name for c in wholes if match(c.parts, word, grammar)]
            roles = [
                (label, bindings[construction.variables[place]])
                for construction, bindings, _ in applied
                for place, label in construction.roles
            ]
            yield (*sorted(names), frozenset(roles))


@settings(max_examples=30)
@given(st.lists(annotated(3), min_size=2, max_size=4), st.sampled_from(["whole", "slots"]))
def test_the_search_reaches_what_the_plain_engine_does(corpus, kind):
    grammar = cxg.learn(corpus, constructions=kind).grammar
    engine, count = Engine(grammar, "locality"), 0
    for gold in corpus:
        for search, word in searched(engine, gold.sentence):
            found = {
                (
                    *sorted(step.construction.name for step in steps),
                    frozenset(r for step in steps for r in step.roles if r[0] != "V"),
                )
                for goal in search.analyses(word, 10_000)
                if (steps := goal.opening + goal.chosen) and "*" not in steps[0].construction.name
            }
            assert found == set(explored(grammar, word))
            count += len(found)
    assert count


@pytest.mark.parametrize("heuristic", ["network", "locality"])
def test_whole_constructions_on_real_sentences(corpora, heuristic):
    train = islice(cxg.read_corpus(corpora / "ewt" / "train.gold_conll.xz"), 600)
    grammar = cxg.learn(train, constructions="whole").grammar
    engine, brute = Engine(grammar, heuristic), BruteForce(grammar, heuristic)
    dev = islice(cxg.read_corpus(corpora / "ewt" / "dev.gold_conll.xz"), 60)
    pairs = [pair for gold in dev for pair in goals(engine, gold.sentence)]
    assert sum(goal is not None for _, goal in pairs) > 100
    for word, goal in pairs:
        assert (goal and goal.score) == pytest.approx(brute.best_whole(word))


def test_the_learned_heuristic_on_real_sentences(bundled, dev):
    checked, engine = 0, bundled.engine
    for gold, parses in zip(dev, bundled.parser.parse([g.sentence for g in dev]), strict=True):
        for search, word in searched(engine, gold.sentence, parses):
            goal = next(search.analyses(word))
            scores = [search.scores[row] for row in search.rows(word)]
            assert goal.score == pytest.approx(max(scores + [0] * (word in search.may_decline)))
            if goal.opening and len(search.options[goal.row]) < 16:
                sense = goal.opening[-1].construction

                def complete(steps, word=goal.word, sense=sense):
                    roles = [role for step in steps for role in step.roles]
                    if not (whole := engine.index.constellations.get(shape(word, roles))):
                        return 0.0
                    link = bundled.network.neighbours(sense.category).get(whole.name, 0)
                    return sum(engine.scorer.constellations.terms(whole, link).values())

                best = max(all_packings(search.options[goal.row], goal.opening, complete))
                assert sum(step.score for step in goal.chosen) == pytest.approx(best)
                checked += 1
    assert checked > 200


@st.composite
def options(draw):
    edges = sorted(draw(st.sets(st.integers(0, 9), min_size=2, max_size=4)))
    labels = draw(st.permutations(["ARG0", "ARG1", "ARGM-TMP", "ARGM-TMP"]))
    spans = zip(labels, edges[::2], edges[1::2], strict=False)
    roles = tuple((label, Unit("NP", "np", start, end)) for label, start, end in spans)
    return Option(
        None,
        roles,
        draw(st.integers(-3, 9)),
        *footprint([Match(proposal("v", "ARG0", "np", True), roles)]),
    )


@settings(max_examples=300)
@given(st.lists(options(), max_size=9), st.integers(1, 6), st.integers(0, 4))
def test_the_best_packings_come_in_order(steps, count, most):
    def complete(chosen):
        core = [(label, u.start) for step in chosen for label, u in step.roles if "M" not in label]
        return sum(int(label[3]) + 3 * start for label, start in core) % (2 * most + 1) - most

    def last(chosen):
        return Option(None, (), complete(chosen), 0, 0)

    found = best_packings(steps, (0, 0), count, Completion(last, most, -most))
    every = sorted(all_packings(steps, (), complete), reverse=True)
    assert [score for score, _ in found] == every[:count]
    assert all(fit_together(chosen) for _, chosen in found)
    assert all(score == sum(step.score for step in chosen) for score, chosen in found)
