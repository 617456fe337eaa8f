'use strict';
// Names and values from the table only ever become text or attributes, never markup.
const data = JSON.parse(document.getElementById('data').textContent);
const query = document.getElementById('query');
const reader = document.getElementById('reader');
const FATES = {
  '#': ['matched', 'read, with matches'],
  'o': ['vain', 'read in vain: no row matches'],
  '+': ['proven', 'not read: min and max prove that all rows match'],
};

function add(parent, tag, className, text) {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text || '';
  return element;
}

function panel(parent, layout, read) {
  const box = add(parent, 'div', 'panel');
  box.dataset.layout = layout.name;
  add(box, 'h3', '', layout.name);
  add(box, 'p', 'hint', read.cost);
  return box;
}

function drawPages(box, layout, read) {
  if (read.pages.length === 0) {
    add(box, 'span', 'hint', layout.columns.length ? 'No column is needed.' : 'A row file has no pages to skip.');
  }
  const map = add(box, 'div', 'map');
  for (const [column, fates] of read.pages) {
    const places = layout.columns.find(each => each.name === column).cells;
    add(map, 'span', 'label', column);
    const row = add(map, 'span', fates.length > 48 ? 'pages dense' : 'pages');
    row.dataset.column = column;
    [...fates].forEach((fate, index) => {
      const [look, reason] = FATES[fate] || ['skipped', 'skipped: ' + data.reasons[fate]];
      add(row, 'i', 'cell ' + look).title = `${column}, ${places[index]}\n${reason}`;
    });
  }
}

function drawRequests(box, layout, read) {
  const plot = add(box, 'div', 'plot');
  read.requests.forEach(([number, offset, length, purpose, column], index) => {
    const mark = add(plot, 'i', 'cell ' + (purpose === 'data' ? 'matched' : 'vain'));
    mark.style.left = `min(${100 * offset / layout.bytes}%, 100% - 4px)`;
    mark.style.width = `${100 * length / layout.bytes}%`;
    mark.style.top = `${100 * index / read.requests.length}%`;
    mark.style.height = `${90 / read.requests.length}%`;
    mark.title = `request ${number}: ${purpose} ${column}\n${length} bytes at ${offset}`;
  });
}

function draw() {
  document.getElementById('sql').textContent = query.selectedOptions[0].dataset.sql;
  for (const [id, drawOne] of [['maps', drawPages], ['requests', drawRequests]]) {
    const parent = document.getElementById(id);
    parent.replaceChildren();
    // Layouts with pages come first, so that their maps stand side by side.
    for (const layout of [...data.layouts].sort((a, b) => !a.columns.length - !b.columns.length)) {
      const read = layout.reads[query.value + ' ' + reader.value];
      drawOne(panel(parent, layout, read), layout, read);
    }
  }
}

function sortBy(heading) {
  const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  const body = heading.closest('table').tBodies[0];
  const order = (a, b) => 'key' in a.dataset ? a.dataset.key - b.dataset.key : a.textContent.localeCompare(b.textContent);
  body.append(...[...body.rows].sort((a, b) => sign * order(a.cells[heading.cellIndex], b.cells[heading.cellIndex])));
  [...heading.parentNode.cells].forEach(other => other.removeAttribute('aria-sort'));
  heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
}

// The address keeps the choice, as in report.html#query=march&reader=skip.
const chosen = new URLSearchParams(location.hash.slice(1));
for (const select of [query, reader]) {
  if ([...select.options].some(option => option.value === chosen.get(select.id))) {
    select.value = chosen.get(select.id);
  }
  select.onchange = () => {
    location.hash = new URLSearchParams({query: query.value, reader: reader.value});
    draw();
  };
}
document.querySelectorAll('.sortable th').forEach(heading => heading.onclick = () => sortBy(heading));
draw();
