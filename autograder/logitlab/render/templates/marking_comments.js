// Each question's list of comments. A comment keeps its place in the list, and so its key. One that
// is withdrawn leaves a gap (null), which is filled only when the keys have run out.
const COMMENT_KEYS = [..."qwertyuiop"];

const commentList = question => load(`comments/${question}`) ?? [];
const oneLine = text => text.replace(/\s+/g, " ").trim();

function listComment(question, text) {
  const list = [...commentList(question)];
  if (list.includes(text)) return;
  const gap = list.length < COMMENT_KEYS.length ? -1 : list.indexOf(null);
  list[gap < 0 ? list.length : gap] = text;
  store(`comments/${question}`, list);
}

// Those on this page, and the marker's others.
function rowsWithComment(question, text) {
  const rows = [...desk.answers.map(shownRow), ...ownRows().filter(row => !answerByKey.has(keyOf(row)))];
  return rows.filter(row => questionOf(row) === question && commentsIn(row).includes(text));
}

// Rewords a comment on the list and on every answer that carries it. With null, withdraws it.
function replaceComment(question, text, newText) {
  for (const row of rowsWithComment(question, text)) {
    const comments = new Set(commentsIn(row).map(other => other === text ? newText : other).filter(Boolean));
    const history = row.edited ? historyOf(row) : historyOn(answerByKey.get(keyOf(row)));
    storeEdit({ ...row, comment: [...comments].join("\n") }, history);
  }
  const list = commentList(question), inItsPlace = list.includes(newText) ? null : newText;
  store(`comments/${question}`, list.map(other => other === text ? inItsPlace : other));
}

// A comment that came with a sheet, or from the record, can be used again if it was the marker's.
function listOwnComments() {
  for (const answer of desk.answers) {
    const row = shownRow(answer);
    if (row === answer.recorded && answer.markedBy !== desk.marker) continue;
    for (const text of commentsIn(row)) listComment(answer.question, text);
  }
}
