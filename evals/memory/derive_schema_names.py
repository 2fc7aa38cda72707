"""Writes py/habitus/ifclite/schema_names.txt.

Run it with `uv run --with ifcopenshell -m evals.memory.derive_schema_names`.
"""

import re
import textwrap
from importlib.resources import files
from pathlib import Path

import ifcopenshell

from habitus.ifclite import terms
from habitus.privacy.prose import ProseFilter

# One word alone could be somebody's name.
JOINED = re.compile(r"[A-Z][A-Za-z0-9]*[a-z0-9_][A-Z]\w*|[A-Z]{2,}[a-z]{3}\w*", re.ASCII)


def schema_names():
    for schema in ("IFC2X3", "IFC4", "IFC4X3_ADD2"):
        for declaration in ifcopenshell.schema_by_name(schema).declarations():
            yield declaration.name()
            if entity := declaration.as_entity():
                yield from (attribute.name() for attribute in entity.attributes())
    for path in Path(files("ifcopenshell"), "util/schema").glob("Pset_*.ifc"):
        templates = ifcopenshell.open(path)
        yield from (template.Name or "" for template in templates.by_type("IfcPropertyTemplateDefinition"))


def main():
    prose = ProseFilter(terms.WRITTEN_TERMS)
    names = {name for name in schema_names() if JOINED.fullmatch(name)}
    missed = sorted(name for name in names if not prose.terms.is_proper(name))
    Path(terms.__file__).with_name("schema_names.txt").write_text(textwrap.fill(" ".join(missed), 110) + "\n")
    print(f"{len(missed)} of {len(names)} names fit no written term")


if __name__ == "__main__":
    main()
