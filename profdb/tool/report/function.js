/* The view of one function. */
/* global totals, detailsOf, readCalls, readRemarks, hashOf, append, DIRECT, INDIRECT, GUESSED, INLINED_EARLY, INLINED, NOT_INLINED,
   element, button,
   link, section, remarkElement, sum, whole, percent, share, statusOf, makeTable, makeGraphPane, makeSourcePane, countText,
   shareInBase */
/* exported makeFunctionView */

const HOT_LINES = 10, HOT_TRACES = 8, LIST_ROWS = 8;

const callKinds = {
    [DIRECT]: '', [INDIRECT]: 'through a pointer', [GUESSED]: 'through a pointer, guessed by its type', [INLINED_EARLY]: 'inlined early'
};

function functionFacts(fn)
{
    const facts = [
        `${fn.file}:${fn.line}`, fn.checksum && `${share(fn.weight)} of the weight`,
        totals.base && fn.checksum && `${percent(shareInBase(fn), 1)} in the base`,
        fn.inclusive > 0 && element('a', {href: hashOf('flame', fn)}, `${share(fn.inclusive)} with its calls`),
        `entered ${whole(fn.entries)} times`, fn.checksum && `${fn.blocks_run} of ${fn.blocks} blocks ran`,
        fn.status && `profile: ${statusOf(fn)}`
    ].filter(Boolean);
    return element('p', {className: 'faint'}, facts.map((fact, i) => [i > 0 && ' · ', fact]));
}

/* One sentence on what became of the calls of FN. */
function inliningSummary(fn)
{
    const remarks = (readRemarks().byCallee.get(fn) || []).filter(remark => remark.kind >= INLINED);
    const left = sum(remarks, remark => remark.kind === NOT_INLINED && remark.count), late = sum(remarks, remark => remark.count) - left;
    const parts = [
        fn.inlined_entries > 0 && `${whole(fn.inlined_entries)} were inlined early, as GCC does before any profile with what is small or must be inlined`,
        late > 0 && `${whole(late)} were inlined with the profile`, left > 0 && `${whole(left)} stayed out of line`
    ].filter(Boolean);
    return parts.length > 0 && element('p', {}, `Of its calls, ${parts.join('; ')}.`);
}

/* Each block's count is spread over its lines.  A function with no blocks of its own has only its lines' counts. */
function weighLines(details, rowsOf)
{
    const weights = new Map(details.counts ? [] : details.rows);
    for (const [block, rows] of rowsOf)
        for (const row of block > 1 ? rows : [])
            weights.set(row, (weights.get(row) || 0) + details.counts[block] / rows.length);
    return [...weights].filter(([, weight]) => weight).sort((a, b) => b[1] - a[1]);
}

/* A block that only jumps stands at the line before it; or, if ways meet there, at the line after. */
function placeEmptyBlocks(details, rowsOf)
{
    const before = new Map(), after = new Map(), found = [];
    for (const [from, to] of details.arcs || []) {
        append(before, to, from);
        append(after, from, to);
    }
    for (let block = 2; block < (details.counts || []).length; block++) {
        const isJoin = (before.get(block) || []).length > 1;
        let near = block;
        for (let steps = 0; steps < 8 && near !== undefined && !rowsOf.has(near); steps++)
            near = ((isJoin ? after : before).get(near) || [])[0];
        if (near !== block && rowsOf.has(near))
            found.push([block, rowsOf.get(near).slice(isJoin ? 0 : -1).slice(0, 1)]);
    }
    found.forEach(([block, rows]) => rowsOf.set(block, rows));
}

function callTable(title, calls, end)
{
    const places = new Map();
    for (const call of calls || []) {
        const key = `${call[end].index} ${end === 'caller' && call.line} ${call.kind}`, before = places.get(key) || {count: 0, weight: 0};
        places.set(key, {...call, count: call.count + before.count, weight: call.weight + before.weight});
    }
    const isEstimate = call => call.kind === INDIRECT || call.kind === GUESSED;
    const name = call => end === 'caller' ? link(call.caller, call.line) : link(call.callee);
    return places.size > 0 && section(title, makeTable({
        rows: [...places.values()], pageRows: LIST_ROWS,
        columns: [
            {title: 'Calls', key: call => call.count, show: call => (isEstimate(call) ? '~' : '') + whole(call.count)},
            {title: 'Weight', key: call => call.weight, show: call => call.weight > 0 && share(call.weight), hint: 'Of these calls, and all below them'},
            {title: 'Function', key: call => call[end].demangled, isText: true,
             show: call => [name(call), element('span', {className: 'faint'}, ' ', callKinds[call.kind])]}
        ]
    }));
}

function remarkTable(title, remarks)
{
    return remarks.length > 0 && section(title, makeTable({
        rows: remarks, pageRows: LIST_ROWS,
        columns: [
            {title: 'Calls', key: remark => remark.count, show: remark => remark.count > 0 && whole(remark.count)},
            {title: 'At', key: remark => remark.fn.demangled, show: remark => link(remark.fn, remark.line), isText: true},
            {title: 'Remark', key: remark => remark.text, show: remark => remarkElement(remark), isText: true}
        ]
    }));
}

function valueList(fn, details, rowsOf)
{
    const sites = (details.sites || []).filter(site => site.values.length).sort((a, b) => b.total - a.total);
    const where = site => site.name ? `argument ${site.name}`
        : `${site.kind} ${rowsOf.has(site.block) ? `from line ${fn.first + rowsOf.get(site.block)[0]}` : `in block ${site.block}`}`;
    return sites.length > 0 && section('Values', element('ul', {}, sites.map(site => element(
        'li', {}, `${where(site)}: ${site.values.map(each => `${each.value} (${percent(each.count, site.total)})`).join(', ')}`))));
}

function functionLists(fn, details, rowsOf)
{
    const {byCaller, byCallee} = readCalls(), remarks = readRemarks(), of = map => map.get(fn) || [];
    const outside = fn.entries - sum(of(byCallee), call => call.count);
    return [
        element('div', {className: 'columns'},
            callTable('Callers', byCallee.get(fn), 'caller') ||
                (outside > 0 && section('Callers', element('p', {}, 'Only code that has no profile.'))),
            callTable('Callees', byCaller.get(fn), 'callee'), valueList(fn, details, rowsOf)),
        remarkTable('What became of calls to it', of(remarks.byCallee)),
        remarkTable('Other remarks on its code', [...of(remarks.byFunction).filter(remark => !remark.line),
                                                  ...of(remarks.byCompiled).filter(remark => remark.fn !== fn)])
    ];
}

function makeFunctionView(fn, firstRow)
{
    readCalls();
    const details = detailsOf(fn), text = (details.text || '').split('\n'), rowsOf = new Map(), blocksOf = new Map();
    for (const [block, row] of details.marks || []) {
        append(rowsOf, block, row);
        append(blocksOf, row, block);
    }
    placeEmptyBlocks(details, rowsOf);
    const rowsOfAll = blocks => [...new Set(blocks.flatMap(block => rowsOf.get(block) || []))];
    const counts = new Map(details.rows), traceText = element('section', {className: 'trace pane', ariaLabel: 'Source of the trace', hidden: true});
    const graph = makeGraphPane(fn, details, rowsOf, block => mark([block], rowsOfAll([block])));
    const source = makeSourcePane(fn, details, chooseRow);

    function mark(blocks, rows, firstShown)
    {
        source.mark(rows, firstShown);
        graph.mark(blocks);
    }

    function chooseRow(row)
    {
        mark(blocksOf.get(row) || [], [row]);
        history.replaceState(history.state, '', hashOf('function', fn, fn.first + row));
    }

    const entry = (figure, row, onclick) => button(
        [element('span', {className: 'number'}, figure), element('span', {className: 'number faint'}, row >= 0 ? fn.first + row : ''),
         element('code', {}, (text[row] || '').trim())], onclick, {className: 'entry'});

    function chooseTrace(blocks, pressed)
    {
        const rows = rowsOfAll(blocks), isShown = pressed.ariaPressed !== 'true';
        traceButtons.forEach(each => each.ariaPressed = each === pressed && isShown);
        traceText.replaceChildren(...rows.map(row => entry(countText(fn, counts.get(row)), row, () => source.mark(rows, row))));
        traceText.hidden = !isShown || !rows.length;
        mark(blocks, rows);
    }

    const hotLines = weighLines(details, rowsOf), lineWeight = details.counts ? fn.weight : sum(hotLines, line => line[1]);
    const traces = (details.traces || []).map(blocks => [blocks, sum(blocks, block => details.counts[block])])
        .filter(([, weight]) => weight >= fn.weight / 100).sort((a, b) => b[1] - a[1]).slice(0, HOT_TRACES);
    const traceButtons = traces.map(([blocks, weight]) => Object.assign(
        entry(percent(weight, fn.weight), rowsOfAll(blocks)[0], event => chooseTrace(blocks, event.currentTarget)),
        {title: `${blocks.length} blocks`, ariaPressed: 'false'}));
    const heading = element('h2', {tabIndex: -1}, fn.demangled);
    return {
        title: fn.demangled,
        node: element('div', {}, heading, functionFacts(fn), inliningSummary(fn),
            element('div', {className: 'panes'},
                element('div', {className: 'side'},
                    hotLines.length > 0 && section('Hot lines', hotLines.slice(0, HOT_LINES).map(
                        ([row, weight]) => entry(percent(weight, lineWeight), row, () => chooseRow(row)))),
                    traces.length > 0 && section('Hot traces', traceButtons)),
                element('div', {className: 'middle'}, traceText, source.node), graph.node),
            functionLists(fn, details, rowsOf)),
        start: () => {
            heading.focus({preventScroll: true});
            if (firstRow < text.length)
                mark(blocksOf.get(firstRow) || [], [firstRow]);
            else if (traces.length)
                mark(traces[0][0], rowsOfAll(traces[0][0]), (hotLines[0] || [])[0]);
        }
    };
}
