// The workbench's SDK as tests see it. A fixture is a count of entities for each type.

// biome-ignore lint/correctness/noUnusedVariables: the sandbox calls it.
function createSdk(fixture) {
  const entities = Object.entries(fixture)
    .flatMap(([type, count]) => Array.from({ length: count }, (_, index) => ({ type, index })))
    .map(({ type, index }, at) => ({
      expressId: at + 1,
      globalId: `${type}.${index}`,
      type,
      name: `${type.slice(3)} ${index + 1}`,
      storey: `Level ${(index % 2) + 1}`,
      properties: {
        FireRating: `EI${30 * ((index % 3) + 1)}`,
        IsExternal: index < 2,
        LoadBearing: index > 0,
      },
    }));
  const byType = (type) => entities.filter((entity) => entity.type === type);
  let shown = entities;

  return {
    model: { active: () => ({ schema: "IFC4", entityCount: entities.length }) },
    query: {
      all: () => entities.filter((entity) => entity.type !== "IfcSpace"),
      ofType: byType,
      count: (type) => (type === undefined ? entities : byType(type)).length,
      property: (entity, name) => entity.properties[name] ?? null,
    },
    table: {
      show({ type, filter } = {}) {
        const [property, wanted] = filter?.split("=") ?? [];
        const matches = (entity) => !property || String(entity.properties[property]) === wanted;
        shown = (type ? byType(type) : entities).filter(matches);
        return shown.length;
      },
      rows: () => shown,
    },
    viewer: { colorize() {} },
    export: { csv: (options) => options.entities.length },
  };
}
