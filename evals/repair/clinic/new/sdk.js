// biome-ignore-all lint/correctness/noUnusedFunctionParameters: a stand-in has no view to change
// biome-ignore lint/correctness/noUnusedVariables: the sandbox calls it
function createSdk(fixture) {
  const entities = fixture.entities;
  const find = (ref) => entities.find((entity) => entity.id === (ref?.id ?? ref));
  const brief = ({ id, type, name }) => ({ id, type, name });
  const made = [];
  const add = (type) => (storey, size) => {
    made.push(type);
    return { id: 1000 + made.length, type, storey, ...size };
  };
  const ofType = (type) => entities.filter((entity) => entity.type === type).map(brief);
  const related = (entity, kind) => (find(entity).links?.[kind] ?? []).map(find).map(brief);
  const containedIn = (entity) => brief(find(find(entity).storey));
  const csv = (rows, columns, separator) =>
    [columns, ...rows.map((row) => columns.map((column) => row[column] ?? ""))]
      .map((cells) => cells.join(separator))
      .join("\n");
  const setProperty = (entity, pset, name, value) => {
    const { psets } = find(entity);
    psets[pset] = { ...psets[pset], [name]: value };
  };
  const topics = [...fixture.topics];
  const createTopic = (title, priority) => topics.push({ title, priority });
  const task = (id) => fixture.tasks.find((each) => each.id === id);
  return {
    model: { current: () => fixture.model, list: () => [fixture.model] },
    query: {
      all: () => entities.map(brief),
      byType: ofType,
      count: (type) => entities.filter((entity) => entity.type.startsWith(type)).length,
      entity: (id) => {
        if (typeof id !== "number") throw new TypeError("expressId must be a number");
        return brief(find(id));
      },
      getProperty: (entity, { pset, name }) => find(entity).psets[pset]?.[name] ?? null,
      quantity: (entity, name) =>
        Object.values(find(entity).qsets).find((set) => name in set)?.[name] ?? null,
      attribute: (entity, name) => {
        const value = find(entity).attributes[name] ?? null;
        return value === ".T." ? true : value === ".F." ? false : value;
      },
      height: (entity) => find(entity).height / 1000,
      materials: (entity) => [...find(entity).materials].sort(),
      tag: (entity) => find(entity).tag.toUpperCase(),
    },
    spatial: { storeys: () => ofType("IfcBuildingStorey"), containedIn },
    relations: { of: related },
    camera: { frame: (entities) => {} },
    viewer: { colorize: (color, entities) => {}, hide: (entities) => {}, section: (axis, position) => {} },
    create: {
      addIfcWall: add("IfcWall"),
      addIfcSlab: add("IfcSlab"),
      addIfcBeam: add("IfcBeam"),
      addIfcColumn: add("IfcColumn"),
      addIfcRoof: add("IfcRoof"),
      storey: ({ Name, Elevation }) => ({ id: 900, name: Name, elevation: Elevation }),
    },
    mutate: { setProperty: (entity, name, value, pset) => setProperty(entity, pset, name, value) },
    export: {
      csv: (rows, { columns, separator = "," }) => csv(rows, columns, separator),
      json: (rows, indent = 2) => JSON.stringify(rows, null, indent),
      takeoff: (rows) => csv(rows.map(find), ["name", "height"], ","),
    },
    issues: { list: () => topics, createTopic },
    schedule: { tasks: () => fixture.tasks.map(({ id }) => id), workload: (id) => task(id).days * 8 },
    files: { list: () => fixture.files },
  };
}
