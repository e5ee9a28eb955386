/* A table that can be sorted, searched and filtered, and that shows its rows a page at a time. */
/* global element, button, whole, fullLink, briefName */
/* exported makeTable, functionColumns */

const functionColumns = [
    {title: 'Function', key: fn => fn.demangled, show: fn => fn.index >= 0 ? fullLink(fn) : fn.demangled, isText: true},
    {title: 'File', key: fn => fn.file, isText: true}
];

/* 0 if QUERY is the whole of one of the function's names, 1 if it is the last part of one, and so on. */
function closeness(fn, query)
{
    const bare = briefName(fn.demangled), last = bare.split('::').pop(), lower = query.toLowerCase();
    return [[fn.name, fn.demangled, bare, fn.demangled.split('(')[0]].includes(query), last === query, last.toLowerCase() === lower,
            last.toLowerCase().startsWith(lower), true].indexOf(true);
}

/* A column has a title, a key for a row, and perhaps a way to show it.  The first column gives the order at the start.
   With SEARCH, the rows are functions.  A filter is a title and a test. */
function makeTable({columns, rows, pageRows, search, filters})
{
    const state = {column: columns[0], direction: -1, limit: pageRows, isByCloseness: true};
    const body = element('tbody', {}), status = element('span', {className: 'faint', role: 'status'});
    const more = button('Show more', () => update({limit: state.limit * 4}));
    const input = search && element('input', {type: 'search', placeholder: search, ariaLabel: search,
                                              oninput: () => update({limit: pageRows, isByCloseness: true})});
    const choice = filters && element('select', {ariaLabel: 'Filter', onchange: () => update({limit: pageRows})},
                                      filters.map(([title]) => element('option', {}, title)));
    const headings = columns.map(column => element('th', {className: column.isText ? '' : 'number', title: column.hint || ''},
        button(column.title, () => update({
            column, isByCloseness: false, direction: state.column === column ? -state.direction : column.isText ? 1 : -1
        }))));

    function find()
    {
        const query = input ? input.value.trim() : '', words = query.toLowerCase().split(/\s+/);
        const matches = fn => {
            fn.words = fn.words || `${fn.demangled} ${fn.name} ${fn.file} ${fn.status || ''}`.toLowerCase();
            return words.every(word => fn.words.includes(word));
        };
        const found = rows.filter(row => (!query || matches(row)) && (!choice || filters[choice.selectedIndex][1](row)))
            .map(row => ({row, key: state.column.key(row), rank: query && state.isByCloseness ? closeness(row, query) : 0}));
        found.sort((a, b) => a.rank - b.rank || state.direction * ((a.key > b.key) - (a.key < b.key)));
        return found.map(each => each.row);
    }

    function update(changes)
    {
        Object.assign(state, changes);
        const found = find();
        body.replaceChildren();
        for (const row of found.slice(0, state.limit))
            body.append(element('tr', {}, columns.map(
                column => element('td', {className: column.isText ? '' : 'number'}, (column.show || column.key)(row)))));
        headings.forEach((heading, i) => heading.setAttribute(
            'aria-sort', columns[i] !== state.column ? 'none' : state.direction > 0 ? 'ascending' : 'descending'));
        status.textContent = `${whole(found.length)} of ${whole(rows.length)}`;
        more.hidden = found.length <= state.limit;
    }

    function takeKey(event)
    {
        const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
        const stops = [input, ...[...body.rows].map(row => row.querySelector('a'))].filter(Boolean);
        const at = stops.findIndex(stop => stop === event.target || (stop !== input && stop.closest('tr').contains(event.target)));
        if (step && event.target !== choice && stops[at + step])
            stops[at + step].focus();
        else if (event.key === 'Enter' && event.target === input && stops[1])
            stops[1].click();
        else
            return;
        event.preventDefault();
    }

    update({});
    return element('div', {className: 'list', onkeydown: takeKey}, input && element('p', {}, input, ' ', choice, ' ', status),
                   element('table', {}, element('thead', {}, element('tr', {}, headings)), body), more);
}
