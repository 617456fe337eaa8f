// Names and values from the table only ever become text or attributes, never markup.
const data = JSON.parse(document.getElementById('data').textContent);
const query = document.getElementById('query');
const reader = document.getElementById('reader');

function add(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text || '';
  return element;
}

function addCaption(box, label, caption) {
  const row = add(box, 'div', 'row');
  add(row, 'span', 'label', label);
  add(row, 'span', 'hint count', caption);
}

// Lets a tap, or the keyboard, choose one of a picture's cells. The cell is then described below the picture.
function makeChoosable(picture, name, describe, distance) {
  const cells = [...picture.children];
  const detail = add(picture.parentNode, 'div', 'detail');
  let chosen = 0;
  const choose = index => {
    picture.closest('.panel').querySelectorAll('.detail').forEach(other => other === detail || other.replaceChildren());
    picture.closest('.panel').querySelector('.chosen')?.classList.remove('chosen');
    chosen = Math.max(0, Math.min(cells.length - 1, index));
    cells[chosen].classList.add('chosen');
    picture.ariaValueNow = chosen + 1;
    picture.ariaValueText = describe(chosen);
    if (!detail.firstChild) {
      add(detail, 'p', '');
      // A finger cannot hit one of hundreds of cells, so these step from one to the next.
      for (const [label, step] of [['Previous', -1], ['Next', 1]]) {
        Object.assign(add(detail, 'button', '', label), {tabIndex: -1, onclick: () => choose(chosen + step)});
      }
    }
    detail.firstChild.textContent = describe(chosen);
  };
  Object.assign(picture, {tabIndex: 0, role: 'slider', ariaLabel: name, ariaValueMin: 1, ariaValueMax: cells.length, ariaValueNow: 1});
  // Describing a cell moves what is below it, so a tap waits for its click.
  picture.onfocus = () => picture.matches(':focus-visible') && choose(chosen);
  picture.onclick = event => {
    const distances = cells.map(cell => distance(cell.getBoundingClientRect(), event));
    choose(distances.indexOf(Math.min(...distances)));
  };
  picture.onkeydown = event => {
    const step = {ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity}[event.key];
    if (step && !event.altKey && !event.metaKey) {
      event.preventDefault();
      choose(chosen + step);
    }
  };
}

function drawPages(box, layout, read) {
  if (read.strips.length === 0) {
    add(box, 'p', 'hint', layout.hasPages ? 'No column is needed.' : 'A row file has no pages to skip.');
  }
  for (const strip of read.strips) {
    const outcomes = strip.runs.flatMap(([outcome, length]) => Array(length).fill(data.outcomes[outcome]));
    addCaption(box, strip.column, strip.caption);
    const row = add(box, 'div', 'pages');
    outcomes.forEach(([fate]) => add(row, 'i', 'cell ' + fate));
    makeChoosable(row, `Pages of ${strip.column} in ${layout.name}`,
      index => `${strip.column}, ${data.places[strip.places][index]}. ${outcomes[index][1]}`,
      (cell, tap) => Math.abs((cell.left + cell.right) / 2 - tap.clientX));
  }
}

function drawRequests(box, layout, read) {
  const number = value => value.toLocaleString('en-US');
  for (const lane of read.lanes) {
    addCaption(box, lane.title, lane.caption);
    const plot = add(box, 'div', 'plot');
    lane.marks.forEach(([start, end, requests, bytes, purpose], index) => {
      const mark = add(plot, 'i', 'cell ' + (purpose === 'data' ? 'matched' : 'read'));
      Object.assign(mark.dataset, {start, requests, bytes});
      mark.style.left = `min(${100 * start / lane.bytes}%, 100% - 4px)`;
      mark.style.width = `${100 * (end - start) / lane.bytes}%`;
      mark.style.top = `${100 * index / lane.marks.length}%`;
      mark.style.height = `${90 / lane.marks.length}%`;
    });
    makeChoosable(plot, `Requests to ${lane.title} in ${layout.name}`, index => {
      const [start, , requests, bytes, purpose, column] = lane.marks[index];
      return `${requests === 1 ? 'One request' : number(requests) + ' requests'} for ${number(bytes)} bytes,`
        + ` from byte ${number(start)}: ${purpose}${column && ' of ' + column}.`;
    }, (mark, tap) => Math.abs((mark.top + mark.bottom) / 2 - tap.clientY));
  }
}

// The address holds the choice, as in report.html#query=march&reader=skip. So Back restores it.
function draw() {
  const chosen = new URLSearchParams(location.hash.slice(1));
  for (const select of [query, reader]) {
    select.selectedIndex = Math.max(0, [...select.options].findIndex(option => option.value === chosen.get(select.id)));
  }
  document.getElementById('sql').textContent = query.selectedOptions[0].dataset.sql;
  for (const [id, drawOne] of [['maps', drawPages], ['requests', drawRequests]]) {
    const parent = document.getElementById(id);
    parent.replaceChildren();
    // Layouts with pages come first, so that their maps stand side by side.
    for (const layout of [...data.layouts].sort((a, b) => b.hasPages - a.hasPages)) {
      const read = layout.reads[query.value + ' ' + reader.value];
      const box = add(parent, 'div', 'panel');
      box.dataset.layout = layout.name;
      add(box, 'h3', '', layout.name);
      add(box, 'p', 'cost', read.cost);
      read.notes.forEach(note => add(box, 'p', 'hint', note));
      drawOne(box, layout, read);
    }
  }
}

query.onchange = reader.onchange = () => location.hash = new URLSearchParams({query: query.value, reader: reader.value});
onhashchange = onpageshow = draw;
draw();
