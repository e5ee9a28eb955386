"""browse.py PAGE <STEPS: drives Chromium, offline, through the DevTools protocol.

An exception in the page, or a request for anything but the page, is a failure.  The steps:

    key NAME, type TEXT, back, dark, shot FILE
    click [AREA:] TEXT    with the mouse, on the first control or link that matches this pattern
    read [AREA]           prints its text, on one line
    see [AREA]            the same, for only what is in sight
    print EXPRESSION
    seconds               prints how long the page took to show

An area is the one with that label for a screen reader.
"""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path

path, _, fragment = sys.argv[1].partition("#")
page = Path(path).resolve().as_uri()
AREA = "(document.querySelector(`main [aria-label=${JSON.stringify(%s)}]`) || %s)"
IN_SIGHT = """(area => {
    const walker = document.createTreeWalker(area, NodeFilter.SHOW_TEXT);
    const range = new Range(), seen = [];
    while (walker.nextNode()) {
        range.selectNode(walker.currentNode);
        const box = range.getBoundingClientRect();
        const top = box.width && document.elementFromPoint(box.left + 1, box.top + box.height / 2);
        if (top && walker.currentNode.parentNode.contains(top))
            seen.push(walker.currentNode.data);
    }
    return seen.join(' ');
})"""
MIDDLE_OF = """((area, pattern) => {
    const node = [...area.querySelectorAll('a, button, label, summary')].find(
        each => new RegExp(pattern).test(each.textContent));
    node.scrollIntoView({block: 'nearest'});
    const box = node.getClientRects()[0];
    return [box.left + box.width / 2, box.top + box.height / 2];
})"""
browser = subprocess.Popen(
    ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", "chromium", "--headless",
     "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking",
     "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe",
     f"--user-data-dir={os.getcwd()}/browser"],
    stdin=subprocess.PIPE, stdout=subprocess.PIPE)
session = {}
pending = b""


def receive():
    global pending
    while b"\0" not in pending:
        pending += browser.stdout.read1() or sys.exit("Chromium has ended")
    text, _, pending = pending.partition(b"\0")
    message = json.loads(text)
    method, details = message.get("method"), message.get("params")
    if ("error" in message or method == "Runtime.exceptionThrown" or
            (method == "Network.requestWillBeSent" and details["request"]["url"] != page)):
        sys.exit(text.decode())
    return message


def call(method, **params):
    request = {"id": 1, "method": method, "params": params, **session}
    browser.stdin.write(json.dumps(request).encode() + b"\0")
    browser.stdin.flush()
    while "id" not in (message := receive()):
        pass
    return message["result"]


def evaluate(expression):
    """After the events that are due, and the next frame."""
    answer = call("Runtime.evaluate", awaitPromise=True, expression=(
        "new Promise(done => requestAnimationFrame(() => setTimeout(done, 30)))"
        f".then(() => String({expression}))"))
    if "exceptionDetails" in answer:
        sys.exit(json.dumps(answer))
    return answer["result"]["value"]


def press(key):
    code = {"Enter": 13, "Escape": 27, "Tab": 9, "ArrowLeft": 37, "ArrowUp": 38,
            "ArrowRight": 39, "ArrowDown": 40}.get(key, 0)
    text = "\r" if key == "Enter" else key if len(key) == 1 else ""
    call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text=text)
    call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)


def area_of(label):
    return AREA % (json.dumps(label), "null" if label else "document.body")


def click(label, pattern):
    x, y = map(float, evaluate(f"{MIDDLE_OF}({area_of(label)}, {json.dumps(pattern)})").split(","))
    for kind in ("mousePressed", "mouseReleased"):
        call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)


target = call("Target.createTarget", url="about:blank")["targetId"]
session["sessionId"] = call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
for domain in ("Runtime", "Network", "Page"):
    call(f"{domain}.enable")
call("Emulation.setDeviceMetricsOverride", width=1440, height=860, deviceScaleFactor=1,
     mobile=False)
call("Page.navigate", url=page + (fragment and f"#{fragment}"))
while evaluate("location.protocol + document.readyState") != "file:complete":
    pass
seconds = float(evaluate("performance.now()")) / 1000
for verb, _, operand in (line.strip().partition(" ") for line in sys.stdin if line.strip()):
    if verb in ("key", "type"):
        for key in [operand] if verb == "key" else operand:
            press(key)
    elif verb == "click":
        click(*(operand.split(": ", 1) if ": " in operand else ("", operand)))
    elif verb == "back":
        evaluate("history.back()")
    elif verb in ("read", "see"):
        area = area_of(operand)
        print(*evaluate(f"{area}.innerText" if verb == "read" else f"{IN_SIGHT}({area})").split())
    elif verb == "seconds":
        print(seconds)
    elif verb == "dark":
        call("Emulation.setEmulatedMedia",
             features=[{"name": "prefers-color-scheme", "value": "dark"}])
    elif verb == "shot":
        Path(operand).write_bytes(base64.b64decode(call("Page.captureScreenshot")["data"]))
    else:
        print(evaluate(operand))
    evaluate("0")
session.clear()
call("Browser.close")
browser.wait()
