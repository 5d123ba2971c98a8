"""Write the text again and again with other words that fit, to build/variants.

    python grammars/variants.py [ENCODER]

A student learns a rare word's senses from its few uses, and there is no more text to be had. So
roberta-large replaces every fourth word, and leans to words that are rare or have several senses.
"His arrest for fraud" may become "Her conviction for fraud". Only a teacher says what they mean.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import lemminflect
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from cxg.corpus import read_corpus
from cxg.parser.encoders import source_options
from cxg.parser.lexicon import rolesets_of
from cxg.parser.parsers import batches, load_parser
from cxg.parser.texts import read_texts
from cxg.parser.training.devices import find_device

BUILD = Path(__file__).parent.parent / "build"
ROUNDS = 8
STRIDE = 4  # so that no new word has a new neighbour
RARE, COMMON = 20, 3_000  # uses in the text, between which a word's odds fall
RARITY = 0.7  # the power by which they fall
AMBIGUITY = 1.0  # what several senses add to a word's log-odds
UNFIT = 5.0  # a word is out if its log-odds are this far below the likeliest one's
LONGEST, BATCH = 80, 24_000  # pieces

name, device = (sys.argv[1:] or ["FacebookAI/roberta-large"])[0], find_device()
tokenizer = AutoTokenizer.from_pretrained(name, **source_options(name))
model = AutoModelForMaskedLM.from_pretrained(name, dtype=torch.bfloat16, **source_options(name))
model.to(device).requires_grad_(False)

texts = read_texts([BUILD / "text", BUILD / "reworded.txt"], "lines")
examples = sorted({gold.text for gold in read_corpus(BUILD / "examples-seen.jsonl.xz")})
lines = [line for own in (*texts.values(), examples, examples, texts["wordnet"]) for line in own]
counts = Counter(word for line in lines for word in re.findall(r"\w+", line))
lexicon = load_parser("bundled").heads.lexicon


def is_word(piece):
    word = piece.removeprefix(" ")
    return piece != word and word.isalpha() and (counts[word] > 2 or lemminflect.getAllLemmas(word))


def leaning(word):
    uses = torch.tensor(counts[word]).clamp(RARE, COMMON)
    return AMBIGUITY * bool(rolesets_of(word, lexicon)[1:]) - RARITY * uses.log()


pieces = tokenizer.backend_tokenizer.decode_batch([[at] for at in range(len(tokenizer))], False)
whole = torch.tensor([bool(is_word(piece)) for piece in pieces], device=device)
joining = torch.tensor([bool(re.match(r"[\w'\u2019-]", piece)) for piece in pieces], device=device)
[words] = whole.nonzero().T
leanings = torch.tensor([leaning(pieces[at].strip()) for at in words.tolist()], device=device)


def varied(ids):
    """Sentences of equally many pieces, each with some of its words drawn anew."""
    places = torch.arange(ids.shape[1]) + torch.randint(STRIDE, [len(ids), 1])
    drawn = (places % STRIDE == 0).to(device) & whole[ids] & ~joining[ids.roll(-1, 1)]
    states = model.base_model(ids.masked_fill(drawn, tokenizer.mask_token_id)).last_hidden_state
    odds = model.lm_head(states[drawn])[:, words].float()
    odds[odds < odds.amax(1, keepdim=True) - UNFIT] = -torch.inf
    return ids.masked_scatter(drawn, words[(odds + leanings).softmax(1).multinomial(1)])


split = tokenizer([f" {line}" for line in lines])["input_ids"]
groups = [
    torch.tensor(group, device=device)
    for length in range(LONGEST)
    for group in batches((ids for ids in split if len(ids) == length), len, BATCH)
]
torch.manual_seed(0)
(BUILD / "variants").mkdir(exist_ok=True)
for number in range(ROUNDS):
    rows = [row for ids in groups for row in varied(ids).tolist()]
    found = tokenizer.backend_tokenizer.decode_batch(rows)
    text = "".join(f"{line.strip()}\n" for line in found)
    (BUILD / "variants" / f"{number}.txt").write_text(text, "utf-8")
    print(f"round {number + 1} of {ROUNDS}: {len(text.split()):,} words", flush=True)
