"""Pictures, as an XML parser sees them."""

import subprocess
from xml.etree import ElementTree


def test_any_character_gives_well_formed_svg_of_the_same_few_elements(analogos, tmp_path):
    characters = [*range(1, 0x100), *range(0x2000, 0x2070), 0xFEFF, 0xFFFE, 0xFFFF, 0x10FFFF]
    strings = [f'(says "\\{chr(code)}]]><!--" x{code})' for code in characters]
    source, picture = tmp_path / "odd.krf", tmp_path / "odd.svg"
    text = f"(in-microtheory |<a href='&'>|) {' '.join(strings)} (in-microtheory B) (says a b)"
    source.write_text(text, encoding="utf-8")
    cases = ["--base", "|<a href='&'>|", "--target", "B"]
    command = [analogos, "match", source, *cases, "--picture", picture]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    root = ElementTree.parse(picture).getroot()
    assert {element.tag.split("}")[1] for element in root.iter()} == {
        "svg",
        "rect",
        "text",
        "polyline",
    }
    # The one string that is mapped is also listed as an entity.
    assert "".join(root.itertext()).count("]]><!--") == len(characters) + 1
    assert root.get("aria-label") == "Analogy from |<a href='&'>| to B"
