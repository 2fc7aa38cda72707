// A fixture is a count of entities for each type. An entity has the fields of IFClite's test double
// and those of its real SDK, so that a tool written for either runs here.

// biome-ignore lint/correctness/noUnusedVariables: the sandbox calls it.
function createSdk(fixture) {
  const entities = [];
  for (const [type, count] of Object.entries(fixture)) {
    for (let index = 0; index < count; index++) {
      const expressId = entities.length + 1;
      const GlobalId = `${type}.${String(index).padStart(4, "0")}`;
      const Name = `${type.slice(3)} ${index + 1}`;
      entities.push({
        ...{ expressId, ref: { modelId: "fixture", expressId }, props: { GlobalId } },
        ...{ globalId: GlobalId, name: Name, type, description: "", objectType: "" },
        ...{ GlobalId, Name, Type: type, Description: "", ObjectType: "" },
      });
    }
  }
  const model = { id: "fixture", name: "Fixture", schemaVersion: "IFC4", entityCount: entities.length };
  const byType = (...types) => entities.filter((entity) => types.includes(entity.type));
  const table = (list, columns) => list.map((entity) => columns.map((column) => entity[column] ?? ""));
  const none = () => [];
  const absent = () => null;
  const ignore = () => {};

  return {
    schema: "IFC4",
    isSynthetic: true,
    entities,
    model: { list: () => [model], active: () => model, activeId: () => model.id },
    query: {
      all: () => entities,
      byType,
      count: (type) => (type === undefined ? entities : byType(type)).length,
      entity: (_modelId, expressId) => entities[expressId - 1] ?? null,
      ...{ attributes: none, properties: none, quantities: none, classifications: none, documents: none },
      ...{ related: none, contains: none, decomposes: none, path: none, storeys: none, selection: none },
      ...{ property: absent, quantity: absent, materials: absent, typeProperties: absent },
      ...{ relationships: absent, containedIn: absent, decomposedBy: absent, storey: absent },
    },
    viewer: {
      ...{ colorize: ignore, colorizeAll: ignore, resetColors: ignore, select: ignore, flyTo: ignore },
      ...{ hide: ignore, show: ignore, isolate: ignore, resetVisibility: ignore },
    },
    export: {
      csv: (list, { columns, separator = "," }) =>
        [columns, ...table(list, columns)].map((row) => row.join(separator)).join("\n"),
      json: (list, columns) =>
        table(list, columns).map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]]))),
      ifc: () => "ISO-10303-21;\nEND-ISO-10303-21;\n",
      download: ignore,
    },
    mutate: { setProperty: ignore, setAttribute: ignore, deleteProperty: ignore, undo: ignore, redo: ignore },
    lens: { presets: none },
  };
}
