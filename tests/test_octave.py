"""Live runs of matlab_ref in GNU Octave: against the port, and against the recordings."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from octave import MATLAB_REF, evaluate, run
from test_fixtures import (
    LAST_BITS,
    REFERENCE,
    SOURCE,
    as_text,
    assert_same_tree,
    engine_tree,
    flat,
    tree,
)

from id3port import bestFeature, getEntropy, getGain, mostType

WORDS = ["a", "B", "ab", "Sunny", "Rain", "it's", "青绿", "乌黑", "i", "10", "9"]
CATEGORICAL = st.one_of(
    st.lists(cells, min_size=2, max_size=4, unique=True)
    for cells in (st.sampled_from(WORDS), st.integers(-9, 9))
)
CONTINUOUS = st.one_of(
    st.lists(numbers, min_size=2, max_size=8, unique=True)
    for numbers in (
        st.integers(-30, 30),
        st.integers(-999, 999).map(lambda n: n / 1000),
        st.integers(-999, 999).map(lambda n: f"{n / 100:g}"),
    )
)
CLASSES = st.sampled_from([["yes", "no"], ["好瓜", "坏瓜"], ["c1", "c2", "c3"], [2, 10, -1, 33]])


@st.composite
def tables(draw, values):
    """Each column draws on a few values, so that ties and conflicting rows are common."""
    pools = [*draw(st.lists(values, min_size=1, max_size=5)), draw(CLASSES)]
    # Cells that hypothesis picks one by one are mostly equal, and the trees trivial.
    rng = draw(st.randoms(use_true_random=True))
    rows = [[rng.choice(pool) for pool in pools] for _ in range(rng.randint(1, 30))]
    return {"rows": rows, "feature": list("ABCDE"[: len(pools) - 1])}


def sample(strategy, count):
    """Collect examples for one Octave run. Nothing shrinks them, so the smallest come first."""
    found = []

    @settings(
        max_examples=count,
        derandomize=True,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(strategy)
    def collect(table):
        found.append(table)

    collect()
    return sorted(found, key=lambda table: len(table["rows"]) * len(table["feature"]))


@pytest.mark.parametrize(
    "values",
    [CATEGORICAL, CONTINUOUS, CATEGORICAL | CONTINUOUS],
    ids=["categorical", "continuous", "mixed"],
)
def test_port_and_engine_agree_with_matlab_ref(octave, values):
    cases = sample(tables(values), 60)
    for case, expected in zip(cases, run(MATLAB_REF, cases, octave), strict=True):
        try:
            rows = case["rows"]
            entropy = getEntropy(rows)
            gains = [getGain(entropy, rows, i) for i in range(len(case["feature"]))]
            assert entropy == pytest.approx(expected["getEntropy"], abs=LAST_BITS)
            assert gains == pytest.approx(expected["getGain"], abs=LAST_BITS)
            assert [mostType(rows)] == expected["mostType"]
            assert bestFeature(rows) + 1 == expected["bestFeature"]
            assert_same_tree(flat(tree(case)), expected["createTree"])
            assert_same_tree(flat(engine_tree(case)), as_text(expected["createTree"]))
        except Exception as error:
            error.add_note(f"on {case}")
            raise


def assert_reproduces(cases, octave, exactly):
    for case, result in zip(cases, run(MATLAB_REF, cases, octave), strict=True):
        for function in ("getEntropy", "getGain"):
            assert result[function] == pytest.approx(case[function], abs=LAST_BITS), case["name"]
        for function in exactly:
            assert result[function] == case[function], case["name"]


def test_matlab_ref_grows_the_sources_trees(octave):
    textbook_and_ties = [case for case in SOURCE if case.get("rounding_tie", True)]
    assert_reproduces(textbook_and_ties, octave, ["bestFeature", "createTree"])


def test_the_recording_of_matlab_ref_is_current(octave):
    assert_reproduces(REFERENCE, octave, ["mostType", "bestFeature", "createTree"])


def test_matlab_ref_takes_column_kinds(octave):
    case = {"rows": [[1, "x"], [2, "y"]], "feature": ["A"], "continuous": [True]}
    tens = {"rows": [[10, "x"], [9, "y"]], "feature": ["A"], "continuous": [False]}
    continuous, categorical = run(MATLAB_REF, [case, tens], octave)
    assert continuous["createTree"][1:] == [[1, "A", "<=", "x", 1.5], [1, "A", ">", "y", 1.5]]
    assert categorical["createTree"][1:] == [[1, "A", 9, "y"], [1, "A", 10, "x"]]


def test_matlab_ref_puts_labels_on_octaves_own_layout(octave):
    case = {"rows": [["a", "x"], ["b", "y"]], "feature": ["A"]}
    [result] = run(MATLAB_REF, [case], octave)
    # Octave's layout is unscaled and puts the first child on the right.
    assert result["drawTree"] == {
        "parent": [0, 1, 1],
        "labels": ["A", "x", "y", "a", "b"],
        "x": [1.5, 2, 1, 1.75, 1.25],
        "y": [2, 1, 1, 1.5, 1.5],
    }


def drawn_labels(code, octave):
    notes = "global drawn; drawn = struct('labels', {{}}, 'x', {{}}, 'y', {{}});"
    return evaluate(MATLAB_REF, f"{notes} {code}; disp(strjoin(drawn.labels, '|'))", octave).strip()


def test_matlab_ref_renames_classes(octave):
    code = "drawTree(createTree({'a', 0; 'b', 1}, {'A'}), {1, 'ripe'})"
    assert drawn_labels(code, octave) == "A|0|ripe|a|b"


def test_main_draws_wittens_tree_without_workbooks(octave):
    nodes = "outlook|yes|windy|yes|no|humidity|yes|no"
    branches = "overcast|rainy|FALSE|TRUE|sunny|<= 77.5|> 77.5"
    assert drawn_labels("main", octave) == f"{nodes}|{branches}"


@pytest.mark.parametrize(
    ("call", "identifier"),
    [
        ("createTree({}, {})", "id3:data"),
        ("createTree({NaN, 'x'}, {'A'})", "id3:data"),
        ("createTree({'a', 'x'}, {'A', 'B'})", "id3:feature"),
        ("createTree({'a', 'x'}, {'A'}, true)", "id3:continuous"),
        ("getGain(0, {'a', 'x'}, 2)", "id3:column"),
    ],
)
def test_matlab_ref_refuses_bad_input(octave, call, identifier):
    code = f"try, {call}; catch problem, disp(problem.identifier); end"
    assert evaluate(MATLAB_REF, code, octave).strip() == identifier
