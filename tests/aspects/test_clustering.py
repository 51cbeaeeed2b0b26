import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reviewlens.aspects.clustering import fc_kmeans, first_clusters


def on_circle(*degrees):
    radians = np.radians(degrees)
    return np.stack([np.cos(radians), np.sin(radians)], axis=1).astype(np.float32)


POINTS = on_circle(0, 5, 42, 85, 90)
WEIGHTS = np.float32([9, 9, 1, 9, 9])
START = np.array([0, -1, -1, -1, 1])
NO_BELIEFS = np.zeros((5, 5), dtype=np.float32)


def clustered(*links):
    beliefs = NO_BELIEFS.copy()
    for first, second, belief in links:
        beliefs[first, second] = beliefs[second, first] = belief
    return fc_kmeans(POINTS, WEIGHTS, START, beliefs).tolist()


def test_with_no_constraints_it_is_k_means():
    assert clustered() == [0, 0, 0, 1, 1]


def test_a_flexible_link_decides_a_close_case_but_breaks_in_a_clear_one():
    assert clustered((2, 3, 0.8)) == [0, 0, 1, 1, 1]
    assert clustered((0, 4, 0.8)) == [0, 0, 0, 1, 1]


def test_certain_links_always_hold():
    together, apart = clustered((1, 3, 1)), clustered((0, 1, -1))
    assert together[1] == together[3]
    assert apart[0] != apart[1]


def test_of_conflicting_links_the_stronger_wins():
    clusters = clustered((0, 2, 0.95), (2, 4, 0.99), (0, 4, -1))
    assert clusters[0] != clusters[2] == clusters[4]


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.sampled_from([-1, -0.5, 0.5, 1])))
)
def test_clustering_never_fails(links):
    assert set(clustered(*links)) <= {0, 1}


def test_the_number_of_clusters_follows_the_data():
    free = np.full(5, -1)
    assert first_clusters(POINTS, WEIGHTS, free, 0.9, NO_BELIEFS).tolist() == [0, 0, 1, 2, 2]
    assert first_clusters(POINTS, WEIGHTS, free, 0.7, NO_BELIEFS).tolist() == [0, 0, 0, 1, 1]


def test_known_clusters_stay_apart():
    fixed = np.array([1, 0, -1, -1, -1])
    assert first_clusters(POINTS, WEIGHTS, fixed, 0.9, NO_BELIEFS).tolist() == [1, 0, 2, 3, 3]
