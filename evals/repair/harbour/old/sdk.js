// biome-ignore lint/correctness/noUnusedVariables: entry point, looked up by name
function createSdk(fixture) {
  const model = JSON.parse(JSON.stringify(fixture));
  const scene = { colours: {}, opacity: {}, isolated: null, heading: 0, shot: null };
  let nextId = 900;

  function get(id) {
    const found = model.elements.find((e) => e.id === id);
    if (!found) throw new Error(`No element ${id}`);
    return found;
  }
  function level(name) {
    const found = model.storeys.find((s) => s.name === name);
    if (!found) throw new Error(`No storey ${name}`);
    return found;
  }
  function getAll(ids) {
    if (!Array.isArray(ids)) throw new TypeError("Expected a list of ids");
    return ids.map(get);
  }
  function brief(e) {
    return { id: e.id, guid: e.guid, ifcClass: e.ifcClass, name: e.name };
  }
  function add(ifcClass, storey, area) {
    const z = level(storey).elevation;
    const id = nextId++;
    const name = `${ifcClass.slice(3)} ${id}`;
    model.elements.push({ id, guid: `draft-${id}`, ifcClass, name, storey, z, area, mass: 0, psets: {} });
    return id;
  }

  return {
    elements: {
      all: () => model.elements.map(brief),
      ofClass: (ifcClass) => model.elements.filter((e) => e.ifcClass === ifcClass).map(brief),
      lookup(guid) {
        const found = model.elements.find((e) => e.guid === guid);
        return found ? brief(found) : null;
      },
      search(text, ifcClass, limit = 50) {
        return model.elements
          .filter((e) => e.name.toLowerCase().includes(text.toLowerCase()))
          .filter((e) => !ifcClass || e.ifcClass === ifcClass)
          .slice(0, limit)
          .map(brief);
      },
      storeyOf: (id) => get(id).storey,
      onStorey(ifcClass, storey) {
        level(storey);
        return model.elements.filter((e) => e.storey === storey && e.ifcClass === ifcClass).map(brief);
      },
    },
    spatial: {
      storeys: () => model.storeys.map((s) => ({ ...s })),
      storeyAt: (index) => (model.storeys[index - 1] ? { ...model.storeys[index - 1] } : null),
      between: (low, high) => model.elements.filter((e) => e.z >= low && e.z < high).map(brief),
      datumOffset: (id) => 0 - get(id).z,
    },
    props: {
      read: (id, pset, name) => get(id).psets[pset]?.[name] ?? null,
      names: (id) => Object.values(get(id).psets).flatMap((set) => Object.keys(set)),
    },
    takeoff: {
      area: (id) => get(id).area,
      mass: (id) => get(id).mass,
      count: (ifcClass) => model.elements.filter((e) => e.ifcClass === ifcClass).length,
    },
    create: {
      wall: (storey, length, height) => add("IfcWall", storey, length * height),
      slab: (storey, width, depth) => add("IfcSlab", storey, width * depth),
      beam: (storey, span) => add("IfcBeam", storey, span * 1.25),
      column: (storey, height = 3) => add("IfcColumn", storey, height * 1.5),
    },
    viewer: {
      selection: () => model.selected.slice(),
      paint(colour, ids) {
        for (const e of getAll(ids)) scene.colours[e.id] = colour;
        return ids.length;
      },
      isolate(ids) {
        scene.isolated = getAll(ids).map((e) => e.id);
      },
      ghost(ids, amount) {
        for (const e of getAll(ids)) scene.opacity[e.id] = amount;
      },
      focus(ids, duration = 400, padding = 1) {
        scene.shot = { targets: getAll(ids).length, duration, padding };
        return { ...scene.shot };
      },
      orbit(angle) {
        scene.heading += (angle * Math.PI) / 180;
      },
    },
    mutate: {
      setProp(id, pset, name, value) {
        const e = get(id);
        if (!e.psets[pset]) e.psets[pset] = {};
        e.psets[pset][name] = value;
      },
      relabel(name, id) {
        get(id).name = name;
      },
      remove(id) {
        get(id);
        model.elements = model.elements.filter((e) => e.id !== id);
      },
    },
    export: {
      table(ids, columns = ["guid", "name"], separator = ",") {
        const lines = [columns.join(separator)];
        for (const e of getAll(ids)) lines.push(columns.map((c) => e[c]).join(separator));
        return lines.join("\n");
      },
      svgPlan(storey) {
        const shapes = model.elements.filter((e) => e.storey === storey).map((e) => `<g id="e${e.id}"/>`);
        return `<svg>${shapes.join("")}</svg>`;
      },
      report: (title) => `<h1>${title}</h1><p>${model.project}: ${model.elements.length} elements</p>`,
    },
  };
}
