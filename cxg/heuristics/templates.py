"""The feature templates of the learned heuristic: the attributes that it looks at together.

A grammar stores the templates that it was fitted with, so changing these affects only new ones.
"""

from cxg.grammar.weights import Template


def _templates(text: str) -> list[Template]:
    return [
        tuple(part.strip().split(" + "))
        for part in text.replace("\n", ";").split(";")
        if part.strip()
    ]


SENSE_TEMPLATES = _templates("""
    voice; predicate tag; lexical; roleset; roleset + lexical; roleset + predicate word
    roleset + corpus; voice + times seen; voice + standing; voice + standing + times seen
    voice + sense number + times seen; voice + defined roles + complements
    voice + ARG2 function + first preposition; voice + standing + particle
    voice + sisters; voice + parent; voice + previous word; voice + next word
    voice + previous tag + next tag; voice + governor; voice + first preposition
    lexical + parent; lexical + next tag; sense number + object
    roleset + predicate tag; roleset + voice + complements; roleset + sisters; roleset + parent
    roleset + governor; roleset + subject; roleset + object; roleset + object tag
    roleset + next phrase; roleset + next head; roleset + first preposition
    roleset + second preposition; roleset + particle; roleset + previous word
    roleset + next word; roleset + previous tag; roleset + next tag; roleset + second next word
    sense number + object evokes; voice + ending + times seen; sense number + governor
    roleset + first preposition + next phrase; roleset + voice + next head
    roleset + prepositional object; roleset + functions; roleset + deep subject
    roleset + deep object; voice + defined roles + functions
    described words + standing; described preposition + first preposition
    role functions + first preposition; role functions + functions
    voice + likelier class; voice + likelier class + standing
""")
SLOT_TEMPLATES = _templates("""
    path; short path + corpus; voice + side + class; short path + predicate tag
    short path + closer subject + way up; short path + turn; short path + controller
    short path + sisters + rank; short path + defined roles + complements; short path + head tag
    short path + head; short path + left sister + right sister; short path + length
    short path + marker; short path + word before; short path + word after
    side + class + distance; side + turn + class; closer subject + side + class
    way up + closer subject + class; class + children; class + first tag + head tag
    head; inner head; voice + side + head; marker + inner head; marker + inner tag
    class + first word; class + last word; first word + last word; voice + side + marker
    roleset; roleset + short path; roleset + side + class; roleset + marker + side
    roleset + inner head; roleset + voice + side; roleset + side + head tag
    roleset + complements + short path; roleset + rank + short path; lemma + marker + voice
    defined roles + voice + side; defined roles + marker; short path + governor
    ARG0 function + ARG1 function + short path; ARG1 function + marker + side
    ARG2 function + marker + side; ARG3 function + marker + side
    ARG2 description + marker; ARG3 description + marker; ARG1 description + marker
    sense number + short path; sense number + head evokes + class; marker + inner ending
    voice + side + inner ending; voice + ending + short path; lemma + short path + complements
    ARG0 function + head + side; defined roles + head tag + short path
    function + voice + class; function + roleset; function + role functions + functions
    function + ARG0 function + head; function + marker + role functions
    function + ARG0 description + ARG1 description; ARG4 function + marker
    described marker + marker
    near miss + short path; likelier class + short path
    role scorer; role scorer + short path; role scorer + role functions; role scorer + function
""")

# For dependency trees, in any language.
DEPENDENCY_SENSE_TEMPLATES = _templates("""
    predicate tag; lexical; roleset; roleset + lexical; roleset + predicate word
    predicate tag + times seen; predicate tag + standing; standing + times seen
    predicate tag + predicate relation; predicate morphology; predicate tag + dependents
    predicate tag + predicate marker; predicate tag + bare after; predicate tag + ending
    predicate tag + governor; predicate tag + previous tag + next tag; predicate tag + next word
    lexical + predicate relation; lexical + main dependents
    roleset + predicate tag; roleset + voice; roleset + predicate relation; roleset + governor
    roleset + predicate marker; roleset + dependents; roleset + main dependents
    roleset + previous word; roleset + next word; roleset + previous tag; roleset + next tag
    roleset + bare before; roleset + bare after
    roleset + dependent 1; roleset + dependent 2; roleset + dependent 3; roleset + dependent 4
    roleset + dependent 5; roleset + marker 1; roleset + marker 2; roleset + marker 3
    roleset + marker 4; roleset + marker 5
    roleset + marked 1; roleset + marked 2; roleset + marked 3; roleset + marked 4
    roleset + marked 5; roleset + marked 6; roleset + words 1; roleset + words 2
    roleset + words 3; roleset + words 4; roleset + words 5; roleset + words 6
""")
DEPENDENCY_SLOT_TEMPLATES = _templates("""
    path; class; relations; relations + voice; path + voice + marker; relations + marker
    relations + marker + case; relations + head tag; relations + morphology; relations + head
    relations + head word; inner head; marker; marker + inner head; marker + inner tag
    relations + inner ending; relations + children; relations + first bare; relations + bare words
    relations + rank + main dependents; path + left sister + right sister; path + distance
    relations + word before; relations + word after; path + predicate relation + relation
    relations + dependents; relations + marker + main dependents; path + marker 1 + voice
    relations + marker 2 + marker; relations + predicate marker; relations + bare before
    relations + bare after; relations + controller; path + turn + main dependents
    relations + turn voice + voice; relations + host marker; relations + predicate morphology
    relations + ending; marker + beginning; lemma + relations; lemma + marker
    roleset; roleset + relations; roleset + class; roleset + marker; roleset + relations + marker
    roleset + relations + voice; roleset + side + voice; roleset + inner head; roleset + inner tag
    roleset + relations + main dependents; roleset + relations + host marker; relations + host
    relations + long ending; relations + inner beginning; roleset + side + marker
""")
