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
    model: { active: () => fixture.model, list: () => [fixture.model] },
    query: {
      all: () => entities.map(brief),
      byType: ofType,
      count: (type) => ofType(type).length,
      entity: (id) => brief(find(Number(id))),
      property: (entity, pset, name) => find(entity).psets[pset]?.[name] ?? null,
      quantity: (entity, name) => Object.values(find(entity).qsets)[0]?.[name] ?? null,
      attribute: (entity, name) => find(entity).attributes[name] ?? null,
      height: (entity) => find(entity).height,
      materials: (entity) => find(entity).materials,
      tag: (entity) => find(entity).tag,
      storeys: () => ofType("IfcBuildingStorey"),
      containedIn,
      related,
    },
    viewer: {
      colorize: (entities, color) => {},
      hide: (entities) => {},
      flyTo: (entities) => {},
      section: (axis, position) => {},
    },
    create: {
      addWall: add("IfcWall"),
      addSlab: add("IfcSlab"),
      addBeam: add("IfcBeam"),
      addColumn: add("IfcColumn"),
      addRoof: add("IfcRoof"),
      storey: ({ name, elevation }) => ({ id: 900, name, elevation }),
    },
    mutate: { setProperty },
    export: {
      csv: (rows, columns, separator = ",") => csv(rows, columns, separator),
      json: (rows, indent = 0) => JSON.stringify(rows, null, indent),
      takeoff: (rows) => csv(rows, ["name", "height"], ","),
    },
    bcf: { list: () => topics, createTopic },
    schedule: { tasks: () => fixture.tasks.map(({ id }) => id), duration: (id) => task(id).days },
    sandbox: { limits: () => ({ memory: 64 }) },
    files: { list: () => fixture.files },
  };
}
