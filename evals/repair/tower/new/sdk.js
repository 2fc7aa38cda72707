const DEFAULT_COLUMNS = ["guid", "name"];
const DEFAULT_SCHEMA = "IFC4";
const MM_PER_METRE = 1000;

const clone = (value) => JSON.parse(JSON.stringify(value));
const toRef = ({ id, guid, ifcClass, name }) => ({ id, guid, ifcClass, name });
const hasClass = (ifcClass) => (element) => !ifcClass || element.ifcClass === ifcClass;
const toDegrees = (radians) => (radians * 180) / Math.PI;

// biome-ignore lint/correctness/noUnusedVariables: entry point, called by the host
function createSdk(fixture) {
  const { storeys, codes, elements } = clone(fixture);
  const index = new Map(elements.map((element) => [element.id, element]));
  const view = { colors: {}, isolated: null, azimuth: 0 };
  let nextId = 900;

  const select = (test = () => true) => [...index.values()].filter(test);

  function requireElement(id) {
    if (!index.has(id)) throw new Error(`No element #${id}`);
    return index.get(id);
  }

  function requireStorey(name) {
    const storey = storeys.find((candidate) => candidate.name === name);
    if (!storey) throw new Error(`No storey ${name}`);
    return storey;
  }

  function insert(ifcClass, storey, size) {
    const id = nextId++;
    requireStorey(storey);
    const ref = { id, guid: `new-${id}`, ifcClass, name: `${ifcClass.slice(3)} ${id}` };
    index.set(id, { ...ref, storey, x: 0, y: 0, psets: {}, ...size });
    return { ...ref, storey, ...size };
  }

  function stepLine(id) {
    const { ifcClass, guid, name, heading = 0 } = requireElement(id);
    return `#${id}=${ifcClass.toUpperCase()}('${guid}','${name}',${Math.round(heading)});`;
  }

  const list = () => select().map(toRef);

  return {
    elements: {
      list,
      /** @deprecated Use `list`. */
      all: list,
      count: (ifcClass, storey) =>
        select(hasClass(ifcClass)).filter((element) => storey === undefined || element.storey === storey)
          .length,
      byClass: (ifcClass) => select((element) => element.ifcClass === ifcClass).map(toRef),
      byGuid(guid) {
        const [element] = select((candidate) => candidate.guid === guid);
        return element ? toRef(element) : null;
      },
      match: ({ ifcClass, nameContains, limit } = {}) =>
        select(hasClass(ifcClass))
          .filter((element) => !nameContains || element.name.includes(nameContains))
          .slice(0, limit ?? index.size)
          .map(toRef),
      classification: (id) => codes[requireElement(id).ifcClass] ?? null,
    },
    properties: {
      read: (id, pset, name, fallback = null) => requireElement(id).psets[pset]?.[name] ?? fallback,
      sets: (id) => Object.keys(requireElement(id).psets),
    },
    spatial: {
      storeys: () => clone(storeys).sort((a, b) => b.elevation - a.elevation),
      storeyAt: (position) => storeys[position] ?? null,
      storeyOf: (id) => requireElement(id).storey,
      contents(storey, ifcClass) {
        requireStorey(storey);
        return select((element) => element.storey === storey)
          .filter(hasClass(ifcClass))
          .map(toRef);
      },
      inBand: (from, to) =>
        select((element) => {
          const { elevation } = requireStorey(element.storey);
          return from <= elevation && elevation < to;
        }).map(toRef),
      neighbours(id, options) {
        const { radius = 5, limit = 10 } = options ?? {};
        const { x, y, storey } = requireElement(id);
        const isNear = (other) => other.storey === storey && Math.hypot(other.x - x, other.y - y) <= radius;
        return select((other) => other.id !== id && isNear(other))
          .slice(0, limit)
          .map(toRef);
      },
    },
    takeoff: {
      area(id) {
        const { area = 0, openings = 0 } = requireElement(id);
        return area - openings;
      },
      width: (id) => Math.round((requireElement(id).thickness ?? 0) * MM_PER_METRE),
      perimeter: (id) => requireElement(id).perimeter ?? 0,
    },
    viewer: {
      paint(ids, color) {
        for (const element of ids.map(requireElement)) view.colors[element.id] = color;
        return ids.length;
      },
      isolate(ids) {
        view.isolated = ids.map(requireElement).map((element) => element.id);
      },
      orbit(degrees) {
        view.azimuth = (((view.azimuth - degrees) % 360) + 360) % 360;
      },
      state: () => clone(view),
    },
    create: {
      insertWall: (storey, length, height) => insert("IfcWall", storey, { length, height }),
      insertSlab: (storey, width, depth) => insert("IfcSlab", storey, { width, depth }),
      insertBeam: (storey, span) => insert("IfcBeam", storey, { span }),
      insertColumn: (storey, height) =>
        insert("IfcColumn", storey, { height: height ?? requireStorey(storey).height }),
    },
    edit: {
      setProperty(id, pset, name, value) {
        const { psets } = requireElement(id);
        psets[pset] = { ...psets[pset], [name]: value };
      },
      rotate(id, angle) {
        const element = requireElement(id);
        element.heading = ((element.heading ?? 0) + toDegrees(angle)) % 360;
      },
      remove(id) {
        requireElement(id);
        for (const element of select((other) => other.id === id || other.host === id))
          index.delete(element.id);
      },
    },
    export: {
      csv(ids, { columns, delimiter, header, lineEnding = "\n" } = {}) {
        const names = columns ?? DEFAULT_COLUMNS;
        const body = ids.map(requireElement).map((element) => names.map((name) => element[name] ?? ""));
        const rows = header === false ? body : [names, ...body];
        return rows.map((row) => row.join(delimiter ?? ",")).join(lineEnding);
      },
      step: (ids, schema) =>
        ["ISO-10303-21;", `FILE_SCHEMA(('${schema ?? DEFAULT_SCHEMA}'));`, ...ids.map(stepLine)].join("\n"),
    },
  };
}
