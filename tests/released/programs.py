"""What a user of release 1891cc8 might have written, over the files that it stored here.

`answers.json` is what `answers` gave under that release. Neither it nor the other files may change.
"""

from pathlib import Path

import cxg
from cxg.interop import to_bio

HERE = Path(__file__).parent
TOY = HERE.parents[1] / "corpora" / "toy.gold_conll"


def short_roles(step):
    return -0.1 * sum(unit.end - unit.start for label, unit in step.roles) + sum(step.links)


def outline(frameset):
    frames = [
        [frame.roleset, frame.predicate.text, frame.confidence]
        + [[role.label, role.text, role.confidence] for role in frame.roles]
        for frame in frameset
    ]
    return [frames, frameset.extras["meaning"], to_bio(frameset)]


def answers(slots=HERE / "slots.cxg"):
    sentences = [gold.sentence for gold in cxg.read_corpus(TOY)]
    whole, patch = HERE / "whole.cxg", HERE / "fix.patch"
    systems = {
        "whole": cxg.load(whole, parser="gold"),
        "whole, patched": cxg.load(whole, parser="gold", patch=patch),
        "whole, own heuristic": cxg.load(whole, parser="gold", heuristic=short_roles),
        "slots": cxg.load(slots, parser="gold"),
        "slots, patched": cxg.load(slots, parser="gold", patch=patch),
        "slots, own parser": cxg.load(slots, parser=str(HERE / "parser")),
    }
    return {
        name: [outline(frameset) for frameset in system.pipe(sentences, meaning=True)]
        for name, system in systems.items()
    }
