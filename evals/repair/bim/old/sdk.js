// biome-ignore lint/correctness/noUnusedVariables: the sandbox calls it
function createSdk(fixture) {
  const elements = fixture.elements;
  const view = {
    colors: {},
    hidden: [],
    ghosted: [],
    isolated: [],
    opacity: {},
    angle: 0,
    focus: null,
    cut: null,
  };
  const made = [];
  const saved = {};
  const ids = (entities) => entities.map((entity) => entity.id);
  const ofType = (type) => elements.filter((each) => each.type === type);
  const tallest = (type) => [...ofType(type)].sort((a, b) => b.height - a.height)[0] ?? null;
  const search = (text) => elements.filter((each) => each.name.includes(text));
  const rows = (entities, columns, separator) =>
    entities.map((entity) => columns.map((column) => entity[column]).join(separator));
  const make = (type, name, ...sizes) => {
    if (!name || sizes.includes(undefined)) throw new Error(`${type} needs a name and its sizes`);
    return { id: 100 + made.push(name), type, label: `${name} ${sizes.join("x")}` };
  };
  const each = (entities, table, value) => {
    for (const id of ids(entities)) table[id] = value;
  };
  return {
    query: {
      all: () => elements,
      byType: ofType,
      byName: (name) => elements.find((each) => each.name === String(name).trim()) ?? null,
      count: (type) => ofType(type).length,
      first: (type) => ofType(type)[0] ?? null,
      nth: (index) => elements[index] ?? null,
      find: search,
      labels: (type) => ofType(type).map((each) => each.name),
      tallest,
      property: (entity, pset, name) => entity.props[pset]?.[name] ?? null,
      flag: (entity, name) => entity.props.Pset_Common[name],
      quantity: (entity, qset, name) =>
        (name ? entity.quantities[qset]?.[name] : entity.quantities.BaseQuantities[qset]) ?? null,
      inStorey: (storey, type) => ofType(type).filter((each) => each.storey === storey),
      storeys: () => [...new Set(elements.map((each) => each.storey))],
      materialOf: (entity) => entity.material,
    },
    measure: {
      length: (entity) => entity.length,
      height: (entity) => entity.height,
      area: (entity) => entity.length * entity.height,
      volume: (entity) => entity.length * entity.height * 0.5,
    },
    viewer: {
      colorize: (entities, color) => each(entities, view.colors, color),
      hide: (entities) => void view.hidden.push(...ids(entities)),
      isolate: (entities) => void view.isolated.push(...ids(entities)),
      setOpacity: (entities, opacity) => each(entities, view.opacity, opacity),
      rotate: (angleDeg) => void Object.assign(view, { angle: angleDeg }),
      flyTo: (entity) => void Object.assign(view, { focus: entity.id }),
      section: (height) => void Object.assign(view, { cut: height }),
      state: () => view,
      snapshot: () => `image of ${elements.length}`,
    },
    export: {
      csv: (entities, columns, separator = ",") => rows(entities, columns, separator).join("\n"),
      json: (entities) => JSON.stringify(ids(entities)),
      table: (entities, { columns, header = true }) =>
        [...(header ? [columns.join("|")] : []), ...rows(entities, columns, "|")].join("\n"),
    },
    create: {
      addWall: ({ name, length, height = 3 }) => make("IfcWall", name, length, height),
      addSlab: ({ name, thickness }) => make("IfcSlab", name, thickness),
      addDoor: ({ name, width }) => make("IfcDoor", name, width),
      addBeam: ({ name, span }) => make("IfcBeam", name, span),
      addRoof: ({ name }) => make("IfcRoof", name),
    },
    store: {
      get: (key) => saved[key] ?? null,
      set: (key, value) => void Object.assign(saved, { [key]: value }),
    },
    sandbox: { run: (code) => code.length },
    text: { pad: (text, { width, fill = " " }) => String(text).padStart(width, fill) },
  };
}
