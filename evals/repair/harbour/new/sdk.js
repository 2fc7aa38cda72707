const SEARCH_LIMIT = 50;
const COLUMN_HEIGHT = 3.6;

const summarise = ({ id, guid, ifcClass, name }) => ({ id, guid, ifcClass, name });
const isA = (ifcClass) => (element) => element.ifcClass === ifcClass;

// biome-ignore lint/correctness/noUnusedVariables: entry point, looked up by name
function createSdk(fixture) {
  const { project, storeys, elements, links = [], selected } = JSON.parse(JSON.stringify(fixture));
  const index = new Map(elements.map((element) => [element.id, element]));
  const scene = { colours: {}, opacity: {}, isolated: null, heading: 0, shot: null };
  let nextId = 900;

  const where = (test) => [...index.values()].filter(test).map(summarise);
  const currentSelection = () => [...selected];

  function need(id) {
    if (!index.has(id)) throw new Error(`No element ${id}`);
    return index.get(id);
  }
  function needEach(ids) {
    if (!Array.isArray(ids)) throw new TypeError("Expected a list of ids");
    return ids.map(need);
  }
  function needStorey(name) {
    const storey = storeys.find((each) => each.name === name);
    if (!storey) throw new Error(`No storey ${name}`);
    return storey;
  }
  function insert(kind, storey, area) {
    const { elevation } = needStorey(storey);
    const id = nextId++;
    const identity = { id, guid: `draft-${id}`, ifcClass: `Ifc${kind}`, name: `${kind} ${id}` };
    index.set(id, { ...identity, storey, z: elevation, area, mass: 0, psets: {} });
    return id;
  }

  return {
    elements: {
      all: () => where(() => true),
      byClass: (ifcClass) => where(isA(ifcClass)),
      byGuid: (guid) => where((element) => element.guid === guid)[0] ?? null,
      search(text, options = {}) {
        if (typeof options !== "object") throw new TypeError("Expected an options object");
        const { ifcClass, limit = SEARCH_LIMIT, matchCase = false } = options;
        const fold = (value) => (matchCase ? value : value.toLowerCase());
        const hits = where((element) => fold(element.name).includes(fold(text)));
        return (ifcClass ? hits.filter(isA(ifcClass)) : hits).slice(0, limit);
      },
    },
    spatial: {
      storeys: () => storeys.map((storey) => ({ ...storey })),
      storeyAt: (position) => (storeys[position] ? { ...storeys[position] } : null),
      storeyOf: (id) => need(id).storey,
      contents(storey, ifcClass) {
        const { name } = needStorey(storey);
        return where((element) => element.storey === name).filter(isA(ifcClass));
      },
      between: (low, high) => where(({ z }) => low <= z && z <= high),
      datumOffset: (id) => need(id).z,
    },
    props: {
      value: (id, pset, name, fallback = null) => need(id).psets[pset]?.[name] ?? fallback,
      names: (id) => Object.values(need(id).psets).flatMap(Object.keys).sort(),
    },
    takeoff: {
      area: (id) => need(id).area,
      weight: (id) => need(id).mass / 1000,
      count: (ifcClass) =>
        [...index.values(), ...links.flatMap((link) => link.elements)].filter(isA(ifcClass)).length,
    },
    create: {
      insertWall: (storey, length, height) => insert("Wall", storey, length * height),
      insertSlab: (storey, width, depth) => insert("Slab", storey, width * depth),
      insertBeam: (storey, span) => insert("Beam", storey, span * 1.25),
      insertColumn: (storey, height = COLUMN_HEIGHT) => insert("Column", storey, height * 1.5),
    },
    selection: {
      ids: currentSelection,
    },
    viewer: {
      selection: currentSelection,
      tint(ids, colour) {
        const targets = needEach(ids);
        for (const { id } of targets) scene.colours[id] = colour;
        return targets.length;
      },
      isolate(ids, { keepGrid = false } = {}) {
        scene.isolated = needEach(ids).map(({ id }) => id);
        if (keepGrid) scene.isolated.push("grid");
      },
      xray(ids, amount) {
        for (const { id } of needEach(ids)) scene.opacity[id] = 1 - amount;
      },
    },
    camera: {
      frame(ids, { padding = 1, duration = 400 } = {}) {
        scene.shot = { targets: needEach(ids).length, duration, padding };
        return { ...scene.shot };
      },
      orbit(angle) {
        scene.heading += angle;
      },
    },
    mutate: {
      writeProperty(id, { pset, name, value }) {
        const { psets } = need(id);
        psets[pset] = { ...psets[pset], [name]: value };
      },
      relabel(id, name) {
        need(id).name = name;
      },
      remove(id) {
        index.delete(need(id).id);
        for (const hosted of where((element) => element.host === id)) index.delete(hosted.id);
      },
    },
    export: {
      csv(ids, { columns = ["guid", "name"], separator = ",", header = true } = {}) {
        const rows = needEach(ids).map((element) => columns.map((column) => element[column]));
        return (header ? [columns, ...rows] : rows).map((row) => row.join(separator)).join("\n");
      },
    },
    share: {
      report: (title) => `<h1>${title}</h1><p>${project}: ${index.size} elements</p>`,
    },
  };
}
