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
  const visible = (entities) => entities.filter((each) => !each.hidden);
  return {
    query: {
      all: () => elements,
      ofType,
      byTypeDeep: (type) => elements.filter((each) => each.type.startsWith(type)),
      byName: (name) => {
        if (name !== String(name).trim()) throw new TypeError("name must be trimmed text");
        return elements.find((each) => each.name === name) ?? null;
      },
      countVisible: (type) => visible(ofType(type)).length,
      first: (type) => visible(ofType(type))[0] ?? null,
      nth: (index) => elements[index - 1] ?? null,
      find: (text) => search(text)[0] ?? null,
      findAll: search,
      names: (type) =>
        ofType(type)
          .map((each) => each.name)
          .sort(),
      highest: tallest,
      flag: (entity, name) => entity.props.Pset_Common[name] === ".T.",
      quantity: (entity, qset, name) =>
        (name
          ? entity.quantities[qset]?.[name]
          : Object.values(entity.quantities).find((set) => qset in set)?.[qset]) ?? null,
      inStorey: (type, storey) => ofType(type).filter((each) => each.storey === storey),
      material: (entity) => entity.material,
      materialName: (entity) => entity.material.toUpperCase(),
    },
    props: { get: (entity, { pset, name }) => entity.props[pset]?.[name] ?? null },
    spatial: { storeys: () => [...new Set(elements.map((each) => each.storey))] },
    measure: {
      length: (entity) => entity.length * 1000,
      height: (entity) => entity.height,
      surface: (entity) => entity.length * entity.height - (entity.openings ?? 0),
      volume: (entity) => Math.round(entity.length * entity.height * 0.5),
    },
    style: { paint: (color, entities) => each(entities, view.colors, color) },
    viewer: {
      conceal: (entities) => void view.hidden.push(...ids(entities)),
      ghost: (entities) => void view.ghosted.push(...ids(entities)),
      isolate: (entities) => void view.isolated.push(...ids(entities)),
      setOpacity: (entities, opacity) => each(entities, view.opacity, opacity),
      rotate: (angleRad) => void Object.assign(view, { angle: angleRad }),
      flyTo: (entity) => void Object.assign(view, { focus: entity.id }),
      section: (height) => void Object.assign(view, { cut: height / 1000 }),
      state: () => view,
      capture: () => `image of ${elements.length}`,
    },
    export: {
      csv: (entities, { columns, separator = "," }) => rows(entities, columns, separator).join("\n"),
      json: (entities) => JSON.stringify(ids(entities)),
      table: (entities, { columns, header = false }) =>
        [...(header ? [columns.join("|")] : []), ...rows(entities, columns, "|")].join("\n"),
    },
    create: {
      addIfcWall: ({ Name, Length, Height = 3 }) => make("IfcWall", Name, Length, Height),
      addIfcSlab: ({ Name, Thickness }) => make("IfcSlab", Name, Thickness),
      addIfcDoor: ({ Name, Width }) => make("IfcDoor", Name, Width),
      addIfcBeam: ({ Name, Span }) => make("IfcBeam", Name, Span),
      addIfcRoof: ({ Name }) => make("IfcRoof", Name),
      addWallType: ({ name, length, height = 3 }) => make("IfcWall", name, length, height),
    },
    storage: {
      get: (key) => saved[key] ?? null,
      set: (key, value) => void Object.assign(saved, { [key]: value }),
    },
    text: { pad: (text, width, fill = " ") => String(text).padStart(width, fill) },
  };
}
