"""The photo with its labelled regions, alone or beside other models and the true mask."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGridLayout, QLayout, QMenu

from lexiview.explorer import pictures, queries, results
from lexiview.explorer.state import TRUE_MASK
from lexiview.explorer.tinting import class_tints, differing, heat, tints_of, wants_heat
from lexiview.gui.views.keywords import KeywordStrip
from lexiview.gui.views.photo_controls import PhotoControls
from lexiview.gui.views.view import View
from lexiview.gui.widgets.canvas import Camera, Canvas, Scene
from lexiview.gui.widgets.controls import column, panel
from lexiview.pipeline.prediction import Prediction
from lexiview.pipeline.truth import same_regions, shared_pixels
from lexiview.render import sheets
from lexiview.render.charts import Sheet

MOST_PANELS = 1 + results.MOST_BESIDE


class PhotoView(View):
    title = "Photo"

    def build(self) -> QLayout:
        self.camera = Camera(self)
        self.camera.moved.connect(self.explorer.notify)
        self.canvases = [
            Canvas(self.camera, partial(self._describe, n)) for n in range(MOST_PANELS)
        ]
        self._stage = QGridLayout()
        self._stage.setContentsMargins(0, 0, 0, 0)
        self._stage.setSpacing(0)
        self._arrangement: object = None
        self._image: int | None = None
        self._dataset: object = None
        for place, canvas in enumerate(self.canvases):
            canvas.picked.connect(partial(self._pick, place))
            canvas.setAccessibleName("Photo")
        self.canvases[0].resized.connect(self.explorer.notify)
        self.menu = QMenu(self)
        for name in ("save_photo", "copy_photo"):
            self.menu.addAction(self.context.actions[name])
        self.menu.addAction("Copy regions as CSV", self._copy_regions)
        self.controls = PhotoControls(self.explorer, self.menu)
        self.keywords = KeywordStrip(self.explorer)
        self.stage = panel(self._stage)
        layout = column(self.controls, self.stage, self.keywords, spacing=0)
        layout.setStretch(1, 1)
        return layout

    def _side(self, image: int, ahead: bool = False) -> int:
        return self.canvases[0].sharp_side(self.explorer.dataset, image, ahead)

    def _panels(self) -> list[tuple[Prediction | None, pictures.Picture | None]]:
        """The true mask's panel has no prediction, and a panel that is not ready has no picture."""
        explorer, image = self.explorer, self.explorer.selection.image
        side = self._side(image)
        photo = pictures.photo(explorer, image, side)
        panels: list[tuple[Prediction | None, pictures.Picture | None]] = [
            (explorer.shown.prediction, photo)
        ]
        for name in explorer.choices.display.beside:
            if name == TRUE_MASK:
                panels.append((None, pictures.true_mask(explorer, image, side)))
            elif (prediction := results.beside(explorer, name)) is None:
                panels.append((None, None))
            elif same_regions(prediction.dataset, explorer.dataset):
                panels.append((prediction, photo))
            else:
                panels.append(
                    (prediction, pictures.photo_in(explorer, prediction.dataset, image, side))
                )
        return panels

    def inputs(self) -> tuple[object, ...]:
        choices = self.explorer.choices
        shown = self.explorer.shown, choices.display, choices.selection
        panels, image = self._panels(), choices.selection.image
        heats = [
            heat(self.explorer, prediction, image, prediction.caption) is None
            for prediction, _ in panels
            if prediction and wants_heat(self.explorer, prediction)
        ]
        for prediction, _ in panels:
            if prediction and prediction.kind.needs_features:
                # So that they are ready when the pointer asks.
                queries.region_scores(self.explorer, prediction, image)
        return *shown, panels, heats, queries.annotation(self.explorer), self._is_wide()

    def _is_wide(self) -> bool:
        return self.stage.width() > 2.2 * self.stage.height()

    def draw(self) -> None:
        explorer, image = self.explorer, self.explorer.selection.image
        self.controls.draw()
        self.keywords.draw()
        panels = self._panels()
        self._arrange(len(panels))
        if explorer.dataset is not self._dataset:
            self._dataset = explorer.dataset
            for canvas in self.canvases:
                canvas.show_scene(None)
        if image != self._image:
            self._image = image
            self.camera.look(1)
        for place, (prediction, picture) in enumerate(panels):
            canvas = self.canvases[place]
            # While a photo loads, the last one stays, which is calmer than a blank.
            if picture and place and prediction and panels[0][1]:
                canvas.show_scene(self._compared(prediction, picture, panels[0][1], place))
            elif picture:
                canvas.show_scene(self._scene(prediction, picture, len(panels) > 1))
            elif panels[0][1]:
                canvas.show_scene(Scene(panels[0][1], None, 0, (), " ", "Working…"))
        if panels[0][1]:
            self._read_ahead()

    def _compared(
        self, prediction: Prediction, picture: pictures.Picture, own: pictures.Picture, place: int
    ) -> Scene:
        """A run beside the frame's, with the regions that differ standing out."""
        explorer, labels, scene = (
            self.explorer,
            self.explorer.shown.labels,
            self._scene(prediction, picture, True),
        )
        display = explorer.choices.display
        run = results.run_beside(explorer, display.beside[place - 1])
        differs = differing(
            labels, own.pieces, replace(labels, prediction=prediction), picture.pieces
        )
        count, tints = len(set(picture.pieces.regions[differs].tolist())), scene.tints
        if tints and display.differences and tints.lit is None and count:
            tints = replace(tints, lit=differs, groups=np.where(differs, tints.groups, -1))
        caption = run.caption([run, results.run_on_screen(explorer)])
        caption += f": {count or 'no'} region{' differs' if count < 2 else 's differ'}"
        return replace(
            scene, tints=tints, caption=caption, selected=scene.selected if picture is own else ()
        )

    def _scene(
        self, prediction: Prediction | None, picture: pictures.Picture, captioned: bool
    ) -> Scene:
        explorer, labels = self.explorer, self.explorer.shown.labels
        display, selection = explorer.choices.display, explorer.selection
        if prediction is None:
            return Scene(
                picture,
                class_tints(explorer.dataset, labels.vocabulary),
                display.fill,
                (),
                "True mask",
            )
        if prediction is not labels.prediction:
            labels = replace(labels, prediction=prediction)
        tints = tints_of(explorer, labels, picture.pieces, prediction.caption)
        region, photos = selection.region, explorer.dataset.has_photos
        note = ""
        if tints is None:
            note = "Working…"
        elif not prediction.kind.labels_regions:
            note = f"{prediction.kind.title} labels whole images, not regions."
        elif display.colour_by == "heat" and explorer.word_id is None:
            note = "Select a word to see its heat map."
        elif display.colour_by == "error" and not any(tints.texts):
            note = "This photo has no true mask, and is not reviewed."
        elif not len(tints.texts):
            note = "This image has no regions."
        return Scene(
            picture,
            None if display.style == "off" and photos else tints,
            display.fill if photos else 0.6,
            ()
            if region is None
            else _pieces_of(picture, region - labels.dataset.span(picture.image).start),
            prediction.caption if captioned else "",
            note,
        )

    def _arrange(self, count: int) -> None:
        columns = count if self._is_wide() or count < 3 else 2
        if self._arrangement != (count, columns):
            self._arrangement = count, columns
            for place, canvas in enumerate(self.canvases):
                self._stage.removeWidget(canvas)
                spare = count == 3 and columns == 2 and place == 2
                self._stage.addWidget(canvas, *divmod(place, columns), 1, 2 if spare else 1)
                canvas.setVisible(place < count)

    def _read_ahead(self) -> None:
        frame = self.explorer.shown
        place = frame.place_of(self.explorer.selection.image)
        for step in (-1, 1):
            if place is not None and 0 <= place + step < len(frame.images):
                image = int(frame.images[place + step])
                pictures.photo(self.explorer, image, self._side(image, True), f"ahead {step}")

    def _pick(self, place: int, piece: int) -> None:
        scene, beside = self.canvases[place].scene, ("", *self.explorer.choices.display.beside)
        if scene is None or self.explorer.frame is None:
            return
        own = self.canvases[0].scene
        if piece >= 0 and beside[place] != TRUE_MASK and own and own.picture is not scene.picture:
            if own.picture.pieces.map.shape != scene.picture.pieces.map.shape:
                return
            # A piece of another analysis stands for the one of ours that has most of it.
            shared = shared_pixels(scene.picture.pieces.map, own.picture.pieces.map)
            scene, piece = own, int(shared[piece].argmax())
        region = scene.picture.pieces.regions[piece].item() if piece >= 0 else -1
        if region < 0:
            self.explorer.clear_selection()
        elif beside[place] == TRUE_MASK:
            self.explorer.select_word(self.explorer.dataset.classes[region])
        else:
            self.explorer.select_region(
                self.explorer.shown.labels.dataset.span(scene.picture.image).start + region
            )
            self.context.bring_forward("Region")

    def _describe(self, place: int, piece: int) -> str:
        explorer, scene = self.explorer, self.canvases[place].scene
        region = scene.picture.pieces.regions[piece].item() if scene else -1
        if region < 0:
            return ""
        name = ("", *explorer.choices.display.beside)[place]
        if name == TRUE_MASK:
            return explorer.dataset.classes[region]
        prediction = results.beside(explorer, name) if name else explorer.shown.prediction
        if not (scene and prediction and prediction.kind.labels_regions):
            return ""
        region += prediction.dataset.span(scene.picture.image).start
        best = queries.region_words(explorer, prediction, region, 3) or ()
        return "\n".join(f"{score:.2f}  {word}" for word, score in best)

    def zoom(self, factor: float) -> None:
        self.camera.look(self.camera.zoom * factor)

    def save(self) -> None:
        if scene := self.canvases[0].scene:
            self.context.saver.save_overlay(scene, self._regions_sheet())

    def copy(self) -> None:
        area = self.stage.rect()
        if not self.explorer.choices.display.beside and self.canvases[0].scene:
            area = self.canvases[0].photo_rect().intersected(self.canvases[0].stage()).toRect()
        QGuiApplication.clipboard().setPixmap(self.stage.grab(area))

    def _regions_sheet(self) -> Sheet:
        return sheets.regions(self.explorer.shown.labels, self.explorer.selection.image)

    def _copy_regions(self) -> None:
        from lexiview.render.text import as_csv

        QGuiApplication.clipboard().setText(as_csv(self._regions_sheet()))


def _pieces_of(picture: pictures.Picture, region: int) -> tuple[int, ...]:
    return tuple(np.flatnonzero(picture.pieces.regions == region).tolist())
