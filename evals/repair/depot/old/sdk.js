// biome-ignore lint/correctness/noUnusedVariables: entry point, looked up by name
function createSdk(fixture) {
  const { project, storeys, elements, topics, dictionary } = fixture;

  function need(id) {
    const element = elements.find((e) => e.id === id);
    if (!element) throw new Error(`No element #${id}`);
    return element;
  }
  const summary = (e) => ({ id: e.id, guid: e.guid, type: e.type, name: e.name });
  const pick = (test) => elements.filter(test).map(summary);
  const round = (value) => Math.round(value * 1000) / 1000;
  const volume = (e) => e.size[0] * e.size[1] * e.size[2];

  function overlap(a, b) {
    const depths = [0, 1, 2].map(
      (i) => Math.min(a.at[i] + a.size[i], b.at[i] + b.size[i]) - Math.max(a.at[i], b.at[i]),
    );
    return round(Math.min(...depths));
  }

  return {
    model: {
      info: () => ({ name: project.name, schema: project.schema }),
      stepLine(id) {
        const e = need(id);
        return `#${id}=${e.type.toUpperCase()}('${e.guid}',$,'${e.name}');`;
      },
    },
    query: {
      all: () => elements.map(summary),
      entity: (id) => summary(need(id)),
      byClass: (ifcClass) => pick((e) => e.type === ifcClass),
      byGuid: (guid) => pick((e) => e.guid === guid)[0] ?? null,
      onStorey: (ifcClass, storey) => pick((e) => e.type === ifcClass && e.storey === storey),
      named(text, ifcClass, limit) {
        const needle = text.toLowerCase();
        const hits = pick((e) => e.name.toLowerCase().includes(needle) && (!ifcClass || e.type === ifcClass));
        return limit === undefined ? hits : hits.slice(0, limit);
      },
      total: (ifcClass) => elements.filter((e) => e.type === ifcClass).length,
      parts: (id) => pick((e) => e.parent === id),
      psetNames: (id) => Object.keys(need(id).psets ?? {}),
      psetValue: (id, pset, name) => need(id).psets?.[pset]?.[name] ?? null,
      storeys: () => storeys.map((s) => ({ name: s.name, elevation: s.elevation })),
      storeyOf: (id) => need(id).storey,
      storeyNumber: (id) => storeys.findIndex((s) => s.name === need(id).storey),
    },
    takeoff: {
      calcFootprint: (id) => round(need(id).size[0] * need(id).size[1]),
      calcVolume: (id) => round(volume(need(id))),
      calcPerimeter: (id) => round(2 * (need(id).size[0] + need(id).size[1])),
      calcMass: (id) => round(volume(need(id)) * (need(id).density ?? 0)),
    },
    geometry: {
      height: (id) => need(id).size[2],
      rotation: (id) => need(id).rotation ?? 0,
      gradeOffset: (id) => round(project.grade - need(id).at[2]),
    },
    materials: {
      layers: (id) => [...(need(id).layers ?? [])],
    },
    clash: {
      between(classA, classB, tolerance = 0.01) {
        const found = [];
        for (const a of elements.filter((e) => e.type === classA)) {
          for (const b of elements.filter((e) => e.type === classB)) {
            const depth = overlap(a, b);
            if (a !== b && depth > tolerance) found.push({ a: a.id, b: b.id, depth });
          }
        }
        return found;
      },
    },
    classification: {
      title: (code) => dictionary[code] ?? null,
    },
    bcf: {
      topics: (status) =>
        topics
          .filter((t) => !status || t.status === status)
          .map((t) => ({ key: t.key, title: t.title, status: t.status, element: t.element })),
      comments: (key) => [...(topics.find((t) => t.key === key)?.comments ?? [])],
    },
    viewer: {
      paint: (color, ids) => ({ color, ids: ids.map((id) => need(id).id) }),
      isolate: (ids) => ({ visible: ids.length, hidden: elements.length - ids.length }),
      reveal: (id) => ({ selected: need(id).id }),
    },
    export: {
      csv(rows, options = {}) {
        const cols = options.cols ?? Object.keys(rows[0] ?? {});
        const lines = rows.map((row) => cols.map((col) => row[col] ?? ""));
        if (options.header !== false) lines.unshift(cols);
        return lines.map((line) => line.join(options.delim ?? ",")).join("\n");
      },
    },
  };
}
