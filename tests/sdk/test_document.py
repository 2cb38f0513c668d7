"""No generator drops a part of the document."""

import json
import re
from pathlib import Path

from server import ROOT

PATHS = json.loads((ROOT / "api/openapi.json").read_text())["paths"]
OPERATIONS = [operation for item in PATHS.values() for operation in item.values()]


def test_every_sdk_has_every_operation(built: Path) -> None:
    sdk = built / "sdk"
    for operation in OPERATIONS:
        name, (tag,) = operation["operationId"], operation["tags"]
        camel = re.sub("_(.)", lambda match: match[1].upper(), name)
        python = (sdk / f"python/ordertick_client/api/{tag}/{name}.py").read_text()
        assert set(re.findall(r"status_code == (\d+)", python)) == set(operation["responses"]), name
        assert f'operations["{name}"]' in (sdk / "typescript/ordertick.d.ts").read_text()
        assert f"def {name}(" in (sdk / f"openapi-generator-python/ordertick_api/api/{tag}_api.py").read_text()
        assert f" {camel}(" in (sdk / f"java/src/main/java/ordertick/client/api/{tag.title()}Api.java").read_text()
