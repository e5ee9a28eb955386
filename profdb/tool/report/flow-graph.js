/* Drawing a flow graph.  Blocks go in rows by their longest path from the entry, and each trace runs
   straight down a column of its own, the heaviest on the left.  */
/* exported drawFlowGraph, ENTRY, EXIT */

const ENTRY = 0, EXIT = 1;
const BOX_WIDTH = 84, BOX_HEIGHT = 32, COLUMN = 104, ROW = 54, MARGIN = 44;

function svg(tag, attributes, ...children)
{
    const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
    for (const [name, value] of Object.entries(attributes))
        node.setAttribute(name, value);
    node.append(...children);
    return node;
}

/* Reverse postorder, in which only the arcs that close loops go backwards.  */
function orderBlocks(blocks, successors)
{
    const order = [], seen = new Set();
    for (const start of blocks) {
        const stack = seen.has(start) ? [] : [ [ start, 0 ] ];
        seen.add(start);
        while (stack.length) {
            const top = stack[stack.length - 1], next = successors.get(top[0])[top[1]++];
            if (next === undefined) {
                order.push(stack.pop()[0]);
            } else if (!seen.has(next)) {
                seen.add(next);
                stack.push([ next, 0 ]);
            }
        }
    }
    return order.reverse();
}

function findRows(blocks, arcs)
{
    const successors = new Map(blocks.map(block => [block, []]));
    for (const [from, to] of [...arcs].sort((a, b) => b[2] - a[2]))
        successors.get(from).push(to);
    const rows = new Map(blocks.map(block => [block, block === ENTRY ? 0 : 1])), done = new Set();
    for (const block of orderBlocks(blocks, successors)) {
        done.add(block);
        for (const next of successors.get(block).filter(to => !done.has(to)))
            rows.set(next, Math.max(rows.get(next), rows.get(block) + 1));
    }
    return rows;
}

function findColumns(traces, rows)
{
    const columns = new Map(), taken = [];
    for (const trace of [...traces, [ ENTRY ], [ EXIT ]]) {
        const blocks = trace.filter(block => rows.has(block)), own = blocks.map(block => rows.get(block));
        const span = [];
        for (let row = Math.min(...own), last = Math.max(...own); row <= last; row++)
            span.push(row);
        let column = taken.findIndex(used => !span.some(row => used.has(row)));
        if (column < 0)
            column = taken.push(new Set()) - 1;
        span.forEach(row => taken[column].add(row));
        blocks.forEach(block => columns.set(block, column));
    }
    return columns;
}

function arcPath(from, to)
{
    const middle = BOX_WIDTH / 2;
    const isNext = to.y - from.y === ROW;
    if (to.y > from.y && (isNext || to.x !== from.x))
        return `M${from.x + middle},${from.y + BOX_HEIGHT} C${from.x + middle},${from.y + ROW} ` +
               `${to.x + middle},${to.y - ROW + BOX_HEIGHT} ${to.x + middle},${to.y}`;
    /* Round the left to go back, and round the right to pass blocks.  */
    const side = to.y > from.y ? BOX_WIDTH : 0;
    const bulge = side ? 24 : -Math.min(MARGIN + 8, 24 + (from.y - to.y) / 12);
    return `M${from.x + side},${from.y + 22} C${from.x + side + bulge},${from.y + 28} ` +
           `${to.x + side + bulge},${to.y + 4} ${to.x + side},${to.y + 10}`;
}

/* Draws BLOCKS of a function.  DESCRIBE gives a block's two lines of text and its heat; CHOOSE is
   called when one is pressed.  */
function drawFlowGraph(fn, blocks, describe, choose)
{
    const shown = new Set(blocks);
    const arcs = fn.arcs.filter(([ from, to ]) => shown.has(from) && shown.has(to));
    const rows = findRows(blocks, arcs), columns = findColumns(fn.traces, rows);
    const place = block => ({x : MARGIN + COLUMN * columns.get(block), y : 10 + ROW * rows.get(block)});
    const last = map => [...map.values()].reduce((a, b) => Math.max(a, b));
    const busiest = fn.counts.reduce((a, b) => Math.max(a, b), 1);
    const arrow = svg('marker', {id : 'arrow', refX : 7, refY : 4, markerWidth : 8, markerHeight : 8, markerUnits : 'userSpaceOnUse', orient : 'auto'},
                      svg('path', {d : 'M0,0 L8,4 L0,8 z'}));
    const picture = svg('svg', {viewBox : `0 0 ${MARGIN + COLUMN * (last(columns) + 1)} ${ROW * (last(rows) + 1)}`}, arrow);
    for (const [from, to, count] of arcs)
        picture.append(svg('path', {
            'd' : arcPath(place(from), place(to)),
            'class' : count ? '' : 'unused',
            'stroke-width' : 0.7 + 3 * Math.sqrt(count / busiest),
            'marker-end' : 'url(#arrow)',
            'data-arc' : `${from} ${to}`
        }, svg('title', {}, `${count.toLocaleString('en')} times`)));
    for (const block of [...blocks].sort((a, b) => rows.get(a) - rows.get(b))) {
        const {x, y} = place(block), [ title, count, heat ] = describe(block);
        const box = {width : BOX_WIDTH, height : BOX_HEIGHT, rx : block <= EXIT ? 16 : 4};
        const node = svg('g', {'transform' : `translate(${x},${y})`, 'tabindex' : -1, 'role' : 'button', 'data-block' : block},
                         svg('rect', box), svg('rect', {...box, class : 'glow', style : `--level: ${heat}`}),
                         svg('text', {x : BOX_WIDTH / 2, y : 13}, title), svg('text', {x : BOX_WIDTH / 2, y : 26}, count),
                         svg('title', {}, `Block ${block}`));
        node.onclick = node.onfocus = () => choose(block);
        picture.append(node);
    }
    return picture;
}
