/* The pane that holds a function's source, with its counts, calls and remarks. */
/* global totals, readCalls, readRemarks, append, GUESSED, element, button, link, remarkElement, greatest, whole, brief, heat, reveal */
/* exported makeSourcePane, countText */

const REMARKS_ON_A_LINE = 3, CALLEES_ON_A_LINE = 4;

const countText = (fn, count) => count === undefined ? '' : fn.estimated ? `~${brief(count)}` : count ? whole(count) : 'never';

/* The busiest are shown, and the others are a press away. */
function remarkRow(fn, remarks, span)
{
    const all = remarks.map(remark => remarkElement(
        remark, remark.compiled && remark.compiled !== fn && !remark.callee && [', in ', link(remark.compiled)]));
    const rest = all.splice(REMARKS_ON_A_LINE);
    return element('tr', {className: 'remarks'}, element('td', {colSpan: span}), element('td', {}, all,
        rest.length > 0 && element('details', {}, element('summary', {}, `${rest.length} more`), rest)));
}

function calleeLinks(calls)
{
    const callees = new Set(calls.filter(call => call.kind !== GUESSED).sort((a, b) => b.count - a.count).map(call => call.callee));
    return [...callees].slice(0, CALLEES_ON_A_LINE).map(
        callee => element('span', {className: 'note'}, '→ ', link(callee)));
}

/* CHOOSE is called with the row that is pressed.  Returns the node, and MARK, which takes a list of rows, and the one to show. */
function makeSourcePane(fn, details, choose)
{
    const pane = element('div', {className: 'pane', tabIndex: 0, ariaLabel: 'Source'});
    if (fn.problem) {
        pane.append(element('p', {}, `The source ${fn.problem}, so it is not shown.`));
        return {node: element('section', {className: 'source'}, pane), mark: () => {}};
    }
    const byRow = rows => new Map((rows || []).map(([row, ...rest]) => [row, rest]));
    const margins = byRow(details.rows), before = byRow(details.base_rows), calls = new Map(), remarks = new Map();
    (readCalls().byCaller.get(fn) || []).forEach(call => append(calls, call.line, call));
    (readRemarks().byFunction.get(fn) || []).forEach(remark => append(remarks, remark.line, remark));
    const most = greatest(details.rows, row => row[1]), table = element('table', {}), gaps = [];
    const cell = (className, ...children) => element('td', {className}, ...children);
    if (totals.base)
        table.append(element('tr', {}, ['Base', 'Now'].map(title => element('th', {className: 'number'}, title))));

    let last;
    const lines = details.text.split('\n').map((text, row) => {
        const line = fn.first + row, [count, ...notes] = margins.get(row) || [];
        const node = element('tr', {className: count === 0 ? 'never' : 'heat', style: `--level: ${heat(count, most)}`, onclick: () => choose(row)},
            totals.base && cell('number faint', countText(fn, (before.get(row) || [])[0])),
            cell('number', countText(fn, count)), cell('number faint', line),
            cell('', text, notes.map(note => element('span', {className: 'note'}, note)), calleeLinks(calls.get(line) || [])));
        table.append(node);
        if (remarks.has(line))
            table.append(remarkRow(fn, remarks.get(line), totals.base ? 3 : 2));
        if (count === 0 && last !== 0)
            gaps.push(row);
        last = count === undefined ? last : count;
        return node;
    });
    pane.append(table);

    let shown = -1;
    function mark(rows, first = rows[0])
    {
        const chosen = new Set(rows);
        lines.forEach((node, row) => node.classList.toggle('marked', chosen.has(row)));
        reveal(pane, lines[shown = first]);
    }
    const nextGap = () => choose([...gaps.filter(row => row > shown), ...gaps][0]);
    const toggle = element('input', {type: 'checkbox', checked: true, onchange: () => table.classList.toggle('bare')});
    return {
        mark,
        node: element('section', {className: 'source'},
            element('p', {className: 'tools'}, gaps.length > 0 && button('Next that never ran', nextGap),
                    remarks.size > 0 && element('label', {}, toggle, ' Remarks')), pane)
    };
}
