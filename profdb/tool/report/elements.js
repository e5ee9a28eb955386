/* Making elements, and showing numbers.  Text from the profile only ever becomes a text node or a
   property. */
/* global hashOf, totals, DECLINED, INLINED_BY_GCC, NOT_INLINED */
/* exported element, button, link, fullLink, briefName, section, figures, remarkElement, sum, greatest, whole, brief,
   percent, share, heat, differs, statusOf, reveal */

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);
const greatest = (items, of) => items.reduce((most, item) => Math.max(most, of(item)), 0);
const whole = new Intl.NumberFormat('en').format;
const brief = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3}).format;
const percent = (part, all) => `${(all ? 100 * part / all : 0).toFixed(1)}%`;
const share = weight => percent(weight, totals.weight);
const heat = (count, most) => count ? 0.08 + 0.92 * Math.sqrt(count / most) : 0;

const differs = fn => fn.status === 'changed' || fn.status === 'other options';
const statusOf = fn => differs(fn) ? `${fn.status}, ${percent(fn.recovered, 1)} recovered` : fn.status;

/* With its class, but without its type, namespaces, template arguments, parameters, or a clone's suffix. */
function briefName(name)
{
    let rest = name.replace(/\(anonymous namespace\)::| ?\[(abi:|clone )[^\]]*\]/g, ''), operator = '';
    rest = rest.replace(/\boperator(\(\)|[^\w\s(]+| [^(]+)/, found => (operator = found) && '@');
    for (let before; before !== rest;)
        rest = (before = rest).replace(/<[^<>]*>|\([^()]*\)( const)?/g, '');
    return rest.trim().split(' ').pop().split('::').slice(-2).join('::').replace(/\.(?=[a-z]).*/, '').replace('@', () => operator) || name;
}

/* A child may be a list, or false. */
function element(tag, properties, ...children)
{
    const node = Object.assign(document.createElement(tag), properties);
    for (const child of children.flat(2))
        if (child || child === 0)
            node.append(child);
    return node;
}

const button = (text, onclick, properties) => element('button', {type: 'button', onclick, ...properties}, text);
const fullLink = (fn, line) => element('a', {href: hashOf('function', fn, line)}, fn.demangled);
const link = (fn, line) => element('a', {href: hashOf('function', fn, line), title: fn.demangled}, briefName(fn.demangled), line > 0 && `:${line}`);
const section = (title, ...children) => element('section', {ariaLabel: title}, element('h3', {}, title), ...children);
const figures = pairs => element('section', {className: 'figures', ariaLabel: 'Totals'},
                                 pairs.map(([figure, what]) => element('div', {}, element('b', {}, figure), what)));

function remarkElement(remark, ...more)
{
    const isRefusal = remark.kind === DECLINED || remark.kind === NOT_INLINED;
    return element('div', {className: `remark ${isRefusal ? 'declined' : 'done'}`, title: remark.text},
                   remark.text.replace(/'(.*?)'(?!\w)/g, (all, name) => `'${briefName(name)}'`),
                   remark.kind >= INLINED_BY_GCC && !remark.text.endsWith(')') && ` (${whole(remark.count)} calls)`, ...more,
                   remark.remedy && element('span', {className: 'remedy'}, ' ', remark.remedy));
}

/* Scrolls PANE, and not the page, until NODE shows. */
function reveal(pane, node)
{
    if (!node)
        return;
    const inner = node.getBoundingClientRect(), outer = pane.getBoundingClientRect();
    if (inner.top < outer.top || inner.bottom > outer.bottom - 40)
        pane.scrollTop += inner.top - outer.top - outer.height / 4;
    if (inner.width < outer.width && (inner.left < outer.left || inner.right > outer.right))
        pane.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
}
