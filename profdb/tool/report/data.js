/* The profile, as overview.c and details.c write it.  The page's scripts are joined into one, in the
   order of page.c. */
'use strict';
/* exported totals, functions, detailsOf, readCalls, readRemarks, remarkOf, hashOf, findFunction,
   DIRECT, INDIRECT, GUESSED, INLINED_EARLY, DECLINED, INLINED, INLINED_BY_GCC, NOT_INLINED, append */

const DIRECT = 0, INDIRECT = 1, GUESSED = 2, INLINED_EARLY = 3;
const DECLINED = 1, INLINED = 2, INLINED_BY_GCC = 3, NOT_INLINED = 4;

const linesOf = id => document.getElementById(id).textContent.trim().split('\n');
const [totals, functions] = linesOf('summary').map(line => JSON.parse(line));

/* Returns a function that calls COMPUTE once. */
function once(compute)
{
    let result;
    return () => result || (result = compute());
}

function append(map, key, item)
{
    if (!map.has(key))
        map.set(key, []);
    map.get(key).push(item);
}

const usual = {
    weight: 0, base_weight: 0, moved: 0, entries: 0, inlined_entries: 0, blocks: 0, blocks_run: 0, hot: 0,
    lines: 0, lines_never: 0, first_never: 0, caller_ran: 0, recovered: 0, status: '', checksum: '',
    inclusive: 0, from_root: 0
};
const namesakes = new Map();
functions.forEach((fn, index) => {
    Object.setPrototypeOf(fn, usual);
    fn.index = index;
    fn.demangled = fn.demangled || fn.name;
    append(namesakes, fn.name, fn);
});

const detailLines = once(() => linesOf('details'));
const detailsOf = fn => JSON.parse(detailLines()[2 + fn.index]);

/* A call's caller is the function whose text has it.  Its owner is the one whose graph has it, after
   early inlining.  This also gives the functions their inclusive weights. */
const readCalls = once(() => {
    const {calls, weights} = JSON.parse(detailLines()[0]);
    const found = {byOwner: new Map(), byCaller: new Map(), byCallee: new Map()};
    for (const [index, inclusive, from_root] of weights)
        Object.assign(functions[index], {inclusive, from_root});
    for (const [owner, caller, line, callee, kind, count, weight] of calls) {
        const call = {owner: functions[owner], caller: functions[caller], callee: functions[callee], line, kind, count, weight};
        append(found.byOwner, call.owner, call);
        append(found.byCaller, call.caller, call);
        append(found.byCallee, call.callee, call);
    }
    return found;
});

function remarkOf([fn, line, compiled, callee, kind, count, crosses, text, remedy])
{
    return {fn: functions[fn], line, compiled: functions[compiled - 1], callee: functions[callee - 1], kind, count, crosses, text, remedy};
}

const readRemarks = once(() => {
    const found = {byFunction: new Map(), byCompiled: new Map(), byCallee: new Map()};
    for (const remark of JSON.parse(detailLines()[1]).map(remarkOf).sort((a, b) => b.count - a.count)) {
        append(found.byFunction, remark.fn, remark);
        append(found.byCompiled, remark.compiled, remark);
        append(found.byCallee, remark.callee, remark);
    }
    return found;
});

/* Tells apart the functions of one name and file: bodies, or overloads that were only inlined. */
const tieBreakerOf = fn => fn.checksum || String(fn.line);

/* A link names a function, and a line by its distance from the first, so that it outlasts the report. */
function hashOf(view, fn, line)
{
    const hasTwin = namesakes.get(fn.name).some(other => other !== fn && other.file === fn.file);
    const parts = [fn.name, fn.file, ...hasTwin ? [tieBreakerOf(fn)] : []];
    return `#${view}/${parts.map(encodeURIComponent).join('/')}${line && fn.first ? `+${line - fn.first}` : ''}`;
}

/* A file may have moved, but among several of one name no other will do. */
function findFunction(name, file, tieBreaker)
{
    const baseName = path => String(path).split('/').pop();
    const all = [...namesakes.get(name) || []].sort((a, b) => b.weight - a.weight);
    return all.find(fn => fn.file === file && tieBreakerOf(fn) === tieBreaker) || all.find(fn => fn.file === file) ||
           all.find(fn => !file || baseName(fn.file) === baseName(file));
}
