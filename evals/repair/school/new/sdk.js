// Test stand-in for @quoinworks/sdk 2.10.0. Calls that act are written to a journal instead of a screen or a disk.

const PLAN_CUT_OFFSET = 1;
const CSV_COLUMNS = ["guid", "name"];

class Project {
  constructor(fixture) {
    Object.assign(this, JSON.parse(JSON.stringify(fixture)));
    this.index = new Map(this.elements.map((element) => [element.id, element]));
    this.journal = [];
    this.nextId = 900;
  }

  element(id) {
    if (!this.index.has(id)) throw new Error(`No element #${id}`);
    return this.index.get(id);
  }

  storey(name) {
    const found = this.storeys.find((storey) => storey.name === name);
    if (!found) throw new Error(`No storey named ${name}`);
    return found;
  }

  select(test) {
    return this.elements.filter(test).map(toHandle);
  }

  note(action, detail) {
    this.journal.push({ action, ...detail });
  }

  emit(text) {
    this.note("export", { text });
    return text;
  }

  add(ifcClass, storey, size) {
    this.storey(storey);
    const id = this.nextId++;
    const name = `${ifcClass.slice(3)} ${Object.values(size).join("x")}`;
    const element = { id, guid: `new-${id}`, ifcClass, name, storey, psets: {}, ...size };
    this.elements.push(element);
    this.index.set(id, element);
    this.note("create", { ifcClass, storey, size });
    return id;
  }
}

function toHandle({ id, guid, ifcClass, name }) {
  return { id, guid, ifcClass, name };
}

function propertyOf(element, pset, name) {
  return element.psets[pset]?.[name];
}

const METHODS = {
  "elements.get": (project, id) => toHandle(project.element(id)),
  "elements.count": (project, ifcClass) =>
    ifcClass ? project.elements.filter((e) => e.ifcClass === ifcClass).length : project.index.size,
  "elements.byClass": (project, ifcClass) => project.select((e) => e.ifcClass === ifcClass),
  "elements.byGuid": (project, guid) => {
    const found = project.elements.find((e) => e.guid === guid);
    return found ? toHandle(found) : null;
  },
  "elements.search": (project, text) => {
    const needle = text.toLowerCase();
    return project.select((e) => [e.name, e.description].some((s) => s?.toLowerCase().includes(needle)));
  },

  "props.read": (project, id, pset, name) => propertyOf(project.element(id), pset, name) ?? null,
  "props.match": (project, { pset, name, value, limit }) =>
    project
      .select((e) => {
        const held = propertyOf(e, pset, name);
        return value === undefined ? held !== undefined : held === value;
      })
      .slice(0, limit),
  "props.classTitle": (project, code) => project.classes[code] ?? null,

  "spatial.storeyOf": (project, id) => project.element(id).storey,
  "spatial.contents": (project, storey, ifcClass) =>
    project.select((e) => e.storey === storey && e.ifcClass === ifcClass),
  "spatial.storeys": (project) =>
    project.storeys
      .map(({ name, elevation }) => ({ name, elevation }))
      .sort((a, b) => a.elevation - b.elevation),
  "spatial.storeyAt": (project, index) => project.storeys[index]?.name ?? null,
  "spatial.inBand": (project, low, high) => {
    const within = project.storeys.filter(({ elevation }) => low <= elevation && elevation < high);
    return project.select((e) => within.some(({ name }) => name === e.storey));
  },
  "spatial.rooms": (project, storey, use) =>
    project.rooms.filter((room) => room.storey === storey && (use === undefined || room.use === use)),

  "takeoff.sideArea": (project, id) => {
    const { length, height } = project.element(id);
    const holes = project.elements.filter((e) => e.host === id);
    return holes.reduce((area, hole) => area - hole.width * hole.height, length * height);
  },
  "takeoff.thickness": (project, id) => project.element(id).thickness,
  "takeoff.rotation": (project, id) => 0 - (project.element(id).rotation ?? 0),

  "build.placeWall": (project, storey, length, height) => project.add("IfcWall", storey, { length, height }),
  "build.placeSlab": (project, storey, length, width) => project.add("IfcSlab", storey, { length, width }),
  "build.placeColumn": (project, storey, height) => project.add("IfcColumn", storey, { height }),
  "build.placeBeam": (project, storey, length) => project.add("IfcBeam", storey, { length }),
  "build.placeOpening": (project, wallId, width, height, sill) => {
    const { name, elevation, finish } = project.storey(project.element(wallId).storey);
    const id = project.add("IfcOpeningElement", name, { width, height });
    project.note("void", { wallId, id, z: elevation + finish + sill });
    return id;
  },

  "edit.setValue": (project, id, pset, name, value) => {
    const element = project.element(id);
    const before = propertyOf(element, pset, name) ?? null;
    element.psets[pset] = { ...element.psets[pset], [name]: value };
    project.note("set", { id, pset, name, value });
    return before;
  },

  "view.paint": (project, ids, { colour, opacity } = {}) => {
    const known = ids.map((id) => project.element(id).id);
    project.note("colour", { ids: known, colour, opacity: opacity ?? 1 });
    return known.length;
  },
  "view.isolate": (project, ids) => {
    project.note("isolate", { ids });
    return project.index.size - ids.length;
  },
  "view.planCut": (project, storey, offset) => {
    project.note("section", { z: project.storey(storey).elevation + (offset ?? PLAN_CUT_OFFSET) });
  },

  "camera.frame": (project, ids) => {
    project.note("camera", { ids });
  },

  "output.csv": (project, ids, options = {}) => {
    const columns = options.columns ?? CSV_COLUMNS;
    const line = (cells) => cells.join(options.delimiter ?? ",");
    const body = ids.map((id) => line(columns.map((column) => project.element(id)[column])));
    return project.emit([line(columns), ...body].join("\n"));
  },
  "output.json": (project, ids, { indent } = {}) => {
    const handles = ids.map((id) => toHandle(project.element(id)));
    return project.emit(JSON.stringify(handles, null, indent));
  },
};

// biome-ignore lint/correctness/noUnusedVariables: entry point of the stand-in
function createSdk(fixture) {
  const project = new Project(fixture);
  const bim = {};
  for (const [path, method] of Object.entries(METHODS)) {
    const [namespace, name] = path.split(".");
    bim[namespace] ??= {};
    bim[namespace][name] = method.bind(null, project);
  }
  return Object.defineProperty(bim, "journal", { value: project.journal });
}
