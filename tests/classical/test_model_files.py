"""A model file is plain arrays. Any other file gets a message."""

import pickle

import numpy as np
import pytest

from overtext.detection.adaboost import AdaBoostDetector
from overtext.detection.classical.model_file import shipped_model
from overtext.detection.svm import SvmDetector
from overtext.errors import InputError, UsageError
from overtext.options import Method

SHIPPED = shipped_model(Method.SVM, as_published=False)


def test_a_model_of_format_1_keeps_its_meaning(tmp_path):
    ones, header = np.ones(86), {"format": 1, "as_published": True}
    path = tmp_path / "model.npz"
    np.savez(
        path, **header, method="svm", mean=ones, gain=ones / 2, quadratic=np.eye(86), linear=ones, bias=-2.0
    )
    # Each input is (sqrt(25) - 1) / 2 = 2.
    assert SvmDetector(model=path, as_published=True).classifier.margins(25 * ones[None]) == [86 * 6 - 2]

    network = {"hidden_weights": np.full((1, 77, 1), 1 / 154), "hidden_biases": [[0.5]], "votes": [1.0]}
    network |= {"output_weights": [[2.0]], "output_biases": [-1.0], "sharpness": 0.5}
    np.savez(path, **header, method="adaboost", mean=ones[:77], gain=ones[:77] / 2, **network)
    margins = AdaBoostDetector(model=path, as_published=True).classifier.margins(25 * ones[None, :77])
    assert margins == pytest.approx([np.tanh(0.5 * (2 * np.tanh(1.5) - 1))])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 2}, "newer"),
        ({"format": [1, 1]}, "not a model"),
        ({"method": "forest"}, "not a model"),
        ({"linear": np.ones(85)}, "linear has the wrong shape"),
        ({"linear": np.array(["a"] * 86)}, "linear is missing or of the wrong kind"),
        ({"bias": np.nan}, "bias holds values"),
        ({"bias": 1e300}, "bias holds values"),
        ({"bias": np.array([{}], object)}, "not a model"),
        ({"padding": np.zeros(3_000_000)}, "at most 16 MB"),
    ],
)
def test_a_changed_model_is_refused(tmp_path, changes, cause):
    np.savez_compressed(tmp_path / "model.npz", **(dict(np.load(SHIPPED)) | changes))
    with pytest.raises(InputError, match=cause):
        SvmDetector(model=tmp_path / "model.npz")


def test_other_and_damaged_files_are_refused(tmp_path):
    path, whole = tmp_path / "model.npz", SHIPPED.read_bytes()
    spoilt = [whole[:at] + b"\xff(" + whole[at + 2 :] for at in (0, 70, 9000, len(whole) - 6)]
    for content in (b"", b"words", pickle.dumps({"a": 1}), whole[:5000], *spoilt):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"model\.npz"):
            SvmDetector(model=path)
    for other in (tmp_path, tmp_path / "absent.npz"):
        with pytest.raises(InputError):
            SvmDetector(model=other)


def test_a_model_for_another_use_names_its_own():
    with pytest.raises(UsageError, match="--method svm, without --as-published"):
        AdaBoostDetector(model=SHIPPED)
    with pytest.raises(UsageError, match="without --as-published"):
        SvmDetector(model=SHIPPED, as_published=True)
