"""browse.py PAGE <STEPS: drives Chromium, offline, through the DevTools protocol.

A step is "key NAME", "type TEXT", "dark", "shot FILE" or "print EXPRESSION".  An exception in the
page, or a request for anything but the page, is a failure.
"""

import base64
import json
import os
import subprocess
import sys
from pathlib import Path

page = Path(sys.argv[1]).resolve().as_uri()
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
    code = {"Enter": 13, "Escape": 27, "Tab": 9, "ArrowUp": 38, "ArrowDown": 40}.get(key, 0)
    text = "\r" if key == "Enter" else key if len(key) == 1 else ""
    call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code, text=text)
    call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)


target = call("Target.createTarget", url="about:blank")["targetId"]
session["sessionId"] = call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
for domain in ("Runtime", "Network", "Page"):
    call(f"{domain}.enable")
call("Emulation.setDeviceMetricsOverride", width=1280, height=800, deviceScaleFactor=1,
     mobile=False)
call("Page.navigate", url=page)
while evaluate("location.protocol + document.readyState") != "file:complete":
    pass
for verb, _, operand in (line.strip().partition(" ") for line in sys.stdin if line.strip()):
    if verb in ("key", "type"):
        for key in [operand] if verb == "key" else operand:
            press(key)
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
