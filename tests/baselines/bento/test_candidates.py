from ontoweld.baselines.bento.candidates import find_candidates


def pairs(labels1, labels2):
    found = find_candidates(labels1, labels2)
    return list(zip(found.first.tolist(), found.second.tolist(), strict=True))


def test_word_order_is_no_distance_and_unlike_labels_are_never_compared():
    assert pairs(["eye", "cortex of the kidney"], ["Kidney_Cortex", "ear"]) == [(1, 0)]


def test_identical_labels_are_kept_from_the_network():
    found = find_candidates(["Lymph_Node"], ["lymph nodes", "lymph node"])
    assert (found.second.tolist(), found.identical.tolist()) == ([0, 1], [False, True])


def test_a_label_of_either_side_keeps_its_three_nearest():
    others = ["b" * n + "a" * (60 - n) for n in range(20, 0, -1)]
    assert [n for m, n in pairs(["a" * 60, *others * 3], others) if m == 0] == [17, 18, 19]
    assert pairs(["a" * 60], others) == [(0, n) for n in range(20)]


def test_each_end_says_if_it_has_an_identical_partner_and_if_this_is_its_nearest():
    found = find_candidates(["femoral vein"], ["femoral vein", "deep femoral vein"])
    assert found.findings[1].tolist() == [[True, False], [False, True]]


def test_labels_without_a_word_are_alike_only_if_identical():
    assert pairs(["?", "*"], ["*", "--"]) == [(1, 0)]
    assert pairs([], ["eye"]) == pairs(["eye"], []) == []
