"""The export dialog's choices reach the files."""

import json

from PySide6.QtCore import Qt


def test_words_are_picked_by_clicking_and_coco_takes_run_lengths(user, qtbot, tmp_path):
    user.press("Ctrl+E")
    dialog = user.dialog
    user.choose(dialog.model, "shown")
    user.choose(dialog.format, "csv")
    assert not dialog.subset.isVisible() and not dialog.run_lengths.isVisible()
    user.choose(dialog.format, "coco")
    user.choose(dialog.subset, "some")
    assert not dialog.go.isEnabled() and "at least one word" in dialog.note.text()
    for word in ("sky", "grass"):
        (item,) = dialog.words.findItems(word, Qt.MatchFlag.MatchExactly)
        dialog.words.scrollToItem(item)
        place = dialog.words.visualItemRect(item).center()
        qtbot.mouseClick(dialog.words.viewport(), Qt.MouseButton.LeftButton, pos=place)
    dialog.run_lengths.setFocus()
    qtbot.keyClick(dialog.run_lengths, Qt.Key.Key_Space)
    user.type(dialog.folder, str(tmp_path / "out"), enter=True)

    coco = json.loads((tmp_path / "out" / "annotations.json").read_bytes())
    names = {category["id"]: category["name"] for category in coco["categories"]}
    assert {names[each["category_id"]] for each in coco["annotations"]} == {"sky", "grass"}
    assert all("counts" in each["segmentation"] for each in coco["annotations"])
