"""Building from the window: importing a source, updating from it, and taking in loose photos."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QMainWindow

from lexiview.errors import AmbiguousSource, LexiViewError, WouldLoseCorrections
from lexiview.explorer.explorer import Explorer
from lexiview.explorer.opened import Opened
from lexiview.explorer.preview import Preview
from lexiview.explorer.state import Selection
from lexiview.gui.dialogs.importing import ImportDialog
from lexiview.gui.dialogs.reading import ReadingDialog
from lexiview.gui.dialogs.skipped import tell_skipped
from lexiview.gui.grower import Grower
from lexiview.gui.opener import Adjust, Opener, unadjusted
from lexiview.gui.operations import Operations
from lexiview.gui.widgets.banner import Banner
from lexiview.pipeline import builds
from lexiview.pipeline.build import Build
from lexiview.pipeline.filters import Filter
from lexiview.pipeline.instalments import GROWTH
from lexiview.progress import Progress
from lexiview.sources.download import download
from lexiview.vision.recipe import Recipe

Plan = Callable[[Progress], Build]


@dataclass(frozen=True)
class Builder:
    window: QMainWindow
    explorer: Explorer
    operations: Operations
    banner: Banner
    opener: Opener
    grower: Grower

    def import_source(self, path: Path, reading: Mapping[str, Any] | None = None) -> None:
        def refused(error: Exception) -> None:
            if isinstance(error, AmbiguousSource):
                self._ask_how(path, str(error), error.headings, reading or {})
            else:
                self.banner.show_error(error)

        work = partial(Preview.of, path, reading or {})
        self.operations.run("Reading", work, self._previewed, refused)

    def _ask_how(
        self, path: Path, reason: str, headings: Sequence[str], reading: Mapping[str, Any]
    ) -> None:
        ReadingDialog(
            self.window, reason, headings, reading, partial(self.import_source, path)
        ).open()

    def _previewed(self, preview: Preview) -> None:
        """Only a first build from photos is long enough, and has options enough, to ask about."""
        build = preview.build
        if preview.resumes:
            self.grower.grow(build, preview.first_instalment(Recipe().resolved()))
        elif build.corpus.blob_count is not None or build.path.exists():
            self.build(lambda _: build, build.path)
        else:
            self._ask(preview)

    def _ask(self, preview: Preview, existing: Sequence[str] = ()) -> None:
        def accepted(build: Build) -> None:
            if build.path.exists():
                self.build(lambda _: build, build.path)
            else:
                self.grower.grow(build, preview.first_instalment(build.recipe or Recipe()))

        build = preview.build
        reason, headings = " ".join(build.corpus.notes), build.corpus.headings
        reread = partial(self._ask_how, build.sources[0], reason, headings, build.reading or {})
        ImportDialog(self.window, preview, existing, accepted, reread).open()

    def add_analysis(self) -> None:
        dataset = self.explorer.dataset
        self.operations.run(
            "Reading",
            lambda progress: Preview.of_build(builds.from_own_source(dataset, progress), progress),
            lambda preview: self._ask(preview, dataset.analyses),
        )

    def remove_analysis(self) -> None:
        dataset = self.explorer.dataset
        self.banner.say(
            f"Remove the analysis '{dataset.analysis.name}'? "
            "Getting it back means analysing every photo again.",
            "Remove it",
            lambda: self.build(lambda _: builds.without_analysis(dataset), dataset.path),
        )

    def download(self) -> None:
        self.operations.run(
            "Downloading",
            lambda progress: download("corel5k", progress=progress),
            self.import_source,
        )

    def update(self) -> None:
        dataset = self.explorer.dataset
        plan = partial(builds.from_own_source, dataset)
        if dataset.pending:
            size = GROWTH * len(dataset)
            self.operations.run("Reading", plan, lambda build: self.grower.grow(build, size))
        else:
            self.build(plan, dataset.path)

    def add_photos(self, paths: Sequence[Path]) -> None:
        if self.explorer.frame is None:
            raise LexiViewError("Open a project first, and then drop photos for it to label.")
        dataset = self.explorer.dataset

        def show_them(opened: Opened) -> Opened:
            if len(opened.dataset) == len(dataset):
                return opened
            choices = replace(
                opened.choices, filter=Filter(name="added/"), selection=Selection(len(dataset))
            )
            return replace(opened, choices=choices)

        self.build(
            lambda progress: builds.with_photos(dataset, paths, progress), dataset.path, show_them
        )

    def remove_added_photos(self) -> None:
        dataset = self.explorer.dataset
        self.build(
            lambda _: builds.without_added_photos(dataset),
            dataset.path,
            lambda opened: replace(opened, choices=replace(opened.choices, filter=Filter())),
        )

    def build(self, plan: Plan, path: Path, adjust: Adjust = unadjusted) -> None:
        """The open project stays on screen meanwhile, read-only if it is the one at `path`."""
        self.operations.check_free()
        own = path.resolve() == self.opener.path
        self.opener.remember()
        if own:
            self.explorer.editor.release()

        def work(progress: Progress) -> Opened:
            plan(progress).run(progress)
            return adjust(Opened.of(path))

        def built(opened: Opened) -> None:
            self.opener.show(opened)
            tell_skipped(self.banner, opened.dataset.skipped)

        def resume() -> None:
            if own or (self.explorer.frame is None and path.exists()):
                self.opener.load(lambda: path)

        def failed(error: Exception) -> None:
            resume()
            self.banner.show_error(error)
            if isinstance(error, WouldLoseCorrections):

                def discarding(progress: Progress) -> Build:
                    return replace(plan(progress), discard_corrections=True)

                self.banner.say(
                    str(error),
                    "Build without that work",
                    lambda: self.build(discarding, path, adjust),
                )

        self.banner.hide()
        self.operations.run("Building", work, built, failed, resume)
