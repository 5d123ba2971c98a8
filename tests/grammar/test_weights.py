import pickle

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cxg.grammar.sparse import FEW, Lookup, SparseRows

seeds = st.integers(0, 2**32).map(np.random.default_rng)


@given(seeds, st.integers(0, 300), st.sampled_from([0, 7, FEW]), st.sampled_from([400, 2**61]))
def test_a_lookup_finds_what_a_dictionary_does(random, size, asked, largest):
    keys = np.unique(random.integers(0, largest, size))
    wanted = random.choice(np.r_[keys, random.integers(0, largest, 100)], (2, asked))
    places = {key: place for place, key in enumerate(keys.tolist())}
    expected = [[places.get(key, len(keys)) for key in row] for row in wanted.tolist()]
    assert Lookup(keys)(wanted).tolist() == expected


@given(seeds, st.integers(1, 30), st.sampled_from([1, 5, 255, 256]))
def test_sparse_rows_are_those_of_their_matrix(random, height, width):
    present = random.random((height, width)) < 1.2 * random.random((height, 1))
    matrix = (random.integers(1, 999, present.shape) * present).astype(np.int16)
    sparse = SparseRows.of(matrix)
    for size in (0, 2, 2, 20):
        rows = random.integers(0, height, (3, size))
        assert np.array_equal(sparse.take(rows, 0), matrix[rows])
    assert np.array_equal(pickle.loads(pickle.dumps(sparse)), matrix)
