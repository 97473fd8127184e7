"""The manual's code compiles, and its links lead somewhere."""

import re
import subprocess

import pytest

import r2build

PAGES = sorted([*r2build.SOURCE.glob("*.md"), *r2build.SOURCE.glob("docs/**/*.md")])
BLOCK = re.compile(r"^ *```(cpp|c)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def blocks():
    for page in PAGES:
        text = page.read_text()
        for match in BLOCK.finditer(text):
            line = text.count("\n", 0, match.start(2)) + 1
            name = page.relative_to(r2build.SOURCE)
            yield pytest.param(match[1], f'#line {line} "{name}"\n{match[2]}', id=f"{name}:{line}")


@pytest.mark.parametrize(("language", "code"), blocks())
def test_block_compiles(language, code, tmp_path):
    driver, source = ("r2-gcc", "block.c") if language == "c" else ("r2-g++", "block.cpp")
    (tmp_path / source).write_text(code)
    # A whole program must link too.
    stage = ["-o", "block.elf"] if re.search(r"\bint main\(", code) else ["-fsyntax-only"]
    command = [r2build.SDK / "bin" / driver, "-O0", "-Werror", source, *stage]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
