"""The calculator in Firefox, over its Marionette protocol: Playwright drives only its own build."""

import json
import os
import socket
import subprocess

import pytest

from support import wait_until

# With no names and no proxy, Firefox's own services cannot call out.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


@pytest.fixture
def command(firefox, tmp_path):
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()]
    (tmp_path / "user.js").write_text("".join(lines))
    chosen = tmp_path / "MarionetteActivePort"
    arguments = [firefox, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with subprocess.Popen(arguments, env=os.environ | {"HOME": str(tmp_path)}) as process:
        try:
            port = wait_until(lambda: chosen.exists() and chosen.read_text(), "Firefox", 120)
            with (
                socket.create_connection(("127.0.0.1", int(port)), timeout=120) as connection,
                connection.makefile("rb") as replies,
            ):

                def receive():
                    length = b"".join(iter(lambda: replies.read(1).strip(b":"), b""))
                    return json.loads(replies.read(int(length)))

                def send(name, /, **parameters):
                    message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                    connection.sendall(b"%d:%s" % (len(message), message))
                    _, _, error, result = receive()
                    assert error is None, error
                    return result and result.get("value")

                receive()
                send("NewSession", timeouts={"implicit": 60_000})
                yield send
        finally:
            process.terminate()


def test_a_case_is_converted_a_logger_mapped_and_an_inlet_dragged(command, server, tmp_path):
    def find(selector):
        [element] = command("FindElement", using="css selector", value=selector).values()
        return element

    def wait_for_figure(text):
        script = 'return document.querySelector("#figure")?.innerText'
        wait_until(lambda: command("ExecuteScript", script=script) == text, text, every=0.1)

    command("Navigate", url=f"{server.url}/?calculation=curb-inlet/length&model=hec22")
    command("ElementClear", id=find("#cross_slope"))
    command("ElementSendKeys", id=find("#cross_slope"), text="2,0")
    # By hand: 0.817 * 0.01^0.42 * 0.01^0.3 * (0.013 * 0.02)^-0.6 = 4.200 m, which is 13.78 ft.
    wait_for_figure("4.20 m")
    command("ElementClick", id=find("#units [value=us]"))
    wait_for_figure("13.8 ft")
    assert command("GetElementProperty", id=find("#flow"), name="value") == "0.353147"
    plot = find("#plot[aria-busy=false]")
    assert "Flow (cfs)" in command("GetElementProperty", id=plot, name="textContent")

    logger = tmp_path / "log.csv"
    day = "".join(f"2026-06-14 {hour:02}:00,3,2.2,0.6\n" for hour in range(25))
    logger.write_text(f"time,upstream_depth,tailwater_depth,Gate A\n{day}")
    command("Navigate", url=f"{server.url}/?job=record")
    command("ElementSendKeys", id=find("#table-file"), text=str(logger))
    find("#refusal")
    command("ElementClick", id=find("[data-input=opening_1] [value='column:Gate A']"))
    find("#outcome[aria-busy=false] .badge.ok")

    def stations():
        find("#road:not(.stale) .inlet")
        script = 'return [...document.querySelectorAll(".inlet")].map((it) => +it.ariaValueNow)'
        return command("ExecuteScript", script=script)

    command("Navigate", url=f"{server.url}/?job=street")
    first, *others = stations()
    inlet = command("FindElement", using="css selector", value=".inlet")
    steps = [
        {"type": "pointerMove", "origin": inlet, "x": 0, "y": 0},
        {"type": "pointerDown", "button": 0},
        {"type": "pointerMove", "origin": "pointer", "x": 30, "y": 0},
        {"type": "pointerUp", "button": 0},
    ]
    command("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])
    find("#road-verdict .error")
    moved, *rest = stations()
    assert (moved > first, rest) == (True, others)
