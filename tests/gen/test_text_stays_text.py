"""Whatever a doc holds, it is neither code nor markup in any output."""

import html
import json
import re
import subprocess

import pytest

import specs

HOSTILE = [
    "*/ #error escaped /*",
    "ends in a backslash \\",
    "ends in a trigraph ??/",
    "a | b || c",
    "{{ abi.name }} {% raw %}",
    '<script>alert("x")</script> &amp; <!-- -->',
    "# [link](x) ![image](y) **bold** _slanted_ ~~gone~~ $x$",
    "1. Žluťoučký kůň, 日本語 🙂",
    "- ``` unclosed",
]


def with_docs(node, text):
    if isinstance(node, list):
        return [with_docs(item, text) for item in node]
    if not isinstance(node, dict):
        return node
    replaced = {"doc": text, "unsafe": text, "notes": [text]}
    is_causes = all(isinstance(value, str) for value in node.get("errors", {"": 0}).values())
    if is_causes:
        replaced["errors"] = dict.fromkeys(node["errors"], text)
    return {key: replaced[key] if key in replaced else with_docs(value, text) for key, value in node.items()}


def generate(text, folder):
    spec = specs.data(specs.LINUX)
    spec["syscalls"]["stat"].update(notes=[], trial={"path": '"); abort(); ("\\'})
    return specs.generate(specs.text_of(with_docs(spec, text)), folder)


def rendered(page):
    command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", page]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def tags_of(page):
    return re.findall(r"</?\w+", rendered(page))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return generate("Plain.", tmp_path_factory.mktemp("plain"))


def test_code_compiles_and_gives_the_text_back(tmp_path):
    # Each is a paragraph, and so ends a comment line.
    output = generate("\n\n".join(HOSTILE), tmp_path)
    source = f"""
        #include "{output}/abicheck/recipes.hpp"
        #include <cstdio>
        int main() {{ std::fputs(message_of(linux64::abi::Error::enoent).data(), stdout); }}"""
    assert specs.compile_source("g++", source, output, "-o", tmp_path / "main").stderr == ""
    assert subprocess.check_output(tmp_path / "main", text=True) == "\n".join(HOSTILE)
    assert specs.compile_source("gcc", "#include <linux64/abi.h>", output).stderr == ""
    assert json.loads((output / "abi.json").read_text())["doc"] == "\n".join(HOSTILE)


@pytest.mark.parametrize("text", HOSTILE)
def test_pages_show_the_text_and_keep_their_structure(text, plain, tmp_path):
    output = generate(text, tmp_path)
    for page in "README.md", "calls.md", "types.md":
        shown = html.unescape(rendered(output / "docs" / page))
        assert shown.count(text) == rendered(plain / "docs" / page).count("Plain.")
        assert tags_of(output / "docs" / page) == tags_of(plain / "docs" / page)


def test_code_in_a_table_cell_keeps_its_bars(tmp_path):
    assert "<td><code>a|b\\</code></td>" in rendered(generate("`a|b\\`", tmp_path) / "docs/README.md")
