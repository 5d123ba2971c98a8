"""What a user of an earlier release might have written, over the files that it stored here.

Each folder is named after its format version. Its `answers.json` is what `answers` gave under the
release that wrote it, and none of its files may change.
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


def answers(folder, slots=None):
    sentences = [gold.sentence for gold in cxg.read_corpus(TOY)]
    whole, patch, slots = folder / "whole.cxg", folder / "fix.patch", slots or folder / "slots.cxg"
    systems = {
        "whole": cxg.load(whole, parser="gold"),
        "whole, patched": cxg.load(whole, parser="gold", patch=patch),
        "whole, own heuristic": cxg.load(whole, parser="gold", heuristic=short_roles),
        "slots": cxg.load(slots, parser="gold"),
        "slots, patched": cxg.load(slots, parser="gold", patch=patch),
        "slots, own parser": cxg.load(slots, parser=str(folder / "parser")),
    }
    return {
        name: [outline(frameset) for frameset in system.pipe(sentences, meaning=True)]
        for name, system in systems.items()
    }
