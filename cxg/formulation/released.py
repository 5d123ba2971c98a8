"""Bringing the formulation sets of a grammar of version 2 up to date."""

from dataclasses import replace
from zlib import crc32

from cxg.constructions.construction import Construction, in_order
from cxg.fcg.notation import write_parts
from cxg.grammar.grammar import Grammar
from cxg.grammar.storage import bundled_written

# A checksum of each construction that those sets came with. Any other there is its user's own.
_RELEASED = """
0218de8a 0450cf6f 04e2652d 071d67ed 0821c39a 095fb696 09eda168 0a0a9575 0aacd62b 0c74e7c2 0cb0269d
0d99c2d2 0ff94353 11266260 11bb1039 11edcaac 14a1d011 14d1563d 1784e7a0 1792de29 1875eb76 18aaab5f
1bae2958 1d71b7a4 229200d7 2399d6ec 27074764 292720bb 2930ee75 29c2ecdc 2c10c1ee 2c92a6b4 2e1d5e45
3363af54 34bf22a7 37407d00 38ae7946 3954d383 3d51235b 3e2b039b 3e9f4fa3 3f7801f1 4038c00f 426a8740
42bf5917 43fdfa3c 45162304 49542f02 4b7432c6 4d2882fb 5026f5ae 5254d876 530df757 53735985 538b5fd5
53b1d2f9 55fbd7b1 5930b8a1 5987c6b8 59de97c3 59e649e6 5a6bbee1 5d48c88c 5d83b847 5d899778 5dad7e11
5e7c8d9d 5efa3105 61969734 622fec1f 62c92886 632cd3f4 636017b7 636932a2 63871ca8 6468605d 64936737
6512b758 65aeaa3c 67256ef2 685c4bd9 69381836 6a5cf78e 6b47f17e 6dd012c0 6fd4d317 7308de6a 733fc3c5
73a0278a 7705cdfd 7860ecb4 78a219a2 797e9985 79f63aec 7b54ce5e 7badd493 7efd34a4 7f985902 80550920
8609e3d6 86174954 868adc12 884819c7 8892863f 8ee0e9da 8fb19c03 8ff4545f 915fd723 9180e6bb 91f15907
91f2633f 9247c486 93a488a5 94b9abc3 94e936b6 952fb230 956fb9f1 98bacf89 9aa886aa 9abf8208 9bf39037
9dc28472 9fbb7bcb a0f9e1fc a1758b40 a344a916 a4621549 a4b76948 a4f14750 a52d8376 a63cf55d a65a7b23
a7434ae6 a7938693 a817b4c9 a82af202 a86a54f3 ae1ff428 b23098d4 b350a0d2 b4c678ae b743d495 b7df1ad8
b890e387 b9dcb451 bac2c14e bb28a236 bb386f29 bb66bb76 bc38c619 bcf0a117 bd93bb9f bdd38da6 be6749b5
c0a5557f c1606eed c468ef4e c62f162a c68fb415 c6a6917d c6f20983 c74544d4 c80684c0 c90dfcc9 cb1b83d8
cc560e25 cd7bf2c5 ce6858af cef11b44 cf025918 d089a70a d08d6ab1 d10983c7 d6c2f6fb d86b7460 db19a0dc
dc2f7992 dedcf00b e1ce534b e20b5b70 e2a0b6ec e376656a e48308ff e79a9d30 e7d355f9 e85d7ba1 e90ba042
eab22cc0 eba70ad0 ec15c0bb eda34b04 f09ea506 f0d5dc9d f19a1580 f29ad43c f39e4465 f48f02fa f5933c67
f65673b4 f683a209 f7214a4e f8b7c97c f97976aa fb533df2 fbfe80e1 fd3c5182
"""


def with_formulation(grammar: Grammar) -> Grammar:
    """The grammar with the bundled formulation sets, and with what was added to its own."""
    english = bundled_written()
    sets = {name: each for name, each in english.sets.items() if each.formulation}
    if sets.keys() <= grammar.sets.keys() or sets.keys().isdisjoint(grammar.sets):
        return grammar
    own = {n: c for n, c in grammar.inventory.items() if c.set not in sets or not _is_released(c)}
    new = {name: own.pop(name, c) for name, c in english.inventory.items() if c.set in sets}
    first = {name: each for name, each in sets.items() if name not in grammar.sets}
    return replace(
        grammar,
        inventory=in_order([*own.values(), *new.values()]),
        sets=first | grammar.sets,
        classes=english.classes | grammar.classes,
    )


def _is_released(construction: Construction) -> bool:
    text = " ".join([construction.name, *write_parts(construction.parts)])
    return f"{crc32(text.encode()):08x}" in _RELEASED
