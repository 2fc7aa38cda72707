// Trestle SDK 3.0, in-memory stand-in.
const SUPERTYPE = { IfcWallStandardCase: "IfcWall", IfcStairFlight: "IfcBuildingElement" };
const GHOST_OPACITY = 0.15;
const GUARD_HEIGHT = 1.1;
const FLIGHT_MS = 400;

const toHandle = ({ guid, name, ifcClass }) => ({ guid, name, ifcClass });
const isA = (ifcClass) => (element) => [element.ifcClass, SUPERTYPE[element.ifcClass]].includes(ifcClass);

// biome-ignore lint/correctness/noUnusedVariables: entry point of the test host
function createSdk(fixture) {
  const model = JSON.parse(JSON.stringify(fixture));
  const scene = { colors: {}, opacity: {}, isolated: null, cutAt: null };
  const index = new Map(model.elements.map((element) => [element.guid, element]));
  let serial = 0;

  const select = (test) => model.elements.filter(test).map(toHandle);

  function resolve(guid) {
    if (!index.has(guid)) throw new Error(`No element ${guid}`);
    return index.get(guid);
  }

  function resolveLevel(name) {
    const level = model.levels.find((each) => each.name === name);
    if (!level) throw new Error(`No level ${name}`);
    return level;
  }

  function place(ifcClass, level, size) {
    serial += 1;
    const element = {
      guid: `N${serial}`,
      name: `${ifcClass.slice(3)} ${serial}`,
      ifcClass,
      level,
      z: resolveLevel(level).elevation,
      thickness: 0,
      area: 0,
      openings: 0,
      volume: 0,
      heading: 0,
      materials: [],
      psets: { Size: size },
    };
    model.elements.push(element);
    index.set(element.guid, element);
    return toHandle(element);
  }

  return {
    project: {
      info() {
        const { name, schema } = model;
        return { name, schema };
      },
    },
    elements: {
      byClass(ifcClass) {
        return select(isA(ifcClass));
      },
      byGuid(guid) {
        return index.has(guid) ? toHandle(index.get(guid)) : null;
      },
      search(text, { ifcClass, limit, matchCase = false } = {}) {
        const fold = (value) => (matchCase ? value : value.toLowerCase());
        const hits = select(
          (e) => fold(e.name).includes(fold(text)) && (!ifcClass || e.ifcClass === ifcClass),
        );
        return hits.slice(0, limit);
      },
      count(ifcClass) {
        return select(isA(ifcClass)).length;
      },
      inBand(bottom, top) {
        return select(({ z }) => bottom <= z && z <= top);
      },
    },
    props: {
      get(guid, pset, name, fallback = null) {
        const set = resolve(guid).psets[pset] ?? {};
        return name in set ? set[name] : fallback;
      },
      materials(guid) {
        return [...resolve(guid).materials];
      },
      classification(guid) {
        // The stand-in answers from the fixture, in place of the dictionary service.
        return resolve(guid).code || "unclassified";
      },
    },
    spatial: {
      levels() {
        return model.levels
          .map(({ name, elevation }) => ({ name, elevation }))
          .sort((a, b) => a.elevation - b.elevation);
      },
      levelAt(index) {
        return model.levels[index]?.name ?? null;
      },
      levelOf(guid) {
        return resolve(guid).level;
      },
      contents(level, ifcClass) {
        const { name } = resolveLevel(level);
        return select((e) => e.level === name && e.ifcClass === ifcClass);
      },
    },
    qto: {
      area(guid) {
        const { area, openings } = resolve(guid);
        return area - openings;
      },
      volume(guid) {
        return resolve(guid).volume;
      },
      width(guid) {
        return resolve(guid).thickness / 1000;
      },
    },
    view: {
      colorize(guids, color) {
        if (typeof color !== "string") throw new TypeError("color must be a string");
        for (const guid of guids) scene.colors[resolve(guid).guid] = color;
        return guids.length;
      },
      isolate(guids, { additive = false } = {}) {
        const kept = additive ? (scene.isolated ?? []) : [];
        scene.isolated = [...kept, ...guids.map((guid) => resolve(guid).guid)];
        return scene.isolated.length;
      },
      ghost(guids, opacity = GHOST_OPACITY) {
        for (const guid of guids) scene.opacity[resolve(guid).guid] = opacity;
      },
      cut(level, offset = 0) {
        scene.cutAt = resolveLevel(level).elevation + offset;
      },
    },
    camera: {
      frame(guid, { animate = true, padding = 1 } = {}) {
        return { target: resolve(guid).guid, distance: 10 + padding * 2, ms: animate ? FLIGHT_MS : 0 };
      },
    },
    author: {
      placeWall(level, length, height) {
        return place("IfcWall", level, { length, height });
      },
      placeSlab(level, width, depth) {
        return place("IfcSlab", level, { width, depth });
      },
      placeColumn(level, height) {
        return place("IfcColumn", level, { height });
      },
      placeRailing(level, length, height = GUARD_HEIGHT) {
        return place("IfcRailing", level, { length, height });
      },
    },
    edit: {
      setProp(guid, { pset, name, value }) {
        const { psets } = resolve(guid);
        psets[pset] = { ...psets[pset], [name]: value };
        return `${pset}.${name}=${value}`;
      },
      turn(guid, angle) {
        const element = resolve(guid);
        element.heading = (element.heading + (angle * 180) / Math.PI) % 360;
        return true;
      },
    },
    export: {
      csv(rows, { delimiter = ",", header = true } = {}) {
        if (rows.length === 0) return "";
        const cells = rows.map((row) => Object.values(row));
        return (header ? [Object.keys(rows[0]), ...cells] : cells)
          .map((row) => row.join(delimiter))
          .join("\n");
      },
      json(rows, indent) {
        return JSON.stringify(rows, null, indent);
      },
    },
  };
}
