// Saving the marker's rows as a CSV file, and loading them from one. sheets/marks/reading.py reads it too.
const COLUMNS = ["question", "answer", "out_of", "mark", "comment", "met", "follows_ticks", "marker", "edited", "edited_after", "id"];
const ANSWER_LENGTH = 30000;  // what a spreadsheet's cell can show
const MAX_SHEET_BYTES = 50e6;

// An apostrophe in front keeps a spreadsheet from running the text as a formula.
const FORMULA = /^['\s]*[=+\-@]./s;
const quotedCell = text => `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
const unescaped = text => FORMULA.test(text) ? text.replace(/^'/, "") : text;

// Every row of the marker's, and the marks on record that this browser has not made.
function sheetRows() {
  const recorded = desk.answers.map(answer => answer.recorded).filter(row => hasMark(row) && !ownRow(keyOf(row)));
  const order = [...answerByKey.keys()];
  return [...ownRows(), ...recorded.map(({ id, mark, comment }) => ({ id, mark, comment }))]
    .sort((a, b) => order.indexOf(keyOf(a)) - order.indexOf(keyOf(b)));
}

function sheetLine(row) {
  const answer = answerByKey.get(keyOf(row))?.text.trim().slice(0, ANSWER_LENGTH);
  const cells = { ...row, question: questionOf(row), answer, out_of: scaleOf(row), marker: desk.marker };
  return COLUMNS.map(column => quotedCell(String(cells[column] ?? ""))).join(",");
}

function saveSheet() {
  const rows = sheetRows(), name = `${desk.assignment}-marks-${desk.marker}.csv`;
  const text = [COLUMNS.join(","), ...rows.map(sheetLine), ""].join("\r\n");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser numbers a file whose name is taken, so only the time tells which is the latest.
  const time = new Date().toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  noteSheet(`the newest sheet in your downloads, of ${time}`, rows);
}

// The rows below the header, by column. A spreadsheet may have changed the separator.
function parseSheet(text) {
  const separator = /[,;\t]/.exec(text)?.[0] ?? ",";
  const cell = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|([^"${separator}\\n]*))(${separator}|\\n)`, "y");
  const whole = `${text.replace(/\r\n?/g, "\n").trimEnd()}\n`, lines = [[]];
  while (cell.lastIndex < whole.length) {
    const found = cell.exec(whole);
    if (!found) throw new Error("It is not a CSV file, or it is cut short.");
    lines.at(-1).push(unescaped(found[1]?.replaceAll('""', '"') ?? found[2]).trim());
    if (found[3] === "\n") lines.push([]);
  }
  const [header, ...body] = lines;
  return body.map(cells => Object.fromEntries(COLUMNS.map(column => [column, cells[header.indexOf(column)] ?? ""])));
}

// A row as this page would have stored it. A mark that was changed in the sheet loses its ticks.
function loadedRow({ id, mark, comment, met, follows_ticks, marker, edited, edited_after }) {
  if (marker !== desk.marker) throw new Error(`It is the sheet of ${marker || "somebody else"}.`);
  if (!/^v[23]\/([^/]+\/){5,6}$/.test(id) || !/^\w+\/\d+\//.test(edited)) throw new Error("An id in it is damaged, or is of a later version.");
  const written = edited.split("/")[2], row = { id, comment, met, follows_ticks, edited, edited_after };
  row.mark = mark.toLowerCase().replace(",", ".") || written;
  if (hasMark(row) && !(Number(row.mark) >= 0 && Number(row.mark) <= scaleOf(row))) {
    throw new Error(`Its mark ${mark} is not a number from 0 to ${scaleOf(row)}.`);
  }
  return row.mark === written ? row : { ...row, met: "", follows_ticks: "no" };
}

// Takes in the whole sheet or none of it, and returns what to tell the marker.
async function loadSheet(file) {
  let rows;
  try {
    if (file.size > MAX_SHEET_BYTES) throw new Error("It is over the limit of 50 MB.");
    rows = parseSheet(await file.text()).filter(row => row.edited).map(loadedRow);
    if (!rows.some(row => answerByKey.has(keyOf(row)))) throw new Error("It has no mark from a marking page for these answers.");
  } catch (error) {
    return `${file.name} was not loaded. ${error.message}`;
  }
  const wasSaved = !unsavedRows().length, before = JSON.stringify(ownRows());
  const differing = rows.filter(mergeRow).map(row => desk.answers.indexOf(answerByKey.get(keyOf(row))) + 1).filter(Boolean);
  if (!wasSaved || JSON.stringify(ownRows()) !== before) noteSheet(file.name, rows);
  listOwnComments();
  const kept = differing.length ? ` It differed from this page about answer ${differing.join(", ")}: the later mark stands.` : "";
  return `Loaded ${file.name}.${kept}`;
}
