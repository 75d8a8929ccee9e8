"""The 8-bit graph against the network that it was made from."""

import cv2
import numpy as np
import pytest
from stills import bgr, one_line

from overtext import networks
from overtext.protobuf import field, payloads
from overtext.reading.recogniser import FIRST_LOOK


def strip_of(text):
    image, box = one_line(text)
    return FIRST_LOOK.cut(bgr(image), box).pixels


def test_the_recogniser_says_in_eight_bits_what_it_says_in_full():
    full = networks.open_session(networks.RECOGNISER.path, threads=1)
    trunk, strip = networks.Trunk(threads=1), strip_of("Seven ferries left at 6:40.")
    [[probabilities]] = full.run(None, {"x": networks.strip_tensor(strip)})
    assert len(trunk.alphabet) == probabilities.shape[1]
    symbols, ours, _ = trunk(strip)
    probabilities[:, symbols] -= ours
    assert np.abs(probabilities).sum(axis=1).mean() < 0.03


def test_a_line_does_not_depend_on_the_lines_before_it_or_on_threads():
    strip, used = strip_of("Mind the gap"), networks.Trunk(threads=2)
    used(strip_of("A longer line, read earlier"))
    assert all(map(np.array_equal, used(strip), networks.Trunk(threads=1)(strip)))


def test_the_detector_marks_in_eight_bits_what_it_marks_in_full():
    image = cv2.resize(bgr(one_line("Harbour office, second floor")[0]), (640, 160))
    full = networks.open_session(networks.DETECTOR.path, threads=1)
    expected = full.run(None, {"x": networks.image_tensor(image)})[0][0, 0] > 0.5
    ours = networks.DetectionNetwork(threads=1)(image) > 0.5
    assert (ours & expected).sum() > 0.95 * (ours | expected).sum()


@pytest.mark.parametrize("shipped", [networks.DETECTOR, networks.RECOGNISER])
def test_our_graphs_hold_none_of_rapidocrs_weights(shipped):
    assert shipped.graph.stat().st_size < len(shipped.in_full()) / 50


@pytest.mark.parametrize("size", [0, 127, 128, 20000])
def test_a_field_is_found_among_others(size):
    whole_number = bytes([1 << 3, 0xAC, 0x02])
    message = b"".join([whole_number, *field(20, b"x" * size), *field(5, b"oth", b"er"), *field(20, b"y")])
    assert list(map(bytes, payloads(memoryview(message), 20))) == [b"x" * size, b"y"]
