// biome-ignore lint/correctness/noUnusedVariables: entry point, looked up by name
function createSdk(fixture) {
  const { project, storeys, elements, topics, dictionary } = fixture;
  const DEFAULT_TOLERANCE = 0.05;
  const SUBTYPES = { IfcWall: ["IfcWallStandardCase"] };
  const index = new Map(elements.map((e) => [e.id, e]));

  function resolve(id) {
    if (!index.has(id)) throw new Error(`No element #${id}`);
    return index.get(id);
  }
  const toRef = ({ id, guid, type, name }) => ({ id, guid, type, name });
  const pick = (test) => elements.filter(test).map(toRef);
  const instances = (ifcClass) => elements.filter((e) => e.type === ifcClass);
  const descendants = (id) =>
    elements.filter((e) => e.parent === id).flatMap((e) => [e, ...descendants(e.id)]);
  const round = (value) => Math.round(value * 1000) / 1000;
  const quantity = (formula) => (id) => {
    const { size, density = 0 } = resolve(id);
    return round(formula(...size, density));
  };

  function overlap(a, b) {
    const depths = [0, 1, 2].map(
      (i) => Math.min(a.at[i] + a.size[i], b.at[i] + b.size[i]) - Math.max(a.at[i], b.at[i]),
    );
    return round(Math.min(...depths));
  }

  return {
    model: {
      info: () => ({ name: project.name, schema: project.schema }),
    },
    query: {
      all: () => elements.map(toRef),
      entity: (id) => toRef(resolve(id)),
      instancesOf: (ifcClass) => instances(ifcClass).map(toRef),
      byGlobalId(globalId) {
        const match = elements.find((e) => e.guid === globalId);
        return match ? toRef(match) : null;
      },
      onStorey: (storey, ifcClass) =>
        instances(ifcClass)
          .filter((e) => e.storey === storey)
          .map(toRef),
      named(text, { ifcClass, limit } = {}) {
        const needle = text.toLowerCase();
        const pool = ifcClass ? instances(ifcClass) : elements;
        return pool
          .filter((e) => e.name.toLowerCase().includes(needle))
          .slice(0, limit)
          .map(toRef);
      },
      total: (ifcClass) => [ifcClass, ...(SUBTYPES[ifcClass] ?? [])].flatMap(instances).length,
      parts: (id) => descendants(id).map(toRef),
      ungrouped: () => pick((e) => e.parent === undefined),
    },
    properties: {
      psetNames: (id) => Object.keys(resolve(id).psets ?? {}),
      read: (id, { pset, name }) => resolve(id).psets?.[pset]?.[name] ?? null,
    },
    spatial: {
      storeys: () => storeys.map(({ name, elevation }) => ({ name, elevation })),
      storeyOf: (id) => resolve(id).storey,
      storeyNumber: (id) => storeys.findIndex((s) => s.name === resolve(id).storey) + 1,
    },
    takeoff: {
      footprintOf: quantity((x, y) => x * y),
      volumeOf: quantity((x, y, z) => x * y * z),
      perimeterOf: quantity((x, y) => 2 * (x + y)),
      massOf: quantity((x, y, z, density) => x * y * z * density),
    },
    geometry: {
      height: (id) => Math.round(resolve(id).size[2] * 1000),
      planAngle: (id) => ((resolve(id).rotation ?? 0) * Math.PI) / 180,
      gradeOffset: (id) => round(resolve(id).at[2] - project.grade),
    },
    materials: {
      layers: (id) => [...(resolve(id).layers ?? [])].reverse(),
    },
    clash: {
      between: (classA, classB, tolerance = DEFAULT_TOLERANCE) =>
        instances(classA).flatMap((a) =>
          instances(classB)
            .filter((b) => b !== a)
            .map((b) => ({ a: a.id, b: b.id, depth: overlap(a, b) }))
            .filter((hit) => hit.depth > tolerance),
        ),
    },
    classification: {
      title: (code) => dictionary[code] ?? null,
    },
    issues: {
      topics: (status) =>
        topics
          .filter((t) => !status || t.status === status)
          .map((t) => ({ key: t.key, title: t.title, status: t.status, element: t.element })),
      comments: (key) => [...(topics.find((t) => t.key === key)?.comments ?? [])],
    },
    viewer: {
      tint: (ids, color) => ({ color, ids: ids.map((id) => resolve(id).id) }),
      isolate: (ids) => ({ visible: ids.length, hidden: index.size - ids.length }),
      flyTo: (id) => ({ selected: resolve(id).id }),
    },
    export: {
      csv(rows, { columns = Object.keys(rows[0] ?? {}), delimiter = ",", header = true } = {}) {
        const body = rows.map((row) => columns.map((column) => row[column] ?? ""));
        return (header ? [columns, ...body] : body).map((cells) => cells.join(delimiter)).join("\n");
      },
    },
  };
}
