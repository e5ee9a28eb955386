/* The code that never ran, and the comparison with a base. */
/* global totals, functions, hashOf, element, figures, sum, whole, percent, makeTable, functionColumns */
/* exported makeNeverView, makeComparison, shareInBase, changeOfShare */

function makeNeverView()
{
    const ran = fn => fn.entries > 0 || fn.weight > 0;
    const rows = functions.filter(fn => fn.status !== 'superseded' && (fn.problem ? fn.blocks_run < fn.blocks : fn.lines_never));
    const atFirstGap = fn => element('a', {href: hashOf('function', fn, ran(fn) && fn.first + fn.first_never)}, fn.demangled);
    return {
        title: 'Never ran',
        node: element('div', {},
            figures([[whole(sum(rows, fn => !ran(fn))), 'functions never ran'], [whole(sum(rows, ran)), 'ran only in part'],
                     [percent(sum(rows, fn => fn.lines_never), sum(functions, fn => fn.lines)), 'of the lines never ran']]),
            totals.samples > 0 && element('p', {}, 'The profile is from samples, so this code may still have run.'),
            makeTable({
                rows, pageRows: 100, search: 'Name or file',
                filters: [['All', () => true], ['Whole functions', fn => !ran(fn)],
                          ['Whole functions whose caller ran', fn => !ran(fn) && fn.caller_ran],
                          ['Parts of functions that ran', ran], ['Parts of hot functions', fn => fn.hot]],
                columns: [
                    {title: 'Lines never run', key: fn => fn.lines_never, show: fn => fn.problem ? '' : `${fn.lines_never} of ${fn.lines}`},
                    {title: 'Blocks never run', key: fn => fn.blocks - fn.blocks_run},
                    {title: 'Entries', key: fn => fn.entries, show: fn => whole(fn.entries)},
                    {...functionColumns[0], show: atFirstGap}, functionColumns[1]
                ]
            }))
    };
}

const shareInBase = fn => fn.base_weight / (totals.base.weight || 1);
const changeOfShare = fn => (fn.weight || 0) / (totals.weight || 1) - shareInBase(fn);

function makeComparison()
{
    const {title, overlap, gone} = totals.base;
    const rows = [...functions.filter(fn => fn.weight || fn.base_weight), ...gone];
    const moved = fn => Math.max(fn.moved || 0, Math.abs(changeOfShare(fn)));
    const change = fn => element('span', {className: changeOfShare(fn) > 0 ? 'grew' : 'shrank'},
                                 changeOfShare(fn) > 0 && '+', percent(changeOfShare(fn), 1));
    return {
        title: 'Comparison',
        node: element('div', {}, element('h2', {}, `${totals.title} against its base, ${title}`),
            figures([[percent(overlap, 1), 'overlap'], [percent(sum(gone, shareInBase), 1), 'of the base is in functions that are gone']]),
            makeTable({
                rows, pageRows: 100, search: 'Name or file',
                columns: [
                    {title: 'Moved', key: moved, show: fn => percent(moved(fn), 1),
                     hint: 'The weight that moved into the function, out of it, or among its blocks'},
                    {title: 'Change', key: changeOfShare, show: change},
                    {title: 'Base', key: shareInBase, show: fn => percent(shareInBase(fn), 1)},
                    {title: 'Now', key: fn => fn.weight || 0, show: fn => fn.index >= 0 ? percent(fn.weight, totals.weight) : 'gone'},
                    ...functionColumns
                ]
            }))
    };
}
