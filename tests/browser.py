"""Pages in headless Chromium, which must be on the PATH."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
needs_browser = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed")
RECORD_TEXT = """
window.drawnText = [];
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  window.drawnText.push(text);
  return fillText.call(this, text, ...rest);
};
"""


@contextmanager
def opened(place):
    """The page; on leaving, there must have been no error and no request but for the page itself."""
    problems, address = [], place if str(place).startswith("http") else Path(place).resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page()
        page.add_init_script(RECORD_TEXT)
        page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda request: request.url.startswith((address, "data:")) or problems.append(request.url))
        page.goto(address)
        yield page
        browser.close()
    assert problems == []


def pixels(page, canvas):
    return page.locator(canvas).evaluate("canvas => canvas.toDataURL()")


def draws(page, text):
    """A canvas is painted on the animation frame after its scene has come, so this waits."""
    page.wait_for_function("text => drawnText.includes(text)", arg=text)
