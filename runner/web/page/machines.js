// The machines that play a tournament, or have played it.

const TROUBLED_STATES = ["lost", "set aside"];

/** @param {Row} machine */
function machineState({ state, detail }) {
  return element(
    "div",
    { class: TROUBLED_STATES.includes(state) ? "warning" : "" },
    state ?? "–",
    detail === null ? "" : element("small", { class: "cause" }, detail),
  );
}

/** Says how many machines are in each state, as in "3 machines: 2 playing, 1 lost". @param {Row[]} machines */
function describeMachines(machines) {
  const states = machines.map(({ state }) => state).filter((state) => state !== null);
  const counts = [...new Set(states)].map(
    (state) => `${figure(states.filter((other) => other === state).length)} ${state}`,
  );
  return `${counted(machines.length, "machine")}${counts.length > 0 ? ": " : ""}${counts.join(", ")}`;
}

/** The section is hidden while it has no machines. */
class MachineSection {
  /** @param {Row[]} machines */
  constructor(machines) {
    /** @param {string} title @param {string} name @param {string} kind @returns {Column} */
    const nameColumn = (title, name, kind) => ({
      title,
      kind,
      cell: (row) => row[name] ?? "–",
      key: (row) => row[name],
      smallFirst: true,
    });
    this.table = new DataTable(
      [
        nameColumn("Machine", "machine", "text"),
        nameColumn("Host", "host", "text wide-only"),
        countColumn("Cores", "cores", "wide-only"),
        {
          ...countColumn("Slowdown", "slowdown", "wide-only"),
          cell: (row) => figure(row.slowdown, 2),
        },
        countColumn("Matches", "matches"),
        countColumn("Forfeits", "forfeits"),
        { ...nameColumn("State", "state", "text state"), cell: machineState },
      ],
      "sort-machines",
    );
    this.summary = element("p");
    this.root = section(
      "machines",
      "Machines",
      "",
      this.summary,
      this.table.root,
      remark(
        "A machine's time limits are multiplied by its slowdown. The command status gives each cause in full.",
      ),
    );
    this.show(machines);
  }

  /** @param {Row[]} machines */
  show(machines) {
    this.root.hidden = machines.length === 0;
    replaceIfChanged(this.summary, describeMachines(machines));
    this.table.fill(machines);
  }
}
