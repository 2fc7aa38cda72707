// biome-ignore lint/correctness/noUnusedVariables: entry point, called by the host
function createSdk(fixture) {
  const model = JSON.parse(JSON.stringify(fixture));
  const view = { colors: {}, isolated: null, azimuth: 0 };
  let nextId = 900;

  function get(id) {
    const found = model.elements.find((e) => e.id === id);
    if (!found) throw new Error(`No element #${id}`);
    return found;
  }
  function summary(e) {
    return { id: e.id, guid: e.guid, ifcClass: e.ifcClass, name: e.name };
  }
  function level(name) {
    const found = model.storeys.find((s) => s.name === name);
    if (!found) throw new Error(`No storey ${name}`);
    return found;
  }
  function add(ifcClass, storey, size) {
    const id = nextId++;
    const e = { id, guid: `new-${id}`, ifcClass, name: `${ifcClass.slice(3)} ${id}`, x: 0, y: 0, psets: {} };
    model.elements.push({ ...e, storey: level(storey).name, ...size });
    return { ...summary(e), storey, ...size };
  }

  return {
    elements: {
      all: () => model.elements.map(summary),
      count: (ifcClass) => model.elements.filter((e) => !ifcClass || e.ifcClass === ifcClass).length,
      ofClass: (ifcClass) => model.elements.filter((e) => e.ifcClass === ifcClass).map(summary),
      lookup(guid) {
        const found = model.elements.find((e) => e.guid === guid);
        return found ? summary(found) : null;
      },
      match(ifcClass, nameContains, limit) {
        let found = model.elements;
        if (ifcClass) found = found.filter((e) => e.ifcClass === ifcClass);
        if (nameContains) found = found.filter((e) => e.name.includes(nameContains));
        return found.slice(0, limit ?? found.length).map(summary);
      },
      onStorey(ifcClass, storey) {
        const { name } = level(storey);
        return model.elements
          .filter((e) => e.storey === name && (!ifcClass || e.ifcClass === ifcClass))
          .map(summary);
      },
      storeyOf: (id) => get(id).storey,
      classification: (id) => model.codes[get(id).ifcClass] ?? null,
    },
    props: {
      read: (id, pset, name) => get(id).psets[pset]?.[name] ?? null,
      sets: (id) => Object.keys(get(id).psets),
      write(pset, name, value, id) {
        const { psets } = get(id);
        if (!psets[pset]) psets[pset] = {};
        psets[pset][name] = value;
      },
    },
    spatial: {
      storeys: () => model.storeys.map((s) => ({ ...s })).sort((a, b) => a.elevation - b.elevation),
      storeyAt: (position) => model.storeys[position - 1] ?? null,
      inBand: (from, to) =>
        model.elements
          .filter((e) => level(e.storey).elevation >= from && level(e.storey).elevation <= to)
          .map(summary),
      neighbours(id, options) {
        const { radius = 5, max = 10 } = options || {};
        const origin = get(id);
        return model.elements
          .filter((e) => e !== origin && e.storey === origin.storey)
          .filter((e) => Math.hypot(e.x - origin.x, e.y - origin.y) <= radius)
          .slice(0, max)
          .map(summary);
      },
    },
    takeoff: {
      area: (id) => get(id).area ?? 0,
      thickness: (id) => get(id).thickness ?? 0,
      embodiedCarbon: (id) => Math.round((get(id).area ?? 0) * (get(id).thickness ?? 0) * 310),
    },
    viewer: {
      paint(color, ids) {
        ids.forEach((id) => {
          view.colors[get(id).id] = color;
        });
        return ids.length;
      },
      solo(ids) {
        view.isolated = ids.map((id) => get(id).id);
      },
      orbit(degrees) {
        view.azimuth = (((view.azimuth + degrees) % 360) + 360) % 360;
      },
      state: () => JSON.parse(JSON.stringify(view)),
    },
    create: {
      newWall: (storey, length, height) => add("IfcWall", storey, { length, height }),
      newSlab: (storey, width, depth) => add("IfcSlab", storey, { width, depth }),
      newBeam: (storey, span) => add("IfcBeam", storey, { span }),
      newColumn: (storey, height) => add("IfcColumn", storey, { height: height ?? 3 }),
    },
    edit: {
      rotate(id, angle) {
        const e = get(id);
        e.heading = ((e.heading ?? 0) + angle) % 360;
      },
      remove(id) {
        const target = get(id);
        model.elements = model.elements.filter((e) => e !== target);
      },
    },
    export: {
      csv(ids, columns, delimiter, header) {
        const names = columns ?? ["guid", "name"];
        const rows = ids.map((id) => names.map((name) => get(id)[name] ?? ""));
        if (header !== false) rows.unshift(names);
        return rows.map((row) => row.join(delimiter ?? ",")).join("\n");
      },
      step(ids, schema) {
        const lines = ids.map((id) => {
          const e = get(id);
          return `#${e.id}=${e.ifcClass.toUpperCase()}('${e.guid}','${e.name}',${Math.round(e.heading ?? 0)});`;
        });
        return ["ISO-10303-21;", `FILE_SCHEMA(('${schema ?? "IFC2X3"}'));`, ...lines].join("\n");
      },
    },
  };
}
