"""Write the files that are derived from the declarations. With --check, fail if any is stale."""

import json
import sys
from pathlib import Path

from hydrorate.api.app import create_api
from hydrorate.api.job_queue import JobQueue
from hydrorate.models.registry import load_registry
from hydrorate.models.schema import artifact_schema
from hydrorate.project import schema
from hydrorate.settings import read_settings
from tools.reference import reference
from tools.stubs import stubs

ROOT = Path(__file__).parents[1]


def generated() -> dict[Path, str]:
    document = create_api(load_registry(), JobQueue(read_settings())).openapi()
    return {
        ROOT / "openapi.json": json.dumps(document, indent=1) + "\n",
        ROOT / "docs/project.schema.json": json.dumps(schema(), indent=1) + "\n",
        ROOT / "docs/reference.md": reference(),
        ROOT / "docs/artifact.schema.json": json.dumps(artifact_schema(), indent=1) + "\n",
        **dict(stubs(ROOT / "service/hydrorate")),
    }


def main() -> None:
    files = generated()
    if "--check" not in sys.argv:
        for path, text in files.items():
            path.write_text(text, encoding="utf-8", newline="\n")
        return
    stale = [
        str(path.relative_to(ROOT))
        for path, text in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    ]
    if stale:
        sys.exit(f"stale: {', '.join(stale)}; run `make generate`")


if __name__ == "__main__":
    main()
