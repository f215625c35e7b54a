"""Redraw page.png from a running server: python docs/images/page.py http://127.0.0.1:8000"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
    )
    page = browser.new_page(viewport={"width": 1120, "height": 800}, device_scale_factor=1.25)
    page.goto(sys.argv[1])
    page.get_by_role("button", name="By both").click()
    page.wait_for_selector(".result")
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
few_colours = picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
few_colours.save(Path(__file__).with_suffix(".png"), optimize=True)
