// What the marker has done, kept in localStorage and shared by all tabs.
//
// Each answer has an entry of its own, so two tabs cannot undo each other's work. An entry is the
// answer's row of the sheet. So any tab can save every mark, even of answers that it does not show.
// A row's `edited` is "browser/time/mark", and `edited_after` names the edits that it corrects.
const PREFIX = `logitlab-marking-2/${desk.assignment}/${desk.marker}/`;
const unstored = new Map();  // what the browser refused to store

function readStorage(fullKey) {
  try { return JSON.parse(localStorage.getItem(fullKey)); } catch { return null; }
}

function storageKeys(prefix) {
  let keys = [];
  try { keys = Object.keys(localStorage); } catch { /* storage is switched off */ }
  return [...new Set([...keys, ...unstored.keys()])].filter(key => key.startsWith(prefix));
}

function load(key) {
  return unstored.get(PREFIX + key) ?? readStorage(PREFIX + key);
}

function store(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unstored.delete(PREFIX + key);
  } catch {
    unstored.set(PREFIX + key, value);
  }
}

if (!load("browser")) store("browser", `page${crypto.getRandomValues(new Uint32Array(1))[0]}`);
const BROWSER = load("browser");

// The parts of a row's id: see sheets/marks/row_ids.py. The key is the same in every deal.
const keyOf = row => row.id.split("/").slice(1, 4).join("/").toLowerCase();
const questionOf = row => decodeURIComponent(row.id.split("/")[1]);
const scaleOf = row => Number(row.id.split("/")[4]);

const answerByKey = new Map(desk.answers.map(answer => [keyOf(answer.recorded), answer]));
const ownRow = key => load(`row/${key}`);

function storeRow(row) {
  store(`row/${keyOf(row)}`, { ...row, classId: desk.classId });
}

// This class's rows. The browser may also hold another term's.
function ownRows() {
  const rows = storageKeys(`${PREFIX}row/`).sort().map(key => load(key.slice(PREFIX.length)));
  return rows.filter(row => row && (row.classId === desk.classId || answerByKey.has(keyOf(row))));
}

function editOf(row) {
  const [browser, time] = row.edited.split("/");
  return { browser, time: Number(time) };
}

// A history has the time of the latest edit in each browser that went into a row.
function historyOf(row) {
  const edits = `${row?.edited_after ?? ""} ${row?.edited ?? ""}`.split(" ").filter(Boolean);
  return Object.fromEntries(edits.map(edit => edit.split("/")).map(([browser, time]) => [browser, Number(time)]));
}

function joinHistories(...histories) {
  const joined = {};
  for (const [browser, time] of histories.flatMap(Object.entries)) joined[browser] = Math.max(joined[browser] ?? 0, time);
  return joined;
}

function isInHistory(row, history) {
  const { browser, time } = editOf(row);
  return history[browser] >= time;
}

// Stores the row as this browser's correction of all the edits in `history`.
function storeEdit(row, history) {
  const time = Math.max(Date.now(), ...Object.values(history).map(earlier => earlier + 1));
  const others = Object.entries(history).filter(([browser]) => browser !== BROWSER);
  storeRow({ ...row, edited: `${BROWSER}/${time}/${row.mark}`, edited_after: others.map(edit => edit.join("/")).join(" ") });
}

// Takes in a row that was made elsewhere. True if it and this browser's gave different marks, each
// without knowing of the other. Then the later one stands.
function mergeRow(row) {
  const own = ownRow(keyOf(row));
  if (own && isInHistory(row, historyOf(own))) return false;
  if (!own || isInHistory(own, historyOf(row))) {
    storeRow(row);
    return false;
  }
  const [earlier, later] = [own, row].sort((a, b) => editOf(a).time - editOf(b).time);
  storeEdit(later.mark === "" ? earlier : later, joinHistories(historyOf(own), historyOf(row)));
  return own.mark !== "" && row.mark !== "" && (own.mark !== row.mark || own.comment !== row.comment);
}

// A row is saved if the latest sheet has this very edit of it. `name` tells the marker which sheet.
function noteSheet(name, rows) {
  store(`sheet/${desk.classId}`, { name, edits: Object.fromEntries(rows.map(row => [keyOf(row), row.edited])) });
}

const latestSheet = () => load(`sheet/${desk.classId}`) ?? { name: "", edits: {} };

// Whether the instructor had read this edit when the page was written.
const isReceived = row => isInHistory(row, answerByKey.get(keyOf(row))?.received ?? {});

function unsavedRows() {
  const { edits } = latestSheet();
  return ownRows().filter(row => edits[keyOf(row)] !== row.edited && !isReceived(row));
}
