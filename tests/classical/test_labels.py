"""Label files as people save them."""

import json

import numpy as np
import pytest

from overtext.errors import InputError
from overtext.geometry import Box
from overtext.media.images import write_image
from overtext.training.classical.labels import read_folder

BOXES = [(Box(10, 20, 110, 40), False), (Box(5, 50, 60, 70), True)]
LINES = [{"box": [10, 20, 110, 40], "text": "Hello"}, {"box": [5, 50, 60, 70], "text": "###"}]


def make(folder, files, pictures=("img_1.png",)):
    for name, content in (dict.fromkeys(pictures) | files).items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        if content is None:
            write_image(folder / name, np.zeros((100, 200), np.uint8))
        else:
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        [(label.box, label.ignored) for label in picture.load().labels] for picture in read_folder(folder)
    ]


@pytest.mark.parametrize(
    "content",
    [
        '10, 20, 109, 39, "Hello"\n5, 50, 59, 69, "###"\n',
        '\ufeff10 20 109 39 "Hello, you"\r\n\r\n5 50 59 69 "###"\r\n',
        "10\t20\t109\t39\r5\t50\t59\t69\t###",
        "10;20;109;39;2013\n;;;;\n5;50;59;69;###;",
        "10,20,109,39,1,000,000\n5,50,59,69,###",
        '10,20,109,39,"1,2,3,4"\n5,50,59,69,###',
        '"10","20","109","39","Hello"\n"5","50","59","69","###"',
        "10.0,20.4,109.6,3.9e+01,Hello\n5,50,59,69,### ",
        "\ufeff10,22,108,20,110,38,12,40,Hello\r\n5,50,60,50,60,70,5,70,###\r\n",
        "10,20,110,20,110,40,10,40,1,5\n5,50,59,69,###",
        "10,20,110,20,110,40,10,40,Latin,Hello\n5,50,60,50,60,70,5,70,None,###",
        "10;20;110;20;110;40;10;40;Latin;Hello\n5\t50\t60\t50\t60\t70\t5\t70\tNone\t###",
        '"10"," 20"," 109"," 39"," ""Hello"""\n"5"," 50"," 59"," 69"," ""###"""',
        "10,20,109,39,你好\n5,50,59,69,###".encode("gbk"),
    ],
)
def test_icdar_forms(tmp_path, content):
    assert make(tmp_path, {"gt_img_1.txt": content}) == [BOXES]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("img_1.json", json.dumps({"source": "renamed.png", "lines": LINES})),
        ("img_1.png.json", "\ufeff" + json.dumps({"lines": LINES}, indent=1).replace("\n", "\r\n")),
        ("labels.json", json.dumps([{"source": "C:\\shots\\IMG_1.PNG", "lines": LINES}])),
        ("labels.jsonl", json.dumps({"source": "shots/img_1.png", "lines": LINES}) + "\r\n\r\n"),
        ("truth.json", json.dumps({"img_1.png": LINES})),
    ],
)
def test_json_forms(tmp_path, name, content):
    assert make(tmp_path, {name: content, "notes.json": "{", "readme.txt": "x"}) == [BOXES]


def test_a_box_includes_its_last_column_and_row(tmp_path):
    assert make(tmp_path, {"gt_img_1.txt": '7, 20, 7, 29, "l"'}) == [[(Box(7, 20, 8, 30), False)]]


def test_mlt_names_a_label_file_as_its_picture(tmp_path):
    rows = "10,20,110,20,110,40,10,40,Arabic,باب\n5,50,60,50,60,70,5,70,None,###"
    assert make(tmp_path, {"gt/tr_img_00001.txt": rows}, ["images/tr_img_00001.jpg"]) == [BOXES]


def test_a_caption_beside_a_labelled_picture_is_no_label(tmp_path):
    files = {"img_1.json": json.dumps({"lines": LINES}), "img_1.txt": "A sign by a road"}
    assert make(tmp_path, files) == [BOXES]


def test_namesakes_take_the_labels_nearest_to_them(tmp_path):
    files = {"test/gt/gt_img_1.txt": "", "train/gt/gt_img_1.txt": "10,20,109,39"}
    assert make(tmp_path, files, ["test/images/img_1.jpg", "train/images/img_1.jpg"]) == [[], BOXES[:1]]


def test_a_picture_with_no_labels_is_left_out_with_a_warning(tmp_path, caplog):
    assert make(tmp_path, {"gt_a.txt": "-4,90,300,120,cut"}, ["a.png", "b.png"]) == [
        [(Box(0, 90, 200, 100), False)]
    ]
    assert "b.png" in caplog.text


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "holds no labels"),
        ({"gt_img_1.txt": "10,20,110,40\n10,20,Hello"}, "line 2: expected"),
        ({"gt_img_1.txt": "10,20,110,20,110,40,10,40,a\n10,20,110,22,110,40,b"}, "line 2: expected"),
        ({"gt_img_1.txt": "100,50,30,12,size"}, "line 1: 100,50,30,12 encloses nothing"),
        ({"gt_img_1.txt": "0.1,0.2,0.5,0.4"}, "in pixels"),
        ({"gt_img_1.txt": "300,20,400,40"}, "outside img_1.png, which is 200x100"),
        ({"gt_img_1.txt": "10,20,110,40".encode("utf-16")}, "UTF-16"),
        ({"gt_img_2.txt": ""}, "img_2, which is not in the folder"),
        ({"gt_img_1.txt": "", "img_1.jpg": None}, "could be"),
        ({"gt_img_1.txt": "", "img_1.json": '{"lines": []}'}, "already"),
        ({"img_1.json": '{"lines": [{"box": [1, 2, 3]}]}'}, r"lines\[0\].box"),
        ({"img_1.json": '{"lines": [{"box": [1, 2, 3, 1e999]}]}'}, "JSON"),
        ({"labels.json": '{"img_1.png": [{"box"'}, "JSON"),
        ({"labels.json": "[" * 100_000}, "JSON"),
        ({"labels.json": '[{"lines": []}]'}, "source"),
    ],
)
def test_faults_are_named(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        make(tmp_path, files)
