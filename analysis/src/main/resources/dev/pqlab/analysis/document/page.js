'use strict';
function sortBy(heading) {
  const sign = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  const body = heading.closest('table').tBodies[0];
  const order = (a, b) => 'key' in a.dataset ? a.dataset.key - b.dataset.key : a.textContent.localeCompare(b.textContent);
  body.append(...[...body.rows].sort((a, b) => sign * order(a.cells[heading.cellIndex], b.cells[heading.cellIndex])));
  [...heading.parentNode.cells].forEach(other => other.removeAttribute('aria-sort'));
  heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
}

// Where the browser refuses the clipboard, the text is left selected for the user to copy.
function copy(button) {
  const code = button.nextElementSibling;
  getSelection().selectAllChildren(code);
  navigator.clipboard?.writeText(code.textContent).then(() => button.textContent = 'Copied', () => {});
}

document.querySelectorAll('.sortable th:has(button)').forEach(heading => heading.onclick = () => sortBy(heading));
document.querySelectorAll('button.copy').forEach(button => button.onclick = () => copy(button));
