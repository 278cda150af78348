"""Holds docs/schemas against the project's own files. Takes the checkout and the folder of the manual's samples."""
import copy
import json
import pathlib
import re
import sys

import jsonschema

def read(path):
    return json.loads(re.sub(r"(?m)^ *//.*", "", path.read_text()))


root, samples = map(pathlib.Path, sys.argv[1:])
shipped = {path: read(path).get("schema") for path in root.glob("examples/scenarios/*.json")}
files = {
    "scenario": [samples / "scenarios-1.json"],
    "species": [],
    "styles": [samples / "crowd-1.json"],
    "soldiers": [samples / "soldiers-1.json"],
    "problem": [samples / "goap-1.json", *root.glob("tests/cases/goap/game-*")],
    "tree": [root / "tests/fuzz/inputs/tree/all.json", root / "tests/fuzz/inputs/brain/nested.json",
             samples / "brains-1.json", samples / "brains-2.json"],
    "chart": [samples / "fsm-1.json", root / "tests/fuzz/inputs/brain/chart.json"],
    "planner": [samples / "goap-2.json", root / "tests/fuzz/inputs/brain/planner.json"],
    "utility": [root / "tests/fuzz/inputs/utility/all.json"],
    "schedule": [samples / "routines-1.json", root / "tests/fuzz/inputs/schedule/clock.json"],
    "encounters": [samples / "encounters-1.json", root / "tests/fuzz/inputs/encounters/forest.json"],
}
for path, schema in shipped.items():
    files[schema.removeprefix("wits-")].append(path)

faults = []
for name, paths in files.items():
    schema = json.loads((root / f"docs/schemas/{name}.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for path in paths:
        data = read(path)
        for error in validator.iter_errors(data):
            best = jsonschema.exceptions.best_match([error])
            faults.append(f"{path.name}: {list(best.absolute_path)}: {best.message[:200]}")
        for key in ("agents", "script", "species", "actions", "entries"):
            if isinstance(data.get(key), list) and data[key]:
                misspelt = copy.deepcopy(data)
                misspelt[key][-1]["no_such_key"] = 1
                if validator.is_valid(misspelt):
                    faults.append(f"{path.name}: an unknown key in {key} passes")
        if validator.is_valid({**data, "no_such_key": 1}):
            faults.append(f"{path.name}: an unknown key passes")
sys.exit("\n".join(faults) or None)
