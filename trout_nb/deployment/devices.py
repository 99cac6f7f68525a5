"""What a tab is told, so that it passes for a desktop or a touch phone."""

import re
from typing import Any

from playwright.async_api import CDPSession, ViewportSize

from trout_nb.model.visit import Device

LOCALE = "en-US"
WINDOWS: dict[Device, ViewportSize] = {
    "desktop": {"width": 1280, "height": 900},
    "phone": {"width": 375, "height": 812},
}

_CORNER = {"x": 0, "y": 0, "width": 8, "height": 8, "scale": 1}


async def set_window(cdp: CDPSession, device: Device, painted: bool) -> None:
    """Unless it is `painted`, only a corner is. The page is laid out the same, and cannot tell."""
    window = WINDOWS[device]
    metrics = {
        **window,
        "screenWidth": window["width"],
        "screenHeight": window["height"],
        "deviceScaleFactor": 1,
        "mobile": device == "phone",
    }
    await cdp.send("Emulation.setDeviceMetricsOverride", metrics | ({} if painted else {"viewport": _CORNER}))


async def set_identity(cdp: CDPSession, device: Device) -> None:
    """Apps tell a phone by its touch screen and its user agent, as well as by its width."""
    phone = device == "phone"
    identity: dict[str, Any] = {"userAgent": (await cdp.send("Browser.getVersion"))["userAgent"]}
    if phone:
        android = re.sub(r"\(.*?\)", "(Linux; Android 10; K)", identity["userAgent"], count=1)
        hints = {
            "platform": "Android",
            "platformVersion": "10",
            "architecture": "",
            "model": "K",
            "mobile": True,
        }
        identity = {"userAgent": android.replace(" Safari/", " Mobile Safari/"), "userAgentMetadata": hints}
    await cdp.send("Emulation.setUserAgentOverride", {**identity, "acceptLanguage": LOCALE})
    await cdp.send("Emulation.setTouchEmulationEnabled", {"enabled": phone, "maxTouchPoints": 5})


async def tap(cdp: CDPSession, x: float, y: float) -> None:
    await cdp.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    await cdp.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
