// biome-ignore lint/correctness/noUnusedVariables: entry point, looked up by name
function createSdk(fixture) {
  const data = JSON.parse(JSON.stringify(fixture));
  const state = { selected: [], colours: {}, hidden: [], opacity: {}, camera: null, tickets: [], files: [] };

  function need(list, key, value) {
    const found = list.find((item) => item[key] === value);
    if (!found) throw new Error(`Nothing has the ${key} ${value}`);
    return found;
  }
  const room = (code) => need(data.rooms, "code", code);
  const building = (id) => need(data.buildings, "id", id);
  const asset = (tag) => need(data.assets, "tag", tag);
  const roomRow = (r) => ({
    code: r.code,
    name: r.name,
    building: r.building,
    level: r.level,
    use: r.use,
    seats: r.seats,
  });
  const assetRow = (a) => ({ tag: a.tag, kind: a.kind, room: a.room, dueInDays: a.dueInDays });
  function add(kind, code, x, y) {
    room(code);
    const id = `${kind}-${data.furniture.length + 1}`;
    data.furniture.push({ id, room: code, x, y, bearing: 0 });
    return id;
  }

  return {
    buildings: {
      list() {
        return data.buildings.map((b) => ({ id: b.id, name: b.name, levels: b.levels }));
      },
    },
    rooms: {
      all() {
        return data.rooms.map(roomRow);
      },
      lookup(code) {
        return roomRow(room(code));
      },
      onLevel(level, buildingId) {
        return data.rooms.filter((r) => r.level === level && r.building === buildingId).map(roomRow);
      },
      find(use, minSeats, buildingId) {
        let found = data.rooms.filter((r) => r.use === use);
        if (minSeats !== undefined) found = found.filter((r) => r.seats >= minSeats);
        if (buildingId !== undefined) found = found.filter((r) => r.building === buildingId);
        return found.map(roomRow);
      },
      floorArea(code) {
        return room(code).area;
      },
      kitIn(code) {
        return data.assets.filter((a) => a.room === code).map(assetRow);
      },
      ledgerNumber(code) {
        return room(code).ledger;
      },
    },
    assets: {
      dueWithin(days) {
        return data.assets.filter((a) => a.dueInDays <= days).map(assetRow);
      },
      history(tag) {
        return asset(tag).visits.slice();
      },
      warranty(tag) {
        return asset(tag).warranty;
      },
    },
    bookings: {
      forRoom(code, day) {
        return data.bookings
          .filter((b) => b.room === code && b.day === day && !b.cancelled)
          .map((b) => ({ title: b.title, start: b.start, end: b.end }));
      },
      count(code) {
        return data.bookings.filter((b) => b.room === code).length;
      },
    },
    meters: {
      monthly(buildingId, month) {
        return building(buildingId).kwh[month];
      },
      gridBalance(buildingId) {
        const b = building(buildingId);
        return b.bought - b.sold;
      },
    },
    view: {
      pick(codes) {
        state.selected = codes.map((code) => room(code).code);
      },
      paint(colour, codes) {
        for (const code of codes) state.colours[room(code).code] = colour;
      },
      hide(codes) {
        for (const code of codes) state.hidden.push(room(code).code);
      },
      fade(codes, amount) {
        for (const code of codes) state.opacity[room(code).code] = 1 - amount;
      },
      flyTo(code, duration) {
        state.camera = { at: room(code).code, ms: duration === undefined ? 1000 : duration * 1000 };
      },
    },
    layout: {
      addDesk: (code, x, y) => add("desk", code, x, y),
      addLocker: (code, x, y) => add("locker", code, x, y),
      addSensor: (code, x, y) => add("sensor", code, x, y),
      addWasteBin: (code, x, y) => add("bin", code, x, y),
      rotate(id, degrees) {
        const item = need(data.furniture, "id", id);
        item.bearing = (((item.bearing + degrees) % 360) + 360) % 360;
      },
    },
    edit: {
      setField(code, field, value) {
        room(code)[field] = value;
      },
    },
    tickets: {
      raise(code, summary, priority) {
        state.tickets.push({ room: room(code).code, summary, priority: priority || "normal" });
        return `T${state.tickets.length}`;
      },
    },
    export: {
      csv(rows, columns, filename) {
        const keys = columns || Object.keys(rows[0] || {});
        const lines = [keys.join(",")];
        for (const row of rows) lines.push(keys.map((key) => row[key]).join(","));
        state.files.push({ name: filename || "export.csv", body: lines.join("\n") });
      },
      plan(buildingId, level, options) {
        const { paper = "A4", labels = true } = options || {};
        state.files.push({ name: `${building(buildingId).id}-${level}.pdf`, body: `${paper} ${labels}` });
        return true;
      },
    },
  };
}
