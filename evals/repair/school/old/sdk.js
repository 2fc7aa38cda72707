// Test stand-in for @quoinworks/sdk 2.6.0. Calls that act are written to a journal instead of a screen or a disk.

class Project {
  constructor(fixture) {
    Object.assign(this, JSON.parse(JSON.stringify(fixture)));
    this.journal = [];
    this.nextId = 900;
  }

  element(id) {
    const found = this.elements.find((element) => element.id === id);
    if (!found) throw new Error(`No element #${id}`);
    return found;
  }

  storey(name) {
    const found = this.storeys.find((storey) => storey.name === name);
    if (!found) throw new Error(`No storey named ${name}`);
    return found;
  }

  select(test) {
    return this.elements.filter(test).map(summary);
  }

  note(action, detail) {
    this.journal.push({ action, ...detail });
  }

  add(ifcClass, storey, size) {
    this.storey(storey);
    const id = this.nextId++;
    const name = `${ifcClass.slice(3)} ${Object.values(size).join("x")}`;
    this.elements.push({ id, guid: `new-${id}`, ifcClass, name, storey, psets: {}, ...size });
    this.note("create", { ifcClass, storey, size });
    return id;
  }
}

function summary(element) {
  return { id: element.id, guid: element.guid, ifcClass: element.ifcClass, name: element.name };
}

const METHODS = {
  "elements.get": (project, id) => summary(project.element(id)),
  "elements.count": (project, ifcClass) => project.select((e) => !ifcClass || e.ifcClass === ifcClass).length,
  "elements.ofClass": (project, ifcClass) => project.select((e) => e.ifcClass === ifcClass),
  "elements.lookup": (project, guid) => project.select((e) => e.guid === guid)[0] ?? null,
  "elements.storeyOf": (project, id) => project.element(id).storey,
  "elements.onStorey": (project, ifcClass, storey) =>
    project.select((e) => e.ifcClass === ifcClass && e.storey === storey),
  "elements.search": (project, text) =>
    project.select((e) => e.name.toLowerCase().includes(text.toLowerCase())),

  "props.read": (project, id, name, pset) => project.element(id).psets[pset]?.[name] ?? null,
  "props.match": (project, pset, name, value, limit) => {
    const hits = project.select((e) => {
      const held = e.psets[pset]?.[name];
      return held !== undefined && (value === undefined || held === value);
    });
    return hits.slice(0, limit);
  },
  "props.classTitle": (project, code) => project.classes[code] ?? null,

  "spatial.storeys": (project) => project.storeys.map(({ name, elevation }) => ({ name, elevation })),
  "spatial.storeyAt": (project, index) => project.storeys[index - 1]?.name ?? null,
  "spatial.inBand": (project, low, high) =>
    project.select((e) => {
      const z = project.storey(e.storey).elevation;
      return z >= low && z <= high;
    }),
  "spatial.rooms": (project, storey) => project.rooms.filter((room) => room.storey === storey),

  "takeoff.sideArea": (project, id) => {
    const wall = project.element(id);
    return wall.length * wall.height;
  },
  "takeoff.gauge": (project, id) => project.element(id).thickness * 1000,
  "takeoff.rotation": (project, id) => project.element(id).rotation ?? 0,
  "takeoff.carbon": (project, id) => project.element(id).carbon ?? 0,

  "build.newWall": (project, storey, length, height) => project.add("IfcWall", storey, { length, height }),
  "build.newSlab": (project, storey, length, width) => project.add("IfcSlab", storey, { length, width }),
  "build.newColumn": (project, storey, height) => project.add("IfcColumn", storey, { height }),
  "build.newBeam": (project, storey, length) => project.add("IfcBeam", storey, { length }),
  "build.newOpening": (project, wallId, width, height, sill) => {
    const storey = project.element(wallId).storey;
    const id = project.add("IfcOpeningElement", storey, { width, height });
    project.note("void", { wallId, id, z: project.storey(storey).elevation + sill });
    return id;
  },

  "edit.put": (project, id, pset, name, value) => {
    const psets = project.element(id).psets;
    const before = psets[pset]?.[name] ?? null;
    psets[pset] = { ...psets[pset], [name]: value };
    project.note("set", { id, pset, name, value });
    return before;
  },

  "view.tint": (project, colour, ids, opacity) => {
    project.note("colour", { ids: ids.map((id) => project.element(id).id), colour, opacity: opacity ?? 1 });
    return ids.length;
  },
  "view.zoomTo": (project, ids) => {
    project.note("camera", { ids });
  },
  "view.isolate": (project, ids) => {
    project.note("isolate", { ids });
    return project.elements.length - ids.length;
  },
  "view.planCut": (project, storey, offset) => {
    project.note("section", { z: project.storey(storey).elevation + (offset ?? 1.2) });
  },

  "output.csv": (project, ids, options = {}) => {
    const cols = options.cols ?? ["guid", "name"];
    const rows = ids.map((id) => cols.map((col) => project.element(id)[col]));
    const text = [cols, ...rows].map((row) => row.join(options.delimiter ?? ",")).join("\n");
    project.note("export", { text });
    return text;
  },
  "output.json": (project, ids) => {
    const text = JSON.stringify(ids.map((id) => summary(project.element(id))));
    project.note("export", { text });
    return text;
  },
};

// biome-ignore lint/correctness/noUnusedVariables: entry point of the stand-in
function createSdk(fixture) {
  const project = new Project(fixture);
  const bim = {};
  for (const [path, method] of Object.entries(METHODS)) {
    const [namespace, name] = path.split(".");
    bim[namespace] = { ...bim[namespace], [name]: (...args) => method(project, ...args) };
  }
  return Object.defineProperty(bim, "journal", { value: project.journal });
}
