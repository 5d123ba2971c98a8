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
