/* Which view shows.  Each entry of the browser's history keeps its own, as the reader left it. */
/* global totals, findFunction, element, makeOverview, makeNeverView, makeComparison, makeFlameView, makeFunctionView */

const KEPT_VIEWS = 50;

const main = document.querySelector('main');
const visits = new Map(), lists = new Map();
let visit;

const listMakers = new Map([['overview', makeOverview], ['never', makeNeverView], ['compare', totals.base && makeComparison]]);

function decoded(part)
{
    try {
        return decodeURIComponent(part);
    } catch (error) {
        return part;
    }
}

function makeView(hash)
{
    const [, path, row] = /^#?(.*?)(?:\+(\d+))?$/.exec(hash), [kind, ...names] = path.split('/').map(decoded);
    const fn = names.length > 0 && findFunction(...names);
    if (names.length && !fn)
        return {title: names[0], node: element('p', {}, `This report has no function ${names[0]}${names[1] ? ` in ${names[1]}` : ''}.`)};
    if (kind === 'flame')
        return makeFlameView(fn);
    if (fn)
        return makeFunctionView(fn, Number(row));
    const maker = listMakers.get(kind) || makeOverview;
    if (!lists.has(maker))
        lists.set(maker, maker());
    return lists.get(maker);
}

function placeNow()
{
    const panes = [...main.querySelectorAll('.pane')].map(pane => [pane, pane.scrollLeft, pane.scrollTop]);
    return {top: scrollY, focus: main.contains(document.activeElement) && document.activeElement, panes};
}

function returnTo({top, focus, panes})
{
    panes.forEach(([pane, left, down]) => pane.scrollTo(left, down));
    if (focus)
        focus.focus({preventScroll: true});
    if (focus && focus.type === 'search')
        focus.select();
    scrollTo(0, top);
}

function showView()
{
    if (!history.state)
        history.replaceState(Math.random(), '');
    if (visit && visit === visits.get(history.state))
        return;
    if (visit)
        visit.place = visit.view.place = placeNow();
    visit = visits.get(history.state) || {view: makeView(location.hash)};
    visits.delete(history.state);
    visits.set(history.state, visit);
    if (visits.size > KEPT_VIEWS)
        visits.delete(visits.keys().next().value);

    const {view} = visit;
    main.replaceChildren(view.node);
    document.title = `${view.title} – arcprof`;
    returnTo(visit.place || view.place || {top: 0, panes: []});
    if (!visit.place && view.start)
        view.start();
}

function search()
{
    if (!main.querySelector('[type=search]')) {
        location.hash = 'overview';
        showView();
    }
    const input = main.querySelector('[type=search]');
    input.select();
    input.focus();
    input.parentNode.scrollIntoView();
}

document.onkeydown = event => {
    if (event.ctrlKey || event.altKey || event.metaKey)
        return;
    if (event.key === 'Escape' && visit.view !== lists.get(makeOverview))
        location.hash = 'overview';
    else if (event.key === '/' && !(event.target.type === 'search' && event.target.selectionStart > 0))
        search();
    else
        return;
    event.preventDefault();
};

document.getElementById('title').textContent = totals.title;
document.getElementById('compare-link').hidden = !totals.base;
document.getElementById('warnings').append(...totals.warnings.map(text => element('p', {}, `Warning: ${text}.`)));
const darkness = matchMedia('(prefers-color-scheme: dark)');
darkness.onchange = () => document.documentElement.classList.toggle('dark', darkness.matches);
darkness.onchange();
document.getElementById('theme').onclick = () => document.documentElement.classList.toggle('dark');
history.scrollRestoration = 'manual';
window.onhashchange = window.onpopstate = showView;
showView();
