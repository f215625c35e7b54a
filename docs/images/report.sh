#!/bin/sh
# Redraws report.png with Chromium: docs/images/report.sh TEXT [HEIGHT]
set -eu
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
whowrote explain "$1" --output "$scratch/report.html"
sandbox=$([ "$(id -u)" != 0 ] || echo --no-sandbox)  # Chromium has none for root.
chromium --headless $sandbox --disable-gpu --disable-background-networking --hide-scrollbars \
    --user-data-dir="$scratch/profile" --window-size="1080,${2:-1130}" \
    --force-device-scale-factor=1.5 --screenshot="$(dirname "$0")/report.png" \
    "file://$scratch/report.html"
