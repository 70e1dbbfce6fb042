"""Count the manual's words, as `wc -w` does, without the pages that are generated."""

from tools.generate import ROOT
from tools.reference import GENERATED


def counts() -> dict[str, int]:
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    texts = {page.name: page.read_text("utf-8") for page in pages}
    return {name: len(it.split()) for name, it in texts.items() if not it.startswith(GENERATED)}


if __name__ == "__main__":
    found = counts()
    for name, count in (found | {"in all": sum(found.values())}).items():
        print(f"{count:6} {name}")
