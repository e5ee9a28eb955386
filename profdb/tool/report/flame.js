/* The flame graph, of the whole program or from one function down.  inclusive.c says how the weights are
   estimated. */
/* global totals, functions, readCalls, hashOf, element, fullLink, briefName, sum, share, heat, shareInBase, changeOfShare */
/* exported makeFlameView */

const FRAME_HEIGHT = 20, LEAST_FRAME = 0.002, FRAME_DEPTH_LIMIT = 100;

/* Sums the weights of CALLS by one of their ends.  Heaviest first. */
function weightsBy(calls, end)
{
    const sums = new Map();
    for (const call of (calls || []).filter(each => each.weight))
        sums.set(call[end], (sums.get(call[end]) || 0) + call.weight);
    return [...sums].sort((a, b) => b[1] - a[1]);
}

function frameColour(fn)
{
    if (!totals.base)
        return {className: 'heat', level: 0.1 + 0.9 * heat(fn.weight, Math.max(fn.weight, totals.weight / 8))};
    const change = changeOfShare(fn);
    return {className: change < 0 ? 'chill' : 'heat', level: Math.min(1, Math.sqrt(10 * Math.abs(change)))};
}

function makeFrame(fn, weight, left, width, depth)
{
    const {className, level} = frameColour(fn);
    const facts = `${fn.demangled}: ${share(weight)} here with its calls; ${share(fn.weight)} by itself in all` +
                  (totals.base ? `, and ${(100 * shareInBase(fn)).toFixed(1)}% in the base` : '');
    return element('a', {
        href: hashOf(depth ? 'flame' : 'function', fn), className, title: facts, tabIndex: -1, below: [],
        style: `left: ${100 * left}%; width: ${100 * width}%; top: ${depth * FRAME_HEIGHT}px; --level: ${level}`
    }, briefName(fn.demangled));
}

/* Returns the frames; each has ABOVE and BELOW. */
function layFrames(top, roots, total, firstDepth)
{
    const frames = [], pending = [{above: top, callees: roots, scale: 1, left: 0, depth: firstDepth}];
    while (pending.length) {
        let {above, callees, scale, left, depth} = pending.pop();
        for (const [fn, whole] of callees) {
            const weight = whole * scale, width = weight / total;
            if (width < LEAST_FRAME || depth === FRAME_DEPTH_LIMIT)
                break;
            const frame = Object.assign(makeFrame(fn, weight, left, width, depth), {above, depth});
            above.below.push(frame);
            frames.push(frame);
            pending.push({above: frame, callees: weightsBy(readCalls().byOwner.get(fn), 'callee'), scale: weight / fn.inclusive, left, depth: depth + 1});
            left += width;
        }
    }
    return frames;
}

function moveAmongFrames(event)
{
    const {above, below} = event.target;
    const beside = step => above.below[above.below.indexOf(event.target) + step];
    const next = above && {ArrowUp: above, ArrowDown: below[0], ArrowLeft: beside(-1), ArrowRight: beside(1)}[event.key];
    if (next && next.focus) {
        next.focus();
        event.preventDefault();
    }
}

function makeFlameView(fn)
{
    const {byCallee} = readCalls(), top = {below: []};
    const roots = fn ? [[fn, fn.inclusive]] : functions.filter(each => each.from_root).map(each => [each, each.from_root]);
    const frames = layFrames(top, roots.sort((a, b) => b[1] - a[1]), sum(roots, root => root[1]) || 1, 0);
    const facts = element('p', {className: 'faint', role: 'status'}, '\u00a0');
    const tell = event => facts.textContent = event.target.title || '\u00a0';
    const callers = fn ? weightsBy(byCallee.get(fn), 'owner') : [];
    top.below.slice(0, 1).forEach(frame => frame.tabIndex = 0);
    if (!fn)
        top.below.forEach((frame, i) => frame.href = hashOf('flame', roots[i][0]));
    return {
        title: 'Flame graph', start: () => top.below.slice(0, 1).forEach(frame => frame.focus({preventScroll: true})),
        node: element('div', {}, element('h2', {}, fn ? [fullLink(fn), ' and what it calls'] : 'The whole program'),
            element('p', {className: 'faint'}, 'Width is the blocks executed, taking all calls of a function to cost the same. ',
                    totals.base ? 'Orange has gained weight since the base, and blue has lost it. ' : 'Colour is a function’s own weight. ',
                    'Press a frame to zoom in, and then again for its source.'),
            callers.length > 0 && element('p', {}, 'Called from ', callers.slice(0, 12).map(([caller, weight], i) => [
                i > 0 && ', ', element('a', {href: hashOf('flame', caller)}, briefName(caller.demangled)), ` ${share(weight)}`])),
            facts,
            element('div', {
                className: 'flame', ariaLabel: 'Flame graph', onkeydown: moveAmongFrames, onmouseover: tell,
                style: `height: ${FRAME_HEIGHT * frames.reduce((most, frame) => Math.max(most, frame.depth + 1), 0)}px`
            }, frames.map(frame => Object.assign(frame, {onfocus: tell}))))
    };
}
