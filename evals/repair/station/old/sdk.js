// Trestle SDK 2.6, in-memory stand-in.
const SUPERTYPE = { IfcWallStandardCase: "IfcWall", IfcStairFlight: "IfcBuildingElement" };
const KG_CO2_PER_M3 = { Concrete: 310, Steel: 12100, Glass: 3600, Brick: 390 };

// biome-ignore lint/correctness/noUnusedVariables: entry point of the test host
function createSdk(fixture) {
  const model = JSON.parse(JSON.stringify(fixture));
  const scene = { colors: {}, opacity: {}, isolated: null, cutAt: null };
  let serial = 0;

  function need(guid) {
    for (const element of model.elements) {
      if (element.guid === guid) return element;
    }
    throw new Error(`No element ${guid}`);
  }

  function needLevel(name) {
    const level = model.levels.find((each) => each.name === name);
    if (!level) throw new Error(`No level ${name}`);
    return level;
  }

  function handle(element) {
    return { guid: element.guid, name: element.name, ifcClass: element.ifcClass };
  }

  function add(ifcClass, level, size) {
    serial += 1;
    const element = {
      guid: `N${serial}`,
      name: `${ifcClass.slice(3)} ${serial}`,
      ifcClass,
      level,
      z: needLevel(level).elevation,
      thickness: 0,
      area: 0,
      openings: 0,
      volume: 0,
      heading: 0,
      materials: [],
      psets: { Size: size },
    };
    model.elements.push(element);
    return handle(element);
  }

  return {
    project: {
      info() {
        return { name: model.name, schema: model.schema };
      },
    },
    elements: {
      ofClass(ifcClass) {
        return model.elements
          .filter((e) => e.ifcClass === ifcClass || SUPERTYPE[e.ifcClass] === ifcClass)
          .map(handle);
      },
      lookup(guid) {
        const element = model.elements.find((e) => e.guid === guid);
        return element ? handle(element) : null;
      },
      onLevel(ifcClass, level) {
        needLevel(level);
        return model.elements.filter((e) => e.level === level && e.ifcClass === ifcClass).map(handle);
      },
      search(text, ifcClass, limit) {
        let hits = model.elements.filter((e) => e.name.toLowerCase().includes(text.toLowerCase()));
        if (ifcClass) hits = hits.filter((e) => e.ifcClass === ifcClass);
        if (limit !== undefined) hits = hits.slice(0, limit);
        return hits.map(handle);
      },
      count(ifcClass) {
        return model.elements.filter((e) => e.ifcClass === ifcClass).length;
      },
      inBand(bottom, top) {
        return model.elements.filter((e) => e.z >= bottom && e.z < top).map(handle);
      },
      readProp(guid, pset, name) {
        const set = need(guid).psets[pset];
        return set && name in set ? set[name] : null;
      },
      materials(guid) {
        return need(guid).materials.slice();
      },
    },
    props: {
      classification(guid) {
        return need(guid).code || "unclassified";
      },
    },
    spatial: {
      levels() {
        return model.levels.map((level) => ({ name: level.name, elevation: level.elevation }));
      },
      levelAt(index) {
        const level = model.levels[index - 1];
        return level ? level.name : null;
      },
      levelOf(guid) {
        return need(guid).level;
      },
    },
    qto: {
      area(guid) {
        return need(guid).area;
      },
      volume(guid) {
        return need(guid).volume;
      },
      thickness(guid) {
        return need(guid).thickness;
      },
      carbon(guid) {
        const element = need(guid);
        return Math.round(element.volume * (KG_CO2_PER_M3[element.materials[0]] || 0));
      },
    },
    view: {
      paint(color, guids) {
        if (typeof color !== "string") throw new TypeError("color must be a string");
        for (const guid of guids) scene.colors[need(guid).guid] = color;
        return guids.length;
      },
      isolate(guids) {
        scene.isolated = guids.map((guid) => need(guid).guid);
        return scene.isolated.length;
      },
      ghost(guids, opacity = 0.3) {
        for (const guid of guids) scene.opacity[need(guid).guid] = opacity;
      },
      cut(level, offset = 0) {
        scene.cutAt = needLevel(level).elevation - offset;
      },
      focus(guid, padding = 1, animate = true) {
        return { target: need(guid).guid, distance: 10 + padding * 2, ms: animate ? 400 : 0 };
      },
    },
    author: {
      newWall(level, length, height) {
        return add("IfcWall", level, { length, height });
      },
      newSlab(level, width, depth) {
        return add("IfcSlab", level, { width, depth });
      },
      newColumn(level, height) {
        return add("IfcColumn", level, { height });
      },
      newRailing(level, length, height = 0.9) {
        return add("IfcRailing", level, { length, height });
      },
    },
    edit: {
      setProp(guid, pset, name, value) {
        const psets = need(guid).psets;
        if (!psets[pset]) psets[pset] = {};
        psets[pset][name] = value;
        return `${pset}.${name}=${value}`;
      },
      rotate(guid, angle) {
        const element = need(guid);
        element.heading = (element.heading + angle) % 360;
        return true;
      },
    },
    export: {
      table(rows, delimiter = ",", header = true) {
        if (rows.length === 0) return "";
        const lines = rows.map((row) => Object.values(row).join(delimiter));
        if (header) lines.unshift(Object.keys(rows[0]).join(delimiter));
        return lines.join("\n");
      },
      json(rows) {
        return JSON.stringify(rows);
      },
    },
  };
}
