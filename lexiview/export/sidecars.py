"""Adding words to a photo's own XMP, and keeping all else that is in it."""

from collections.abc import Iterable, Sequence
from xml.dom.minidom import Document, Element
from xml.parsers.expat import ExpatError
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException, minidom

from lexiview.document.keywords import normalise
from lexiview.errors import LexiViewError

_NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "lexiview": "urn:lexiview:xmp:1:",
}
_RDF = _NAMESPACES["rdf"]
_NEW = f"""\
<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{_RDF}">
<rdf:Description rdf:about="" xmlns:dc="{_NAMESPACES["dc"]}"
 xmlns:lexiview="{_NAMESPACES["lexiview"]}">{{}}
<lexiview:Origin>{{}}</lexiview:Origin></rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>"""


def new_sidecar(
    given: Sequence[str], guessed: Sequence[str], predicted: Sequence[str], origin: str
) -> bytes:
    """For a photo with no XMP of its own. The arguments are those of `Sidecar.add_words`."""
    new, added = _missing(set(), given, guessed)
    fields = [
        f"\n<{name}><rdf:{kind}>{items}</rdf:{kind}></{name}>"
        for name, kind, words in (
            ("dc:subject", "Bag", [*new, *added]),
            ("lexiview:Predicted", "Seq", list(dict.fromkeys(predicted))),
            ("lexiview:Added", "Bag", added),
        )
        if (items := "".join(f"<rdf:li>{escape(word)}</rdf:li>" for word in words))
    ]
    return _NEW.format("".join(fields), escape(origin)).encode()


def _missing(
    present: set[str], given: Sequence[str], guessed: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Those of the given words, as first spelt, and of the guesses that are not there yet."""
    spelt: dict[str, str] = {}
    for word in dict.fromkeys(given):
        spelt.setdefault(normalise(word), word)
    new = [word for key, word in spelt.items() if word and key not in present]
    return new, [word for word in dict.fromkeys(guessed) if not (word in present or word in spelt)]


class Sidecar:
    def __init__(self, packet: bytes, origin: str) -> None:
        """`packet` is the XMP that the file `origin` has now."""
        try:
            self._document: Document = minidom.parseString(packet)
            self._root = self._document.getElementsByTagNameNS(_RDF, "RDF")[0]
        except (ExpatError, DefusedXmlException, IndexError) as error:
            raise LexiViewError(
                f"{origin}: its XMP is not valid ({error}), so words cannot be added to it."
            ) from error

    def add_words(
        self, given: Sequence[str], guessed: Sequence[str], predicted: Sequence[str], origin: str
    ) -> None:
        """`given` are people's words, and `guessed` a model's, which replace its earlier ones."""
        earlier = {normalise(_text(item)) for item in self._items("lexiview:Added")}
        for item in self._items("dc:subject"):
            if normalise(_text(item)) in earlier and item.parentNode:
                item.parentNode.removeChild(item)
        present = {normalise(_text(item)) for item in self._items("dc:subject")}
        new, added = _missing(present, given, guessed)
        self._extend(self._list("dc:subject", "Bag"), [*new, *added])
        for name in ("lexiview:Predicted", "lexiview:Added", "lexiview:Origin"):
            self._remove(name)
        if predicted:
            self._extend(self._list("lexiview:Predicted", "Seq"), dict.fromkeys(predicted))
        if added:
            self._extend(self._list("lexiview:Added", "Bag"), added)
        self._field("lexiview:Origin").appendChild(self._document.createTextNode(origin))

    def to_bytes(self) -> bytes:
        return "\n".join(node.toxml() for node in self._document.childNodes).encode()

    def _fields(self, name: str) -> list[Element]:
        prefix, local = name.split(":")
        return list(self._root.getElementsByTagNameNS(_NAMESPACES[prefix], local))

    def _items(self, name: str) -> list[Element]:
        return [li for each in self._fields(name) for li in each.getElementsByTagNameNS(_RDF, "li")]

    def _remove(self, name: str) -> None:
        for field in self._fields(name):
            if field.parentNode:
                field.parentNode.removeChild(field)
        # Some programs rewrite a simple field as an attribute.
        prefix, local = name.split(":")
        for description in self._fields("rdf:Description"):
            if description.hasAttributeNS(_NAMESPACES[prefix], local):
                description.removeAttributeNS(_NAMESPACES[prefix], local)

    def _field(self, name: str) -> Element:
        if found := self._fields(name):
            return found[0]
        if not self._fields("rdf:Description"):
            description = self._child(self._root, "Description")
            description.setAttributeNS(_RDF, f"{self._root.prefix}:about", "")
        prefix = name.partition(":")[0]
        field = self._document.createElementNS(_NAMESPACES[prefix], name)
        field.setAttribute(f"xmlns:{prefix}", _NAMESPACES[prefix])
        return self._fields("rdf:Description")[0].appendChild(field)

    def _list(self, name: str, kind: str) -> Element:
        field = self._field(name)
        if lists := [node for node in field.childNodes if isinstance(node, Element)]:
            return lists[0]
        bare = _text(field)
        field.childNodes.clear()
        made = self._child(field, kind)
        self._extend(made, [bare] if bare else [])
        return made

    def _extend(self, items: Element, words: Iterable[str]) -> None:
        for word in words:
            self._child(items, "li").appendChild(self._document.createTextNode(word))

    def _child(self, parent: Element, local: str) -> Element:
        name = f"{self._root.prefix}:{local}"
        return parent.appendChild(self._document.createElementNS(_RDF, name))


def _text(element: Element) -> str:
    return "".join(node.nodeValue or "" for node in element.childNodes).strip()
