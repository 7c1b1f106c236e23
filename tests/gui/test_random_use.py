import random
import time
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

import lexiview
from lexiview.explorer.state import TRUE_MASK
from lexiview.gui.commands import COMMANDS
from tests.gui.user import LEFT, PLAIN

# These open a file dialog or a blocking menu, go to the network, or take long.
UNATTENDED = COMMANDS.keys() - {
    "open", "open_folder", "download", "add_photos", "find_photos", "save_as", "figures",
    "save_photo", "quit", "more", "compare", "update", "add_analysis", "copy_photo",
    "remove_analysis", "own_model", "import", "import_folder", "refine", "outline",
}  # fmt: skip
MODELS = ["tm", "ntm", "rtm", "rtm+cooc", "tm+clir", "cmrm", "mori", "align-sum", "borrow"]


def blob_corpus(folder):
    chance = random.Random(1)
    lines = [f"@attribute b{n} {{0,1}}" for n in range(9)] + [
        f"@attribute {w} {{0,1}}" for w in "xyz"
    ]
    rows = [",".join(chance.choice("001") for _ in range(12)) for _ in range(60)]
    (folder / "blobs.arff").write_text("\n".join(["@relation blobs", *lines, "@data", *rows]))
    (folder / "blobs.xml").write_text(
        f"<labels>{''.join(f'<label name={w!r}/>' for w in 'xyz')}</labels>"
    )
    return lexiview.build(folder / "blobs.arff").path


def test_two_thousand_random_actions(user, striped, tmp_path):
    chance, window, explorer = random.Random(0), user.window, user.explorer
    corpora = [None, striped.path, blob_corpus(tmp_path)]

    def click_anywhere():
        point = QPoint(chance.randrange(window.width()), chance.randrange(30, window.height()))
        widget = window.childAt(point)
        # A button with a menu would wait for a choice, and pinning every model takes long.
        if (
            widget
            and not widget.property("arrow")
            and not str(widget.property("text")).startswith(("Pin all", "Refine", "Outline"))
        ):
            QTest.mouseClick(widget, LEFT, PLAIN, widget.mapFrom(window, point))
            if isinstance(widget, QLineEdit):
                QTest.keyClicks(widget, chance.choice(["sky", "1", "x", " "]))

    def open_during_a_fit():
        explorer.set_model(iterations=20_000)
        explorer.set_model(iterations=100)
        window.open(chance.choice(corpora))

    def compare():
        names = ["tm", "mori", *([TRUE_MASK] if explorer.dataset.classes else [])]
        explorer.set_display(beside=tuple(chance.sample(names, chance.randrange(len(names)))))

    actions = {
        lambda: window.commands[chance.choice(sorted(UNATTENDED))].trigger(): 50,
        click_anywhere: 35,
        lambda: QTest.mouseClick(
            user.explore.toolbar.slider, LEFT, PLAIN, user.slider_point(chance.randrange(33))
        ): 8,
        lambda: explorer.set_model(model=chance.choice(MODELS)): 3,
        compare: 1,
        lambda: user.window.switch.buttons[chance.choice(["explore", "label"])].click(): 2,
        open_during_a_fit: 1,
        lambda: user.explore.images.show_all(): 2,
    }
    for number in range(2000):
        chance.choices(list(actions), list(actions.values()))[0]()
        if popup := QApplication.activePopupWidget():
            if not isinstance(popup, QMenu):
                QTest.keyClick(popup, Qt.Key.Key_Down)
            popup.close()
        if dialog := user.dialog:
            if hasattr(dialog, "word"):
                QTest.keyClicks(dialog.word, chance.choice(["sky", "x", "new word"]))
                dialog.accept()
            else:
                dialog.reject()
        time.sleep(chance.choice([0, 0, 0.003]))
        user.wait(lambda: explorer.frame)
        assert "fault" not in user.message
        if number % 50 == 49:
            window.commands["play"].setChecked(False)
            user.settle()
            assert not user.stale_views()
            frame, choices = explorer.shown, explorer.choices
            settings = replace(choices.settings, model=choices.model(explorer.dataset))
            assert frame.prediction.settings == explorer.dataset.resolve(settings)
            assert (frame.filter, frame.labels.options) == (choices.wanted, choices.options)
            assert (
                frame.labels.document.masks
                == lexiview.load(frame.dataset.path).editor.document.masks
            )
            assert (
                not user.canvas.isVisible()
                or user.canvas.scene.picture.image == choices.selection.image
            )
