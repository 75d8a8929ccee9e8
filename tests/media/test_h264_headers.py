"""The headers of H.264 are read rightly, whatever precedes the fields that matter."""

from itertools import pairwise

import av
import pytest
from counter import make_counter

from overtext.media.bitstream import headers_of, new_packet

EVEN_MATRIX = ",".join(["20"] * 16)
ENCODINGS = {
    "baseline": {"options": {"profile": "baseline"}},
    "slices": {"options": {"x264-params": "slices=3"}},
    "interlaced": {"options": {"x264-params": "tff=1"}},
    "long numbers": {"options": {"x264-params": "ref=16:keyint=300"}},
    "scaling lists": {
        "options": {"x264-params": f"cqm4={EVEN_MATRIX}:cqm8i={','.join(map(str, range(80, 16, -1)))}"}
    },
    "full chroma": {"pix_fmt": "yuv444p10le", "options": {"x264-params": "cqm=jvt"}},
}


def packets_and_reader(path):
    with av.open(path) as container:
        return [packet for packet in container.demux() if packet.size], headers_of(container.streams.video[0])


@pytest.mark.parametrize("suffix", [".mp4", ".ts"])
@pytest.mark.parametrize("name", ENCODINGS)
def test_only_a_missing_reference_breaks_the_numbers(tmp_path, name, suffix):
    packets, reader = packets_and_reader(make_counter(tmp_path / f"a{suffix}", range(40), **ENCODINGS[name]))
    headers = [reader.read(packet) for packet in packets]
    assert [header.refreshes for header in headers] == [packet.is_keyframe for packet in packets]
    assert all(later.follows(header) and later.field is None for header, later in pairwise(headers))
    for before, missing, after in zip(headers, headers[1:], headers[2:], strict=False):
        if not (missing.refreshes or after.refreshes):
            assert after.follows(before) != missing.referenced


@pytest.mark.parametrize("suffix", [".mp4", ".ts"])
def test_a_packet_that_is_cut_anywhere_gives_its_header_or_none(tmp_path, suffix):
    [packet], reader = packets_and_reader(make_counter(tmp_path / f"a{suffix}", [0]))
    data, whole = bytes(packet), reader.read(packet)
    assert {reader.read(new_packet(data[:end])) for end in range(1, len(data))} == {None, whole}
