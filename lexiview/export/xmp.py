"""XMP sidecars: under `xmp/`, in the source's own folders, ready to be copied beside the photos."""

from collections.abc import Iterable
from xml.sax.saxutils import escape

from lexiview.export.annotations import predicted_words
from lexiview.export.job import Job
from lexiview.export.names import image_paths
from lexiview.version import __version__

_SIDECAR = """\
<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="LexiView {version}">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about=""
    xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmlns:lexiview="urn:lexiview:xmp:1:">
   <dc:subject><rdf:Bag>{subject}</rdf:Bag></dc:subject>
   <lexiview:Predicted><rdf:Seq>{predicted}</rdf:Seq></lexiview:Predicted>
   <lexiview:Added><rdf:Bag>{added}</rdf:Bag></lexiview:Added>
   <lexiview:Origin>{origin}</lexiview:Origin>
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>
"""


def write(job: Job) -> None:
    paths, origin = image_paths(job.project.names), escape(job.description)
    predicted = predicted_words(job.labels, job.rows, job.progress)
    for row, words in zip(job.rows.tolist(), predicted, strict=True):
        labels, keywords = job.labels, job.project.keywords[row]
        labelled = {labels.words[w] for w in labels.region_words[labels.span(row)] if w >= 0}
        # Five guesses would drown a photo's real keywords, so there a guess must label a region.
        added = [w for w in words if w not in keywords and (w in labelled or not keywords)]
        # A sidecar overrides the keywords inside a photo, so it repeats them.
        subject = _items([*keywords, *added])
        with job.draft.open(f"xmp/{paths[row]}.xmp") as file:
            file.write(
                _SIDECAR.format(
                    version=__version__,
                    subject=subject,
                    predicted=_items(words),
                    added=_items(added),
                    origin=origin,
                )
            )


def _items(words: Iterable[str]) -> str:
    return "".join(f"<rdf:li>{escape(word)}</rdf:li>" for word in words)
