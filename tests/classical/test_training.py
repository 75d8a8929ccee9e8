import math
from pathlib import Path

import numpy as np
import pytest
from frames import backdrop, labelled_folder, save_labels
from sklearn.svm import SVC
from system import require

import overtext as library
from overtext.detection.classical.classifier import standardise
from overtext.geometry import Box
from overtext.training.classical import boosting, bootstrap
from overtext.training.classical.samples import Samples, judge
from overtext.training.examples import Label
from overtext.training.synthesis import materials
from overtext.training.synthesis.frames import synthesise
from overtext.training.synthesis.lettering import Style, render_glyphs, write


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(boosting, "STEPS", 60)


@pytest.fixture
def font():
    return require(next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None), "the font DejaVu Sans")


def rings(count: int) -> Samples:
    """Text lies within a circle, which no straight line could part from the rest."""
    points = np.random.default_rng(count).uniform(-1, 1, (count, 2))
    return Samples(points * abs(points), np.hypot(*points.T) < 0.6)


def test_weights_follow_table_1():
    vote, weights = boosting.reweigh(np.full(4, 0.25), np.array([True, False, False, False]))
    assert vote == pytest.approx(math.log(3) / 2)
    assert weights == pytest.approx([1 / 2, 1 / 6, 1 / 6, 1 / 6])


def test_rounds_with_no_error_or_no_skill():
    weights = np.array([0.6, 0.4])
    vote, after = boosting.reweigh(weights, np.array([False, False]))
    assert 0 < vote < 10 and after == pytest.approx(weights)
    vote, after = boosting.reweigh(weights, np.array([True, False]))
    assert (vote, after.tolist()) == (0, [0.5, 0.5])


def test_boosting_makes_weak_networks_strong(monkeypatch):
    known, unseen = rings(500), rings(400)

    def accuracy():
        networks = boosting.boost(known, seed=1, as_published=True)
        return np.mean((networks.margins(unseen.features) > 0) == unseen.is_text)

    monkeypatch.setattr(boosting, "STEPS", 100)
    boosted = accuracy()
    monkeypatch.setattr(boosting, "NETWORKS", 1)
    assert boosted > max(0.9, accuracy())


def test_the_quadratic_form_is_the_kernel_machine():
    known, unseen = rings(300), rings(50)
    ours = bootstrap.fit_svm(known)
    inputs, probes = (
        standardise(part.features, ours.mean, ours.gain) / math.sqrt(2) for part in (known, unseen)
    )
    machine = SVC(C=bootstrap.PENALTY, kernel=lambda x, y: (x @ y.T + 1) ** 2).fit(inputs, known.is_text)
    assert ours.margins(unseen.features) == pytest.approx(machine.decision_function(probes), abs=0.02)


def test_a_bootstrap_round_adds_only_false_alarms():
    (machine, first), (_, second), *_ = bootstrap.bootstrap(rings(1500), seed=1)
    added = second.take(np.arange(len(first), len(second)))
    assert len(added) and not added.is_text.any()
    assert (machine.margins(added.features) > 0).all()


def test_which_blocks_are_samples():
    line = Box(0, 0, 200, 20)
    blocks = [line, Box(0, 0, 80, 20), Box(0, 0, 200, 40), Box(0, 8, 200, 13), line.shift(0, 50)]
    assert [judge(block, [Label(line)], as_published=False) for block in blocks] == [
        True,
        True,
        None,
        False,
        False,
    ]
    assert judge(line, [Label(line, ignored=True)], as_published=False) is None


@pytest.mark.parametrize("method", ["adaboost", "svm"])
def test_a_model_trained_on_a_folder_finds_its_text_and_repeats_with_its_seed(tmp_path, overtext, method):
    folder, model = tmp_path / "set", tmp_path / "model.npz"
    save_labels(folder, labelled_folder(folder, 8))
    run = overtext("train", folder, "--method", method, "-o", model)
    assert run.returncode == 0 and "from 8 pictures" in run.stderr
    assert library.evaluate(folder, method=method, model=model).f > 0.9
    library.train(tmp_path / "again.npz", folder, method=method)
    assert (tmp_path / "again.npz").read_bytes() == model.read_bytes()
    assert overtext("train", folder, "--method", method, "-o", model).returncode == 2


def test_too_few_blocks_make_no_model(tmp_path, overtext):
    save_labels(tmp_path, dict.fromkeys(labelled_folder(tmp_path, 1), ()))
    run = overtext("train", tmp_path, "-o", tmp_path / "model.npz")
    assert run.returncode == 3 and "0 text" in run.stderr
    assert not (tmp_path / "model.npz").exists()


def test_missing_materials_are_named(tmp_path, overtext, monkeypatch):
    monkeypatch.setattr(materials, "SHARE", tmp_path)
    run = overtext("train", "-o", tmp_path / "model.npz")
    assert run.returncode == 4 and "apt-get install" in run.stderr and "opencv-doc" in run.stderr


def test_lettering_lands_on_its_label(font):
    picture, glyphs = np.zeros((60, 200, 3), np.uint8), render_glyphs("Quay 7", font, 20, hinted=False)
    write(picture, glyphs, 30, 10, Style((255, 255, 255)))
    rows, columns = np.nonzero(picture[..., 0] > 48)
    assert (columns.min(), rows.min(), np.ptp(rows) + 1, np.ptp(columns) + 1) == (30, 10, *glyphs.shape)


def test_synthesis_depends_only_on_the_seed(font):
    few = materials.Materials(
        {language: [font] for language in ("en", "zh", "ja", "ko")}, [backdrop(451, 300)]
    )
    first, again, other = (list(synthesise(few, 25, seed=seed)) for seed in (1, 1, 2))
    assert all(
        np.array_equal(a.image, b.image) and a.labels == b.labels for a, b in zip(first, again, strict=True)
    )
    assert [frame.labels for frame in first] != [frame.labels for frame in other]
    assert {bool(frame.labels) for frame in first} == {True, False}
    assert all(x.box == x.box.clip(*frame.image.shape[1::-1]) for frame in first for x in frame.labels)
