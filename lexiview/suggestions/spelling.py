"""What spelling alone says about two English words: variants and plurals."""

import re
import unicodedata
from collections.abc import Container

_IRREGULAR = {
    "people": "person", "children": "child", "men": "man", "women": "woman", "mice": "mouse",
    "geese": "goose", "feet": "foot", "teeth": "tooth", "oxen": "ox", "cacti": "cactus",
    "fungi": "fungus", "octopi": "octopus", "larvae": "larva", "algae": "alga",
    "antennae": "antenna", "nuclei": "nucleus", "bacteria": "bacterium", "oases": "oasis",
    "leaves": "leaf", "calves": "calf", "wolves": "wolf", "shelves": "shelf", "knives": "knife",
    "loaves": "loaf", "hooves": "hoof", "scarves": "scarf", "halves": "half", "wives": "wife",
    "skis": "ski", "emus": "emu", "kiwis": "kiwi", "taxis": "taxi", "menus": "menu",
}  # fmt: skip
_NO_PLURAL = re.compile(
    r"(sun|eye)?glasses|woods|arms|shorts|goods|news|greens|blues|reds|whites|spectacles|customs"
    r"|quarters|tights|trunks|boxers|overalls|jeans|grounds|works|sweets|chips|papers"
    r"|pants|lens|canvas|mars|wales|.?.|.*(\ds|['’]s|ss|us|is)"
)
"""Words that only look like plurals, or that mean another thing than their singular."""
_AMERICAN = {
    "grey": "gray", "aeroplane": "airplane", "tyre": "tire", "kerb": "curb", "plough": "plow",
    "doughnut": "donut", "moustache": "mustache", "jewellery": "jewelry", "pyjama": "pajama",
    "aluminium": "aluminum", "yoghurt": "yogurt", "mould": "mold", "centre": "center",
    "theatre": "theater", "fibre": "fiber", "metre": "meter", "colour": "color",
    "harbour": "harbor", "armour": "armor", "neighbour": "neighbor", "vapour": "vapor",
    "parlour": "parlor", "favourite": "favorite", "licence": "license", "sulphur": "sulfur",
    "traveller": "traveler", "omelette": "omelet", "whisky": "whiskey", "barbeque": "barbecue",
}  # fmt: skip
_BRITISH = re.compile("|".join(_AMERICAN))
_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_SEPARATOR = re.compile(r"(?<!\d)[-_ '’\u2010–]+|[-_ '’\u2010–]+(?!\d)")
"""Between digits a mark has a meaning: "1-2" is not "12"."""
_ENDINGS = ("s$", ""), ("(?<=..)ies$", "y"), ("(?<=[sxzoh])es$", ""), ("(?<=...)men$", "man")


def plain(word: str) -> str:
    """The word without accents, hyphens or spaces, in American spelling."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", word.lower()))
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], _SEPARATOR.sub("", bare)) or word


def stem(word: str, known: Container[str]) -> str:
    """The plain form of the word's singular, if that is `known`, or else of the word.

    Only a known singular tells "horses" from "boxes", and "cookies" from "poppies".
    """
    last = re.split("[-_ ]", word)[-1]
    if last.lower() in _IRREGULAR:
        forms = [_IRREGULAR[last.lower()]]
    elif _NO_PLURAL.fullmatch(last.lower()):
        forms = []
    else:
        forms = [re.sub(ending, singular, last.lower()) for ending, singular in _ENDINGS]
    stems = (plain(word.removesuffix(last) + form) for form in forms if form != last.lower())
    return next((key for key in stems if key in known), plain(word))
