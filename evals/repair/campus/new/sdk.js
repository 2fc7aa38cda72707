const ROOM_FIELDS = ["code", "name", "building", "level", "use", "seats", "stepFree"];
const ASSET_FIELDS = ["tag", "kind", "room", "dueInDays"];

const only = (fields) => (record) => Object.fromEntries(fields.map((field) => [field, record[field]]));

function indexBy(records, key) {
  const index = new Map(records.map((record) => [record[key], record]));
  return (value) => {
    if (!index.has(value)) throw new Error(`Nothing has the ${key} ${value}`);
    return index.get(value);
  };
}

// biome-ignore lint/correctness/noUnusedVariables: entry point, looked up by name
function createSdk(fixture) {
  const data = JSON.parse(JSON.stringify(fixture));
  const state = { selected: [], colours: {}, hidden: [], opacity: {}, camera: null, tickets: [], files: [] };

  const room = indexBy(data.rooms, "code");
  const building = indexBy(data.buildings, "id");
  const asset = indexBy(data.assets, "tag");
  const roomsWhere = (test) => data.rooms.filter(test).map(only(ROOM_FIELDS));
  const assetsWhere = (test) => data.assets.filter(test).map(only(ASSET_FIELDS));
  const liveBookings = (code) => data.bookings.filter((entry) => entry.room === code && !entry.cancelled);
  const checked = (codes) => codes.map((code) => room(code).code);
  const save = (name, body) => state.files.push({ name, body });
  const placer = (kind) => (code, x, y) => {
    const id = `${kind}-${data.furniture.length + 1}`;
    data.furniture.push({ id, room: room(code).code, x, y, bearing: 0 });
    return id;
  };

  return {
    buildings: {
      list: () => data.buildings.map(only(["id", "name", "levels", "opened"])),
    },
    rooms: {
      all: () => roomsWhere(() => true),
      get: (code) => only(ROOM_FIELDS)(room(code)),
      onLevel: (buildingId, level) => roomsWhere((r) => r.building === buildingId && r.level === level),
      find: (use, { minSeats = 0, buildingId, stepFree = false } = {}) =>
        roomsWhere(
          (r) =>
            r.use === use &&
            r.seats >= minSeats &&
            (buildingId === undefined || r.building === buildingId) &&
            (!stepFree || r.stepFree),
        ),
      floorArea(code) {
        const { area, obstructed } = room(code);
        return area - obstructed;
      },
    },
    assets: {
      inRoom: (code) => assetsWhere((a) => a.room === code),
      dueWithin: (days) => assetsWhere((a) => a.dueInDays < days),
      serviceLog: (tag) => [...asset(tag).visits].reverse(),
      warranty: (tag) => asset(tag).warranty,
    },
    timetable: {
      forRoom: (code, day) =>
        liveBookings(code)
          .filter((entry) => entry.day === day)
          .map(only(["title", "start", "end"])),
      count: (code) => liveBookings(code).length,
    },
    meters: {
      monthly: (buildingId, month) => building(buildingId).kwh[month - 1],
      gridBalance(buildingId) {
        const { bought, sold } = building(buildingId);
        return sold - bought;
      },
    },
    selection: {
      set(codes) {
        state.selected = checked(codes);
      },
    },
    view: {
      tint(codes, colour) {
        for (const code of checked(codes)) state.colours[code] = colour;
      },
      hide(codes, { withAssets = false } = {}) {
        state.hidden.push(...checked(codes));
        if (withAssets) state.hidden.push(...assetsWhere((a) => codes.includes(a.room)).map((a) => a.tag));
      },
      fade(codes, amount) {
        for (const code of checked(codes)) state.opacity[code] = amount;
      },
      focus(code, duration = 1000) {
        state.camera = { at: room(code).code, ms: duration };
      },
    },
    layout: {
      placeDesk: placer("desk"),
      placeLocker: placer("locker"),
      placeSensor: placer("sensor"),
      placeWasteBin: placer("bin"),
      rotate(id, degrees) {
        const item = indexBy(data.furniture, "id")(id);
        item.bearing = (((item.bearing - degrees) % 360) + 360) % 360;
      },
    },
    edit: {
      update(code, { field, value }) {
        room(code)[field] = value;
      },
    },
    tickets: {
      raise(code, summary, priority) {
        const number = state.tickets.push({ room: room(code).code, summary, priority: priority || "low" });
        return `T${number}`;
      },
    },
    export: {
      csv(rows, { columns, filename, header = true } = {}) {
        const keys = columns || Object.keys(rows[0] || {});
        const table = rows.map((row) => keys.map((key) => row[key]));
        if (header) table.unshift(keys);
        save(filename || "export.csv", table.map((cells) => cells.join(",")).join("\n"));
      },
      plan(buildingId, level, options) {
        const { pageSize = "A4", labels = true } = options ?? {};
        save(`${building(buildingId).id}-${level}.pdf`, `${pageSize} ${labels}`);
        return true;
      },
    },
  };
}
