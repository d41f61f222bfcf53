from ontoweld.baselines.bento.candidates import close, identical


def pairs(found):
    return sorted(zip(*(end.tolist() for end in found), strict=True))


def test_one_edit_rules_out_short_labels_but_not_long_ones():
    assert pairs(close(["vein", "femoral vein"], ["rein", "femoral veins"])) == [(1, 1)]


def test_identical_labels_are_kept_from_the_network():
    labels = ["lymph node"], ["lymph nodes", "lymph node"]
    assert pairs(identical(*labels)) == [(0, 1)]
    assert pairs(close(*labels)) == [(0, 0)]


def test_a_long_label_keeps_only_its_five_nearest():
    others = ["b" * n + "a" * (60 - n) for n in range(20, 0, -1)]
    assert pairs(close(["a" * 60], others)) == [(0, n) for n in range(15, 20)]
