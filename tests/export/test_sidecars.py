"""The XMP export gives back the user's own sidecars, with words added."""

import shutil
from xml.etree import ElementTree

import pytest

import lexiview
from tests.programs import read_tags, write_tags
from tests.stripes import COLOURS, RECIPE, paint
from tests.work import correct

EDITED = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><!-- mine -->
<r:Description r:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="5"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:lr="http://ns.adobe.com/lightroom/1.0/">
<dc:subject><r:Bag><r:li>Land</r:li><r:li>{0}</r:li><r:li>{1}</r:li></r:Bag></dc:subject>
<lr:hierarchicalSubject><r:Bag><r:li>Land|{0}</r:li></r:Bag></lr:hierarchicalSubject>
</r:Description></r:RDF></x:xmpmeta>"""


@pytest.fixture
def album(tmp_path):
    folder = tmp_path / "album"
    deep = folder / "Trip: Rome/1/2/3/4/5/6"
    for left in COLOURS:
        for right in COLOURS.keys() - {left}:
            photo = paint(deep / f"{left}-{right}.png", left, right)
            name = f"{photo.stem}.XMP" if left == "fox" else f"{photo.name}.xmp"
            (deep / name).write_text(EDITED.format(left.title(), right))
    paint(deep / "untagged.png", "fox", "sky")
    return folder


def copied_back(project, album, out):
    lexiview.export_set(project, out, "xmp", model="tm", overwrite=True)
    shutil.copytree(out / "xmp", album, dirs_exist_ok=True)
    return {tags["FileName"]: tags for tags in read_tags("-ext", "xmp", album)}


def test_ratings_hierarchies_and_capitals_survive_and_only_guesses_are_marked(album, tmp_path):
    project = lexiview.build(album, **RECIPE)
    assert project.names[0].endswith("fox-grass.png")
    correct(project, 0, 0, "den")
    for _ in range(2):
        found = copied_back(project, album, tmp_path / "out")
        assert len(found) == 13
        tags = found["fox-grass.XMP"]
        assert (tags["Rating"], tags["HierarchicalSubject"]) == (5, "Land|Fox")
        assert tags["Subject"] == ["Land", "Fox", "grass", "den"]
        assert "Added" not in tags
        guesses = found["untagged.png.xmp"]
        assert guesses["Subject"] == guesses["Added"] == guesses["Predicted"]
    assert "<!-- mine -->" in next(album.rglob("sky-fox.png.xmp")).read_text()
    assert lexiview.build(album).keywords == (("fox", "grass", "den"), *project.keywords[1:])


@pytest.mark.parametrize(("aligned", "guesses"), [("none", ["sky"]), ("all", [])])
def test_a_tagged_photo_gains_only_the_guesses_that_label_a_region(
    album, tmp_path, aligned, guesses
):
    paint(album / "half.png", "fox", "sky").with_suffix(".txt").write_text("fox")
    project, out = lexiview.build(album, **RECIPE), tmp_path / "out"
    lexiview.export_set(project, out, "xmp", model="tm", aligned=aligned)
    words = ElementTree.parse(out / "xmp/half.png.xmp").iterfind(".//{*}subject//{*}li")
    assert [word.text for word in words] == ["fox", *guesses]


def test_a_new_sidecar_starts_from_the_photos_own_metadata(album, tmp_path):
    photo = paint(album / "rated.jpg", "sky", "sand")
    tags = "-XMP:Rating=3", "-XMP:Subject=SKY", "-IPTC:Keywords=Sand"
    write_tags(*tags, photo)
    found = copied_back(lexiview.build(album, **RECIPE), album, tmp_path / "out")["rated.jpg.xmp"]
    assert (found["Rating"], found["Subject"]) == (3, ["SKY", "Sand"])


def test_a_damaged_sidecar_is_never_replaced(album, tmp_path):
    project = lexiview.build(album, **RECIPE)
    next(album.rglob("sky-fox.png.xmp")).write_text("<x:xmpmeta>")
    with pytest.raises(lexiview.LexiViewError, match=r"sky-fox\.png\.xmp: its XMP is not valid"):
        lexiview.export_set(project, tmp_path / "out", "xmp", model="tm")
    assert not (tmp_path / "out").exists()
