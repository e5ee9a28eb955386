/* The report's two views: the overview, and one function.  Text from the profile only ever becomes
   text nodes.  */
'use strict';
/* global drawFlowGraph, ENTRY, EXIT */

const PAGE_ROWS = 100, BARS = 8, TRACES = 8, USUAL_BLOCKS = 150;

const byId = id => document.getElementById(id);
const [totals, ...functions] = JSON.parse(byId('profile').textContent);
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const whole = number => number.toLocaleString('en');
const brief = new Intl.NumberFormat('en', {notation : 'compact', maximumSignificantDigits : 3}).format;
const percent = (part, all) => `${(all ? 100 * part / all : 0).toFixed(1)}%`;
const heat = (count, most) => count ? 0.08 + 0.92 * Math.sqrt(count / most) : 0;

function element(tag, properties, ...children)
{
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
}

function fill(node, children)
{
    node.replaceChildren();
    children.forEach(child => node.append(child));
}

const link = fn => element('a', {href : `#${fn.index}`}, fn.demangled);
const cell = (className, ...children) => element('td', {className}, ...children);
const differs = fn => fn.status === 'changed' || fn.status === 'other options';
const statusOf = fn => differs(fn) ? `${fn.status}, ${percent(fn.recovered, 1)} recovered` : fn.status;

/* The overview.  */

const columns = [
    {title : 'Weight', key : fn => fn.weight, show : fn => percent(fn.weight, totals.weight)},
    {title : 'Entries', key : fn => fn.entry, show : fn => whole(fn.entry)},
    {title : 'Blocks run', key : fn => fn.blocks_run / (fn.blocks || 1), show : fn => `${fn.blocks_run} of ${fn.blocks}`},
    {title : 'Function', key : fn => fn.demangled, show : link, isText : true},
    {title : 'File', key : fn => fn.file, show : fn => fn.file, isText : true},
    ...totals.built ? [ {title : 'Profile', key : fn => fn.status, show : statusOf, isText : true} ] : []
];
const list = {column : columns[0], direction : -1, limit : PAGE_ROWS};

function showList()
{
    const words = byId('search').value.toLowerCase().split(/\s+/), {column, direction} = list;
    const found = functions.filter(fn => words.every(word => fn.words.includes(word)));
    found.sort((a, b) => direction * ((column.key(a) > column.key(b)) - (column.key(a) < column.key(b))) || b.weight - a.weight);
    fill(byId('functions').tBodies[0],
         found.slice(0, list.limit).map(fn => element('tr', {}, ...columns.map(each => cell(each.isText ? '' : 'number', each.show(fn))))));
    for (const each of columns)
        each.heading.setAttribute('aria-sort', each !== column ? 'none' : direction > 0 ? 'ascending' : 'descending');
    byId('found').textContent = `${whole(found.length)} of ${whole(functions.length)}`;
    byId('more').hidden = found.length <= list.limit;
}

function showBars(id, items)
{
    const top = items.filter(item => item[1]).sort((a, b) => b[1] - a[1]).slice(0, BARS);
    for (const [label, weight] of top)
        byId(id).append(element('span', {className : 'number'}, percent(weight, totals.weight)),
                        element('span', {className : 'bar', style : `--level: ${weight / top[0][1]}`}, label()));
}

function builtFigures()
{
    const current = functions.filter(fn => fn.status !== 'superseded');
    const share = of => percent(sum(current, fn => fn.weight * of(fn)), sum(current, fn => fn.weight));
    return [
        [ share(fn => fn.status === 'exact'), 'of the weight applied exactly' ],
        [ share(fn => differs(fn) && fn.recovered), 'recovered' ],
        [ share(fn => fn.status === 'changed' ? 1 - fn.recovered : fn.status === 'removed'), 'stale' ],
        [ share(fn => fn.status === 'other options' && 1 - fn.recovered), 'lost to other options' ]
    ];
}

function startOverview()
{
    const seen = totals.samples ? 'were seen' : 'ran';
    const figures = [
        totals.samples ? [ whole(totals.samples), 'samples: counts are estimates' ] : [ whole(totals.runs), 'runs' ],
        [ brief(totals.weight), 'blocks executed' ], [ whole(sum(functions, fn => fn.hot)), 'functions hold 99% of that' ],
        [ percent(sum(functions, fn => fn.weight > 0), functions.length), `of the functions ${seen}` ],
        [ percent(sum(functions, fn => fn.blocks_run), sum(functions, fn => fn.blocks)), `of the blocks ${seen}` ],
        ...totals.built ? builtFigures() : []
    ];
    fill(byId('totals'), figures.map(([ figure, what ]) => element('div', {}, element('b', {}, figure), what)));

    const files = new Map();
    functions.forEach(fn => files.set(fn.file, (files.get(fn.file) || 0) + fn.weight));
    const search = file => () => {
        byId('search').value = file;
        showList();
    };
    showBars('by-function', functions.map(fn => [() => link(fn), fn.weight]));
    showBars('by-file', [...files ].map(([ file, weight ]) => [() => element('a', {href : '#', onclick : search(file)}, file), weight]));

    for (const column of columns) {
        const onclick = () => {
            list.direction = list.column === column ? -list.direction : column.isText ? 1 : -1;
            list.column = column;
            showList();
        };
        column.heading = element('th', {className : column.isText ? '' : 'number'}, element('button', {onclick}, column.title));
        byId('functions').tHead.rows[0].append(column.heading);
    }
    byId('search').oninput = showList;
    byId('more').onclick = () => {
        list.limit *= 4;
        showList();
    };
    showList();
}

/* One function.  */

function reveal(pane, node)
{
    if (!node)
        return;
    const inner = node.getBoundingClientRect(), outer = pane.getBoundingClientRect();
    if (inner.top < outer.top || inner.bottom > outer.bottom - 40)
        pane.scrollTop += inner.top - outer.top - 60;
    if (pane.id === 'graph' && (inner.left < outer.left || inner.right > outer.right))
        pane.scrollLeft += inner.left - outer.left - 60;
}

/* Marks BLOCKS in the graph, the arcs between them, and their lines.  */
function mark(fn, blocks, button)
{
    const chosen = new Set(blocks), arcs = new Set(blocks.map((block, i) => `${blocks[i - 1]} ${block}`));
    const lines = new Set((fn.marks || []).filter(([ block ]) => chosen.has(block)).map(([, line ]) => line));
    for (const node of byId('function').querySelectorAll('[data-block], [data-arc], [data-line]')) {
        const {block, arc, line} = node.dataset;
        node.classList.toggle('marked', chosen.has(+block) || arcs.has(arc) || lines.has(+line));
    }
    byId('traces').querySelectorAll('button').forEach(each => each.setAttribute('aria-pressed', each === button));
    reveal(byId('source'), byId('source').querySelector('.marked'));
    reveal(byId('graph'), byId('graph').querySelector('g.marked'));
}

function showSource(fn)
{
    if (fn.problem)
        return fill(byId('source'), [ element('p', {}, `The source ${fn.problem}, so it is not shown.`) ]);
    const margins = new Map(fn.rows.map(([ line, ...rest ]) => [line, rest]));
    const most = fn.rows.reduce((a, row) => Math.max(a, row[1]), 1), table = element('table', {});
    fn.text.split('\n').forEach((text, i) => {
        const line = fn.first + i, [ count, ...notes ] = margins.get(line) || [];
        const shown = count === undefined ? '' : fn.estimated ? `~${brief(count)}` : count ? whole(count) : 'never';
        const note = Object.assign(cell('note', notes.join('\n')), {title : notes.join('\n')});
        const row = element('tr', {className : count === 0 ? 'never' : 'heat', style : `--level: ${heat(count, most)}`},
                            cell('number', shown), note, cell('number faint', line), cell('', text));
        row.dataset.line = line;
        row.onclick = () => count === undefined || mark(fn, fn.marks.filter(each => each[1] === line).map(([ block ]) => block));
        table.append(row);
    });
    fill(byId('source'), [ table ]);
}

function showGraph(fn, limit)
{
    if (!fn.weight)
        return fill(byId('graph'), [ element('p', {}, fn.estimated ? 'No sample fell in it.' : 'It never ran.') ]);
    const lines = new Map([...fn.marks || []].reverse()), most = fn.counts.reduce((a, b) => Math.max(a, b));
    const heaviest = [...fn.counts.keys() ].slice(2).sort((a, b) => fn.counts[b] - fn.counts[a]).slice(0, limit);
    const describe = block => [block === ENTRY ? 'entry' : block === EXIT ? 'exit' : lines.has(block) ? `line ${lines.get(block)}` : `block ${block}`,
                               brief(fn.counts[block]), block > EXIT ? heat(fn.counts[block], most) : 0];
    const all = element('button', {onclick : () => showGraph(fn, Infinity)}, 'Show all');
    fill(byId('graph'), [
        ...heaviest.length < fn.blocks ? [ element('p', {}, `The heaviest ${limit} of ${whole(fn.blocks)} blocks. `, all) ] : [],
        drawFlowGraph(fn, [ ENTRY, EXIT, ...heaviest ], describe, block => mark(fn, [ block ]))
    ]);
}

function showTraces(fn)
{
    const traces = (fn.traces || []).map(blocks => [blocks, sum(blocks, block => fn.counts[block])]);
    const buttons = traces.filter(trace => trace[1] >= fn.weight / 100).sort((a, b) => b[1] - a[1]).slice(0, TRACES).map(([ blocks, weight ]) => {
        const button = element('button', {}, `${percent(weight, fn.weight)} in ${blocks.length} block${blocks.length > 1 ? 's' : ''}`);
        button.onclick = () => mark(fn, blocks, button);
        return button;
    });
    fill(byId('traces'), buttons.length ? [ 'Hot traces: ', ...buttons ] : []);
    buttons.slice(0, 1).forEach(button => button.click());
}

function showLists(fn)
{
    const calls = pairs => [...pairs].sort((a, b) => b[1] - a[1]).map(([ index, count ]) => [link(functions[index]), ` ${whole(count)}`]);
    const values = (fn.sites || []).filter(site => site.values.length).sort((a, b) => b.total - a.total).map(site => {
        const found = (fn.marks || []).find(([ block ]) => block === site.block);
        const where = site.name ? `argument ${site.name}` : `${site.kind} ${found ? `from line ${found[1]}` : `in block ${site.block}`}`;
        return [ `${where}: ${site.values.map(each => `${each.value} (${percent(each.count, site.total)})`).join(', ')}` ];
    });
    const remarks = (fn.remarks || []).map(([ line, text ]) => [element('span', {className : 'faint'}, line ? `line ${line}: ` : ''), text]);
    fill(byId('lists'), [
        [ 'Callers', calls(fn.callers) ], [ 'Callees', calls(fn.calls) ], [ 'Values', values ], [ 'What the passes did', remarks ]
    ].filter(([, items ]) => items.length).map(([ title, items ]) => {
        const entries = element('ul', {});
        fill(entries, items.map(item => element('li', {}, ...item)));
        return element('section', {}, element('h3', {}, title), entries);
    }));
}

function showView()
{
    const fn = /^#\d+$/.test(location.hash) && functions[location.hash.slice(1)];
    const before = byId('name').dataset.index;
    byId('overview').hidden = Boolean(fn);
    byId('function').hidden = !fn;
    document.title = `${fn ? fn.demangled : totals.title} – arcprof`;
    if (!fn)
        return byId('functions').querySelectorAll(`a[href="#${before}"]`).forEach(each => each.focus());
    byId('name').textContent = fn.demangled;
    byId('name').dataset.index = fn.index;
    byId('facts').textContent = [
        `${fn.file}:${fn.first || fn.line}`, `${percent(fn.weight, totals.weight)} of the weight`, `entered ${whole(fn.entry)} times`,
        `${fn.blocks_run} of ${fn.blocks} blocks ran`, ...fn.status ? [ `profile: ${statusOf(fn)}` ] : []
    ].join(' · ');
    showSource(fn);
    showGraph(fn, USUAL_BLOCKS);
    showTraces(fn);
    showLists(fn);
    byId('name').focus();
}

/* The arrows move among the listed functions, or among the graph's blocks.  */
function takeKey(event)
{
    const focus = document.activeElement, step = {ArrowDown : 1, ArrowUp : -1}[event.key];
    const inGraph = byId('graph').contains(focus), isListed = !byId('overview').hidden;
    if (event.ctrlKey || event.altKey || event.metaKey)
        return;
    if (event.key === 'Escape' && !isListed) {
        location.hash = '';
    } else if (event.key === '/' && focus !== byId('search')) {
        byId('name').dataset.index = location.hash = '';
        showView();
        byId('search').select();
        byId('search').focus();
    } else if (event.key === 'Enter' && focus === byId('search')) {
        byId('functions').querySelectorAll('tr:first-child a').forEach(each => each.click());
    } else if (step && (isListed || inGraph)) {
        const stops = [...inGraph ? byId('graph').querySelectorAll('g') : byId('functions').querySelectorAll('a') ];
        (stops[stops.indexOf(focus) + step] || focus).focus();
    } else {
        return;
    }
    event.preventDefault();
}

functions.forEach((fn, index) => Object.assign(fn, {index, callers : [], words : `${fn.demangled} ${fn.name} ${fn.file} ${fn.status || ''}`.toLowerCase()}));
functions.forEach(fn => fn.calls.forEach(([ callee, count ]) => functions[callee].callers.push([ fn.index, count ])));
byId('title').textContent = totals.title;

const darkness = matchMedia('(prefers-color-scheme: dark)');
darkness.onchange = () => document.documentElement.classList.toggle('dark', darkness.matches);
darkness.onchange();
byId('theme').onclick = () => document.documentElement.classList.toggle('dark');
window.onhashchange = showView;
document.onkeydown = takeKey;
startOverview();
showView();
