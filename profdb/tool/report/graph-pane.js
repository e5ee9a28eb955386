/* The pane that holds a function's flow graph, with its zoom. */
/* global drawFlowGraph, ENTRY, EXIT, element, button, greatest, whole, brief, heat, reveal */
/* exported makeGraphPane */

const USUAL_BLOCKS = 60, ZOOM_STEP = 1.25, LEAST_ZOOM = 0.02, GREATEST_ZOOM = 4;

/* CHOOSE is called with the block that is pressed.  Returns the node, and MARK, which takes a list of blocks. */
function makeGraphPane(fn, details, rowsOf, choose)
{
    const pane = element('div', {className: 'pane', tabIndex: 0, ariaLabel: 'Flow graph'});
    if (!details.counts) {
        pane.append(element('p', {}, fn.inlined_entries ? 'It ran only where it was inlined, so its blocks are in those functions.'
                                     : fn.estimated     ? 'No sample fell in it.' : 'It never ran.'));
        return {node: element('section', {className: 'graph'}, pane), mark: () => {}};
    }
    const {counts} = details, most = greatest(counts, count => count);
    const byCount = [...counts.keys()].slice(2).sort((a, b) => counts[b] - counts[a]);
    const status = element('span', {className: 'faint'}), more = button('More', () => draw(limit *= 4));
    let limit = USUAL_BLOCKS, scale = 1, marked = [], shown, picture;

    const describe = block => [
        block === ENTRY ? 'entry' : block === EXIT ? 'exit' : rowsOf.has(block) ? `line ${fn.first + rowsOf.get(block)[0]}` : `block ${block}`,
        brief(counts[block]), block > EXIT ? heat(counts[block], most) : 0
    ];

    /* About the middle of the pane. */
    function zoom(wanted)
    {
        const factor = Math.min(GREATEST_ZOOM, Math.max(LEAST_ZOOM, wanted)) / scale, {width, height} = picture.viewBox.baseVal;
        const left = (pane.scrollLeft + pane.clientWidth / 2) * factor, top = (pane.scrollTop + pane.clientHeight / 2) * factor;
        scale *= factor;
        picture.setAttribute('width', width * scale);
        picture.setAttribute('height', height * scale);
        pane.scrollTo(left - pane.clientWidth / 2, top - pane.clientHeight / 2);
    }
    const fit = () => zoom(Math.min(pane.clientWidth / picture.viewBox.baseVal.width, pane.clientHeight / picture.viewBox.baseVal.height));

    function showMarks()
    {
        const blocks = new Set(marked), arcs = new Set(marked.map((block, i) => `${marked[i - 1]} ${block}`));
        for (const node of picture.querySelectorAll('[data-block], [data-arc]'))
            node.classList.toggle('marked', blocks.has(+node.dataset.block) || arcs.has(node.dataset.arc));
        reveal(pane, picture.querySelector('g.marked'));
    }

    function draw()
    {
        shown = new Set([ENTRY, EXIT, ...byCount.slice(0, limit), ...marked]);
        pane.replaceChildren(picture = drawFlowGraph(details, [...shown], describe, choose));
        more.hidden = shown.size === counts.length;
        status.textContent = more.hidden ? '' : `${whole(shown.size - 2)} of ${whole(fn.blocks)} blocks`;
        zoom(scale);
        showMarks();
    }

    function takeKey(event)
    {
        const step = {ArrowDown: 1, ArrowUp: -1}[event.key], stops = [...picture.querySelectorAll('g')];
        const action = {'+': () => zoom(scale * ZOOM_STEP), '=': () => zoom(scale * ZOOM_STEP), '-': () => zoom(scale / ZOOM_STEP), '0': fit}[event.key];
        if (event.ctrlKey || event.metaKey || !(step || action))
            return;
        (action || (() => (stops[stops.indexOf(event.target) + step] || event.target).focus()))();
        event.preventDefault();
    }

    pane.onwheel = event => {
        if (event.ctrlKey) {
            zoom(event.deltaY < 0 ? scale * ZOOM_STEP : scale / ZOOM_STEP);
            event.preventDefault();
        }
    };
    pane.onpointermove = event => event.buttons === 1 && event.pointerType === 'mouse' && pane.scrollBy(-event.movementX, -event.movementY);
    const widen = button('Wide', () => {
        widen.ariaPressed = node.parentNode.classList.toggle('wide');
        showMarks();
    }, {ariaPressed: 'false'});
    const node = element('section', {className: 'graph', onkeydown: takeKey},
        element('p', {className: 'tools'}, button('−', () => zoom(scale / ZOOM_STEP), {title: 'Zoom out'}),
                button('+', () => zoom(scale * ZOOM_STEP), {title: 'Zoom in'}), button('Fit', fit), widen, more, status), pane);
    draw();
    return {
        node,
        mark: blocks => {
            marked = blocks;
            (blocks.every(block => shown.has(block)) ? showMarks : draw)();
        }
    };
}
