"""Framesets as BIO tags, in the layout of AllenNLP's semantic role labeller."""

from cxg.frames import Frame, FrameSet, Record, Role


def to_bio(frameset: FrameSet) -> Record:
    """The words, and for each frame a tag for every word.

    >>> from cxg import Sentence
    >>> words = Sentence.from_tokens(["The", "cat", "sleeps", "."])
    >>> frame = Frame("sleep.01", words.span(2, 3), (Role("ARG0", words.span(0, 2)),))
    >>> verb = to_bio(FrameSet(words, (frame,)))["verbs"][0]
    >>> verb["tags"], verb["description"]
    (['B-ARG0', 'I-ARG0', 'B-V', 'O'], '[ARG0: The cat] [V: sleeps] .')
    """
    verbs = [_verb(frame, frameset.tokens) for frame in frameset]
    return {"verbs": verbs, "words": list(frameset.tokens)}


def _verb(frame: Frame, tokens: tuple[str, ...]) -> Record:
    tags, words = ["O"] * len(tokens), list(tokens)
    for role in [Role("V", frame.predicate), *frame.roles]:
        start, end = role.start, role.end
        if set(tags[start:end]) == {"O"}:  # a word has only one tag
            tags[start:end] = [f"B-{role.label}"] + [f"I-{role.label}"] * (end - start - 1)
            words[start] = f"[{role.label}: {words[start]}"
            words[end - 1] += "]"
    verb = tokens[frame.evoking_token]
    return {"verb": verb, "roleset": frame.roleset, "description": " ".join(words), "tags": tags}
