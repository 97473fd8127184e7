import re
from xml.etree import ElementTree

import specs
from r2gen.load import load

DOCS = specs.GENERATED / "docs"
SVG = "{http://www.w3.org/2000/svg}"


def test_every_link_leads_to_a_file_and_heading():
    pages = {page.name: page.read_text() for page in DOCS.glob("*.md")}
    links = [link for text in pages.values() for link in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", text)]
    assert len(links) > 500
    for file, anchor in set(links):
        assert (DOCS / file).is_file()
        headings = re.findall(r"^#+ (.*)$", pages.get(file, ""), re.MULTILINE)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_availability_follows_the_levels():
    rows = (DOCS / "availability.md").read_text().replace("\u2013", "no").splitlines()
    assert "| 0x39 | [`read_file_at`](calls.md#read_file_at) | no | yes | yes | docs only |" in rows
    assert "| [`TaskInfo`](types.md#taskinfo) | 20 | 28 | 28 | kernel source |" in rows


def test_a_picture_puts_each_field_at_its_bytes():
    root = ElementTree.parse(DOCS / "layouts/rtc.svg").getroot()
    boxes = [(int(box.get("x")), int(box.get("width"))) for box in root.findall(f"{SVG}rect")[1:]]
    left, byte = boxes[0]
    assert boxes[-1] == (left + 5 * byte, 2 * byte)
    assert root.findall(f"{SVG}text")[-1].text == "year: u16"


def test_every_r2_entry_says_what_it_rests_on():
    abi = load(specs.R2)
    entries = [*abi.calls, *abi.structs, *abi.enums, *abi.errors, *abi.constants, *abi.regions]
    assert [entry.name for entry in entries if entry.basis is None] == []
