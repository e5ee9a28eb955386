/* The overview: totals, what is left to gain, and every function. */
/* global totals, functions, remarkOf, INDIRECT, element, link, section, figures, remarkElement, sum, whole,
   brief, percent, share, differs, statusOf, makeTable, functionColumns */
/* exported makeOverview */

const BARS = 8, GAIN_ROWS = 5;

function overviewFigures()
{
    const seen = totals.samples ? 'were seen' : 'ran', current = functions.filter(fn => fn.status !== 'superseded');
    const weighed = of => percent(sum(current, fn => fn.weight * of(fn)), sum(current, fn => fn.weight));
    return figures([
        totals.samples ? [whole(totals.samples), 'samples: counts are estimates'] : [whole(totals.runs), totals.runs === 1 ? 'run' : 'runs'],
        [brief(totals.weight), 'blocks executed'], [whole(sum(functions, fn => fn.hot)), 'functions hold 99% of that'],
        [percent(sum(current, fn => fn.weight > 0 || fn.entries > 0), current.length), `of the functions ${seen}`],
        [percent(sum(current, fn => fn.blocks_run), sum(current, fn => fn.blocks)), `of the blocks ${seen}`],
        ...totals.built ? [
            [weighed(fn => fn.status === 'exact'), 'of the weight applied exactly'],
            [weighed(fn => differs(fn) && fn.recovered), 'recovered'],
            [weighed(fn => fn.status === 'changed' ? 1 - fn.recovered : fn.status === 'removed'), 'stale'],
            [weighed(fn => fn.status === 'other options' && 1 - fn.recovered), 'lost to other options']
        ] : []
    ]);
}

/* Each item is a weight and a function that makes its label. */
function bars(title, items)
{
    const top = items.filter(item => item[0]).sort((a, b) => b[0] - a[0]).slice(0, BARS);
    return section(title, element('div', {className: 'bars'}, top.map(([weight, label]) => [
        element('span', {className: 'number'}, share(weight)),
        element('span', {className: 'bar', style: `--level: ${weight / top[0][0]}`}, label())
    ])));
}

function ranking(title, explanation, columns, rows)
{
    return section(title, element('p', {className: 'faint'}, rows.length ? explanation : 'None.'),
                   rows.length > 0 && makeTable({columns, rows, pageRows: GAIN_ROWS}));
}

const placeColumn = title => ({title, key: row => row.fn.demangled, show: row => link(row.fn, row.line), isText: true});
const crossing = row => row.crosses > 0 && element('span', {className: 'tag'}, 'crosses a module');

function callsLeft()
{
    const counts = {title: 'Calls', key: row => row.count, show: row => whole(row.count)};
    if (totals.calls_left)
        return ranking('Hot calls that stayed out of line', 'By the remarks in the binaries.', [
            counts, placeColumn('From'),
            {title: 'Why', key: row => row.remedy, show: row => remarkElement(row, ' ', crossing(row)), isText: true}
        ], totals.calls_left.map(remarkOf));
    return ranking('Hot calls', 'Give the report the optimised binaries, to see which of these stayed out of line, and why.', [
        counts, placeColumn('From'),
        {title: 'To', key: row => row.callee.demangled, isText: true,
         show: row => [link(row.callee), row.kind === INDIRECT && ' through a pointer', ' ', crossing(row)]}
    ], totals.hot_calls.map(([fn, line, callee, kind, count, crosses]) =>
                                ({fn: functions[fn], line, callee: functions[callee], kind, count, crosses})));
}

function hardBranches()
{
    return ranking('Hot branches that are hard to predict',
                   'By how often each left its commonest way. It is mispredicted about that often, unless it follows a pattern.', [
        {title: 'Other ways', key: row => row.missed, show: row => whole(row.missed)},
        {title: 'Share', key: row => row.missed / row.count, show: row => percent(row.missed, row.count)},
        placeColumn('At'),
        {title: 'Test', key: row => row.text, isText: true,
         show: row => [element('code', {}, row.text.trim()), element('span', {className: 'note'}, row.ways)]}
    ], totals.branches.map(([fn, line, count, missed, ways, text]) => ({fn: functions[fn], line, count, missed, ways, text})));
}

function staleCode()
{
    const isEdited = fn => String(fn.problem).includes('changed');
    const isStale = fn => totals.built ? !['exact', 'superseded'].includes(fn.status) : isEdited(fn);
    const lost = fn => fn.weight * (1 - fn.recovered);
    return ranking('Hot code with a stale profile', 'Train again. Code that was never offered it is built without the profile, or is in a binary that the report was not given.', [
        ...totals.built ? [{title: 'Lost', key: lost, show: fn => share(lost(fn))}] : [],
        {title: 'Weight', key: fn => fn.weight, show: fn => share(fn.weight)}, ...functionColumns,
        {title: 'Profile', key: fn => statusOf(fn) || `the source ${fn.problem}`, isText: true}
    ], functions.filter(fn => fn.hot && isStale(fn)));
}

function makeOverview()
{
    const list = makeTable({
        rows: functions, pageRows: 100, search: 'Name, file or status',
        columns: [
            {title: 'Weight', key: fn => fn.weight, show: fn => fn.checksum ? share(fn.weight) : 'inlined'},
            {title: 'Entries', key: fn => fn.entries, show: fn => whole(fn.entries)},
            {title: 'Blocks run', key: fn => fn.blocks_run / (fn.blocks || 1), show: fn => fn.blocks > 0 && `${fn.blocks_run} of ${fn.blocks}`},
            ...functionColumns, ...totals.built ? [{title: 'Profile', key: statusOf, isText: true}] : []
        ]
    });
    const files = new Map(), input = list.querySelector('input');
    functions.forEach(fn => files.set(fn.file, (files.get(fn.file) || 0) + fn.weight));
    const searchFor = value => event => {
        event.preventDefault();
        Object.assign(input, {value}).oninput();
        input.focus();
        input.scrollIntoView();
    };
    return {
        title: totals.title,
        node: element('div', {}, overviewFigures(),
            element('div', {className: 'columns'}, bars('Heaviest functions', functions.map(fn => [fn.weight, () => link(fn)])),
                    bars('Heaviest files', [...files].map(
                        ([file, weight]) => [weight, () => element('a', {href: '#overview', onclick: searchFor(file)}, file)]))),
            element('h2', {}, 'What is left to gain'), callsLeft(), hardBranches(), staleCode(),
            element('section', {ariaLabel: 'Functions', className: 'tall'}, element('h2', {}, 'Functions'), list))
    };
}
