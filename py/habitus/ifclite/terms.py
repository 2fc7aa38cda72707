"""The words of IFC and of building that the prose filter keeps."""

TERMS = ("Revit", "Uniclass")
